#pragma once

#include <set>
#include <string>

#include "base/error.h"
#include "gpu/gl/quirks.h"

namespace glshot::gl {

// What the current context offers, asked for once. A desktop context is described in the terms of OpenGL ES: by the
// version and the extensions whose features it has.
struct Capabilities {
  std::string renderer;
  std::string vendor;
  std::string versionText;
  std::string shadingLanguage;
  int version = 0;         // 300, 310 or 320
  int desktopVersion = 0;  // such as 450; 0 on OpenGL ES
  std::set<std::string, std::less<>> extensions;
  std::vector<QuirkEntry> quirks;
  bool hasGeometry = false;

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
  int patchSize = 0;  // 0 without tessellation

  static Capabilities query();

  [[nodiscard]] bool has(std::string_view extension) const { return extensions.contains(extension); }
  [[nodiscard]] bool has(Quirk quirk) const;
  [[nodiscard]] bool isDesktop() const { return desktopVersion > 0; }

  // Each throws Status::Environment, saying what `feature` needs and what there is.
  // `es` and `desktop` are the versions that have it.
  void require(bool isThere, int es, int desktop, std::string_view feature, const Location& where) const;
  void requireVersion(int needed, std::string_view feature, const Location& where) const;
  void requireExtension(std::string_view extension, std::string_view feature, const Location& where) const;
  void requireAtMost(int64_t needed, int64_t limit, std::string_view feature, const Location& where) const;
};

}  // namespace glshot::gl
