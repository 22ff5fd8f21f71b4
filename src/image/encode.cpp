#include "image/encode.h"

#include <algorithm>
#include <limits>

#include "base/atomic_file.h"
#include "base/hash.h"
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
    {ImageFormat::Raw, "raw", writeRaw}, {ImageFormat::Webp, "webp", writeWebp, 16383},
};

const Writer& writerOf(ImageFormat format) { return *std::ranges::find(kWriters, format, &Writer::format); }

}  // namespace

std::optional<ImageFormat> imageFormatNamed(std::string_view name) {
  const std::string lower = lowerCase(name);
  if (lower == "jpeg") return ImageFormat::Jpeg;
  if (lower == "apng") return ImageFormat::Png;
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
  const Writer& writer = writerOf(options.format);
  if (options.tags.empty() || options.format == ImageFormat::Png || options.format == ImageFormat::Raw) {
    return writer.write(image, options, write);
  }
  // A JPEG's end marker must stay last, so the block goes into a comment before it.
  const size_t markerBytes = options.format == ImageFormat::Jpeg ? 2 : 0;
  uint32_t checksum = 0;
  const auto pass = [&](std::string_view bytes) {
    checksum = checksumOf(bytes, checksum);
    write(bytes);
  };
  std::string held;
  writer.write(image, options, [&](std::string_view bytes) {
    const size_t ready = std::max(held.append(bytes).size(), markerBytes) - markerBytes;
    pass({held.data(), ready});
    held.erase(0, ready);
  });
  if (markerBytes > 0) pass("\xFF\xFE" + bigEndian(closingTagBlock(options.tags, 0).size() + 2).substr(2));
  write(closingTagBlock(options.tags, checksum) + held);
}

void writeImage(const Path& path, const Image& image, const EncodeOptions& options) {
  requireEncodable(image.size, options.format, Location::ofFile(path));
  AtomicFile file(path);
  encodeImage(image, options, [&](std::string_view bytes) { file.write(bytes); });
  file.commit();
}

}  // namespace glshot
