#pragma once

#include <fmt/core.h>

#include <bit>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>

#include "base/geometry.h"

// What the readers and writers of binary formats share.
namespace glshot {

static_assert(std::endian::native == std::endian::little);

// Thrown by a format's reader, which does not know the file's name. what() is the cause.
struct UnreadableImage : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline UnreadableImage cutShort() { return UnreadableImage("the file is cut short"); }

inline UnreadableImage damaged(std::string_view how) {
  return UnreadableImage("the file is damaged (" + std::string(how) + ")");
}

inline UnreadableImage pastPixelLimit(Size size, int64_t mostPixels) {
  return UnreadableImage(fmt::format("it is {}x{}, past the limit of {} pixels", size.width, size.height, mostPixels));
}

// Marks an EXR whose colour is not multiplied by its alpha.
constexpr const char* kExrDataAttribute = "glshot:data";

inline const uint8_t* bytesIn(std::string_view text) { return reinterpret_cast<const uint8_t*>(text.data()); }

inline std::string_view viewOf(const void* bytes, size_t count) { return {static_cast<const char*>(bytes), count}; }

// `count` bytes from `offset` on, which the file must hold.
inline std::string_view slice(std::string_view file, size_t offset, size_t count) {
  if (offset > file.size() || count > file.size() - offset) throw cutShort();
  return file.substr(offset, count);
}

template <typename Number>
Number littleEndianAt(std::string_view file, size_t offset) {
  Number number;
  std::memcpy(&number, slice(file, offset, sizeof number).data(), sizeof number);
  return number;
}

inline uint8_t byteAt(std::string_view file, size_t offset) { return littleEndianAt<uint8_t>(file, offset); }

inline uint32_t bigEndianAt(std::string_view file, size_t offset) {
  return __builtin_bswap32(littleEndianAt<uint32_t>(file, offset));
}

// The numbers back to back, each as a Number.
template <typename Number, typename... Values>
std::string littleEndian(Values... values) {
  const Number numbers[] = {static_cast<Number>(values)...};
  return std::string(viewOf(numbers, sizeof numbers));
}

inline std::string bigEndian(uint32_t value) { return littleEndian<uint32_t>(__builtin_bswap32(value)); }

}  // namespace glshot
