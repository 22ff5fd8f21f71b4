#include "run/workers/scene_store.h"

#include "base/limits.h"

namespace glshot {
namespace {

// A scene costs the size of its files, vertices and parsed shaders, and a fixed amount that bounds how many are kept.
constexpr size_t kKeptBytes = 32 * limits::kMebibyte;
constexpr size_t kSceneBytes = kKeptBytes / 256;

// A compressed or instanced model has far more of these than its file has.
size_t vertexBytesOf(const Scene& scene) {
  std::set<SharedBytes> lists;
  for (const Pass& pass : scene.passes) {
    for (const Draw& draw : pass.draws) {
      if (!draw.geometry) continue;
      for (const auto& [name, attribute] : draw.geometry->attributes) lists.insert(attribute.data);
      if (draw.geometry->indices) lists.insert(draw.geometry->indices->data);
    }
  }
  size_t bytes = 0;
  for (const SharedBytes& list : lists) bytes += list ? list->size() : 0;
  return bytes;
}

// Adds the paths of `files` to `all` when it ends, whatever became of the loading.
struct PathCollector {
  const InputFiles& files;
  StampedFiles& all;

  ~PathCollector() {
    for (size_t index = 0; index < files.paths().size(); ++index)
      all.try_emplace(files.paths()[index], files.stamps()[index]);
  }
};

}  // namespace

SceneStore::SceneStore(const Overrides& overrides, DriverMacros driverMacros)
    : overrides_(overrides), driverMacros_(std::move(driverMacros)), scenes_(kKeptBytes) {}

const std::vector<std::string>& SceneStore::variants(const Job& job, StampedFiles& filesRead) {
  if (document_ && documentSerial_ == job.serial) return document_->variants();
  Overrides overrides = overrides_;
  for (const auto& [sampler, image] : job.textures) overrides.textures[sampler] = image;
  overrides.writesFilm = job.destination.isVideo() || job.destination.kind == Destination::Kind::Stream;
  overrides.writesSound = job.destination.holdsSound();
  document_.reset();
  documentFiles_ = {};
  const PathCollector collector{documentFiles_, filesRead};
  document_ = std::make_unique<Document>(job.input, overrides, documentFiles_);
  documentSerial_ = job.serial;
  return document_->variants();
}

std::shared_ptr<const Scene> SceneStore::scene(const Job& job, size_t variant, StampedFiles& filesRead) {
  std::string key = fmt::format("{}/{}", job.serial, variant);
  if (const auto* kept = scenes_.find(key)) return *kept;
  if (variant >= variants(job, filesRead).size()) throw badInput({}, "the scene changed during the run; run it again");
  InputFiles files = documentFiles_;
  const PathCollector collector{files, filesRead};
  auto scene = std::make_shared<const Scene>(document_->scene(variant, files, driverMacros_));
  size_t bytes = kSceneBytes + job.input.jobLine.size() + files.bytes() + vertexBytesOf(*scene);
  for (const SharedShader& shader : usersShadersOf(*scene)) bytes += shader->bytes();
  return scenes_.insert(std::move(key), std::move(scene), bytes);
}

}  // namespace glshot
