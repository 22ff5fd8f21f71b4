#include "render/engine.h"

#include <algorithm>

#include "gpu/egl/driver_settings.h"
#include "render/share_group.h"

namespace glshot {
namespace {

DriverInfo describe(const ContextThread& owner) {
  const gl::Capabilities& driver = owner.context->driver;
  DriverInfo info{driver.renderer, driver.vendor, driver.versionText, driver.shadingLanguage,
                  owner.helper->device().number};
  for (const Device& device : listDevices()) info.devices.push_back(device.description);
  info.limits = {{"surface size", driver.surfaceSize},
                 {"texture size", driver.textureSize},
                 {"cube map size", driver.cubeSize},
                 {"3D texture size", driver.volumeSize},
                 {"array layers", driver.arrayLayers},
                 {"samples", driver.samples},
                 {"targets of a pass", driver.drawBuffers},
                 {"texture units", driver.textureUnits},
                 {"vertex attributes", driver.vertexAttributes},
                 {"point size", driver.pointSize},
                 {"line width", driver.lineWidth},
                 {"uniform block bytes", driver.uniformBlockBytes},
                 {"storage block bytes", driver.storageBlockBytes},
                 {"work groups", driver.workGroups[0]},
                 {"patch size", driver.patchSize}};
  info.extensions.assign(driver.extensions.begin(), driver.extensions.end());
  info.isSoftware = owner.context->software;
  info.quirks = driver.quirks;
  return info;
}

}  // namespace

struct Engine::State {
  EngineOptions options;
  std::optional<ShareGroup> es;
  std::optional<ShareGroup> desktop;  // started by the first scene that needs it
  std::optional<DriverInfo> driver;
  std::map<std::pair<GlslVersion, std::string>, bool> macros;

  void start() {
    desktop.reset();
    es.emplace([device = options.device] { return EglHelper::open(device); }, options.trace);
  }

  // `where` is what needs it.
  ShareGroup& desktopGroup(const Location& where) {
    const ContextThread& first = es->threadFor(0);
    if (!desktop) desktop.emplace([helper = first.helper] { return helper->openDesktop(); }, options.trace);
    try {
      desktop->threadFor(0);
      return *desktop;
    } catch (const ContextLost&) {
      throw;
    } catch (const Error& error) {
      desktop.reset();
      const gl::Capabilities& has = first.context->driver;
      throw environmentFailure(where, "desktop GLSL needs OpenGL 3.3 or later, and {} has only OpenGL ES {}.{}\n  {}",
                               has.renderer, has.version / 100, has.version / 10 % 10,
                               error.diagnostics().front().message);
    }
  }

  ShareGroup& groupFor(const Scene& scene) {
    const ShaderSource* shader = firstDesktopShaderOf(scene);
    return shader != nullptr ? desktopGroup(shader->placeOfVersion()) : *es;
  }

  // After a second loss, the next scene still starts on new contexts.
  template <typename Work>
  void withOneRetry(Work work) {
    for (bool retried = false;; retried = true) {
      try {
        return work();
      } catch (const ContextLost&) {
        start();
        if (retried) throw;
      }
    }
  }
};

Engine::Engine(const EngineOptions& options) : state_(new State{options}) {
  configureDriver(options.threads);
  state_->start();
}

Engine::~Engine() = default;

const DriverInfo& Engine::driver() {
  if (!state_->driver) state_->withOneRetry([&] { state_->driver = describe(state_->es->threadFor(0)); });
  return *state_->driver;
}

std::optional<int> Engine::desktopGlsl() {
  std::optional<int> version;
  state_->withOneRetry([&] {
    ErrorList lack;
    lack.attempt([&] { version = state_->desktopGroup({}).threadFor(0).context->driver.desktopVersion; });
  });
  return version;
}

bool Engine::definesMacro(const GlslVersion& version, std::string_view name) {
  const std::pair key(version, std::string(name));
  if (!state_->macros.contains(key)) {
    state_->withOneRetry([&] {
      GlThread& thread = (version.isEs ? *state_->es : state_->desktopGroup({})).threadFor(0).thread;
      thread.post([&](const EglHelper&) { state_->macros[key] = driverDefines(version, name); });
      thread.finish();
    });
  }
  return state_->macros.at(key);
}

void Engine::check(const Scene& scene, const RenderRequest& request) {
  const RenderListener nobody;
  std::vector<SurfaceJob> jobs;
  for (size_t index = 0; index < scene.sizes.size(); ++index) jobs.push_back({scene, request, nobody, index});
  state_->withOneRetry([&] { state_->groupFor(scene).run(scene, jobs); });
}

void Engine::render(const Scene& scene, const RenderRequest& request, const RenderListener& listener) {
  std::vector<size_t> delivered(request.frames.size());
  const RenderListener counting{[&](Frame frame) {
                                  ++delivered[frame.sizeIndex];
                                  listener.frameReady(std::move(frame));
                                },
                                listener.progress};
  state_->withOneRetry([&] {
    std::vector<SurfaceJob> jobs;
    for (size_t index = 0; index < request.frames.size(); ++index) {
      const auto frames = std::span(request.frames[index]).subspan(delivered[index]);
      if (!frames.empty()) jobs.push_back({scene, request, counting, index, frames});
    }
    state_->groupFor(scene).run(scene, jobs);
  });
  if (!std::ranges::equal(delivered, request.frames, {}, {}, &std::vector<int>::size))
    throw environmentFailure(scene.where, "the drawing ended before all of its frames had arrived");
}

}  // namespace glshot
