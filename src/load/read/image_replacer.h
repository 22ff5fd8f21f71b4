#pragma once

#include <map>
#include <set>

#include "load/json/json.h"

namespace glshot {

// A texture from a variant, an option or a job changes a sampler's image and nothing else.
class ImageReplacer {
 public:
  // What a sampler is bound to once `given` is laid over `earlier`. It lives as long as this does.
  const Json& over(const Json* earlier, const Json& given);

  // From here on, `over` is called for draws, where it shows whether a texture is used.
  void beginDraws();
  // For each that met only targets.
  [[nodiscard]] Diagnostics warnings() const;

 private:
  static Json merged(const Json& earlier, const Json& given);

  std::map<std::pair<const Json*, const Json*>, Json> merged_;
  std::set<const Json*> used_;
  std::vector<const Json*> unused_;
};

// Whether a value of `textures` is {"target": ...}.
bool bindsTarget(const Json& texture);

[[nodiscard]] Diagnostic targetLeftAlone(const Json& given);

}  // namespace glshot
