#pragma once

#include "scene/scene.h"

namespace glshot {

// Gives a draw the uniforms and channels that Shadertoy supplies, where the scene gives none.
class ShadertoyInputs {
 public:
  explicit ShadertoyInputs(const Scene& scene);

  void addTo(Draw& draw) const;

 private:
  decltype(Draw::uniforms) uniforms_;
  std::shared_ptr<const TextureBinding> unbound_;
};

}  // namespace glshot
