#pragma once

#include <string>

namespace glshot {

// Text with a place for a frame number.
struct Numbered {
  std::string before;
  int digits = 0;  // 0: there is no number
  std::string after;

  // Finds %d, %03d or ffmpeg's %3d in a path's last part. Any other % is text: "100%.png", "50%done.png", "a%20d.png".
  static Numbered fromPattern(const std::string& path);

  [[nodiscard]] std::string at(int frame) const;
  bool operator==(const Numbered&) const = default;
};

}  // namespace glshot
