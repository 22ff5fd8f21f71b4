#pragma once

#include "glsl/calls/calls.h"
#include "load/read/draws.h"

namespace glshot {

// Makes one more pass of `library` and the calls in `expect`. It has a draw for each call, onto a target of its own.
class CallReader {
 public:
  // Keeps its mistakes.
  CallReader(SceneBuilder& builder, const Settings& settings);

  [[nodiscard]] const ShadersBelow& shaders() const { return shaders_; }

  // Points `check` at the pixels that will hold the value of `call`, and returns the value's type.
  const glsl::Type& aim(const Json& call, Expectation& check);
  // Once the scene has its expectations.
  void addPass(TextureReader& textures);

 private:
  void read();
  [[nodiscard]] Draw sharedDraw(const SharedShader& shader, DrawReader& draws) const;

  SceneBuilder& builder_;
  const Settings& settings_;
  std::map<const Json*, ShaderCall> calls_;
  ShadersBelow shaders_;
  std::vector<std::pair<const ShaderCall*, Expectation>> aimed_;
  Point nextPixel_;
};

// The numbers of a value of `type`, written as one, as a flat list, or in lists and objects that follow the type.
std::vector<double> readCallValues(const Json& value, const glsl::Type& type);

}  // namespace glshot
