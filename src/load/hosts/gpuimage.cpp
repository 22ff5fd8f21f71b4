#include "load/hosts/host.h"

// GPUImage's filters, for iOS and Android. There an image's first row is at t = 0 and at y = -1, in textures and in
// framebuffers alike. So all is drawn that way up, and only what goes to the output is turned over.
namespace glshot {
namespace {

constexpr std::string_view kInput = "inputImageTexture";

// `size` names the uniform that holds the size of the input.
Json uniformsFor(std::string_view size) {
  return hostKeys(fmt::format(R"({{
    "texelWidth": "1.0 / {0}.x", "texelWidthOffset": "1.0 / {0}.x", "imageWidthFactor": "1.0 / {0}.x",
    "texelHeight": "1.0 / {0}.y", "texelHeightOffset": "1.0 / {0}.y", "imageHeightFactor": "1.0 / {0}.y",
    "aspectRatio": "{0}.y / {0}.x"}})",
                              size));
}

void turnOutputOver(Scene& scene) {
  const auto surfaceSize = std::make_shared<Value>(Value{BuiltInValue{BuiltIn::Resolution}});
  std::map<std::shared_ptr<const ProgramSource>, std::shared_ptr<ProgramSource>> turned;
  for (Pass& pass : scene.passes) {
    if (!pass.targets.empty() || pass.dispatch) continue;
    for (Draw& draw : pass.draws) {
      std::shared_ptr<ProgramSource>& program = turned[draw.program];
      if (!program) program = std::make_shared<ProgramSource>(*draw.program);
      program->isUpsideDown = true;
      draw.program = program;
      draw.uniforms[std::string(kSurfaceSizeUniform)] = surfaceSize;
      FrontFace& front = draw.state.frontFace;
      if (!program->fullScreen)
        front = front == FrontFace::Clockwise ? FrontFace::CounterClockwise : FrontFace::Clockwise;
    }
  }
}

}  // namespace

bool isForGpuImage(const BareShader& shader) { return shader.mentions(kInput); }

Lowering lowerGpuImage(const BareShader& shader, SceneBuilder& /*builder*/) {
  Json keys = hostKeys("{}");
  const bool hasInput = shader.settings.find("textures", kInput) != nullptr;
  keys.set("uniforms", uniformsFor(hasInput ? "inputImageTextureResolution" : "u_resolution"));
  takeSizeOfImage(keys, shader.settings, {kInput});
  return {.keys = std::move(keys), .sampling = hostKeys(R"({"flipY": false})"), .finish = turnOutputOver};
}

}  // namespace glshot
