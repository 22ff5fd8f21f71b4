#include "render/draw/built_ins.h"

#include <algorithm>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include "scene/motion.h"

namespace glshot {
namespace {

using Numbers = std::vector<double>;

std::array<int, 3> extentOfTexture(const DrawSite& site, const std::string& sampler) {
  const auto found = site.draw.textures.find(sampler);
  if (found == site.draw.textures.end() || found->second->unavailable) return {};
  const TextureBinding& binding = *found->second;
  if (binding.source) return site.workspace.shared.textureOf(binding).extent();
  const Size size = site.workspace.surfaces[binding.target.value()].spec.color.size;
  return {size.width, size.height, 1};
}

Numbers resolution(const std::array<int, 3>& extent, const gl::Type& type) {
  if (type.columns > 1 || type.rows < 2 || type.rows > 3) return {};
  return {extent.begin(), extent.begin() + type.rows};
}

glm::dmat4 matrixOf(BuiltIn kind, const DrawSite& site, double seconds) {
  const Draw& draw = site.draw;
  const glm::dmat4 model = draw.transform ? matrixAt(*draw.transform, seconds) : glm::dmat4(1);
  if (kind == BuiltIn::ModelMatrix) return model;
  if (kind == BuiltIn::NormalMatrix) {
    const glm::dmat3 linear(model);
    return glm::determinant(linear) == 0 ? glm::dmat4(1) : glm::dmat4(glm::transpose(glm::inverse(linear)));
  }
  const Rect viewport = site.viewport();
  const double aspect = static_cast<double>(std::max(viewport.width, 1)) / std::max(viewport.height, 1);
  const CameraMatrices camera = draw.camera ? matricesAt(*draw.camera, aspect, seconds) : CameraMatrices{};
  if (kind == BuiltIn::ViewMatrix) return camera.view;
  if (kind == BuiltIn::ModelViewMatrix) return camera.view * model;
  return kind == BuiltIn::ProjectionMatrix ? camera.projection : camera.projection * camera.view * model;
}

}  // namespace

Numbers builtInNumbers(const BuiltInValue& value, const gl::Type& type, const DrawSite& site, const Moment& moment) {
  const auto ifShaped = [&](const Numbers& numbers, bool whole = false) {
    const bool fits = type.columns == 1 && numbers.size() == static_cast<size_t>(type.rows) &&
                      (whole || type.scalar == gl::Scalar::Float);
    return fits ? numbers : Numbers{};
  };
  const Size surface = site.workspace.sizeOf(site.pass);
  switch (value.kind) {
    case BuiltIn::Resolution: return resolution({surface.width, surface.height, 1}, type);
    case BuiltIn::SamplerResolution: return resolution(extentOfTexture(site, value.sampler), type);
    case BuiltIn::Time: return ifShaped({moment.seconds});
    case BuiltIn::Delta: return ifShaped({1 / site.workspace.scene.timeline.fps});
    case BuiltIn::Frame: return ifShaped({static_cast<double>(moment.frame)}, true);
    case BuiltIn::CubeFace: return ifShaped({static_cast<double>(moment.face)}, true);
    case BuiltIn::Mouse: return ifShaped(Numbers(type.rows), true);
    case BuiltIn::Date: return ifShaped({2000, 0, 1, moment.seconds});
    default: return matrixNumbers(matrixOf(value.kind, site, moment.seconds), type);
  }
}

gl::Type usualTypeOf(BuiltIn kind) {
  const glsl::Type& type = *glsl::builtInType(usualTypeNameOf(kind));
  return {.kind = gl::Type::Kind::Numbers, .rows = type.rows, .columns = type.columns};
}

bool changesWithTime(BuiltIn kind, const Draw& draw) {
  if (usualTypeOf(kind).columns > 1)
    return (draw.transform && !draw.transform->isConstant()) || (draw.camera && !draw.camera->isConstant());
  return kind == BuiltIn::Time || kind == BuiltIn::Frame || kind == BuiltIn::Date || kind == BuiltIn::CubeFace;
}

Numbers matrixNumbers(const glm::dmat4& matrix, const gl::Type& type) {
  if (type.rows != type.columns || type.rows < 3) return {};
  Numbers numbers(type.components());
  for (int at = 0; at < type.components(); ++at) numbers[at] = matrix[at / type.rows][at % type.rows];
  return numbers;
}

}  // namespace glshot
