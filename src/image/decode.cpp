#include "image/decode.h"

#include <algorithm>
#include <array>

#include "base/file.h"
#include "base/text.h"
#include "image/codecs/png_chunks.h"
#include "image/codecs/readers.h"
#include "image/orientation.h"

namespace glshot {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view name;
  std::string_view magic;
  size_t offset = 0;

  [[nodiscard]] bool matches(std::string_view file) const {
    return file.size() > offset && file.substr(offset).starts_with(magic);
  }
};

struct Reader {
  Signature signature;
  ImageHeader (*readHeader)(std::string_view);
  Image (*readPixels)(std::string_view);
  ColorProfile (*readProfile)(std::string_view) = nullptr;
};

constexpr Reader kReaders[] = {
    {{"PNG", kPngSignature.substr(0, 4)}, readPngHeader, readPng, readPngProfile},
    {{"JPEG", "\xFF\xD8\xFF"}, readJpegHeader, readJpeg, readJpegProfile},
    {{"WebP", "WEBP", 8}, readWebpHeader, readWebp, readWebpProfile},
    {{"EXR", "v/1\x01"}, readExrHeader, readExr},
    {{"BMP", "BM"}, readBmpHeader, readBmp, readBmpProfile},
    {{"GIF", "GIF8"}, readGifHeader, readGif},
    {{"HDR", "#?R"}, readHdrHeader, readHdr},
};
constexpr Reader kTgaReader = {{"TGA"}, readTgaHeader, readTga};

constexpr Signature kUnsupported[] = {
    {"a TIFF image", "II*\0"sv},
    {"a TIFF image", "MM\0*"sv},
    {"a TIFF image", "II+\0"sv},
    {"an AVIF image", "ftypavi", 4},
    {"a HEIC image", "ftyphei", 4},
    {"a HEIC image", "ftypmif1", 4},
    {"an MP4 or MOV video", "ftyp", 4},
    {"a WebM video", "\x1A\x45\xDF\xA3"},
    {"a JPEG XL image", "\xFF\x0A"},
    {"a JPEG XL image", "JXL ", 4},
    {"a JPEG 2000 image", "jP  ", 4},
    {"a Photoshop (PSD) image", "8BPS"},
    {"a KTX texture", "\xABKTX"},
    {"a DDS texture", "DDS "},
    {"a QOI image", "qoif"},
    {"a GIMP (XCF) image", "gimp xcf"},
    {"a PNM image", "P2\n"},
    {"a PNM image", "P3\n"},
    {"a PNM image", "P4\n"},
    {"a PNM image", "P5\n"},
    {"a PNM image", "P6\n"},
    {"a PFM image", "PF\n"},
    {"a PDF document", "%PDF"},
    {"a ZIP archive", "PK\x03\x04"},
    {"a gzip archive", "\x1F\x8B"},
    {"an ICO icon", "\0\0\1\0"sv},
};

std::string whyUnsupported(std::string_view file) {
  constexpr std::string_view kSupported = "PNG, JPEG, BMP, TGA, GIF, HDR, EXR or WebP";
  if (file.empty()) return "the file is empty";
  const auto* known = std::ranges::find_if(kUnsupported, [&](const Signature& s) { return s.matches(file); });
  std::string_view kind = known == std::end(kUnsupported) ? "" : known->name;
  if (kind.empty()) {
    const std::string start = lowerCase(file.substr(0, 1024));
    const auto holds = [&](std::string_view text) { return start.find(text) != std::string::npos; };
    if (holds("<html") || holds("<!doctype html")) return "it is an HTML page, perhaps from a download that failed";
    if (!holds("<svg")) return fmt::format("it is not a {} image", kSupported);
    kind = "an SVG drawing";
  }
  return fmt::format("it is {}, which is not supported; convert it to {}", kind, kSupported);
}

// Runs `step` on the file's reader and checked header, and puts the file's name into any refusal.
template <typename Step>
auto withReader(std::string_view file, const Path& name, const Location& namedAt, Step&& step) {
  const Reader* reader = std::ranges::find_if(kReaders, [&](const Reader& r) { return r.signature.matches(file); });
  if (reader == std::end(kReaders)) {
    if (!looksLikeTga(file)) throw cannotReadImage("", name, namedAt, whyUnsupported(file));
    reader = &kTgaReader;
  }
  try {
    const ImageHeader header = reader->readHeader(file);
    if (header.width < 1 || header.height < 1) throw damaged("its width or height is not positive");
    if (std::max(header.width, header.height) > limits::kImageSide) {
      throw UnreadableImage(fmt::format("it is {}x{}, past the limit of {} pixels a side", header.width, header.height,
                                        limits::kImageSide));
    }
    return step(*reader, Size{static_cast<int>(header.width), static_cast<int>(header.height)}, header.orientation);
  } catch (const UnreadableImage& error) {
    throw cannotReadImage(reader->signature.name, name, namedAt, error.what());
  }
}

Image readAsSrgb(const Reader& reader, std::string_view file) {
  if (reader.readProfile == nullptr) return reader.readPixels(file);
  const ColorProfile profile = reader.readProfile(file);
  if (reader.readPixels == readJpeg && profile.isOfInks()) {
    if (std::optional<Image> converted = inksToSrgb(readJpegChannels(file), profile)) return std::move(*converted);
  }
  return convertToSrgb(reader.readPixels(file), profile);
}

// Where alpha is 0, the colour is light that hides nothing, and stays.
void divideByAlpha(Image& floats) {
  auto* pixel = reinterpret_cast<float*>(floats.bytes.get());
  for (int64_t left = floats.size.area(); left > 0; --left, pixel += floats.channels) {
    const float alpha = pixel[floats.channels - 1];
    for (int c = 0; alpha != 0 && alpha != 1 && c < floats.channels - 1; ++c) pixel[c] /= alpha;
  }
  floats.premultiplied = false;
}

}  // namespace

Error cannotReadImage(std::string_view format, const Path& name, const Location& namedAt, std::string_view cause) {
  return badInput(namedAt.file ? namedAt : Location::ofFile(name), "cannot read {}\"{}\": {}",
                  format.empty() ? "" : fmt::format("the {} image ", format), name.string(), cause);
}

Image decodeImage(std::string_view bytes, const Path& name, const Location& namedAt, int64_t mostPixels,
                  ColorHandling colors) {
  return withReader(bytes, name, namedAt, [&](const Reader& reader, Size size, int orientation) {
    if (size.area() > mostPixels) throw pastPixelLimit(size, mostPixels);
    Image image = colors.toSrgb ? readAsSrgb(reader, bytes) : reader.readPixels(bytes);
    if (image.premultiplied && !colors.keepsPremultiplied) divideByAlpha(image);
    return turnUpright(std::move(image), orientation);
  });
}

Image readImage(const Path& path) { return decodeImage(readFile(path, limits::kImageFileBytes), path); }

Size decodeImageSize(std::string_view bytes, const Path& name, const Location& namedAt) {
  return withReader(bytes, name, namedAt,
                    [](const Reader&, Size size, int orientation) { return uprightSize(size, orientation); });
}

bool hasImageExtension(const Path& path) {
  // Unsupported pictures count too, so that they are refused by name and not passed over in silence.
  constexpr std::array kExtensions = {
      ".png"sv, ".apng"sv, ".jpg"sv, ".jpeg"sv, ".jpe"sv,  ".jfif"sv, ".bmp"sv,  ".tga"sv,  ".gif"sv, ".hdr"sv,
      ".exr"sv, ".webp"sv, ".tif"sv, ".tiff"sv, ".avif"sv, ".heic"sv, ".heif"sv, ".jxl"sv,  ".jp2"sv, ".psd"sv,
      ".xcf"sv, ".dds"sv,  ".ktx"sv, ".ktx2"sv, ".qoi"sv,  ".pbm"sv,  ".pgm"sv,  ".ppm"sv,  ".pnm"sv, ".pam"sv,
      ".pfm"sv, ".ico"sv,  ".svg"sv, ".dng"sv,  ".raw"sv,  ".mp4"sv,  ".mov"sv,  ".webm"sv, ".mkv"sv, ".avi"sv,
      ".m4v"sv, ".ogv"sv,  ".mpg"sv, ".mpeg"sv, ".mts"sv,  ".3gp"sv};
  // macOS leaves a "._NAME" of attributes beside each file that it copies to another system.
  return !path.filename().string().starts_with("._") &&
         std::ranges::count(kExtensions, lowerCase(path.extension().string())) != 0;
}

}  // namespace glshot
