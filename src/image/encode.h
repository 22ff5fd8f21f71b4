#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.h"
#include "image/image.h"
#include "image/tags.h"

namespace glshot {

enum class ImageFormat { Png, Jpeg, Webp, Bmp, Tga, Hdr, Exr, Raw };
enum class Compression { Fast, Small };

struct EncodeOptions {
  ImageFormat format = ImageFormat::Png;
  int quality = 90;  // of JPEG
  Compression compression = Compression::Fast;
  Tags tags;                    // Raw holds none
  int threads = 1;              // never changes the bytes
  bool favoursReading = false;  // over size, for a PNG that is decoded again and again
  bool alwaysHasAlpha = false;  // of a PNG, even an opaque one
  bool isData = false;          // an EXR then holds the numbers as they are, and says so
};

// From an extension without its dot, or a --format value, in any letter case.
std::optional<ImageFormat> imageFormatNamed(std::string_view name);
std::string_view extensionOf(ImageFormat format);

// Throws bad input if a file of this format cannot be so large. Encoding checks too; this lets a run refuse first.
void requireEncodable(Size size, ImageFormat format, const Location& where = {});

// Hands the file to `write`, in pieces. A PNG has the image's depth (U8 or U16). JPEG and HDR, which have no
// alpha, show the picture over black, and EXR is premultiplied. Thread-safe.
void encodeImage(const Image& image, const EncodeOptions& options, const std::function<void(std::string_view)>& write);

// Atomically.
void writeImage(const Path& path, const Image& image, const EncodeOptions& options = {});

}  // namespace glshot
