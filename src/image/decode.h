#pragma once

#include <string_view>

#include "base/error.h"
#include "base/limits.h"
#include "image/image.h"

namespace glshot {

struct ColorHandling {
  bool toSrgb = false;              // from the profile or gamma that the file declares
  bool keepsPremultiplied = false;  // an EXR's colour, which is otherwise divided by its alpha
};

// Decodes any supported format, known by its content, at the file's own depth and upright by its EXIF orientation.
// A damaged or unsupported file, or one of more than `mostPixels`, is bad input that names `name`, at `namedAt` if
// that is somewhere. Thread-safe.
Image decodeImage(std::string_view bytes, const Path& name, const Location& namedAt = {},
                  int64_t mostPixels = limits::kOutputPixels, ColorHandling colors = {});

Image readImage(const Path& path);

// The upright size, without decoding the pixels.
Size decodeImageSize(std::string_view bytes, const Path& name, const Location& namedAt = {});

// `format` may be empty.
[[nodiscard]] Error cannotReadImage(std::string_view format, const Path& name, const Location& namedAt,
                                    std::string_view cause);

// Whether a file found in a folder should be taken for a picture.
bool hasImageExtension(const Path& path);

}  // namespace glshot
