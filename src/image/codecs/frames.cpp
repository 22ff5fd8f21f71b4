#include "image/codecs/frames.h"

#include "image/codecs/png_chunks.h"
#include "image/codecs/webp_chunks.h"
#include "image/orientation.h"

namespace glshot {
namespace {

using Afterwards = StoredFrame::Afterwards;

// What browsers give a frame that asks for no time.
constexpr double kDefaultFrameSeconds = 0.1;

size_t gifPaletteBytes(uint8_t flags) { return (flags & 0x80U) != 0 ? size_t{6} << (flags & 7U) : 0; }

std::string gifStill(const StoredFrames& gif, const StoredFrame& frame, std::string_view stored) {
  const std::string size = littleEndian<uint16_t>(frame.area.width, frame.area.height);
  return ("GIF89a" + size + gif.shared + frame.lead + ',' + littleEndian<uint16_t>(0, 0) + size).append(stored) + ';';
}

void readGifControl(std::string_view block, StoredFrame& frame) {
  const unsigned disposal = byteAt(block, 3) >> 2U & 7U;
  const int hundredths = littleEndianAt<uint16_t>(block, 4);
  frame.afterwards = disposal == 2 ? Afterwards::Clear : disposal == 3 ? Afterwards::Restore : Afterwards::Keep;
  frame.seconds = hundredths > 1 ? hundredths / 100.0 : kDefaultFrameSeconds;
  frame.lead = block;
}

constexpr size_t kSequenceNumberBytes = 4;

// `shared` starts with the header chunk's fields that follow the size.
std::string pngStill(const StoredFrames& png, const StoredFrame& frame, std::string_view stored) {
  constexpr size_t kFormBytes = 5;
  const std::string header =
      bigEndian(frame.area.width) + bigEndian(frame.area.height) + png.shared.substr(0, kFormBytes);
  std::string still = std::string(kPngSignature) + makePngChunk("IHDR", header) + png.shared.substr(kFormBytes);
  for (size_t offset = 0; offset < stored.size();) {
    const PngChunk chunk = nextPngChunk(stored, offset);
    if (!chunk.isIntact()) throw damaged("a checksum is wrong");
    if (chunk.type == "IDAT") still += makePngChunk("IDAT", chunk.data);
    if (chunk.type == "fdAT")
      still += makePngChunk("IDAT", slice(chunk.data, kSequenceNumberBytes, chunk.data.size() - kSequenceNumberBytes));
  }
  return still + makePngChunk("IEND", "");
}

int sideAt(std::string_view data, size_t offset) {
  return static_cast<int>(std::min<uint32_t>(bigEndianAt(data, offset), INT32_MAX / 2));
}

StoredFrame readPngControl(std::string_view data) {
  const uint32_t delay = bigEndianAt(data, 20);  // a fraction, whose lower half is 100 if it is 0
  const double seconds = 1.0 * (delay >> 16U) / ((delay & 0xFFFFU) != 0 ? delay & 0xFFFFU : 100);
  if (byteAt(data, 24) > 2) throw damaged("a frame's header is not valid");
  return {{sideAt(data, 12), sideAt(data, 16), sideAt(data, 4), sideAt(data, 8)},
          seconds > 0 ? seconds : kDefaultFrameSeconds,
          byteAt(data, 25) != 0,
          static_cast<Afterwards>(data[24])};
}

std::string webpStill(const StoredFrames& webp, const StoredFrame& frame, std::string_view stored) {
  const uint8_t features = kWebpAlpha | (webp.shared.empty() ? 0 : kWebpProfile);
  return (webpHeader(frame.area.size(), features, webp.shared.size() + stored.size()) + webp.shared).append(stored);
}

int threeBytesAt(std::string_view data, size_t offset) {
  return littleEndianAt<uint16_t>(data, offset) | byteAt(data, offset + 2) << 16U;
}

StoredFrame readWebpFrame(FileWindow& file, size_t offset, size_t bytes) {
  constexpr size_t kHeaderBytes = 16;
  if (bytes < kHeaderBytes) throw damaged("a frame's header is not valid");
  const std::string_view header = file.at(offset, kHeaderBytes);
  const auto number = [&](size_t index) { return threeBytesAt(header, 3 * index); };
  return {{2 * number(0), 2 * number(1), number(2) + 1, number(3) + 1},
          number(4) > 0 ? number(4) / 1000.0 : kDefaultFrameSeconds,
          (byteAt(header, 15) & 2U) == 0,
          (byteAt(header, 15) & 1U) != 0 ? Afterwards::Clear : Afterwards::Keep,
          offset + kHeaderBytes,
          bytes - kHeaderBytes};
}

}  // namespace

StoredFrames findGifFrames(FileWindow& file) {
  constexpr size_t kControlBytes = 8;
  const auto number = [&](size_t offset) -> int { return littleEndianAt<uint16_t>(file.at(offset, 2), 0); };
  StoredFrames gif{.size = {number(6), number(8)}, .tick = 0.01, .asStill = gifStill};
  gif.shared = file.at(10, 3 + gifPaletteBytes(file.byte(10)));
  StoredFrame next{.seconds = kDefaultFrameSeconds};
  for (size_t offset = 10 + gif.shared.size(); file.byte(offset) != ';';) {
    const bool isFrame = file.byte(offset) == ',';
    if (!isFrame && file.byte(offset) != '!') throw damaged("it holds an unknown block");
    if (isFrame) {
      next.area = {number(offset + 1), number(offset + 3), number(offset + 5), number(offset + 7)};
      next.offset = offset + 9;
    } else if (file.at(offset + 1, 2) == "\xF9\x04") {
      readGifControl(file.at(offset, kControlBytes), next);
    }
    offset += isFrame ? 11 + gifPaletteBytes(file.byte(next.offset)) : 2;
    while (const uint8_t length = file.byte(offset++)) offset += length;
    if (!isFrame) continue;
    next.bytes = offset - next.offset;
    gif.frames.push_back(std::exchange(next, {.seconds = kDefaultFrameSeconds}));
  }
  return gif;
}

StoredFrames findPngFrames(FileWindow& file) {
  StoredFrames png{.asStill = pngStill};
  std::optional<size_t> declaredFrames;
  for (size_t offset = kPngSignature.size(), bytes = 0;; offset += bytes) {
    bytes = bigEndianAt(file.at(offset, 4), 0) + kPngChunkOverhead;
    const std::string type(file.at(offset + 4, 4));
    if (type == "IDAT" || type == "fdAT") {
      if (!declaredFrames) return png;
      // Pixels before the first frame's header are for viewers that do not animate.
      if (!png.frames.empty()) png.frames.back().bytes = offset + bytes - png.frames.back().offset;
      continue;
    }
    size_t start = 0;
    const std::string_view whole = file.at(offset, bytes);
    const PngChunk chunk = nextPngChunk(whole, start);
    if (!chunk.isIntact()) throw damaged("a checksum is wrong");
    if (type == "IEND") break;
    if (type == "IHDR") {
      png.size = {sideAt(chunk.data, 0), sideAt(chunk.data, 4)};
      png.shared = slice(chunk.data, 8, 5);
    } else if (type == "acTL") {
      declaredFrames = bigEndianAt(chunk.data, 0);
    } else if (type == "fcTL") {
      png.frames.emplace_back(readPngControl(chunk.data)).offset = offset + bytes;
    } else if (type == "eXIf") {
      png.orientation = exifOrientation(chunk.data);
    } else if (png.frames.empty() || png.frames.front().bytes == 0) {
      png.shared += whole;
    }
  }
  if (png.frames.size() != declaredFrames) throw damaged("some of its frames are missing");
  return png;
}

StoredFrames findWebpFrames(FileWindow& file) {
  StoredFrames webp{.asStill = webpStill};
  const size_t end = size_t{8} + littleEndianAt<uint32_t>(file.at(4, 4), 0);
  file.byte(end - 1);
  for (size_t offset = kWebpStartBytes, bytes = 0; offset < end; offset += bytes + bytes % 2) {
    const std::string type(file.at(offset, 4));
    bytes = littleEndianAt<uint32_t>(file.at(offset + 4, 4), 0);
    offset += kWebpChunkHeaderBytes;
    if (offset + bytes > end) throw damaged("its chunks are not valid");
    if (type == "VP8X") {
      const std::string_view data = file.at(offset, bytes);
      webp.size = {threeBytesAt(data, 4) + 1, threeBytesAt(data, 7) + 1};
    }
    if (type == "ICCP") webp.shared = makeWebpChunk(type, file.at(offset, bytes));
    if (type == "EXIF") webp.orientation = exifOrientation(file.at(offset, bytes));
    if (type == "ANMF") webp.frames.push_back(readWebpFrame(file, offset, bytes));
  }
  return webp;
}

}  // namespace glshot
