#include "verify/report/report_images.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <cctype>
#include <cstring>

#include "base/atomic_file.h"
#include "base/hash.h"
#include "image/codecs/png_chunks.h"
#include "image/decode.h"
#include "image/encode.h"
#include "verify/compare_files.h"

namespace glshot {
namespace {

constexpr size_t kReadableLetters = 80;
constexpr size_t kHashDigits = 16;
constexpr std::string_view kPixelScriptEnding = ".pixels.js";

// Two digits for each value of 12 bits.
constexpr auto kBase64Pairs = [] {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<std::array<char, 2>, 4096> pairs{};
  for (size_t bits = 0; bits < pairs.size(); ++bits) pairs[bits] = {kDigits[bits >> 6U], kDigits[bits & 63U]};
  return pairs;
}();

std::string base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  const auto encode = [](const char* in, char* out) {
    const auto byte = [&](int at) { return static_cast<uint32_t>(static_cast<uint8_t>(in[at])); };
    const uint32_t bits = byte(0) << 16U | byte(1) << 8U | byte(2);
    std::memcpy(out, kBase64Pairs[bits >> 12U].data(), 2);
    std::memcpy(out + 2, kBase64Pairs[bits & 4095U].data(), 2);
  };
  char* out = text.data();
  for (; bytes.size() >= 3; bytes.remove_prefix(3), out += 4) encode(bytes.data(), out);
  if (!bytes.empty()) {
    encode((std::string(bytes) + '\0').c_str(), out);
    std::fill(out + bytes.size() + 1, out + 4, '=');
  }
  return text;
}

// Whether a browser shows this file's pixels as they are stored: it has no colour profile, orientation or animation.
bool isPlainPng(std::string_view file) {
  constexpr std::array kHarmless{"IHDR", "PLTE", "tRNS", "IDAT", "iTXt", "tEXt", "pHYs", "tIME"};
  if (!file.starts_with(kPngSignature)) return false;
  for (size_t offset = kPngSignature.size(); offset < file.size();) {
    const std::string_view type = nextPngChunk(file, offset).type;
    if (std::ranges::count(kHarmless, type) == 0) return type == "IEND";
  }
  return false;
}

// A report is soon thrown away, so no time goes into choosing a filter.
std::string quickPng(const Image& image, int threads) {
  std::string png;
  encodeImage(image, {.threads = threads, .favoursReading = true}, [&](std::string_view piece) { png += piece; });
  return png;
}

// The picture's RGBA bytes as the colours of an opaque one.
Image carrierOf(const Image& image) {
  const Image rgba = toRgba(image, image.type);
  const size_t rowBytes = rgba.rowBytes();
  Image carrier = Image::allocate({static_cast<int>((rowBytes + 2) / 3), image.size.height}, 3, SampleType::U8);
  for (int y = 0; y < image.size.height; ++y) {
    std::fill(std::copy_n(rgba.row(y), rowBytes, carrier.row(y)), carrier.row(y) + carrier.rowBytes(), 0);
  }
  return carrier;
}

// Writes the picture's file, and its member of the script. A page opened from disk may not read an image file's pixels,
// but it may run a script that holds them. It reads them from a canvas, which is exact only for opaque 8-bit pictures.
void writeSide(const std::string& path, std::string_view side, ShownImage shown, int threads, AtomicFile& script) {
  assert(shown.image);
  const Image& image = *shown.image;
  const std::string encoded = isPlainPng(shown.file) ? "" : quickPng(image, threads);
  const std::string_view png = encoded.empty() ? shown.file : encoded;
  writeFile(fmt::format("{}.{}.png", path, side), png);

  const bool isExact = image.type == SampleType::U8 && isOpaque(image);
  script.write(
      fmt::format(R"({}: {{width: {}, height: {}, channels: {}, sampleBytes: {}, url: "data:image/png;base64,)", side,
                  image.size.width, image.size.height, isExact ? 3 : 4, bytesOf(image.type)));
  script.write(isExact ? base64(png) : base64(quickPng(carrierOf(image), threads)));
  script.write("\"},\n");
}

bool showsDifference(const Verdict& verdict) { return verdict.comparison && !verdict.comparison->passed; }

}  // namespace

ImageFile ImageFile::read(const Path& path) {
  std::string bytes = readFile(path, limits::kImageFileBytes);
  return {decodeImage(bytes, path), std::move(bytes)};
}

std::string reportStem(std::string_view name) {
  std::string readable(name.substr(0, kReadableLetters));
  std::ranges::replace_if(
      readable, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-'; }, '_');
  return fmt::format("{}-{:0{}x}", readable, hashBytes(name), kHashDigits);
}

std::vector<std::string> reportPicturesOf(const Verdict& verdict) {
  if (showsDifference(verdict)) return {"expected", "actual", "diff"};
  return {verdict.lacksActual ? "expected" : "actual"};
}

std::set<std::string> reportFilesOf(const Verdict& verdict) {
  const std::string stem = reportStem(verdict.name);
  std::set files{stem + std::string(kPixelScriptEnding)};
  for (const std::string& picture : reportPicturesOf(verdict)) files.insert(fmt::format("{}.{}.png", stem, picture));
  return files;
}

bool isReportFile(const Path& file) {
  constexpr std::array<std::string_view, 4> kEndings{".expected.png", ".actual.png", ".diff.png", kPixelScriptEnding};
  const std::string name = file.filename();
  const std::string stem = name.substr(0, name.find('.'));
  const size_t dash = stem.find_last_not_of("0123456789abcdef");
  const bool isHashed = dash != std::string::npos && stem[dash] == '-' && stem.size() - dash - 1 == kHashDigits;
  return isHashed && std::ranges::count(kEndings, name.substr(stem.size())) > 0;
}

void writeReportImages(const Path& reportFolder, Verdict& verdict, ShownImage expected, ShownImage actual,
                       const Tolerance& tolerance, int threads) {
  const std::string path = reportFolder / kReportImageFolder / reportStem(verdict.name);
  AtomicFile script(path + std::string(kPixelScriptEnding));
  script.write("receivePixels({\n");
  for (const std::string& picture : reportPicturesOf(verdict)) {
    if (picture != "diff") writeSide(path, picture, picture == "actual" ? actual : expected, threads, script);
  }
  std::string tour;
  if (showsDifference(verdict)) {
    const Image difference = drawDifference(*expected.image, *actual.image, tolerance, threads, Shading::ByAmount);
    writeFile(path + ".diff.png", quickPng(difference, threads));
    for (const Point pixel : tourOfDifferences(*expected.image, *actual.image, tolerance, verdict.comparison.value()))
      fmt::format_to(std::back_inserter(tour), "[{},{}],", pixel.x, pixel.y);
  }
  script.write(fmt::format("}}, [{}]);\n", tour));
  script.commit();
  verdict.hasReportImages = true;
}

void writeLoneReportImage(const Path& reportFolder, Verdict& verdict, const Path& file) {
  Image lone;
  if (ErrorList().attempt([&] { lone = firstPictureOf(file); }))
    writeReportImages(reportFolder, verdict, lone, lone, {}, 1);
}

}  // namespace glshot
