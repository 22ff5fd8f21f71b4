#pragma once

#include <array>

#include "base/input_files.h"
#include "compare/compare.h"

namespace glshot {

struct FileComparison {
  std::array<Image, 2> pictures;     // of the first frame that differs, or else the last
  std::array<SharedFile, 2> stills;  // the file that holds just that picture, if there is one
  Comparison comparison;             // if all passed, the worst figures of any frame
  std::optional<int> frame;          // of a failure, where either file is a clip
  std::string failure;
};

// Expected and actual: images, or clips, which must also agree in their number of frames and in when each is shown.
FileComparison compareFiles(const std::array<Path, 2>& files, const Tolerance& tolerance, int threads);

// An image, or the first frame of a clip.
Image firstPictureOf(const Path& file);

}  // namespace glshot
