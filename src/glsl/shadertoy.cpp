#include <algorithm>

#include "glsl/passes/edits.h"
#include "glsl/stock.h"
#include "glsl/syntax/interface.h"
#include "glsl/syntax/syntax.h"

// Makes an ordinary fragment shader of a Shadertoy pass.
namespace glshot {
namespace {

using glsl::Code;
using glsl::Declaration;
using glsl::Token;

constexpr std::string_view kHeader =
#include "embedded/shadertoy.glsl.inc"
    ;
constexpr std::string_view kCubeHeader =
#include "embedded/shadertoy_cube.glsl.inc"
    ;

struct SiteUniform {
  std::string_view type;
  std::string name;
  std::string_view dimension;
};

std::vector<SiteUniform> siteUniforms(const std::array<ChannelType, 4>& channels) {
  std::vector<SiteUniform> uniforms{
      {"vec3", "iResolution"},
      {"float", "iTime"},
      {"float", "iTimeDelta"},
      {"float", "iFrameRate"},
      {"int", "iFrame"},
      {"vec4", "iMouse"},
      {"vec4", "iDate"},
      {"float", "iSampleRate"},
      {"vec3", "iChannelResolution", "[4]"},
      {"float", "iChannelTime", "[4]"},
  };
  for (size_t index = 0; index < channels.size(); ++index) {
    const ChannelType type = channels[index];
    uniforms.push_back({type == ChannelType::Cube     ? "samplerCube"
                        : type == ChannelType::Volume ? "sampler3D"
                                                      : "sampler2D",
                        fmt::format("iChannel{}", index)});
  }
  return uniforms;
}

// A shader saved from an editor often declares the site's uniforms itself. Its declaration stands, unless an #if
// may remove it: then the site's does. Returns whether the shader is left with one.
bool keepOwnDeclaration(const Code& code, const std::vector<Declaration>& globals, std::string_view name,
                        glsl::Edits& edits) {
  bool isKept = false;
  for (const Declaration& global : globals) {
    if (!global.declares(name)) continue;
    if (global.first->arm != 0 && global.declarators.size() == 1 && global.mayBe(code, "uniform")) {
      edits.erase(global.first, global.end->next());
    } else {
      isKept |= global.first->arm == 0 || global.mayBe(code, "uniform");
    }
  }
  return isKept;
}

// Names from the site's years on WebGL 1, where the shader does not give them a meaning itself.
void renameOldNames(const Code& code, const std::vector<Declaration>& globals, glsl::Edits& edits) {
  constexpr auto kSuccessors = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"texture2D", "texture"},
      {"textureCube", "texture"},
      {"texture2DLodEXT", "textureLod"},
      {"textureCubeLodEXT", "textureLod"},
      {"texture2DGradEXT", "textureGrad"},
      {"iGlobalTime", "iTime"},
  });
  for (const auto& [old, current] : kSuccessors) {
    if (!code.mentions(old) || code.isMacro(old) || code.declaresFunction(old)) continue;
    if (!keepOwnDeclaration(code, globals, old, edits)) edits.replaceWord(old, std::string(current));
  }
}

// After the user's code, since mainImage may be a macro. So it uses no name that another macro might replace.
std::string mainFunction(ShadertoyPass pass) {
  return fmt::format(
      "void main() {{\nvec4 glshot_result = vec4(0.0, 0.0, 0.0, 1.0);\nvec2 glshot_pixel = glshot_pixelCentre();\n{};\n"
      "glshot_output = {};\n}}\n",
      pass == ShadertoyPass::Cube ? "mainCubemap(glshot_result, glshot_pixel, vec3(0.0), glshot_ray())"
                                  : "mainImage(glshot_result, glshot_pixel)",
      pass == ShadertoyPass::Image ? "glshot_opaque(glshot_result)" : "glshot_result");
}

}  // namespace

SharedShader wrapShadertoy(const ShaderSource& code, ShadertoyPass pass, const std::array<ChannelType, 4>& channels) {
  const std::string_view entry = pass == ShadertoyPass::Cube ? "mainCubemap" : "mainImage";
  if (!code.mentions(entry)) throw badInput(code.where, "the shader has no {} function", entry);

  const Code& tokens = code.syntax->code;
  const std::vector<Declaration>& globals = code.syntax->globals;
  glsl::Edits edits(tokens);
  renameOldNames(tokens, globals, edits);
  edits.replaceWord("main", "glshot_otherMain");
  std::string header = tokens.isMacro("HW_PERFORMANCE") ? "" : "#define HW_PERFORMANCE 1\n";
  for (const auto& [type, name, dimension] : siteUniforms(channels)) {
    if (!keepOwnDeclaration(tokens, globals, name, edits))
      header += fmt::format("uniform {} {}{};\n", type, name, dimension);
  }
  header += glsl::clean(kHeader).text + (pass == ShadertoyPass::Cube ? glsl::clean(kCubeHeader).text : "");
  // A macro may wrap the entry function by defining another of the same name, which is the one to call.
  const auto wrapsEntry = [&](const glsl::Macro& macro) {
    return std::ranges::any_of(macro.body, [&](const Token& part) { return part.is(entry); });
  };
  const bool isWrapped = std::ranges::any_of(tokens.definitions(entry), wrapsEntry);
  const std::string footer = (isWrapped ? fmt::format("#undef {}\n", entry) : "") + mainFunction(pass);

  ShaderSource wrapped = code;
  wrapped.declared.version = std::max(300, code.declared.version);
  wrapped.mayBeWebGl1 = code.declared.version == 100;
  wrapped.text = header;
  std::vector<int> unchangedLines;
  edits.apply(wrapped.text, unchangedLines, 0);
  wrapped.text += footer;
  wrapped.wrapperBefore = header.size();
  wrapped.wrapperAfter = footer.size();
  std::vector<LineOrigin>& lines = wrapped.map.lines;
  lines.insert(lines.begin(), std::ranges::count(header, '\n'), {});
  lines.insert(lines.end(), std::ranges::count(footer, '\n'), {});
  return glsl::withInterface(std::move(wrapped));
}

}  // namespace glshot
