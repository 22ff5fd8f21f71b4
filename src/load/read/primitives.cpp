#include "load/read/primitives.h"

#include <algorithm>

#include "base/text.h"
#include "load/read/fields.h"

namespace glshot {
namespace {

// The primitives up to `last`, as a geometry shader's layout qualifier calls them.
struct PrimitiveFamily {
  Primitive last;
  std::string_view layout;
  int vertices;
};

constexpr auto kPrimitiveFamilies = std::to_array<PrimitiveFamily>({
    {Primitive::Points, "points", 1},
    {Primitive::LineLoop, "lines", 2},
    {Primitive::LineStripAdjacency, "lines_adjacency", 4},
    {Primitive::TriangleFan, "triangles", 3},
    {Primitive::TriangleStripAdjacency, "triangles_adjacency", 6},
    {Primitive::Patches, "patches", 0},
});

const PrimitiveFamily& familyOf(Primitive primitive) {
  return *std::ranges::lower_bound(kPrimitiveFamilies, primitive, {}, &PrimitiveFamily::last);
}

std::string primitivesFor(std::string_view layout) {
  std::vector<std::string> names;
  for (const Word<Primitive>& word : words::kPrimitives) {
    if (familyOf(word.value).layout == layout) names.push_back(fmt::format("\"{}\"", word.name));
  }
  return join(names, " or ");
}

}  // namespace

int verticesOfOne(const Geometry& geometry) {
  return geometry.primitive == Primitive::Patches ? geometry.patchSize : familyOf(geometry.primitive).vertices;
}

void checkPrimitive(const Draw& draw, const Settings& settings) {
  const Primitive primitive = draw.geometry->primitive;
  const ShaderSource* evaluation = draw.program->find(Stage::TessEvaluation);
  const ShaderSource* geometry = draw.program->find(Stage::Geometry);
  const auto placeOfShader = [&](std::string_view key) { return settings.find("shaders", key)->keyWhere(); };
  const auto placeOfPrimitive = [&](std::string_view shader) {
    const Json* written = settings.find("primitive");
    return written != nullptr ? written->where() : placeOfShader(shader);
  };

  if (draw.program->find(Stage::TessControl) != nullptr && evaluation == nullptr)
    throw badInput(placeOfShader("tessControl"), "a tessellation control shader needs shaders.tessEvaluation too");
  if (primitive == Primitive::Patches && evaluation == nullptr)
    throw badInput(settings.find("primitive")->where(), R"("patches" need tessellation; give shaders.tessEvaluation)");
  if (primitive != Primitive::Patches && evaluation != nullptr) {
    throw badInput(placeOfPrimitive("tessEvaluation"),
                   R"(tessellation needs "primitive": "patches", but this draws "{}")",
                   nameOf(words::kPrimitives, primitive));
  }
  // A shader that names no primitive is the driver's to refuse.
  if (geometry == nullptr || geometry->facts.primitive.empty()) return;
  const std::string& taken = geometry->facts.primitive;
  if (evaluation == nullptr && taken != familyOf(primitive).layout) {
    throw badInput(placeOfPrimitive("geometry"),
                   R"(the geometry shader takes {}, but this draws "{}"; set "primitive" to {})", taken,
                   nameOf(words::kPrimitives, primitive), primitivesFor(taken));
  }
  if (evaluation != nullptr && !evaluation->facts.primitive.empty() && taken != evaluation->facts.primitive) {
    throw badInput(placeOfShader("geometry"), "the geometry shader takes {}, but tessellation makes {}", taken,
                   evaluation->facts.primitive);
  }
}

}  // namespace glshot
