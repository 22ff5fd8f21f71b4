// BMP, TGA and HDR. stb_image_write is given one row at a time, so that a poster is neither copied nor too large for
// it.
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>

#include <algorithm>
#include <vector>

#include "image/codecs/bmp_header.h"
#include "image/codecs/writers.h"
#include "image/convert.h"
#include "image/tags.h"

namespace glshot {
namespace {

void appendTo(void* text, void* bytes, int count) { static_cast<std::string*>(text)->append(viewOf(bytes, count)); }

// `encodeRow(index, file)` makes a whole file of one row, and returns where its pixels start.
template <typename EncodeRow>
void writeRows(std::string header, int rows, const ByteSink& write, EncodeRow encodeRow) {
  std::string pending = std::move(header);
  std::string file;
  for (int index = 0; index < rows; ++index) {
    if (pending.size() >= kWriteBytes) {
      write(pending);
      pending.clear();
    }
    file.clear();
    const size_t start = encodeRow(index, file);
    pending.append(file, start);
  }
  write(pending);
}

// RGBE holds neither negative numbers, infinity nor NaN.
float clampTo(float value, float most) { return value > 0 ? std::min(value, most) : 0; }

}  // namespace

void writeBmp(const Image& image, const EncodeOptions& options, const ByteSink& write) {
  const auto [width, height] = image.size;
  const int channels = isOpaque(image) ? 3 : 4;
  const BmpHeader header = channels == 3
                               ? BmpHeader{width, height, 24}
                               : BmpHeader{width, height, 32, kBmpMasked, {0xFF0000, 0xFF00, 0xFF, 0xFF000000}};
  RowReader rows(image, {channels});
  writeRows(header.serialise(header.rowBytes() * height + closingTagBlock(options.tags, 0).size()), height, write,
            [&](int index, std::string& file) {
              stbi_write_bmp_to_func(appendTo, &file, header.width, 1, channels, rows.read(header.height - 1 - index));
              return file.size() - header.rowBytes();
            });
}

void writeTga(const Image& image, const EncodeOptions& /*options*/, const ByteSink& write) {
  constexpr int kRunLengthColour = 10;
  const Size size = image.size;
  const int channels = isOpaque(image) ? 3 : 4;
  const std::string header = littleEndian<uint16_t>(0, kRunLengthColour, 0, 0, 0, 0, size.width, size.height) +
                             littleEndian<uint8_t>(8 * channels, 8 * (channels - 3));
  RowReader rows(image, {channels});
  writeRows(header, size.height, write, [&](int index, std::string& file) {
    stbi_write_tga_to_func(appendTo, &file, size.width, 1, channels, rows.read(size.height - 1 - index));
    return header.size();
  });
}

void writeHdr(const Image& image, const EncodeOptions& /*options*/, const ByteSink& write) {
  constexpr float kBrightest = 1e38F;
  const Size size = image.size;
  const std::string header =
      fmt::format("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {} +X {}\n", size.height, size.width);
  std::vector<float> row(size_t{4} * size.width);
  writeRows(header, size.height, write, [&](int y, std::string& file) {
    convertRow(image, y, {4, SampleType::F32}, row.data());
    for (size_t i = 0; i < row.size(); i += 4) {
      for (size_t c = 0; c < 3; ++c) row[i + c] = clampTo(row[i + c], kBrightest) * clampTo(row[i + 3], 1);
    }
    stbi_write_hdr_to_func(appendTo, &file, size.width, 1, 4, row.data());
    return file.find('\n', file.find("-Y ")) + 1;
  });
}

}  // namespace glshot
