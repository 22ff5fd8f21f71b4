// stb_image refuses run-length coding and some versions of the header, and misreads the oldest. So every file is
// restated in one form that it reads well.
#include <algorithm>
#include <cstdlib>

#include "image/codecs/bmp_header.h"
#include "image/codecs/readers.h"

namespace glshot {
namespace {

constexpr size_t kInfoOffset = 14;

BmpHeader parseHeader(std::string_view file) {
  const auto word = [&](size_t offset) { return littleEndianAt<uint32_t>(file, offset); };
  const auto half = [&](size_t offset) { return littleEndianAt<uint16_t>(file, offset); };
  const size_t infoBytes = word(kInfoOffset);
  const bool isOldest = infoBytes == 12;
  if (!isOldest && (infoBytes < 40 || infoBytes > 124)) throw damaged("its header is not valid");
  BmpHeader header =
      isOldest ? BmpHeader{half(18), half(20), half(24)}
               : BmpHeader{static_cast<int32_t>(word(18)), static_cast<int32_t>(word(22)), half(28), word(30)};
  if (header.coding > kBmpMasked) throw UnreadableImage("its kind of compression is not supported; save it as PNG");
  if (header.bits == 0 || header.bits > 32) throw damaged("its header is not valid");
  if (header.coding == kBmpMasked) header.masks = {word(54), word(58), word(62), infoBytes >= 56 ? word(66) : 0};
  if (header.bits <= 8) {
    const size_t colourBytes = isOldest ? 3 : 4;
    constexpr size_t kPaletteBytes = size_t{256} * 4;
    for (size_t at = kInfoOffset + infoBytes; at + colourBytes <= word(10) && header.palette.size() < kPaletteBytes;
         at += colourBytes) {
      header.palette.append(slice(file, at, 3)).push_back(0);
    }
    header.palette.resize(kPaletteBytes);
  }
  return header;
}

// To one byte a pixel. Pixels that the codes skip take the first colour.
std::string expandRuns(std::string_view codes, const BmpHeader& header, size_t rows, bool hasNibbles) {
  std::string pixels(header.rowBytes() * rows, '\0');
  size_t x = 0;
  size_t y = 0;
  const auto put = [&](unsigned pair, size_t index) {
    if (y >= rows) throw damaged("it holds more pixels than its size says");
    const unsigned nibble = index % 2 == 0 ? pair >> 4U : pair & 15U;
    if (x < header.rowBytes()) pixels[y * header.rowBytes() + x++] = static_cast<char>(hasNibbles ? nibble : pair);
  };
  enum Escape { kEndOfRow, kEndOfPicture, kMove };
  for (size_t at = 0;;) {
    const size_t run = byteAt(codes, at++);
    const size_t value = byteAt(codes, at++);
    if (run > 0) {
      for (size_t i = 0; i < run; ++i) put(value, i);
    } else if (value == kEndOfRow) {
      x = 0;
      ++y;
    } else if (value == kEndOfPicture) {
      return pixels;
    } else if (value == kMove) {
      x += byteAt(codes, at++);
      y += byteAt(codes, at++);
    } else {  // that many pixels as they are, padded to a pair of bytes
      for (size_t i = 0; i < value; ++i) put(byteAt(codes, at + (hasNibbles ? i / 2 : i)), i);
      at += (hasNibbles ? (value + 3) / 4 : (value + 1) / 2) * 2;
    }
  }
}

}  // namespace

ImageHeader readBmpHeader(std::string_view file) {
  const BmpHeader header = parseHeader(file);
  return {header.width, std::abs(int64_t{header.height})};
}

ColorProfile readBmpProfile(std::string_view file) {
  constexpr size_t kVersion5Bytes = 124;
  const auto word = [&](size_t offset) -> size_t { return littleEndianAt<uint32_t>(file, kInfoOffset + offset); };
  if (word(0) != kVersion5Bytes || slice(file, kInfoOffset + 56, 4) != "DEBM") return {};
  return {.icc = std::string(file.substr(std::min(kInfoOffset + word(112), file.size()), word(116)))};
}

Image readBmp(std::string_view file) {
  BmpHeader header = parseHeader(file);
  const size_t rows = std::abs(header.height);
  std::string_view pixels = file.substr(slice(file, 0, littleEndianAt<uint32_t>(file, 10)).size());
  std::string expanded;
  if (header.coding == kBmpRunLength8 || header.coding == kBmpRunLength4) {
    if (header.bits > 8) throw damaged("its header is not valid");
    header.bits = 8;
    pixels = expanded = expandRuns(pixels, header, rows, header.coding == kBmpRunLength4);
    header.coding = kBmpPlain;
  }
  pixels = slice(pixels, 0, header.rowBytes() * rows);
  return readWithStb(header.serialise(pixels.size()).append(pixels), SampleType::U8, readBmpHeader(file));
}

}  // namespace glshot
