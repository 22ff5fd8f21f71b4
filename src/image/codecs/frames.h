#pragma once

#include <optional>
#include <vector>

#include "base/file.h"
#include "image/codecs/bytes.h"
#include "image/image.h"

// Where an animation's frames lie in its file. GIF, PNG and WebP agree on how frames make a picture, and each frame
// can be restated as a still of its format.
namespace glshot {

// Reads a file in small pieces, without holding all of it.
class FileWindow {
 public:
  explicit FileWindow(const Path& path) : file_(path) {}
  explicit FileWindow(std::string_view whole) : held_(whole) {}
  FileWindow(const FileWindow&) = delete;
  FileWindow& operator=(const FileWindow&) = delete;

  // Valid until the next call. Throws UnreadableImage if the file ends first.
  std::string_view at(size_t offset, size_t count) {
    constexpr size_t kReadAhead = 16384;
    if (file_ && (offset < start_ || offset + count > start_ + held_.size())) {
      held_ = buffer_ = file_->read(offset, std::max(count, kReadAhead));
      start_ = offset;
    }
    return slice(held_, offset - start_, count);
  }
  uint8_t byte(size_t offset) { return byteAt(at(offset, 1), 0); }

 private:
  std::optional<FileParts> file_;
  std::string buffer_;
  std::string_view held_;
  size_t start_ = 0;
};

struct StoredFrame {
  enum class Afterwards { Keep, Clear, Restore };  // what becomes of its area before the next frame

  Rect area;  // from the top left
  double seconds = 0;
  bool blends = true;  // with what is there; else it replaces that
  Afterwards afterwards = Afterwards::Keep;
  size_t offset = 0;
  size_t bytes = 0;
  std::string lead;  // what goes before those bytes in a still
};

struct StoredFrames {
  std::vector<StoredFrame> frames;
  Size size;
  int orientation = 1;
  double tick = 0.001;  // the seconds that the file's times are rounded to
  std::string shared;   // what every still needs, such as a palette
  // `stored` is the frame's bytes.
  std::string (*asStill)(const StoredFrames&, const StoredFrame&, std::string_view stored) = nullptr;
};

// A still has one frame or none. All throw UnreadableImage.
StoredFrames findGifFrames(FileWindow& file);
StoredFrames findPngFrames(FileWindow& file);
StoredFrames findWebpFrames(FileWindow& file);

}  // namespace glshot
