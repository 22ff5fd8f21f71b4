#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gpu/gl/quirks.h"
#include "render/request.h"
#include "scene/scene.h"

// The one way to draw a Scene. Nothing here shows GL or EGL to the caller.
namespace glshot {

struct EngineOptions {
  std::string device = "auto";  // auto, gpu, software or a number
  bool trace = false;
  int threads = 1;  // the CPUs that this process should fill
};

struct DriverInfo {
  std::string renderer;  // GL_RENDERER
  std::string vendor;
  std::string version;
  std::string shadingLanguage;
  int device = 0;
  std::vector<std::string> devices;  // a description of each, by number
  std::vector<std::pair<std::string, int64_t>> limits;
  std::vector<std::string> extensions;
  bool isSoftware = false;
  std::vector<gl::QuirkEntry> quirks;
};

// Keeps contexts, programs and decoded textures warm from one scene to the next. One thread uses it at a time, and a
// process that has made one must not fork.
class Engine {
 public:
  // Sets the driver's environment variables, so no other thread may be running. Returns at once, while the driver
  // starts on the GL thread; its failure is thrown by the calls below.
  explicit Engine(const EngineOptions& options);
  ~Engine();

  const DriverInfo& driver();
  // The newest #version of desktop GLSL, if the driver has any. It starts a context to find out.
  std::optional<int> desktopGlsl();

  // A DriverMacros. It waits for the driver to start.
  bool definesMacro(const GlslVersion& version, std::string_view name);

  // Does all but draw: decodes, compiles, allocates and matches names.
  void check(const Scene& scene, const RenderRequest& request = {});

  // After a lost context, rebuilds it and goes on from the first undelivered frame, once.
  void render(const Scene& scene, const RenderRequest& request, const RenderListener& listener);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace glshot
