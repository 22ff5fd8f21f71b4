#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <vector>

#include "base/geometry.h"
#include "base/input_files.h"

namespace glshot {

// Linear light from every direction, as an equirectangular image: its centre lies towards +x, and three quarters across
// towards +z. Rows run from the bottom.
struct Panorama {
  Size size;
  std::vector<glm::vec3> texels;

  [[nodiscard]] const glm::vec3& at(int x, int y) const { return texels[size_t{1} * y * size.width + x]; }
  // Between the four nearest texels. `place` runs from 0 to 1.
  [[nodiscard]] glm::vec3 sample(glm::vec2 place) const;
  [[nodiscard]] glm::vec3 towards(const glm::vec3& direction) const;

  // Calls visit(x, y, direction) for each texel.
  template <typename Visit>
  void forEachDirection(const Visit& visit) const {
    const std::vector<glm::vec2> columns = anglesOf(size.width, 2);
    const std::vector<glm::vec2> rows = anglesOf(size.height, 1);
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x)
        visit(x, y, glm::vec3(columns[x].x * rows[y].x, rows[y].y, columns[x].y * rows[y].x));
    }
  }

 private:
  // The cosines and sines of `count` steps over so many half turns around 0.
  static std::vector<glm::vec2> anglesOf(int count, int halfTurns);
};

// An image of 8 or 16 bits is taken for sRGB.
Panorama decodePanorama(const DeferredFile& file);

// A grey room with soft white lamps.
Panorama studioPanorama();

// Each new texel is the mean of those that it covers.
Panorama resized(const Panorama& panorama, Size size);

}  // namespace glshot
