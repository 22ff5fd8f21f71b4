#include "glsl/stock.h"

#include <algorithm>

namespace glshot {
namespace {

constexpr std::string_view kFullScreen =
#include "embedded/full_screen.vert.inc"
    ;
constexpr std::string_view kGeometry =
#include "embedded/geometry.vert.inc"
    ;
constexpr std::string_view kEffect =
#include "embedded/effect.frag.inc"
    ;

// What a stock vertex shader can give to the fragment shader.
struct Feed {
  std::string_view names;
  std::string_view variable;  // a vec4 in the vertex shader
};

constexpr Feed kTexcoord{"v_texcoord textureCoordinate glshot_viewportPosition", "glshot_texcoord"};
constexpr Feed kTexcoord1{"v_texcoord1 textureCoordinate2 textureCoordinate3", "glshot_texcoord1"};
constexpr Feed kPosition{"v_position", "glshot_position"};
constexpr Feed kNormal{"v_normal", "glshot_normal"};
constexpr Feed kColor{"v_color", "glshot_vertexColor"};

bool isOnlyInput(const DeclaredName& input, const DeclaredNames& all) {
  return std::ranges::none_of(all, [&](const DeclaredName& other) { return &other != &input && other.isRead; });
}

const Feed* feedOf(const DeclaredName& input, const ShaderSource& fragment, const std::vector<const Feed*>& feeds) {
  const auto named =
      std::ranges::find_if(feeds, [&](const Feed* feed) { return glsl::isListed(input.name, feed->names); });
  if (named != feeds.end()) return *named;
  const bool isTexcoord = input.type->name == "vec2" && isOnlyInput(input, fragment.facts.inputs);
  return isTexcoord && std::ranges::count(feeds, &kTexcoord) > 0 ? &kTexcoord : nullptr;
}

// Declares the outputs, and the macro WRITE_OUTPUTS. An input that nothing feeds is left for the linker to report.
SharedShader vertexShaderFor(const ShaderSource& fragment, const std::vector<const Feed*>& feeds,
                             std::string_view body) {
  const bool isOld = !fragment.version.isAtLeast(300, 130);
  std::string text = fmt::format("#define ATTRIBUTE {}\n", isOld ? "attribute" : "in");
  std::string writes = "#define WRITE_OUTPUTS";
  for (const DeclaredName& input : fragment.facts.inputs) {
    const Feed* feed = feedOf(input, fragment, feeds);
    if (!feed || !glsl::isListed(input.type->name, "float vec2 vec3 vec4")) continue;
    text += fmt::format("{}{} {} {};\n", input.qualifiers, isOld ? "varying" : "out", input.type->name, input.name);
    writes += fmt::format(" {} = {}({});", input.name, input.type->name, feed->variable);
  }
  return readStockShader("vertex shader", Stage::Vertex, fragment.version, fmt::format("{}{}\n{}", text, writes, body));
}

}  // namespace

std::string defineIf(bool condition, std::string_view name) {
  return condition ? fmt::format("#define {}\n", name) : "";
}

SharedShader fullScreenVertexShader(const ShaderSource& fragment) {
  return vertexShaderFor(fragment, {&kTexcoord, &kTexcoord1}, kFullScreen);
}

SharedShader geometryVertexShader(const ShaderSource& fragment, const GeometryInputs& inputs) {
  std::vector<const Feed*> feeds{&kPosition, &kColor};
  if (inputs.normal) feeds.push_back(&kNormal);
  if (inputs.texcoord) feeds.push_back(&kTexcoord);
  if (inputs.texcoord || inputs.texcoord1) feeds.push_back(&kTexcoord1);
  const std::string settings = defineIf(inputs.normal, "HAS_NORMAL") + defineIf(inputs.color, "HAS_COLOR") +
                               defineIf(inputs.texcoord, "HAS_TEXCOORD") + defineIf(inputs.texcoord1, "HAS_TEXCOORD1") +
                               defineIf(inputs.sizesPoints, "SIZES_POINTS");
  return vertexShaderFor(fragment, feeds, settings + std::string(kGeometry));
}

SharedShader builtInFragmentShader(const EffectFeatures& features, const ShaderSource* vertex) {
  // The user's vertex shader need not write these.
  const auto isFed = [&](std::string_view name) { return !vertex || findDeclared(vertex->facts.outputs, name); };
  const std::string settings =
      defineIf(features.texture0, "HAS_TEXTURE0") + defineIf(features.texture1, "HAS_TEXTURE1") +
      defineIf(features.lit, "IS_LIT") + defineIf(features.combine == Combine::Decal, "DECAL") +
      defineIf(features.combine == Combine::Replace, "REPLACE") + defineIf(features.cutOut, "IS_CUT_OUT") +
      defineIf(features.twoSided, "IS_TWO_SIDED") + defineIf(isFed("v_color"), "HAS_COLOR") +
      defineIf(isFed("v_texcoord1"), "HAS_TEXCOORD1");
  return readStockShader("fragment shader", Stage::Fragment, vertex ? vertex->version : GlslVersion{},
                         settings + std::string(kEffect));
}

}  // namespace glshot
