#include <webp/decode.h>
#include <webp/demux.h>

#include "image/codecs/readers.h"
#include "image/orientation.h"

namespace glshot {
namespace {

using Container = std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)>;

Container openContainer(std::string_view file) {
  const std::string_view whole = slice(file, 0, size_t{8} + littleEndianAt<uint32_t>(file, 4));
  const WebPData data = {bytesIn(whole), whole.size()};
  Container container(WebPDemux(&data), WebPDemuxDelete);
  if (!container) throw damaged("its chunks are not valid");
  return container;
}

Size canvasOf(const Container& container) {
  return {static_cast<int>(WebPDemuxGetI(container.get(), WEBP_FF_CANVAS_WIDTH)),
          static_cast<int>(WebPDemuxGetI(container.get(), WEBP_FF_CANVAS_HEIGHT))};
}

// Empty if there is none.
std::string_view chunkOf(const Container& container, const char* type) {
  WebPChunkIterator found{};
  WebPDemuxGetChunk(container.get(), type, 1, &found);
  const std::string_view data = viewOf(found.chunk.bytes, found.chunk.size);
  WebPDemuxReleaseChunkIterator(&found);
  return data;
}

}  // namespace

ImageHeader readWebpHeader(std::string_view file) {
  const Container container = openContainer(file);
  const Size size = canvasOf(container);
  return {size.width, size.height, exifOrientation(chunkOf(container, "EXIF"))};
}

ColorProfile readWebpProfile(std::string_view file) {
  return {.icc = std::string(chunkOf(openContainer(file), "ICCP"))};
}

Image readWebp(std::string_view file) {
  const Container container = openContainer(file);
  WebPIterator frame{};
  if (WebPDemuxGetFrame(container.get(), 1, &frame) == 0) throw damaged("it has no frame");
  const std::unique_ptr<WebPIterator, decltype(&WebPDemuxReleaseIterator)> held(&frame, WebPDemuxReleaseIterator);
  Image image = Image::allocate(canvasOf(container), 4, SampleType::U8);
  // An animation's first frame may cover only a part.
  if (Size{frame.width, frame.height} != image.size) std::memset(image.bytes.get(), 0, image.totalBytes());
  const size_t start = image.rowBytes() * frame.y_offset + image.pixelBytes() * frame.x_offset;
  if (WebPDecodeRGBAInto(frame.fragment.bytes, frame.fragment.size, &image.bytes[start], image.totalBytes() - start,
                         static_cast<int>(image.rowBytes())) == nullptr) {
    throw damaged("its pixels do not decompress");
  }
  return image;
}

}  // namespace glshot
