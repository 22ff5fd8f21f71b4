#include "verify/golden.h"

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "base/hash.h"
#include "run/plan/collisions.h"

namespace glshot {
namespace {

namespace fs = std::filesystem;

// Whether NAME.png or some NAME_*.png passes `test`. `stem` is the golden folder and NAME.
template <typename Test>
bool anyGoldenNamed(const Path& stem, const Test& test) {
  if (const Path plain = stem.string() + ".png"; !isGone(plain) && test(plain)) return true;
  const std::string prefix = stem.filename().string() + "_";
  std::error_code error;
  for (fs::directory_iterator entry(stem.parent_path(), error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    if (entry->path().filename().string().starts_with(prefix) && test(entry->path())) return true;
  }
  return false;
}

}  // namespace

Tags tagsOf(const GoldenOrigin& origin, const Path& golden) {
  Tags tags{{"renderer", origin.renderer},
            {"scene", origin.scene.lexically_relative(realPath(golden).parent_path()).string()},
            {"size", fmt::format("{}x{}", origin.size.width, origin.size.height)},
            {"frame", std::to_string(origin.frame)}};
  if (!origin.variant.empty()) tags["variant"] = origin.variant;
  if (origin.framesFromOptions) tags["timeline"] = "options";
  return tags;
}

std::optional<GoldenOrigin> readOrigin(const Path& golden) {
  Tags tags = readTags(golden);
  if (!tags.contains("scene")) return std::nullopt;
  return GoldenOrigin{.renderer = tags["renderer"],
                      .scene = canonicalScene(realPath(golden).parent_path() / tags["scene"]),
                      .variant = tags["variant"],
                      .frame = std::atoi(tags["frame"].c_str()),
                      .framesFromOptions = tags.contains("timeline")};
}

Path canonicalScene(const Path& scene) {
  return realPath(scene.has_parent_path() ? scene.parent_path() : ".") / scene.filename();
}

bool isGone(const Path& path) {
  std::error_code error;
  return fs::symlink_status(path, error).type() == fs::file_type::not_found;
}

std::optional<Path> otherOwner(const GoldenOrigin& origin, const Path& scene) {
  if (origin.scene == canonicalScene(scene) || isGone(origin.scene)) return std::nullopt;
  return origin.scene.lexically_proximate(realPath("."));
}

bool hasGolden(const std::optional<std::vector<int>>& goldenFrames, int frame) {
  return !goldenFrames || std::ranges::find(*goldenFrames, frame) != goldenFrames->end();
}

void forEachGolden(std::span<const PlannedJob> jobs,
                   const std::function<void(const Job&, const SizePlan&, int)>& visit) {
  for (const PlannedJob& planned : jobs) {
    for (const VariantPlan& variant : planned.plan.variants) {
      for (const SizePlan& sizePlan : variant.sizes) {
        for (int frame = sizePlan.frames.first; frame < sizePlan.frames.end(); ++frame) {
          if (hasGolden(variant.goldenFrames, frame)) visit(planned.job, sizePlan, frame);
        }
      }
    }
  }
}

std::string nameInSuite(const Job& job, const Path& goldenFolder) {
  if (!job.folder.empty()) return job.name;
  const Path scene = canonicalScene(job.input.path);
  const auto isOwn = [&](const Path& golden) {
    const auto origin = readOrigin(golden);
    return origin && origin->scene == scene;
  };
  const auto takesTheName = [&](const Path& golden) { return isOwn(golden) || golden.stem() == job.name; };
  Path name = job.name;
  for (Path above = scene.parent_path(); above.has_relative_path(); above = above.parent_path()) {
    name = above.filename() / name;
    if (!anyGoldenNamed(goldenFolder / name, isOwn)) continue;
    return anyGoldenNamed(goldenFolder / job.name, takesTheName) ? job.name : name.string();
  }
  return job.name;
}

StagingFolder::StagingFolder() {
  std::error_code error;
  std::string pattern = fs::temp_directory_path(error) / "glshot-goldens-XXXXXX";
  if (!error && !mkdtemp(pattern.data())) error = {errno, std::generic_category()};
  if (error) throw environmentFailure({}, "cannot make a temporary folder: {}; set TMPDIR", error.message());
  folder_ = pattern;
}

StagingFolder::~StagingFolder() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

Path StagingFolder::placeFor(const std::string& golden) const {
  return folder_ / fmt::format("{:016x}", hashBytes(golden));
}

}  // namespace glshot
