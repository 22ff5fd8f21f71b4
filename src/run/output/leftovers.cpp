#include "run/output/leftovers.h"

#include "base/atomic_file.h"

namespace glshot {

void Leftovers::add(const VariantPlan& variant) {
  for (const SizePlan& sizePlan : variant.sizes)
    seriesByFolder_[Path(sizePlan.path.at(0)).parent_path()].push_back(&sizePlan);
}

void Leftovers::remove() const {
  for (const auto& [folder, allSeries] : seriesByFolder_) {
    const std::multimap<std::string, Path> unfinished = unfinishedFilesIn(folder);
    if (unfinished.empty()) continue;
    for (const SizePlan* sizePlan : allSeries) {
      for (int frame = sizePlan->frames.first; frame < sizePlan->frames.end(); ++frame) {
        auto [file, end] = unfinished.equal_range(unfinishedPrefixOf(sizePlan->path.at(frame)));
        for (; file != end; ++file) removeIfAbandoned(file->second);
      }
    }
  }
}

}  // namespace glshot
