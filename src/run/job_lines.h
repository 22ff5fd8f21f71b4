#pragma once

#include <optional>
#include <string>

#include "base/file.h"
#include "load/load.h"

namespace glshot {

// Cuts the stream of `glshot batch` into lines as they arrive. Blank lines and lines of comment are passed over.
class JobLines {
 public:
  // "-" is standard input.
  explicit JobLines(const std::string& file);

  [[nodiscard]] int descriptor() const { return stream_.get(); }
  // Reads once, which waits if nothing has arrived.
  void receive();

  // The next whole line that was received. One past the size limit is cut a little after it.
  std::optional<Input> next();
  [[nodiscard]] bool hasEnded() const { return hasEnded_; }

 private:
  std::string withUnixLineEnds(std::string_view block);

  std::string name_;
  Descriptor stream_;
  std::string received_;
  size_t taken_ = 0;     // bytes of received_ that next() has returned
  size_t searched_ = 0;  // bytes known to hold no further line end
  int lineNumber_ = 0;
  bool followsReturn_ = false;  // CR and LF may arrive apart
  bool hasEnded_ = false;
};

}  // namespace glshot
