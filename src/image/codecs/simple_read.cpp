// GIF, TGA and HDR: what stb_image needs to be told, or does not check.
#include <cinttypes>
#include <cstdio>

#include "image/codecs/frames.h"
#include "image/codecs/readers.h"

namespace glshot {

ImageHeader readGifHeader(std::string_view file) {
  return {littleEndianAt<uint16_t>(file, 6), littleEndianAt<uint16_t>(file, 8)};
}

Image readGif(std::string_view file) {
  FileWindow window(file);
  findGifFrames(window);  // stb_image stops after the first, and would miss damage to the rest
  // Browsers leave what the frame does not cover transparent. stb_image does so only for background colour 0.
  std::string copy(file);
  copy[11] = 0;
  return readWithStb(copy, SampleType::U8, readGifHeader(file));
}

bool looksLikeTga(std::string_view file) {
  if (file.size() < 18) return false;
  const unsigned kind = byteAt(file, 2) & ~8U;  // 8 is run-length coding
  const unsigned bits = byteAt(file, 16);
  const bool isKnownKind = file[1] == 1 ? kind == 1 : file[1] == 0 && (kind == 2 || kind == 3);
  return isKnownKind && (bits == 8 || bits == 15 || bits == 16 || bits == 24 || bits == 32);
}

ImageHeader readTgaHeader(std::string_view file) {
  const bool isRightToLeft = (byteAt(file, 17) & 0x10U) != 0;  // which stb_image ignores
  return {littleEndianAt<uint16_t>(file, 12), littleEndianAt<uint16_t>(file, 14), isRightToLeft ? 2 : 1};
}

Image readTga(std::string_view file) { return readWithStb(file, SampleType::U8, readTgaHeader(file)); }

ImageHeader readHdrHeader(std::string_view file) {
  const size_t blankLine = file.find("\n\n");
  if (blankLine == std::string_view::npos || file.find('\n', blankLine + 2) == std::string_view::npos) throw cutShort();
  ImageHeader header;
  const std::string sizeLine(file.substr(blankLine + 2, 64));
  if (std::sscanf(sizeLine.c_str(), "-Y %18" SCNd64 " +X %18" SCNd64, &header.height, &header.width) != 2) {
    throw UnreadableImage("only rows from the top left (\"-Y height +X width\") are supported");
  }
  return header;
}

Image readHdr(std::string_view file) { return readWithStb(file, SampleType::F32, readHdrHeader(file)); }

}  // namespace glshot
