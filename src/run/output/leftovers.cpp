#include "run/output/leftovers.h"

#include <unistd.h>

#include "base/file.h"

namespace glshot {

void Leftovers::add(const Take& take) {
  for (const Series& series : take.series) seriesByFolder_[Path(series.path.at(0)).parent_path()].push_back(&series);
}

void Leftovers::remove() const {
  for (const auto& [folder, allSeries] : seriesByFolder_) {
    const std::multimap<std::string, Path> unfinished = unfinishedFilesIn(folder);
    if (unfinished.empty()) continue;
    for (const Series* series : allSeries) {
      for (int frame = series->frames.first; frame < series->frames.end(); ++frame) {
        auto [file, end] = unfinished.equal_range(unfinishedPrefixOf(series->path.at(frame)));
        for (; file != end; ++file) unlink(file->second.c_str());
      }
    }
  }
}

}  // namespace glshot
