#include "render/output/probes.h"

#include <glm/gtc/packing.hpp>

#include "gpu/gl/buffers.h"
#include "render/output/readback.h"

namespace glshot {
namespace {

template <typename Stored>
std::vector<double> readNumbers(const gl::Buffer& buffer, const Expectation& expectation) {
  std::vector<Stored> stored(expectation.values.size());
  gl::readBuffer(buffer, expectation.offset, stored.size() * sizeof(Stored), stored.data());
  return {stored.begin(), stored.end()};
}

std::vector<double> probeBuffer(const gl::Buffer& buffer, const Expectation& expectation) {
  switch (expectation.type) {
    case ScalarType::Float: return readNumbers<float>(buffer, expectation);
    case ScalarType::Byte: return readNumbers<int8_t>(buffer, expectation);
    case ScalarType::UByte: return readNumbers<uint8_t>(buffer, expectation);
    case ScalarType::Short: return readNumbers<int16_t>(buffer, expectation);
    case ScalarType::UShort: return readNumbers<uint16_t>(buffer, expectation);
    case ScalarType::Int: return readNumbers<int32_t>(buffer, expectation);
    case ScalarType::UInt: return readNumbers<uint32_t>(buffer, expectation);
    case ScalarType::Half: break;
  }
  std::vector<double> numbers = readNumbers<uint16_t>(buffer, expectation);
  for (double& number : numbers) number = glm::unpackHalf1x16(static_cast<uint16_t>(number));
  return numbers;
}

std::vector<double> probeTarget(Surface& surface, const Expectation& expectation) {
  Rect area = expectation.rect;
  area.y = surface.spec.color.size.height - area.y - area.height;
  const Image stored = readStored(surface, area);
  std::vector<double> numbers;
  for (int64_t y = area.height - 1; y >= 0; --y) {
    for (int64_t x = 0; x < area.width; ++x) {
      for (size_t channel = 0; channel < 4; ++channel) {
        numbers.push_back(storedNumber(stored, surface.spec.format, 4 * (y * area.width + x) + channel));
      }
    }
  }
  return numbers;
}

}  // namespace

std::map<size_t, std::vector<double>> probeExpectations(Workspace& workspace, int frame) {
  const Scene& scene = workspace.scene;
  std::map<size_t, std::vector<double>> probed;
  for (size_t index = 0; index < scene.expectations.size(); ++index) {
    const Expectation& expectation = scene.expectations[index];
    if (expectation.frameIn(scene.timeline) != frame) continue;
    if (expectation.subject == Expectation::Subject::Buffer) {
      if (workspace.context.driver.has(gl::Quirk::MappingSkipsWait)) GL(glFinish);
      probed[index] = probeBuffer(workspace.buffers[expectation.index], expectation);
    } else if (expectation.subject == Expectation::Subject::Target) {
      probed[index] = probeTarget(workspace.surfaces[expectation.index], expectation);
    }
  }
  return probed;
}

}  // namespace glshot
