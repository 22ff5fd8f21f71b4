// libjpeg-turbo gives the pixels that browsers give, and notices damage that stb_image passes over.
#include <cstdio>
// jpeglib.h needs FILE.
#include <jerror.h>
#include <jpeglib.h>

#include <algorithm>
#include <cstdlib>

#include "image/codecs/readers.h"
#include "image/orientation.h"

namespace glshot {
namespace {

[[noreturn]] void refuse(j_common_ptr jpeg) {
  const int code = jpeg->err->msg_code;
  if (code == JWRN_JPEG_EOF) throw cutShort();
  if (code == JERR_BAD_PRECISION || code == JERR_SOF_UNSUPPORTED) {
    throw UnreadableImage("12-bit and lossless JPEG are not supported; save it as PNG");
  }
  char message[JMSG_LENGTH_MAX];
  jpeg->err->format_message(jpeg, message);
  throw damaged(message);
}

// The library only warns of damage, and fills in grey. A few warnings are mere habits of cameras.
void refuseDamage(j_common_ptr jpeg, int level) {
  constexpr int kMostPadding = 8;
  const int code = jpeg->err->msg_code;
  const bool isInHeader = reinterpret_cast<j_decompress_ptr>(jpeg)->input_scan_number == 0;
  const bool isPadding = code == JWRN_EXTRANEOUS_DATA && (isInHeader || jpeg->err->msg_parm.i[0] <= kMostPadding);
  const bool isHarmless = isPadding || code == JWRN_JFIF_MAJOR || code == JWRN_NOT_SEQUENTIAL || code == JWRN_BOGUS_ICC;
  if (level < 0 && !isHarmless) refuse(jpeg);
}

struct Decompressor : jpeg_decompress_struct {
  Decompressor() : jpeg_decompress_struct() {
    err = jpeg_std_error(&errors);
    errors.error_exit = refuse;
    errors.emit_message = refuseDamage;
    jpeg_create_decompress(this);
  }
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;
  ~Decompressor() { jpeg_destroy_decompress(this); }

  void open(std::string_view file) {
    jpeg_mem_src(this, bytesIn(file), file.size());
    jpeg_read_header(this, TRUE);
  }

  jpeg_error_mgr errors{};
};

// The inks are stored inverted, as Photoshop has always written them.
Image inksToRgb(const Image& inks) {
  Image image = Image::allocate(inks.size, 3, SampleType::U8);
  for (int64_t i = 0; i < inks.size.area(); ++i) {
    const uint8_t* ink = &inks.bytes[4 * i];
    for (int c = 0; c < 3; ++c) image.bytes[3 * i + c] = (ink[c] * ink[3] + 127) / 255;
  }
  return image;
}

}  // namespace

ImageHeader readJpegHeader(std::string_view file) {
  Decompressor jpeg;
  jpeg_save_markers(&jpeg, JPEG_APP0 + 1, 0xFFFF);
  jpeg.open(file);
  for (const auto* marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
    const std::string_view data = viewOf(marker->data, marker->data_length);
    if (data.starts_with(kExifSignature)) return {jpeg.image_width, jpeg.image_height, exifOrientation(data)};
  }
  return {jpeg.image_width, jpeg.image_height};
}

ColorProfile readJpegProfile(std::string_view file) {
  Decompressor jpeg;
  jpeg_save_markers(&jpeg, JPEG_APP0 + 2, 0xFFFF);
  jpeg.open(file);
  JOCTET* bytes = nullptr;
  unsigned count = 0;
  jpeg_read_icc_profile(&jpeg, &bytes, &count);
  const std::unique_ptr<JOCTET, decltype(&std::free)> held(bytes, std::free);
  return {.icc = std::string(viewOf(bytes, count))};
}

Image readJpeg(std::string_view file) {
  Image image = readJpegChannels(file);
  return image.channels == 4 ? inksToRgb(image) : std::move(image);
}

Image readJpegChannels(std::string_view file) {
  Decompressor jpeg;
  jpeg.open(file);
  if (jpeg.out_color_space == JCS_UNKNOWN) throw UnreadableImage("it is not grey, RGB or CMYK");
  jpeg_start_decompress(&jpeg);
  Image image = Image::allocate({static_cast<int>(jpeg.output_width), static_cast<int>(jpeg.output_height)},
                                jpeg.output_components, SampleType::U8);
  while (jpeg.output_scanline < jpeg.output_height) {
    JSAMPROW row = image.row(static_cast<int>(jpeg.output_scanline));
    jpeg_read_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_decompress(&jpeg);
  return image;
}

}  // namespace glshot
