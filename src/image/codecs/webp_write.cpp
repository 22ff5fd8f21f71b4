#include <webp/encode.h>

#include "image/codecs/webp_chunks.h"
#include "image/codecs/writers.h"

namespace glshot {
namespace {

std::string encodeLossless(const Image& image, Compression compression) {
  WebPConfig config;
  WebPPicture picture;
  bool isGood = WebPConfigInit(&config) != 0 && WebPPictureInit(&picture) != 0 &&
                WebPConfigLosslessPreset(&config, compression == Compression::Fast ? 0 : 6) != 0;
  if (!isGood) throw environmentFailure({}, "cannot encode the WebP: libwebp has another version than at build time");
  const std::unique_ptr<WebPPicture, decltype(&WebPPictureFree)> held(&picture, WebPPictureFree);
  config.exact = 1;  // keeps the colour of transparent pixels
  std::string file;
  picture.use_argb = 1;
  picture.width = image.size.width;
  picture.height = image.size.height;
  picture.custom_ptr = &file;
  picture.writer = [](const uint8_t* bytes, size_t count, const WebPPicture* of) {
    static_cast<std::string*>(of->custom_ptr)->append(viewOf(bytes, count));
    return 1;
  };
  isGood = WebPPictureImportRGBA(&picture, toRgba(image, SampleType::U8).row(0), 4 * image.size.width) != 0 &&
           WebPEncode(&config, &picture) != 0;
  if (!isGood) throw environmentFailure({}, "cannot encode the WebP: out of memory");
  return file;
}

}  // namespace

void writeWebp(const Image& image, const EncodeOptions& options, const ByteSink& write) {
  const std::string file = encodeLossless(image, options.compression);
  if (options.tags.empty()) return write(file);
  // Only the extended form may hold other chunks.
  const std::string chunks = file.substr(kWebpStartBytes) + webpTagChunkStart(options.tags);
  write(webpHeader(image.size, isOpaque(image) ? 0 : kWebpAlpha,
                   chunks.size() + closingTagBlock(options.tags, 0).size()));
  write(chunks);
}

}  // namespace glshot
