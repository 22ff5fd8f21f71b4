#include "image/orientation.h"

#include <libexif/exif-data.h>

#include <algorithm>
#include <cstring>
#include <string>

#include "image/codecs/bytes.h"

namespace glshot {
namespace {

bool isTransposed(int orientation) { return orientation >= 5; }

// A constant `kBytes` makes each copy one move. 0 takes any pixel.
template <size_t kBytes>
void gatherPixels(const uint8_t* corner, ptrdiff_t right, ptrdiff_t down, const Image& upright) {
  constexpr int kBlock = 64;  // columns at a time, so that the rows they come from stay in the cache
  const size_t bytes = kBytes == 0 ? upright.pixelBytes() : kBytes;
  for (int left = 0; left < upright.size.width; left += kBlock) {
    const int end = std::min(left + kBlock, upright.size.width);
    for (int y = 0; y < upright.size.height; ++y) {
      uint8_t* row = upright.row(y);
      for (int x = left; x < end; ++x) std::memcpy(row + x * bytes, corner + x * right + y * down, bytes);
    }
  }
}

}  // namespace

int exifOrientation(std::string_view exif) {
  if (exif.empty()) return 1;
  const std::string block = std::string(exif.starts_with(kExifSignature) ? "" : kExifSignature).append(exif);
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(
      exif_data_new_from_data(bytesIn(block), block.size()), exif_data_unref);
  const ExifEntry* entry = data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->components == 0) return 1;
  const ExifByteOrder order = exif_data_get_byte_order(data.get());
  const ExifLong orientation = entry->format == EXIF_FORMAT_SHORT  ? exif_get_short(entry->data, order)
                               : entry->format == EXIF_FORMAT_LONG ? exif_get_long(entry->data, order)
                                                                   : 1;
  return orientation >= 1 && orientation <= 8 ? static_cast<int>(orientation) : 1;
}

Size uprightSize(Size stored, int orientation) {
  return isTransposed(orientation) ? Size{stored.height, stored.width} : stored;
}

Image turnUpright(Image stored, int orientation) {
  if (orientation == 1) return stored;
  // The stored corner that belongs at the top left, and the steps away from it.
  const bool fromRight = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
  const bool fromBottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  const uint8_t* corner =
      stored.row(fromBottom ? stored.size.height - 1 : 0) + (fromRight ? stored.rowBytes() - stored.pixelBytes() : 0);
  ptrdiff_t right = static_cast<ptrdiff_t>(stored.pixelBytes()) * (fromRight ? -1 : 1);
  ptrdiff_t down = static_cast<ptrdiff_t>(stored.rowBytes()) * (fromBottom != stored.bottomUp ? -1 : 1);
  if (isTransposed(orientation)) std::swap(right, down);

  Image upright = Image::allocate(uprightSize(stored.size, orientation), stored.channels, stored.type);
  (stored.pixelBytes() == 3 ? gatherPixels<3> : gatherPixels<0>)(corner, right, down, upright);
  return upright;
}

}  // namespace glshot
