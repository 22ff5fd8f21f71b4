#pragma once

#include <cstring>
#include <deque>
#include <glm/gtc/type_ptr.hpp>

#include "load/models/gltf/document.h"
#include "scene/scalars.h"

namespace glshot {

constexpr std::string_view kDracoExtension = "KHR_draco_mesh_compression";

// Rows of numbers in memory, all of which are known to be there.
struct Accessor {
  const char* data = nullptr;
  size_t count = 0;
  size_t stride = 0;
  int components = 1;
  ScalarType type = ScalarType::Float;
  bool normalized = false;
  Location where;

  [[nodiscard]] double number(size_t row, int component) const;
  // Bad input unless its rows have from `fewest` to `most` numbers.
  void requireComponents(int fewest, int most) const;

  // What a row lacks comes from `vector`.
  template <typename Vector>
  [[nodiscard]] Vector row(size_t index, Vector vector = Vector(0)) const {
    if (type == ScalarType::Float && std::is_same_v<typename Vector::value_type, float>) {
      std::memcpy(glm::value_ptr(vector), data + index * stride, components * sizeof(float));
      return vector;
    }
    for (int component = 0; component < components; ++component) vector[component] = number(index, component);
    return vector;
  }
};

// What it returns lasts as long as itself.
class AccessorReader {
 public:
  explicit AccessorReader(GltfDocument& document) : document_(document) {}

  const Accessor& at(const Json& index);
  // All of an accessor's numbers, which are finite.
  std::vector<float> numbers(const Json& index, int components);

  // The attributes of a primitive by name, and its "indices". Draco's are decoded.
  std::map<std::string, Accessor, std::less<>> ofPrimitive(const Json& primitive);

 private:
  Accessor read(const Json& description);
  Accessor overView(const Json& reader, Accessor shape, bool isStrided);
  void replaceSparse(const Json& sparse, const Accessor& accessor, char* rows);
  char* allocate(Accessor& accessor);
  void decodeDraco(const Json& primitive, const Json& draco, std::map<std::string, Accessor, std::less<>>& accessors);

  GltfDocument& document_;
  std::map<size_t, Accessor> accessors_;
  std::deque<std::string> storage_;
};

}  // namespace glshot
