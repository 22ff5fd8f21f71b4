#pragma once

#include <vector>

#include "render/draw/draw_site.h"

namespace glshot {

// A texture for each active sampler of one draw. GL samples black from one that is missing, of another kind or
// incomplete for its filter, so each of these is ruled out here.
class SamplerSet {
 public:
  SamplerSet(const Program& program, const DrawSite& site);

  void apply(StateCache& state) const;

  struct Unit {
    GLenum target = 0;
    GLuint sampler = 0;
    GLuint texture = 0;
    Attachment* attachment = nullptr;  // in place of `texture`: a target's changes as it is swapped
    bool frozen = false;               // the pass draws on that target
  };
  [[nodiscard]] const std::vector<Unit>& units() const { return units_; }

 private:
  std::vector<Unit> units_;
};

}  // namespace glshot
