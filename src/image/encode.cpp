#include "image/encode.h"

#include <algorithm>
#include <limits>

#include "base/file.h"
#include "base/text.h"
#include "image/codecs/writers.h"
#include "image/convert.h"

namespace glshot {
namespace {

void writeRaw(const Image& image, const EncodeOptions& /*options*/, const ByteSink& write) {
  const size_t rowBytes = PixelLayout().bytes() * image.size.width;
  const int stripRows = std::max<int>(1, kWriteBytes / rowBytes);
  const ByteBlock strip = allocateBuffer(rowBytes * stripRows);
  for (int top = 0; top < image.size.height; top += stripRows) {
    const int rows = std::min(stripRows, image.size.height - top);
    for (int row = 0; row < rows; ++row) convertRow(image, top + row, {}, &strip[rowBytes * row]);
    write(viewOf(strip.get(), rowBytes * rows));
  }
}

struct Writer {
  ImageFormat format;
  std::string_view extension;
  void (*write)(const Image&, const EncodeOptions&, const ByteSink&);
  int longestSide = std::numeric_limits<int>::max();
};

constexpr Writer kWriters[] = {
    {ImageFormat::Png, "png", writePng}, {ImageFormat::Jpeg, "jpg", writeJpeg, 65500},
    {ImageFormat::Bmp, "bmp", writeBmp}, {ImageFormat::Tga, "tga", writeTga, 65535},
    {ImageFormat::Hdr, "hdr", writeHdr}, {ImageFormat::Exr, "exr", writeExr},
    {ImageFormat::Raw, "raw", writeRaw},
};

const Writer& writerOf(ImageFormat format) { return *std::ranges::find(kWriters, format, &Writer::format); }

}  // namespace

std::optional<ImageFormat> imageFormatNamed(std::string_view name) {
  const std::string lower = lowerCase(name);
  if (lower == "jpeg") return ImageFormat::Jpeg;
  const Writer* writer = std::ranges::find(kWriters, lower, &Writer::extension);
  return writer == std::end(kWriters) ? std::nullopt : std::optional(writer->format);
}

std::string_view extensionOf(ImageFormat format) { return writerOf(format).extension; }

void requireEncodable(Size size, ImageFormat format, const Location& where) {
  const Writer& writer = writerOf(format);
  if (std::max(size.width, size.height) <= writer.longestSide) return;
  throw badInput(where, "a .{} file holds at most {} pixels a side, and the picture is {}x{}; write a .png",
                 writer.extension, writer.longestSide, size.width, size.height);
}

void encodeImage(const Image& image, const EncodeOptions& options, const ByteSink& write) {
  requireEncodable(image.size, options.format);
  writerOf(options.format).write(image, options, write);
}

void writeImage(const Path& path, const Image& image, const EncodeOptions& options) {
  requireEncodable(image.size, options.format, Location::ofFile(path));
  AtomicFile file(path);
  encodeImage(image, options, [&](std::string_view bytes) { file.write(bytes); });
  file.commit();
}

}  // namespace glshot
