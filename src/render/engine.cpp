#include "render/engine.h"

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
                 {"work groups", driver.workGroups[0]}};
  return info;
}

}  // namespace

struct Engine::State {
  EngineOptions options;
  std::optional<ShareGroup> group;
  std::optional<DriverInfo> driver;
  std::map<std::pair<GlslVersion, std::string>, bool> macros;

  // After a second loss, the next scene still starts on new contexts.
  template <typename Work>
  void withOneRetry(Work work) {
    for (bool retried = false;; retried = true) {
      try {
        return work(*group);
      } catch (const ContextLost&) {
        group.emplace(options.device, options.trace);
        if (retried) throw;
      }
    }
  }
};

Engine::Engine(const EngineOptions& options) : state_(new State{options}) {
  configureDriver(options.threads);
  state_->group.emplace(options.device, options.trace);
}

Engine::~Engine() = default;

const DriverInfo& Engine::driver() {
  if (!state_->driver) state_->withOneRetry([&](ShareGroup& group) { state_->driver = describe(group.threadFor(0)); });
  return *state_->driver;
}

bool Engine::definesMacro(const GlslVersion& version, std::string_view name) {
  const std::pair key(version, std::string(name));
  if (!state_->macros.contains(key)) {
    state_->withOneRetry([&](ShareGroup& group) {
      GlThread& thread = group.threadFor(0).thread;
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
  state_->withOneRetry([&](ShareGroup& group) { group.run(scene, jobs); });
}

void Engine::render(const Scene& scene, const RenderRequest& request, const RenderListener& listener) {
  std::vector<size_t> delivered(request.frames.size());
  const RenderListener counting{[&](Frame frame) {
                                  ++delivered[frame.sizeIndex];
                                  listener.frameReady(std::move(frame));
                                },
                                listener.progress};
  state_->withOneRetry([&](ShareGroup& group) {
    std::vector<SurfaceJob> jobs;
    for (size_t index = 0; index < request.frames.size(); ++index) {
      const auto frames = std::span(request.frames[index]).subspan(delivered[index]);
      if (!frames.empty()) jobs.push_back({scene, request, counting, index, frames});
    }
    group.run(scene, jobs);
  });
}

}  // namespace glshot
