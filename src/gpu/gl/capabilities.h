#pragma once

#include <set>
#include <string>

#include "base/error.h"

namespace glshot::gl {

// What the current context offers, asked for once.
struct Capabilities {
  std::string renderer;
  std::string vendor;
  std::string versionText;
  std::string shadingLanguage;
  int version = 0;  // 300, 310 or 320
  std::set<std::string, std::less<>> extensions;

  int textureSize = 0;
  int cubeSize = 0;
  int volumeSize = 0;
  int arrayLayers = 0;
  int surfaceSize = 0;  // the least of the texture, renderbuffer and viewport limits
  int samples = 0;
  int drawBuffers = 0;
  int textureUnits = 0;
  int vertexAttributes = 0;
  int uniformBlockBytes = 0;
  int pointSize = 0;
  int lineWidth = 0;
  int64_t largestIndex = 0;
  int64_t storageBlockBytes = 0;  // this and the next are 0 before ES 3.1
  int workGroups[3] = {};

  static Capabilities query();

  [[nodiscard]] bool has(std::string_view extension) const { return extensions.contains(extension); }
  [[nodiscard]] bool isLlvmpipe() const { return renderer.starts_with("llvmpipe"); }

  // Each throws Status::Environment, saying what `feature` needs and what there is.
  void requireVersion(int needed, std::string_view feature, const Location& where) const;
  void requireExtension(std::string_view extension, std::string_view feature, const Location& where) const;
  void requireAtMost(int64_t needed, int64_t limit, std::string_view feature, const Location& where) const;
};

}  // namespace glshot::gl
