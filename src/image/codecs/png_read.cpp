// The forms of PNG that renderers and cameras write are inflated by ISA-L in strips and unfiltered straight into the
// image, several times faster than stb_image and at any size. stb_image takes the other forms, once checked.
#include <fmt/core.h>
#include <isa-l/igzip_lib.h>
#include <zlib.h>

#include <algorithm>
#include <vector>

#include "image/codecs/png_chunks.h"
#include "image/codecs/png_unfilter.h"
#include "image/codecs/readers.h"
#include "image/convert.h"
#include "image/orientation.h"

namespace glshot {
namespace {

struct PngFile {
  ImageHeader header;
  int bits = 0;
  int channels = 0;      // stored
  bool isPlain = false;  // rows hold whole samples in order: no palette, transparent colour or interlacing
  std::vector<PngChunk> pixelChunks;
};

PngFile parseHeaderChunk(const PngChunk& chunk) {
  if (chunk.type == "CgBI")
    throw UnreadableImage("it is in Apple's CgBI form, which is not supported; export it again");
  if (chunk.type != "IHDR" || chunk.data.size() != 13 || !chunk.isIntact()) throw damaged("its header is not valid");
  constexpr int kChannelsOfColourType[] = {1, 0, 3, 1, 2, 0, 4};
  const uint8_t colourType = byteAt(chunk.data, 9);
  PngFile png{{bigEndianAt(chunk.data, 0), bigEndianAt(chunk.data, 4)}, byteAt(chunk.data, 8)};
  png.channels = colourType < std::size(kChannelsOfColourType) ? kChannelsOfColourType[colourType] : 0;
  if (png.channels == 0 || (png.channels > 1 && png.bits < 8)) throw damaged("its header is not valid");
  png.isPlain = (png.bits == 8 || png.bits == 16) && colourType != 3 && chunk.data.ends_with(std::string(3, '\0'));
  return png;
}

PngFile parse(std::string_view file) {
  if (slice(file, 0, kPngSignature.size()) != kPngSignature) {
    throw damaged("its line endings were changed, as if it were text");
  }
  size_t offset = kPngSignature.size();
  PngFile png = parseHeaderChunk(nextPngChunk(file, offset));
  for (;;) {
    const PngChunk chunk = nextPngChunk(file, offset);
    if (chunk.type == "IDAT") {
      png.pixelChunks.push_back(chunk);  // checked when it is inflated, and so in the cache
    } else if (!chunk.isIntact()) {
      throw damaged("a checksum is wrong");
    }
    // A capital first letter marks a chunk without which the pixels cannot be understood.
    const bool isCritical = (chunk.type[0] & 0x20) == 0;
    if (isCritical && chunk.type != "IDAT" && chunk.type != "PLTE" && chunk.type != "IEND") {
      throw UnreadableImage(
          fmt::format("it has the critical chunk {:?}, which is unknown or out of place", chunk.type));
    }
    if (chunk.type == "tRNS" && png.channels % 2 == 1) png.isPlain = false;
    if (chunk.type == "eXIf") png.header.orientation = exifOrientation(chunk.data);
    if (chunk.type == "IEND") return png;
  }
}

// The zlib stream that runs through the pixel chunks.
class Inflater {
 public:
  explicit Inflater(const std::vector<PngChunk>& chunks) : next_(chunks.begin()), end_(chunks.end()) {
    isal_inflate_init(state_.get());
    state_->crc_flag = ISAL_ZLIB;
  }

  // Fills `out`, unless the stream ends first. Returns how much it got.
  size_t read(uint8_t* out, size_t count) {
    state_->next_out = out;
    state_->avail_out = count;
    while (state_->avail_out > 0 && state_->block_state != ISAL_BLOCK_FINISH) {
      if (state_->avail_in == 0 && next_ != end_) feed(*next_++);
      const uint32_t room = state_->avail_out;
      if (isal_inflate(state_.get()) != ISAL_DECOMP_OK) throw damaged("its pixels do not decompress");
      const bool isStarved = state_->avail_out == room && state_->avail_in == 0 && next_ == end_;
      if (isStarved && state_->block_state != ISAL_BLOCK_FINISH) throw damaged("some of its pixels are missing");
    }
    return count - state_->avail_out;
  }

  // Reaches the checksum at the stream's end. Some writers leave a few spare bytes before it.
  void finish() {
    std::vector<uint8_t> spare(size_t{1} << 16U);
    if (read(spare.data(), spare.size()) == spare.size()) throw damaged("it holds more pixels than its size says");
    while (next_ != end_) feed(*next_++);
  }

 private:
  void feed(const PngChunk& chunk) {
    if (!chunk.isIntact()) throw damaged("a checksum is wrong");
    state_->next_in = const_cast<uint8_t*>(bytesIn(chunk.data));
    state_->avail_in = chunk.data.size();
  }

  std::unique_ptr<inflate_state> state_ = std::make_unique<inflate_state>();
  std::vector<PngChunk>::const_iterator next_;
  std::vector<PngChunk>::const_iterator end_;
};

Image readPlain(const PngFile& png, SampleType type) {
  constexpr size_t kStripBytes = size_t{500} * 1000;
  Image image =
      Image::allocate({static_cast<int>(png.header.width), static_cast<int>(png.header.height)}, png.channels, type);
  const size_t stride = 1 + image.rowBytes();  // each row starts with its filter
  const int stripRows = std::clamp<int>(kStripBytes / stride, 1, image.size.height);
  const ByteBlock strip = allocateBuffer(stride * stripRows);
  const std::vector<uint8_t> zeros(stride + kBufferSlack);
  Inflater inflater(png.pixelChunks);
  for (int top = 0; top < image.size.height; top += stripRows) {
    const int rows = std::min(stripRows, image.size.height - top);
    if (inflater.read(strip.get(), stride * rows) < stride * rows) throw damaged("some of its pixels are missing");
    for (int y = top; y < top + rows; ++y) {
      const uint8_t* stored = &strip[stride * (y - top)];
      if (*stored >= kFilterCount) throw damaged("a row has an unknown filter");
      unfilterRow(static_cast<PngFilter>(*stored), stored + 1, y == 0 ? zeros.data() : image.row(y - 1), image.row(y),
                  image.rowBytes(), image.pixelBytes());
    }
  }
  inflater.finish();
  if (type == SampleType::U16) swapBytePairs(image.bytes.get(), image.totalBytes());
  return image;
}

// After a name, a zero and a method. Empty if it is damaged.
std::string inflateProfile(std::string_view data) {
  uLongf bytes = uLongf{4} << 20U;
  const ByteBlock profile = allocateBuffer(bytes);
  data.remove_prefix(std::min(data.find('\0') + 2, data.size()));
  if (uncompress(profile.get(), &bytes, bytesIn(data), data.size()) != Z_OK) return {};
  return std::string(viewOf(profile.get(), bytes));
}

}  // namespace

ImageHeader readPngHeader(std::string_view file) { return parse(file).header; }

ColorProfile readPngProfile(std::string_view file) {
  ColorProfile profile;
  bool isSrgb = false;
  size_t offset = kPngSignature.size();
  for (PngChunk chunk; (chunk = nextPngChunk(file, offset)).type != "IDAT" && chunk.type != "IEND";) {
    const auto is = [&](std::string_view type, size_t bytes) {
      return chunk.type == type && chunk.data.size() == bytes;
    };
    const auto number = [&](size_t index) { return bigEndianAt(chunk.data, 4 * index) / 100000.0; };
    isSrgb |= chunk.type == "sRGB";
    if (chunk.type == "iCCP") profile.icc = inflateProfile(chunk.data);
    if (is("cICP", 4)) profile.codes = {byteAt(chunk.data, 0), byteAt(chunk.data, 1)};
    if (is("gAMA", 4) && number(0) > 0) profile.gamma = number(0);
    if (is("cHRM", 32))
      profile.chromaticities = {number(0), number(1), number(2), number(3), number(4), number(5), number(6), number(7)};
  }
  if (isSrgb || !profile.gamma) return {profile.codes, profile.icc};
  return profile;
}

Image readPng(std::string_view file) {
  const PngFile png = parse(file);
  constexpr int64_t kBestDeflateRatio = 1032;
  if (png.header.width * png.header.height * png.channels * png.bits / 8 > kBestDeflateRatio * std::ssize(file)) {
    throw damaged("some of its pixels are missing");
  }
  const SampleType type = png.bits == 16 ? SampleType::U16 : SampleType::U8;
  if (png.isPlain) return readPlain(png, type);
  if (!std::ranges::all_of(png.pixelChunks, &PngChunk::isIntact)) throw damaged("a checksum is wrong");
  return readWithStb(file, type, png.header);
}

}  // namespace glshot
