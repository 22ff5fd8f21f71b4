#include "run/workers/scene_store.h"

#include <algorithm>

#include "base/limits.h"

namespace glshot {
namespace {

using Sources = std::vector<std::pair<Path, FileStamp>>;

// A scene costs the size of its files, and a fixed amount that bounds how many are kept.
constexpr size_t kKeptBytes = 32 * limits::kMebibyte;
constexpr size_t kSceneBytes = kKeptBytes / 256;

Sources stamped(const std::vector<Path>& files) {
  Sources sources;
  for (const Path& file : files) sources.emplace_back(file, stampOf(file));
  return sources;
}

bool areUnchanged(const Sources& sources) {
  return std::ranges::all_of(sources, [](const auto& source) { return stampOf(source.first) == source.second; });
}

}  // namespace

SceneStore::SceneStore(const Overrides& overrides) : overrides_(overrides), scenes_(kKeptBytes) {}

const Document& SceneStore::document(const Job& job, std::vector<Path>& filesRead) {
  if (document_.content && documentSerial_ == job.serial && areUnchanged(document_.sources)) return *document_.content;
  Overrides overrides = overrides_;
  for (const auto& [sampler, image] : job.textures) overrides.textures[sampler] = image;
  document_ = {};
  document_.content = std::make_shared<Document>(job.input, overrides, &filesRead);
  document_.sources = stamped(filesRead);
  documentSerial_ = job.serial;
  return *document_.content;
}

const std::vector<std::string>& SceneStore::variants(const Job& job, std::vector<Path>& filesRead) {
  return document(job, filesRead).variants();
}

std::shared_ptr<const Scene> SceneStore::scene(const Job& job, size_t index, std::vector<Path>& filesRead) {
  std::string key = fmt::format("{}/{}", job.serial, index);
  if (const Loaded<Scene>* kept = scenes_.find(key); kept && areUnchanged(kept->sources)) return kept->content;

  const Document& source = document(job, filesRead);
  if (index >= source.variants().size()) throw badInput({}, "the scene changed during the run; run it again");
  Loaded<Scene> loaded{std::make_shared<Scene>(source.scene(index, &filesRead))};
  loaded.sources = stamped(loaded.content->files);
  size_t cost = kSceneBytes + job.input.jobLine.size();
  for (const auto& [file, stamp] : loaded.sources) cost += stamp.bytes;
  return scenes_.insert(std::move(key), std::move(loaded), cost).content;
}

}  // namespace glshot
