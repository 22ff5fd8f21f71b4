#pragma once

#include <functional>
#include <string_view>

#include "image/codecs/bytes.h"
#include "image/encode.h"

namespace glshot {

using ByteSink = std::function<void(std::string_view)>;

void writePng(const Image& image, const EncodeOptions& options, const ByteSink& write);
void writeJpeg(const Image& image, const EncodeOptions& options, const ByteSink& write);
void writeWebp(const Image& image, const EncodeOptions& options, const ByteSink& write);
void writeBmp(const Image& image, const EncodeOptions& options, const ByteSink& write);
void writeTga(const Image& image, const EncodeOptions& options, const ByteSink& write);
void writeHdr(const Image& image, const EncodeOptions& options, const ByteSink& write);
void writeExr(const Image& image, const EncodeOptions& options, const ByteSink& write);

// Writers send what they hold once it is about this long: few system calls, and all of it still in the CPU's cache.
constexpr size_t kWriteBytes = size_t{256} * 1000;

}  // namespace glshot
