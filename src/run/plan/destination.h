#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/numbered.h"

// What -o means, and the names of the files that follow from it.
namespace glshot {

struct Destination {
  enum class Kind { Folder, File, Stream };  // a stream is standard output, a pipe or a device
  Kind kind = Kind::Folder;
  Numbered stem;               // a folder with its final slash, a file less its extension, or a stream ("-")
  std::string extension;       // as it is written, with the dot
  std::string format = "png";  // in lower case

  // Whether all frames go into one file: a video, or a WebP or APNG whose name has no place for a number.
  [[nodiscard]] bool isVideo() const;
  [[nodiscard]] bool holdsSound() const;
  // `suffix` tells the variant and size apart. `isSequence`: the run has more than one frame.
  [[nodiscard]] Numbered pathOf(std::string_view name, std::string_view suffix, bool isSequence) const;
  // Whether the user typed all of a path that pathOf gave.
  [[nodiscard]] bool spellsOut(const Numbered& path) const;
};

bool isVideoFormat(std::string_view format);

// Bad input if `folder` is not there and is named like a picture or a video. `why` says why it would be a folder.
void requireFolderName(const Path& folder, std::string_view why, const Location& namedAt = {});

enum class InputCount { OneFile, OneFromFolder, Several };

// From the values of -o and --format.
Destination chooseDestination(const std::optional<std::string>& output, const std::optional<std::string>& format,
                              InputCount inputs, const Location& namedAt = {});

// NAME, or NAME_0000 and so on.
Numbered numberedName(std::string name, bool isSequence);

}  // namespace glshot
