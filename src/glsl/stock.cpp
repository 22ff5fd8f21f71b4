#include "glsl/stock.h"

#include <algorithm>
#include <array>
#include <map>

#include "glsl/source/includes.h"
#include "glsl/source/lexer.h"
#include "glsl/syntax/interface.h"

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
  std::string_view type;      // the usual one
  std::string_view variable;  // a vec4 in the vertex shader
};

constexpr Feed kTexcoord{"v_texcoord textureCoordinate glshot_viewportPosition", "vec2", "glshot_texcoord"};
constexpr Feed kTexcoord1{"v_texcoord1 textureCoordinate2 textureCoordinate3", "vec2", "glshot_texcoord1"};
constexpr Feed kPosition{"v_position", "vec3", "glshot_position"};
constexpr Feed kNormal{"v_normal", "vec3", "glshot_normal"};
constexpr Feed kColor{"v_color", "vec4", "glshot_vertexColor"};

SharedShader stockShader(std::string_view name, int version, const std::string& settings, std::string_view body) {
  const std::string_view heading = version == 100 ? "#version 100\n" : "#version {} es\n";
  const std::string text = fmt::format(fmt::runtime(heading), version) + settings + std::string(body);
  const auto file = std::make_shared<const TextFile>(TextFile{fmt::format("<built-in {}>", name), text});
  InputFiles none;
  ShaderSource source = glsl::expandIncludes({{text, {file, 0}}}, std::nullopt, {}, {}, none);
  source.isStock = true;
  return glsl::withInterface(std::move(source));
}

std::string defineIf(bool condition, std::string_view name) {
  return condition ? fmt::format("#define {}\n", name) : "";
}

// Others do not count if they are never read, or if an #if may remove them and keep this one.
bool isOnlyInput(const StageInput& input, const std::vector<StageInput>& all) {
  return std::ranges::none_of(all, [&](const StageInput& other) {
    return other.name != input.name && other.isUsed && (other.arm == 0 || other.arm == input.arm);
  });
}

const Feed* feedOf(const StageInput& input, const ShaderSource& fragment, const std::vector<const Feed*>& feeds) {
  const auto named =
      std::ranges::find_if(feeds, [&](const Feed* feed) { return glsl::isListed(input.name, feed->names); });
  if (named != feeds.end()) return *named;
  const bool isTexcoord = input.type == "vec2" && isOnlyInput(input, fragment.declared.inputDeclarations);
  return isTexcoord && std::ranges::count(feeds, &kTexcoord) > 0 ? &kTexcoord : nullptr;
}

// Declares the outputs, and the macro WRITE_OUTPUTS. An input that nothing feeds is left for the linker to report.
std::string outputsFor(const ShaderSource& fragment, const std::vector<const Feed*>& feeds) {
  std::map<std::string, std::pair<const StageInput*, const Feed*>> outputs;
  for (const StageInput& input : fragment.declared.inputDeclarations) {
    const Feed* feed = feedOf(input, fragment, feeds);
    if (!feed || !glsl::isListed(input.type, "float vec2 vec3 vec4")) continue;
    // Where the arms of an #if disagree, the usual type wins.
    const auto [entry, isNew] = outputs.try_emplace(input.name, &input, feed);
    if (entry->second.first->type != feed->type && input.type == feed->type) entry->second.first = &input;
  }
  const bool isOld = fragment.declared.version == 100;
  std::string text = fmt::format("#define ATTRIBUTE {}\n", isOld ? "attribute" : "in");
  std::string writes = "#define WRITE_OUTPUTS";
  for (const auto& [name, output] : outputs) {
    const auto& [input, feed] = output;
    text += fmt::format("{}{} {} {};\n", input->qualifiers, isOld ? "varying" : "out", input->type, name);
    writes += fmt::format(" {} = {}({});", name, input->type, feed->variable);
  }
  return text + writes + "\n";
}

}  // namespace

SharedShader fullScreenVertexShader(const ShaderSource& fragment) {
  return stockShader("vertex shader", fragment.declared.version, outputsFor(fragment, {&kTexcoord, &kTexcoord1}),
                     kFullScreen);
}

SharedShader geometryVertexShader(const ShaderSource& fragment, const GeometryInputs& inputs) {
  std::vector<const Feed*> feeds{&kPosition, &kColor};
  if (inputs.normal) feeds.push_back(&kNormal);
  if (inputs.texcoord) feeds.push_back(&kTexcoord);
  if (inputs.texcoord || inputs.texcoord1) feeds.push_back(&kTexcoord1);
  const std::string settings = outputsFor(fragment, feeds) + defineIf(inputs.normal, "HAS_NORMAL") +
                               defineIf(inputs.color, "HAS_COLOR") + defineIf(inputs.texcoord, "HAS_TEXCOORD") +
                               defineIf(inputs.texcoord1, "HAS_TEXCOORD1");
  return stockShader("vertex shader", fragment.declared.version, settings, kGeometry);
}

SharedShader builtInFragmentShader(const EffectFeatures& features, int version) {
  const std::string settings = defineIf(features.texture0, "HAS_TEXTURE0") +
                               defineIf(features.texture1, "HAS_TEXTURE1") + defineIf(features.lit, "IS_LIT") +
                               defineIf(features.combine == Combine::Decal, "DECAL") +
                               defineIf(features.combine == Combine::Replace, "REPLACE") +
                               defineIf(features.cutOut, "IS_CUT_OUT") + defineIf(features.twoSided, "IS_TWO_SIDED");
  return stockShader("fragment shader", version, settings, kEffect);
}

}  // namespace glshot
