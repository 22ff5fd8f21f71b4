#include <gmock/gmock.h>
#include <zlib.h>

#include <cmath>
#include <limits>
#include <random>

#include "image/codecs/bmp_header.h"
#include "image/codecs/bytes.h"
#include "image/codecs/deflate.h"
#include "image/codecs/deflate_runs.h"
#include "image/codecs/png_chunks.h"
#include "image/codecs/png_unfilter.h"
#include "image/decode.h"
#include "image/encode.h"
#include "support/images.h"
#include "support/scratch.h"

namespace glshot {
namespace {

using namespace std::string_literals;
using enum SampleType;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr ImageFormat kFileFormats[] = {ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Bmp, ImageFormat::Tga,
                                        ImageFormat::Hdr, ImageFormat::Exr,  ImageFormat::Webp};

std::string encoded(const Image& image, const EncodeOptions& options = {}) {
  std::string file;
  encodeImage(image, options, [&](std::string_view bytes) { file += bytes; });
  return file;
}

Image throughFile(const Image& image, const EncodeOptions& options) {
  return decodeImage(encoded(image, options), "a");
}

template <typename Sample = uint8_t>
std::vector<Sample> samplesOf(const Image& image, SampleType type = U8) {
  const Image rgba = toRgba(image, type);
  return {rgba.row<Sample>(0), rgba.row<Sample>(0) + 4 * rgba.size.area()};
}

bool hasSamePixels(const Image& a, const Image& b) {
  return a.size == b.size && samplesOf<float>(a, F32) == samplesOf<float>(b, F32);
}

std::string refusalOf(const std::string& file) {
  return errorOf([&] { decodeImage(file, "a.png"); });
}

Image waves(Size size) {
  return paint(size, 4, U8,
               [](int x, int y, int c) { return c == 3 ? 255 : 128 + 127 * std::sin(std::hypot(x, y) / 30 + c); });
}

std::string pngOf(uint32_t width, uint32_t height, std::string_view form, const std::string& zlibStream) {
  return std::string(kPngSignature) + makePngChunk("IHDR", (bigEndian(width) + bigEndian(height)).append(form)) +
         makePngChunk("IDAT", zlibStream) + makePngChunk("IEND", "");
}

TEST(Convert, GreyBecomesOpaqueRgbAndDepthsRoundToNearest) {
  EXPECT_THAT(samplesOf(paint({1, 1}, 1, U8, [](int, int, int) { return 7; })), ElementsAre(7, 7, 7, 255));
  EXPECT_THAT(samplesOf(paint({1, 1}, 2, U16, [](int, int, int c) { return 128 + c; })), ElementsAre(0, 0, 0, 1));
  const float values[] = {-1, 0.5F, std::numeric_limits<float>::quiet_NaN(), 9};
  EXPECT_THAT(samplesOf(paint({1, 1}, 4, F32, [&](int, int, int c) { return values[c]; })),
              ElementsAre(0, 128, 0, 255));
}

TEST(Convert, DeepeningLosesNothing) {
  std::mt19937 random(1);
  for (int i = 0; i < 30; ++i) {
    const Image image = anyImage(random, U16);
    EXPECT_TRUE(hasSamePixels(image, toRgba(toRgba(image, F32, true), image.type)));
  }
}

TEST(Buffer, AFreedFrameIsUsedAgain) {
  const uint8_t* first = Image::allocate({1920, 1080}, 4, U8).bytes.get();
  const Image other = Image::allocate({1000, 1000}, 4, U8);
  EXPECT_EQ(Image::allocate({1920, 1080}, 4, U8).bytes.get(), first);
}

TEST(Encode, ThenDecodingIsTheIdentity) {
  std::mt19937 random(2);
  const std::pair<ImageFormat, SampleType> lossless[] = {{ImageFormat::Png, U16},
                                                         {ImageFormat::Bmp, U8},
                                                         {ImageFormat::Tga, U8},
                                                         {ImageFormat::Exr, F32},
                                                         {ImageFormat::Webp, U8}};
  for (const auto& [format, deepest] : lossless) {
    for (int i = 0; i < 40; ++i) {
      const Image image = anyImage(random, deepest);
      const Compression compression = i % 2 == 0 ? Compression::Fast : Compression::Small;
      EXPECT_TRUE(hasSamePixels(
          image,
          throughFile(image, {.format = format, .compression = compression, .tags = {{"a", "b"}}, .isData = true})))
          << extensionOf(format) << " " << i;
    }
  }
}

TEST(Png, BandsJoinUpAndThreadsNeverChangeTheBytes) {
  std::mt19937 random(3);
  const Image pictures[] = {waves({900, 400}), noise(random, {300, 400}, 4, U16, true),
                            noise(random, {65535, 9}, 3, U8),
                            paint({2, 65535}, 3, U8, [](int x, int y, int) { return x + y / 999; })};
  for (const Image& image : pictures) {
    const std::string file = encoded(image);
    EXPECT_TRUE(hasSamePixels(image, decodeImage(file, "a")));
    EXPECT_TRUE(file == encoded(image, {.threads = 2}) && file == encoded(image, {.threads = 7}));
  }
}

TEST(Png, HasAlphaOnlyWhenAPixelNeedsIt) {
  const Image image = waves({33, 9});
  EXPECT_EQ(throughFile(image, {}).channels, 3);
  image.row(8)[4 * 32 + 3] = 254;
  EXPECT_EQ(throughFile(image, {}).channels, 4);
}

TEST(DeflateRuns, ZlibReadsItBack) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    // Runs of every length between bytes that are sometimes too rare for the sample to hold.
    std::vector<uint8_t> data;
    for (int part = 0; part <= round; ++part) {
      data.resize(data.size() + random() % 600);
      for (size_t left = 1 + random() % 300; left > 0; --left)
        data.push_back(random() % (random() % 50 == 0 ? 256 : 1 + round));
    }
    std::vector<uint8_t> piece(deflatedBound(data.size()));
    piece.resize(deflateRuns(data, piece.data()));
    const std::string stream = std::string(kZlibHeader) + std::string(piece.begin(), piece.end()) +
                               std::string(kLastDeflateBlock) + bigEndian(ZlibChecksum::of(data).value);
    std::vector<uint8_t> back(data.size());
    uLongf length = back.size();
    ASSERT_EQ(uncompress(back.data(), &length, reinterpret_cast<const Bytef*>(stream.data()), stream.size()), Z_OK);
    ASSERT_EQ(back, data);
  }
}

TEST(Png, IsCompact) {
  const Image smooth = waves({400, 300});
  EXPECT_LT(encoded(smooth, {.compression = Compression::Small}).size(), encoded(smooth).size() * 9 / 10);
  // zlib's fastest level needs a byte for every 230.
  const Image flat = paint({1000, 500}, 3, U8, [](int, int, int c) { return c; });
  EXPECT_LT(encoded(flat).size(), flat.totalBytes() / 400);
}

TEST(Png, PaethIsTheSpecificationsPredictor) {
  std::mt19937 random(4);
  for (const int pixelBytes : {1, 2, 3, 4, 6, 8}) {
    constexpr int kBytes = 24000;
    // Few values, so that ties are common.
    const Image rows =
        paint({kBytes + 8, 3}, 1, U8, [&](int, int, int) { return random() % 8 * (pixelBytes % 2 * 35 + 1); });
    const uint8_t* above = rows.row(1);
    uint8_t* row = rows.row(2);
    unfilterRow(kFilterPaeth, rows.row(0), above, row, kBytes, pixelBytes);
    for (int i = pixelBytes; i < kBytes; ++i) {
      const int guess = row[i - pixelBytes] + above[i] - above[i - pixelBytes];
      const uint8_t nearest = std::min({row[i - pixelBytes], above[i], above[i - pixelBytes]},
                                       [&](int a, int b) { return std::abs(guess - a) < std::abs(guess - b); });
      ASSERT_EQ(row[i], static_cast<uint8_t>(rows.row(0)[i] + nearest));
    }
  }
}

TEST(Encode, FormatsWithoutAlphaShowThePictureOverBlack) {
  const Image halfWhite = paint({8, 8}, 4, U8, [](int, int, int c) { return c == 3 ? 128 : 255; });
  for (const ImageFormat format : {ImageFormat::Jpeg, ImageFormat::Hdr}) {
    const std::vector<uint8_t> samples = samplesOf(throughFile(halfWhite, {format}));
    EXPECT_THAT(std::vector(samples.begin(), samples.begin() + 4), ElementsAre(128, 128, 128, 255));
  }
}

TEST(Encode, FloatFormatsKeepWhatTheyCanOfValuesOutsideZeroToOne) {
  const float values[] = {1000, -2, 512, 1};
  const Image image = paint({1, 1}, 4, F32, [&](int, int, int c) { return values[c]; });
  EXPECT_THAT(samplesOf<float>(throughFile(image, {ImageFormat::Exr}), F32), ElementsAre(1000, -2, 512, 1));
  EXPECT_THAT(samplesOf<float>(throughFile(image, {ImageFormat::Hdr}), F32), ElementsAre(1000, 0, 512, 1));
}

TEST(Encode, RawIsRgbaWithTheTopRowFirst) {
  const Image image = paint(
      {1, 2}, 3, U8, [](int, int y, int c) { return 'a' + 3 * y + c; }, true);
  EXPECT_EQ(encoded(image, {ImageFormat::Raw}),
            "abc\xFF"
            "def\xFF");
}

TEST(Encode, RefusesASizeThatTheFormatCannotHold) {
  const Scratch scratch;
  EXPECT_EQ(errorOf([] {
              writeImage("a.jpg", Image::allocate({65501, 1}, 3, U8), {ImageFormat::Jpeg});
            }),
            "a.jpg: error: a .jpg file holds at most 65500 pixels a side, and the picture is 65501x1; write a .png");
  EXPECT_TRUE(std::filesystem::is_empty("."));
}

TEST(Encode, AFullDiskIsAnErrorInEveryFormat) {
  for (const ImageFormat format : kFileFormats) {
    EXPECT_EQ(errorOf(
                  [&] {
                    writeImage("/dev/full", waves({9, 9}), {format});
                  },
                  Status::Environment),
              "/dev/full: error: cannot write the file: No space left on device");
  }
}

TEST(Tags, ComeBackAndShowAnyDamage) {
  const Scratch scratch;
  const Tags tags = {{"scene", "../\xE7\x8C\xAB a=b\n.json"}, {"empty", ""}};
  for (const ImageFormat format : kFileFormats) {
    const std::string file = encoded(waves({300, 200}), {.format = format, .tags = tags});
    EXPECT_THAT(readTags(scratch.write("a", file)), testing::IsSupersetOf(tags)) << extensionOf(format);
    EXPECT_TRUE(isIntact("a")) << extensionOf(format);
    for (const size_t length : {size_t{0}, size_t{200}, file.size() / 2, file.size() - 1}) {
      EXPECT_FALSE(isIntact(scratch.write("a", file.substr(0, length)))) << extensionOf(format);
      std::string changed = file;
      ++changed[length];
      EXPECT_FALSE(isIntact(scratch.write("a", changed))) << extensionOf(format) << " at " << length;
    }
    EXPECT_EQ(readTags(scratch.write("a", encoded(waves({9, 9}), {format}))), Tags());
  }
  EXPECT_EQ(readTags("missing.png"), Tags());
  EXPECT_EQ(readTags("."), Tags());
}

TEST(Decode, RefusesEveryFormatCutAtAnyLength) {
  for (const ImageFormat format : kFileFormats) {
    for (const Size size : {Size{5, 4}, Size{9, 18}}) {  // HDR codes runs only in the wider
      const std::string file = encoded(waves(size), {format});
      for (size_t length = 0; length < file.size(); ++length) {
        ASSERT_THAT(refusalOf(file.substr(0, length)), HasSubstr("a.png: error: cannot read "))
            << extensionOf(format) << " " << length;
      }
    }
  }
}

TEST(Decode, RefusesAPngWithAnyByteChanged) {
  const std::string file = encoded(waves({9, 9}), {.tags = {{"a", "b"}}});
  for (size_t at = 0; at < file.size(); ++at) {
    std::string changed = file;
    changed[at] ^= 1;
    ASSERT_THAT(refusalOf(changed), HasSubstr("a.png: error: cannot read ")) << at;
  }
}

TEST(Decode, ChecksThePixelStreamOfAPng) {
  const auto grey = "\x08\0\0\0\0"s;
  const auto oneRow = "\x78\x01\x01\x02\x00\xFD\xFF\x00\x07\x00\x09\x00\x08"s;  // stored: no filter, then 7
  EXPECT_THAT(samplesOf(decodeImage(pngOf(1, 1, grey, oneRow), "a")), ElementsAre(7, 7, 7, 255));
  const std::string start = "a.png: error: cannot read the PNG image \"a.png\": the file is damaged ";
  EXPECT_EQ(refusalOf(pngOf(1, 2, grey, oneRow)), start + "(some of its pixels are missing)");
  EXPECT_EQ(refusalOf(pngOf(1, 1, grey, oneRow.substr(0, 12) + "x")), start + "(its pixels do not decompress)");
  EXPECT_EQ(refusalOf(pngOf(20000, 20000, grey, oneRow)), start + "(some of its pixels are missing)");
  EXPECT_EQ(refusalOf(pngOf(0, 1, grey, oneRow)), start + "(its width or height is not positive)");
}

TEST(Decode, ChecksLimitsFromTheHeader) {
  const std::string start = "a.png: error: cannot read the PNG image \"a.png\": it is ";
  EXPECT_EQ(refusalOf(pngOf(30000, 30000, "\1\0\0\0\0"s, "")),
            start + "30000x30000, past the limit of 500000000 pixels");
  EXPECT_EQ(refusalOf(pngOf(4000000000, 1, "\1\0\0\0\0"s, "")),
            start + "4000000000x1, past the limit of 1000000 pixels a side");
  for (const ImageFormat format : kFileFormats) {
    EXPECT_THAT(errorOf([&] {
                  decodeImage(encoded(waves({9, 9}), {format}), "a", {}, 80);
                }),
                HasSubstr("it is 9x9, past the limit of 80 pixels"));
  }
}

TEST(Decode, NamesWhatItCannotRead) {
  const std::string start = "a.png: error: cannot read \"a.png\": ";
  const std::string supported = "PNG, JPEG, BMP, TGA, GIF, HDR, EXR or WebP";
  EXPECT_EQ(refusalOf(""), start + "the file is empty");
  EXPECT_EQ(refusalOf("<!DOCTYPE html><svg>"), start + "it is an HTML page, perhaps from a download that failed");
  EXPECT_EQ(refusalOf("some words, more than a header's worth"), start + "it is not a " + supported + " image");
  const std::pair<std::string, std::string> kinds[] = {
      {"II*\0"s, "a TIFF image"},         {"\0\0\0 ftypavif"s, "an AVIF image"}, {"\0\0\0 ftypheic"s, "a HEIC image"},
      {"<?xml?><svg>", "an SVG drawing"}, {"8BPS", "a Photoshop (PSD) image"},   {"\xABKTX 20", "a KTX texture"},
      {"DDS |", "a DDS texture"}};
  for (const auto& [file, kind] : kinds) {
    EXPECT_EQ(refusalOf(file),
              fmt::format("{}it is {}, which is not supported; convert it to {}", start, kind, supported));
  }
}

TEST(Decode, ExpandsEveryCodeOfARunLengthBmp) {
  BmpHeader header{5, 2, 4, kBmpRunLength4};
  for (int colour = 0; colour < 16; ++colour) header.palette += littleEndian<uint8_t>(0, 0, 10 * colour, 0);
  // Bottom row: a run of 1 2, then 3 4 5 as they are. Top row: a move of three, and a run of 6 7.
  const std::string codes = littleEndian<uint8_t>(2, 0x12, 0, 3, 0x34, 0x50, 0, 0, 0, 2, 3, 0, 2, 0x67, 0, 1);
  const std::vector<uint8_t> samples = samplesOf(decodeImage(header.serialise(codes.size()) + codes, "a"));
  std::vector<int> reds;
  for (size_t i = 0; i < samples.size(); i += 4) reds.push_back(samples[i]);
  EXPECT_THAT(reds, ElementsAre(0, 0, 0, 60, 70, 10, 20, 30, 40, 50));
}

TEST(Decode, TakesOnlyPicturesFromAFolder) {
  EXPECT_TRUE(hasImageExtension("a/B.JPG"));
  EXPECT_FALSE(hasImageExtension("a/._b.jpg"));
  EXPECT_FALSE(hasImageExtension("a/notes.txt"));
}

}  // namespace
}  // namespace glshot
