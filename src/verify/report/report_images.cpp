#include "verify/report/report_images.h"

#include <algorithm>
#include <cctype>

#include "base/atomic_file.h"
#include "base/hash.h"
#include "compare/compare.h"
#include "image/encode.h"

namespace glshot {
namespace {

constexpr size_t kReadableLetters = 80;
constexpr size_t kHashDigits = 16;

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  text.reserve(bytes.size() / 3 * 4 + 4);
  for (size_t at = 0; at < bytes.size(); at += 3) {
    const size_t count = std::min<size_t>(3, bytes.size() - at);
    uint32_t bits = 0;
    for (size_t i = 0; i < 3; ++i) bits = bits << 8U | (i < count ? static_cast<uint8_t>(bytes[at + i]) : 0U);
    for (size_t i = 0; i < 4; ++i) text += i <= count ? kDigits[bits >> (18 - 6 * i) & 63U] : '=';
  }
  return text;
}

// A page opened from disk may not read an image file's pixels, but it may run a script that holds them. They go as
// the bytes of an opaque RGB picture, because a canvas would premultiply alpha and cut 16 bits to 8.
std::string pixelData(const Image& image, int threads) {
  const Image rgba = toRgba(image, image.type);
  const size_t rowBytes = rgba.rowBytes();
  const Image carrier = Image::allocate({static_cast<int>((rowBytes + 2) / 3), image.size.height}, 3, SampleType::U8);
  for (int y = 0; y < image.size.height; ++y) {
    std::fill(std::copy_n(rgba.row(y), rowBytes, carrier.row(y)), carrier.row(y) + carrier.rowBytes(), 0);
  }
  std::string png;
  encodeImage(carrier, {.threads = threads}, [&](std::string_view piece) { png += piece; });
  return fmt::format(R"({{width: {}, height: {}, sampleBytes: {}, url: "data:image/png;base64,{}"}})", image.size.width,
                     image.size.height, bytesOf(image.type), base64(png));
}

}  // namespace

std::string reportStem(std::string_view name) {
  std::string readable(name.substr(0, kReadableLetters));
  std::ranges::replace_if(
      readable, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-'; }, '_');
  return fmt::format("{}-{:0{}x}", readable, hashBytes(name), kHashDigits);
}

std::vector<std::string> reportFilesOf(const std::string& stem, bool hasExpected) {
  std::vector files{stem + ".actual.png", stem + ".pixels.js"};
  if (hasExpected) files.insert(files.end(), {stem + ".expected.png", stem + ".diff.png"});
  return files;
}

bool isReportFile(const Path& file) {
  const std::string name = file.filename();
  const std::string stem = name.substr(0, name.find('.'));
  const size_t dash = stem.find_last_not_of("0123456789abcdef");
  const bool isHashed = dash != std::string::npos && stem[dash] == '-' && stem.size() - dash - 1 == kHashDigits;
  return isHashed && std::ranges::count(reportFilesOf(stem, true), name) > 0;
}

void writeReportImages(const Path& reportFolder, std::string_view name, const Image& actual,
                       const std::optional<Image>& expected, const Tolerance& tolerance, int threads) {
  const std::string stem = reportStem(name);
  const std::string path = reportFolder / kReportImageFolder / stem;
  const EncodeOptions png{.threads = threads};
  writeImage(path + ".actual.png", actual, png);
  if (expected) {
    const SampleType type = expected->type == SampleType::U8 ? SampleType::U8 : SampleType::U16;
    writeImage(path + ".expected.png", toRgba(*expected, type), png);
    writeImage(path + ".diff.png", drawDifference(*expected, actual, tolerance, threads), png);
  }
  writeFile(path + ".pixels.js",
            fmt::format("receivePixels(\"{}\", {{actual: {}, expected: {}}});\n", stem, pixelData(actual, threads),
                        expected ? pixelData(*expected, threads) : "null"));
}

}  // namespace glshot
