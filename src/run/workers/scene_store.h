#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "base/file.h"
#include "base/lru_cache.h"
#include "run/job.h"
#include "run/options.h"

namespace glshot {

// Loads a worker's scenes, and keeps the latest from planning for drawing.
class SceneStore {
 public:
  explicit SceneStore(const Overrides& overrides);

  // `filesRead` is as for Document.
  const std::vector<std::string>& variants(const Job& job, std::vector<Path>& filesRead);
  std::shared_ptr<const Scene> scene(const Job& job, size_t index, std::vector<Path>& filesRead);

 private:
  // Made from files, and good until one of them changes.
  template <typename Content>
  struct Loaded {
    std::shared_ptr<const Content> content;
    std::vector<std::pair<Path, FileStamp>> sources;
  };

  const Document& document(const Job& job, std::vector<Path>& filesRead);

  const Overrides& overrides_;
  uint64_t documentSerial_ = 0;
  Loaded<Document> document_;
  LruCache<Loaded<Scene>> scenes_;
};

}  // namespace glshot
