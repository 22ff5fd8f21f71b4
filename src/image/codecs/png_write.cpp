// A PNG is written in bands of rows that fit the CPU's cache. stb_image_write makes a small PNG of each, with ISA-L in
// its hooks, and their pixel chunks are joined. Bands depend only on the picture, so threads never change the bytes.
#include <isa-l/crc.h>

#include <algorithm>
#include <vector>

#include "base/parallel.h"
#include "base/vectorised.h"
#include "image/codecs/deflate.h"
#include "image/codecs/deflate_runs.h"
#include "image/codecs/png_chunks.h"
#include "image/codecs/writers.h"
#include "image/convert.h"
#include "image/tags.h"

static uint8_t* allocateHook(size_t bytes);
static uint8_t* compressHook(uint8_t* filtered, int bytes, int* compressedBytes, int level);

// Static, because assimp brings another copy of stb into the process, without these hooks.
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#define STBIW_ZLIB_COMPRESS compressHook
#define STBIW_CRC32(bytes, count) crc32_gzip_refl(0, bytes, count)
#define STBIW_MALLOC(bytes) allocateHook(bytes)
#define STBIW_REALLOC(memory, bytes) nullptr
#define STBIW_FREE(memory) static_cast<void>(memory)
#include <stb_image_write.h>

namespace glshot {
namespace {

// stb's choice of filter is one global. A picture that does better with another is filtered again in the hook.
const int kStbFilter = stbi_write_force_png_filter = kFilterUp;

// Rows as a PNG holds them before filtering. Row 0 is the one above them, which filters refer to.
Image packRows(const Image& image, PixelLayout layout, const Rect& part) {
  Image rows = Image::allocate({part.width, part.height + 1}, layout.channels, layout.type);
  if (part.y == 0) std::fill_n(rows.row(0), rows.rowBytes(), 0);
  for (int y = std::max(0, part.y - 1); y < part.y + part.height; ++y) {
    convertPixels(image, part.x, y, part.width, layout, rows.row(y + 1 - part.y));
  }
  if (layout.type == SampleType::U16) swapBytePairs(rows.bytes.get(), rows.totalBytes());
  return rows;
}

// Returns the end of what it wrote.
GLSHOT_VECTORISED uint8_t* filterRows(const Image& rows, PngFilter filter, uint8_t* out) {
  for (int y = 1; y < rows.size.height; ++y, out += rows.rowBytes()) {
    *out++ = filter;
    stbiw__encode_png_line(rows.bytes.get(), static_cast<int>(rows.rowBytes()), rows.size.width, rows.size.height, y,
                           static_cast<int>(rows.pixelBytes()), filter, reinterpret_cast<signed char*>(out));
  }
  return out;
}

struct Method {
  PngFilter filter = kFilterUp;
  Compression compression = Compression::Fast;
  bool runsOnly = false;

  size_t deflate(std::span<const uint8_t> in, uint8_t* out) const {
    return runsOnly ? deflateRuns(in, out) : deflatePiece(in, out, compression);
  }
};

std::vector<Image> samplePieces(const Image& image, PixelLayout layout, Compression compression) {
  constexpr int kPieces = 12;
  const auto [width, height] = image.size;
  const Size piece = compression == Compression::Fast ? Size{std::min(width, 1024), std::clamp(height / 400, 1, 2)}
                                                      : Size{std::min(width, 2048), std::clamp(height / 256, 1, 8)};
  std::vector<Image> pieces;
  for (int i = 0; i < kPieces; ++i) {
    const int x = (width - piece.width) * (i * 5 % kPieces) / (kPieces - 1);
    const int y = (height - piece.height) * (2 * i + 1) / (2 * kPieces);
    pieces.push_back(packRows(image, layout, {x, y, piece.width, piece.height}));
  }
  return pieces;
}

// Tries the methods on a small sample of the picture.
Method chooseMethod(const Image& image, PixelLayout layout, Compression compression) {
  // Up is much the fastest to decode, so another filter must gain clearly.
  constexpr double kClearGain = 0.97;
  // Runs alone are three times as fast, and worth a little size.
  constexpr double kRunsAllowance = 1.03;
  const std::vector<Image> pieces = samplePieces(image, layout, compression);
  const size_t bytes = (1 + pieces[0].rowBytes()) * (pieces[0].size.height - 1) * pieces.size();
  const ByteBlock sample = allocateBuffer(bytes + deflatedBound(bytes));
  const auto sizeWith = [&](const Method& method) {
    uint8_t* end = sample.get();
    for (const Image& rows : pieces) end = filterRows(rows, method.filter, end);
    return static_cast<double>(method.deflate({sample.get(), end}, end));
  };
  Method best{kFilterUp, compression};
  const double withUp = sizeWith(best);
  double least = withUp * kClearGain;
  // A sample of a flat picture is mostly luck.
  if (least * kFlatRatio < static_cast<double>(bytes)) return best;
  const auto consider = [&](const Method& method, double allowance) {
    const double size = sizeWith(method) / allowance;
    if (size < least) std::tie(best, least) = std::pair(method, size);
  };
  for (const PngFilter filter : {kFilterNone, kFilterSub, kFilterAverage, kFilterPaeth})
    consider({filter, compression}, 1);
  if (compression == Compression::Small) return best;
  for (const PngFilter filter : {kFilterUp, kFilterAverage, kFilterPaeth})
    consider({filter, compression, true}, kRunsAllowance);
  return best;
}

struct Band {
  ByteBlock memory;
  std::string_view chunk;  // in `memory`
  ZlibChecksum checksum;
};

// What the hooks, which take no argument of ours, work on.
struct BandInProgress {
  Image rows;
  Method method;
  bool isFirst;
  std::vector<ByteBlock> buffers;
  ZlibChecksum checksum;

  uint8_t* allocate(size_t bytes) { return buffers.emplace_back(allocateBuffer(bytes)).get(); }

  uint8_t* compress(std::span<uint8_t> filtered, int& compressedBytes) {
    filtered = filtered.subspan(1 + rows.rowBytes());  // less the row above the band
    if (method.filter != kStbFilter) filterRows(rows, method.filter, filtered.data());
    checksum = ZlibChecksum::of(filtered);
    const std::string_view header = isFirst ? kZlibHeader : "";
    uint8_t* out = allocate(header.size() + deflatedBound(filtered.size()));
    compressedBytes = static_cast<int>(header.size() + method.deflate(filtered, std::ranges::copy(header, out).out));
    return out;
  }
};

thread_local BandInProgress* current = nullptr;

Band encodeBand(BandInProgress band) {
  current = &band;
  // stb knows only 8 bits, but Up treats all bytes alike, so it is shown rows of grey.
  int length = 0;
  const uint8_t* png = stbi_write_png_to_mem(band.rows.bytes.get(), 0, static_cast<int>(band.rows.rowBytes()),
                                             band.rows.size.height, 1, &length);
  current = nullptr;
  const std::string_view file = viewOf(png, length);
  size_t start = kPngSignature.size();
  nextPngChunk(file, start);
  return {std::move(band.buffers.back()), file.substr(start, length - start - kPngChunkOverhead), band.checksum};
}

std::string headerChunk(Size size, PixelLayout layout) {
  const int colourType = layout.channels == 4 ? 6 : 2;
  return makePngChunk("IHDR", bigEndian(size.width) + bigEndian(size.height) +
                                  littleEndian<uint8_t>(8 * bytesOf(layout.type), colourType, 0, 0, 0));
}

}  // namespace

void writePng(const Image& image, const EncodeOptions& options, const ByteSink& write) {
  const PixelLayout layout = {!options.alwaysHasAlpha && isOpaque(image) ? 3 : 4,
                              image.type == SampleType::U8 ? SampleType::U8 : SampleType::U16};
  const Method method = options.favoursReading ? Method{kFilterUp, options.compression}
                                               : chooseMethod(image, layout, options.compression);
  write(std::string(kPngSignature) + headerChunk(image.size, layout) + pngTagChunks(options.tags));

  const size_t bandBytes = options.compression == Compression::Fast ? kWriteBytes : 4 * kWriteBytes;
  const int bandRows = std::max<int>(8, bandBytes / (layout.bytes() * image.size.width) - 1);
  const int bandCount = (image.size.height + bandRows - 1) / bandRows;
  const int bandsAtOnce = options.threads > 1 ? std::min(16 * options.threads, 128) : 1;  // bounds a poster's memory
  ZlibChecksum checksum;
  for (int first = 0; first < bandCount; first += bandsAtOnce) {
    std::vector<Band> bands(std::min(bandsAtOnce, bandCount - first));
    parallelFor(bands.size(), options.threads, [&](size_t index) {
      const int top = (first + static_cast<int>(index)) * bandRows;
      const Rect part = {0, top, image.size.width, std::min(bandRows, image.size.height - top)};
      bands[index] = encodeBand({packRows(image, layout, part), method, top == 0});
    });
    for (const Band& band : bands) {
      write(band.chunk);
      checksum.append(band.checksum);
    }
  }
  write(makePngChunk("IDAT", std::string(kLastDeflateBlock) + bigEndian(checksum.value)) + makePngChunk("IEND", ""));
}

}  // namespace glshot

static uint8_t* allocateHook(size_t bytes) { return glshot::current->allocate(bytes); }

static uint8_t* compressHook(uint8_t* filtered, int bytes, int* compressedBytes, int /*level*/) {
  return glshot::current->compress({filtered, filtered + bytes}, *compressedBytes);
}
