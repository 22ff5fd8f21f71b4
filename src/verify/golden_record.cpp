#include "verify/golden_record.h"

#include "base/file.h"

namespace glshot {

Tags tagsOf(const GoldenRecord& record, const Path& golden) {
  Tags tags{{"renderer", record.renderer},
            {"scene", record.scene.lexically_relative(realPath(golden.parent_path())).string()},
            {"size", record.size},
            {"frame", std::to_string(record.frame)}};
  if (!record.image.empty()) tags["image"] = record.image;
  if (!record.variant.empty()) tags["variant"] = record.variant;
  if (record.framesFromOptions) tags["timeline"] = "options";
  return tags;
}

std::optional<GoldenRecord> readRecord(const Path& golden) {
  Tags tags = readTags(golden);
  if (!tags.contains("scene")) return std::nullopt;
  return GoldenRecord{.renderer = tags["renderer"],
                      .scene = canonicalScene(golden.parent_path() / tags["scene"]),
                      .image = tags["image"],
                      .variant = tags["variant"],
                      .size = tags["size"],
                      .frame = std::atoi(tags["frame"].c_str()),
                      .framesFromOptions = tags.contains("timeline")};
}

Path canonicalScene(const Path& scene) { return realPath(scene.parent_path()) / scene.filename(); }

}  // namespace glshot
