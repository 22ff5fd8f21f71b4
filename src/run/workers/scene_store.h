#pragma once

#include "base/lru_cache.h"
#include "run/plan/job.h"

namespace glshot {

// Loads a worker's scenes, and keeps the latest from planning for drawing.
class SceneStore {
 public:
  SceneStore(const Overrides& overrides, DriverMacros driverMacros);

  // In both, `filesRead` gains every file that is opened or looked for, even when they throw.
  const std::vector<std::string>& variants(const Job& job, StampedFiles& filesRead);
  std::shared_ptr<const Scene> scene(const Job& job, size_t variant, StampedFiles& filesRead);
  // Of the job whose scenes were asked for last.
  [[nodiscard]] Diagnostics idleKeyWarnings() const { return document_->idleKeyWarnings(); }

 private:
  const Overrides& overrides_;
  DriverMacros driverMacros_;
  uint64_t documentSerial_ = 0;
  std::unique_ptr<const Document> document_;
  InputFiles documentFiles_;
  LruCache<std::shared_ptr<const Scene>> scenes_;
};

}  // namespace glshot
