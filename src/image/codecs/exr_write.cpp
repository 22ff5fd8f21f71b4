// A scan-line EXR of 32-bit floats with ZIP compression. OpenEXR's writer deflates with zlib, which takes many times
// as long as drawing a frame, and the container is small enough to write around ISA-L.
#include <algorithm>
#include <vector>

#include "base/parallel.h"
#include "base/vectorised.h"
#include "image/codecs/deflate.h"
#include "image/codecs/writers.h"
#include "image/convert.h"

namespace glshot {
namespace {

constexpr int kBlockRows = 16;  // fixed by the kind of compression

std::string attribute(const std::string& name, const std::string& type, const std::string& value) {
  return name + '\0' + type + '\0' + littleEndian<int32_t>(value.size()) + value;
}

std::string makeHeader(Size size, bool isData) {
  constexpr int kFloat = 2;
  constexpr int kZip = 3;
  std::string channels;
  for (const char* name : {"A", "B", "G", "R"})
    channels += std::string(name, 2) + littleEndian<int32_t>(kFloat, 0, 1, 1);
  const std::string window = littleEndian<int32_t>(0, 0, size.width - 1, size.height - 1);
  return "v/1\x01" + littleEndian<int32_t>(2) + attribute("channels", "chlist", channels + '\0') +
         attribute("compression", "compression", littleEndian<uint8_t>(kZip)) +
         attribute("dataWindow", "box2i", window) + attribute("displayWindow", "box2i", window) +
         attribute("lineOrder", "lineOrder", littleEndian<uint8_t>(0)) +
         attribute("pixelAspectRatio", "float", littleEndian<float>(1)) +
         attribute("screenWindowCenter", "v2f", littleEndian<float>(0, 0)) +
         attribute("screenWindowWidth", "float", littleEndian<float>(1)) +
         (isData ? attribute(kExrDataAttribute, "int", littleEndian<int32_t>(1)) : "") + '\0';
}

// A row holds each channel in turn, in the order of their names.
GLSHOT_VECTORISED void separateChannels(const float* __restrict rgba, float* __restrict planes, size_t width,
                                        bool premultiplies) {
  for (size_t x = 0; x < width; ++x) {
    for (size_t c = 0; c < 4; ++c) planes[(3 - c) * width + x] = rgba[4 * x + c];
  }
  for (size_t c = 1; premultiplies && c < 4; ++c) {
    for (size_t x = 0; x < width; ++x) planes[c * width + x] *= planes[x];
  }
}

// What is deflated: the even bytes, then the odd ones, each as its step from the one before.
GLSHOT_VECTORISED void predictBytes(const uint8_t* __restrict in, uint8_t* __restrict out, size_t count) {
  const size_t half = count / 2;
  out[0] = in[0];
  out[half] = in[1] - in[count - 2] + 128;
  for (size_t i = 1; i < half; ++i) {
    out[i] = in[2 * i] - in[2 * i - 2] + 128;
    out[half + i] = in[2 * i + 1] - in[2 * i - 1] + 128;
  }
}

std::string encodeBlock(const Image& image, int top, const EncodeOptions& options) {
  const int rows = std::min(kBlockRows, image.size.height - top);
  const Image planes = Image::allocate({image.size.width, rows}, 4, SampleType::F32);
  RowReader reader(image, {4, SampleType::F32});
  for (int y = 0; y < rows; ++y)
    separateChannels(reader.read<float>(top + y), planes.row<float>(y), image.size.width, !options.isData);

  const size_t bytes = planes.totalBytes();
  const ByteBlock predicted = allocateBuffer(bytes);
  const ByteBlock deflated = allocateBuffer(deflatedBound(bytes));
  predictBytes(planes.bytes.get(), predicted.get(), bytes);
  const size_t length = deflatePiece({predicted.get(), bytes}, deflated.get(), options.compression);
  const std::string stream = std::string(kZlibHeader)
                                 .append(viewOf(deflated.get(), length))
                                 .append(kLastDeflateBlock)
                                 .append(bigEndian(ZlibChecksum::of({predicted.get(), bytes}).value));
  const std::string_view data = stream.size() < bytes ? stream : viewOf(planes.bytes.get(), bytes);
  return littleEndian<int32_t>(top, data.size()).append(data);
}

}  // namespace

void writeExr(const Image& image, const EncodeOptions& options, const ByteSink& write) {
  // Every block is made first, since the table of their places comes before them.
  std::vector<std::string> blocks((image.size.height + kBlockRows - 1) / kBlockRows);
  parallelFor(blocks.size(), options.threads,
              [&](size_t index) { blocks[index] = encodeBlock(image, static_cast<int>(index) * kBlockRows, options); });
  std::string header = makeHeader(image.size, options.isData);
  uint64_t offset = header.size() + sizeof offset * blocks.size();
  for (const std::string& block : blocks) {
    header += littleEndian<uint64_t>(offset);
    offset += block.size();
  }
  write(header);
  for (const std::string& block : blocks) write(block);
}

}  // namespace glshot
