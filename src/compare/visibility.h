#pragma once

#include <algorithm>
#include <span>

#include "compare/compare.h"

namespace glshot {

// isInvisible, for the frames of a clip. One that has faded out among others is no mistake.
class Visibility {
 public:
  void add(const Image& frame) {
    if (hasShown_) return;
    const bool hidesColor = glshot::isInvisible(frame);
    hasHiddenColor_ |= hidesColor;
    hasShown_ = !frame.hasAlpha() ||
                (!hidesColor && std::ranges::any_of(std::span(frame.bytes.get(), frame.totalBytes()), std::identity()));
  }

  [[nodiscard]] bool isInvisible() const { return hasHiddenColor_ && !hasShown_; }

 private:
  bool hasShown_ = false;
  bool hasHiddenColor_ = false;
};

}  // namespace glshot
