#include <cstdio>
// jpeglib.h needs FILE.
#include <jpeglib.h>

#include "base/vectorised.h"
#include "image/codecs/writers.h"
#include "image/convert.h"
#include "image/tags.h"

namespace glshot {
namespace {

// Sends what the library makes to a ByteSink.
class Compressor : public jpeg_compress_struct {
 public:
  explicit Compressor(const ByteSink& write) : jpeg_compress_struct(), write_(write) {
    err = jpeg_std_error(&errors_);
    errors_.error_exit = fail;
    jpeg_create_compress(this);
    destination_.init_destination = [](j_compress_ptr jpeg) { send(jpeg, 0); };
    destination_.empty_output_buffer = [](j_compress_ptr jpeg) { return send(jpeg, kWriteBytes); };
    destination_.term_destination = [](j_compress_ptr jpeg) { send(jpeg, kWriteBytes - jpeg->dest->free_in_buffer); };
    dest = &destination_;
  }
  Compressor(const Compressor&) = delete;
  Compressor& operator=(const Compressor&) = delete;
  ~Compressor() { jpeg_destroy_compress(this); }

 private:
  [[noreturn]] static void fail(j_common_ptr jpeg) {
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    throw environmentFailure({}, "cannot encode the JPEG: {}", std::string_view(message));
  }

  static boolean send(j_compress_ptr jpeg, size_t count) {
    auto& self = *static_cast<Compressor*>(jpeg);
    if (count > 0) self.write_(viewOf(self.buffer_.get(), count));
    self.destination_.next_output_byte = self.buffer_.get();
    self.destination_.free_in_buffer = kWriteBytes;
    return TRUE;
  }

  const ByteSink& write_;
  ByteBlock buffer_ = allocateBuffer(kWriteBytes);
  jpeg_error_mgr errors_{};
  jpeg_destination_mgr destination_{};
};

GLSHOT_VECTORISED void showOverBlack(uint8_t* rgba, size_t pixels) {
  for (size_t i = 0; i < pixels; ++i) {
    const uint16_t alpha = rgba[4 * i + 3];
    for (size_t c = 0; c < 4; ++c) rgba[4 * i + c] = static_cast<uint16_t>(rgba[4 * i + c] * alpha + 127) / 255;
  }
}

}  // namespace

void writeJpeg(const Image& image, const EncodeOptions& options, const ByteSink& write) {
  constexpr int kFullColourQuality = 90;  // from here on, the sharp coloured edges of a rendering are kept
  Compressor jpeg(write);
  jpeg.image_width = image.size.width;
  jpeg.image_height = image.size.height;
  jpeg.input_components = 4;
  jpeg.in_color_space = JCS_EXT_RGBX;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, options.quality, TRUE);
  if (options.quality >= kFullColourQuality) jpeg.comp_info[0].h_samp_factor = jpeg.comp_info[0].v_samp_factor = 1;
  jpeg.optimize_coding = options.compression == Compression::Small ? TRUE : FALSE;
  jpeg_start_compress(&jpeg, TRUE);
  const std::string comment = tagBlock(options.tags);
  if (!comment.empty()) jpeg_write_marker(&jpeg, JPEG_COM, bytesIn(comment), comment.size());

  const bool isTranslucent = !isOpaque(image);
  const ByteBlock pixels = allocateBuffer(PixelLayout().bytes() * image.size.width);
  for (int y = 0; y < image.size.height; ++y) {
    JSAMPROW row = pixels.get();
    convertRow(image, y, {}, row);
    if (isTranslucent) showOverBlack(row, image.size.width);
    jpeg_write_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_compress(&jpeg);
}

}  // namespace glshot
