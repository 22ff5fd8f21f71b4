#pragma once

#include <string_view>

#include "image/codecs/bytes.h"
#include "image/color_profile.h"
#include "image/image.h"

// Two functions for each format. The first allocates nothing large, so that limits can be checked before the second
// runs. Formats that can declare their colours have a third. All throw UnreadableImage.
namespace glshot {

struct ImageHeader {
  int64_t width = 0;  // as stored
  int64_t height = 0;
  int orientation = 1;  // EXIF's number for how the stored picture is turned
};

ImageHeader readPngHeader(std::string_view file);
Image readPng(std::string_view file);
ColorProfile readPngProfile(std::string_view file);

ImageHeader readJpegHeader(std::string_view file);
Image readJpeg(std::string_view file);
ColorProfile readJpegProfile(std::string_view file);
// As readJpeg, but CMYK stays four channels.
Image readJpegChannels(std::string_view file);

ImageHeader readWebpHeader(std::string_view file);
Image readWebp(std::string_view file);
ColorProfile readWebpProfile(std::string_view file);

ImageHeader readExrHeader(std::string_view file);
Image readExr(std::string_view file);

ImageHeader readBmpHeader(std::string_view file);
Image readBmp(std::string_view file);
ColorProfile readBmpProfile(std::string_view file);

ImageHeader readGifHeader(std::string_view file);
Image readGif(std::string_view file);

// TGA has no signature, so this asks whether the header makes sense.
bool looksLikeTga(std::string_view file);
ImageHeader readTgaHeader(std::string_view file);
Image readTga(std::string_view file);

ImageHeader readHdrHeader(std::string_view file);
Image readHdr(std::string_view file);

// stb_image, made to refuse a file that ends early. `type` must be the file's own.
Image readWithStb(std::string_view file, SampleType type, const ImageHeader& header);

}  // namespace glshot
