#pragma once

#include "base/file.h"

namespace glshot {

// A file with no name, in $TMPDIR or /tmp, that goes with this object or its process. A failure is Status::Environment.
class TemporaryFile {
 public:
  TemporaryFile();

  void write(std::string_view bytes);

  [[nodiscard]] int descriptor() const { return file_.get(); }
  // By which child processes can open it too.
  [[nodiscard]] Path path() const;

 private:
  Descriptor file_;
};

}  // namespace glshot
