#include "glsl/stock.h"

#include <algorithm>

#include "glsl/syntax/tree.h"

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

// The stages before the fragment stage take an array of each input.
const glsl::Type& typeOfOne(const DeclaredName& input, const ShaderSource& next) {
  return next.stage != Stage::Fragment && input.type->isArray() ? *input.type->element : *input.type;
}

// Old desktop shaders have these built in.
std::string fixedFunctionWrites(const ShaderSource& next, const std::vector<const Feed*>& feeds) {
  const auto reads = [&](std::string_view name) {
    return std::ranges::count(next.tree->builtInUses, name, &glsl::Expression::text) > 0;
  };
  const auto valueOf = [&](const Feed& feed, std::string_view otherwise) {
    return std::ranges::count(feeds, &feed) > 0 ? feed.variable : otherwise;
  };
  std::string writes;
  if (reads("gl_Color")) writes += fmt::format(" gl_FrontColor = {};", valueOf(kColor, "vec4(1.0)"));
  if (reads("gl_TexCoord")) {
    writes += fmt::format(" gl_TexCoord[0] = {}; gl_TexCoord[1] = {};", valueOf(kTexcoord, "vec4(0, 0, 0, 1)"),
                          valueOf(kTexcoord1, "vec4(0, 0, 0, 1)"));
  }
  return next.version.isEs ? "" : writes;
}

const Feed* feedOf(const DeclaredName& input, const ShaderSource& next, const std::vector<const Feed*>& feeds) {
  const auto named =
      std::ranges::find_if(feeds, [&](const Feed* feed) { return glsl::isListed(input.name, feed->names); });
  if (named != feeds.end()) return *named;
  const bool isTexcoord = typeOfOne(input, next).name == "vec2" && isOnlyInput(input, next.facts.inputs);
  return isTexcoord && std::ranges::count(feeds, &kTexcoord) > 0 ? &kTexcoord : nullptr;
}

// Mesa links these versions although nothing feeds an input, but not once --sanitize or the like has raised them.
bool mayLackInputs(const ShaderSource& next) {
  return next.stage == Stage::Fragment && !next.version.isEs && next.version.number >= 130 && next.version.number < 420;
}

// Declares the outputs, and the macro WRITE_OUTPUTS. The linker reports an input that is left out.
SharedShader vertexShaderFor(const ShaderSource& next, const std::vector<const Feed*>& feeds, std::string_view body) {
  const bool isOld = !next.version.isAtLeast(300, 130);
  std::string text = fmt::format("#define ATTRIBUTE {}\n", isOld ? "attribute" : "in");
  std::string writes = "#define WRITE_OUTPUTS" + fixedFunctionWrites(next, feeds);
  for (const DeclaredName& input : next.facts.inputs) {
    const Feed* feed = feedOf(input, next, feeds);
    const std::string_view type = typeOfOne(input, next).name;
    if ((!feed && !mayLackInputs(next)) || !glsl::isListed(type, "float vec2 vec3 vec4")) continue;
    text += fmt::format("{}{} {} {};\n", input.qualifiers, isOld ? "varying" : "out", type, input.name);
    writes += fmt::format(" {} = {}({});", input.name, type, feed ? feed->variable : "0");
  }
  return readStockShader("vertex shader", Stage::Vertex, next.version, fmt::format("{}{}\n{}", text, writes, body));
}

}  // namespace

std::string defineIf(bool condition, std::string_view name) {
  return condition ? fmt::format("#define {}\n", name) : "";
}

SharedShader fullScreenVertexShader(const ShaderSource& fragment) {
  return vertexShaderFor(fragment, {&kTexcoord, &kTexcoord1}, kFullScreen);
}

SharedShader geometryVertexShader(const ShaderSource& next, const GeometryInputs& inputs) {
  std::vector<const Feed*> feeds{&kPosition, &kColor};
  if (inputs.normal) feeds.push_back(&kNormal);
  if (inputs.texcoord) feeds.push_back(&kTexcoord);
  if (inputs.texcoord || inputs.texcoord1) feeds.push_back(&kTexcoord1);
  const std::string settings = defineIf(inputs.normal, "HAS_NORMAL") + defineIf(inputs.color, "HAS_COLOR") +
                               defineIf(inputs.texcoord, "HAS_TEXCOORD") + defineIf(inputs.texcoord1, "HAS_TEXCOORD1") +
                               defineIf(inputs.sizesPoints, "SIZES_POINTS");
  return vertexShaderFor(next, feeds, settings + std::string(kGeometry));
}

SharedShader builtInFragmentShader(const EffectFeatures& features, const ShaderSource* before) {
  // The user's shader need not write these.
  const auto isFed = [&](std::string_view name) { return !before || findDeclared(before->facts.outputs, name); };
  const std::string settings =
      defineIf(features.texture0, "HAS_TEXTURE0") + defineIf(features.texture1, "HAS_TEXTURE1") +
      defineIf(features.lit, "IS_LIT") + defineIf(features.combine == Combine::Decal, "DECAL") +
      defineIf(features.combine == Combine::Replace, "REPLACE") + defineIf(features.cutOut, "IS_CUT_OUT") +
      defineIf(features.twoSided, "IS_TWO_SIDED") + defineIf(isFed("v_color"), "HAS_COLOR") +
      defineIf(isFed("v_texcoord1"), "HAS_TEXCOORD1");
  return readStockShader("fragment shader", Stage::Fragment, before ? before->version : GlslVersion{},
                         settings + std::string(kEffect));
}

}  // namespace glshot
