#include "glsl/shadertoy.h"

#include <algorithm>

// Makes an ordinary fragment shader of a Shadertoy pass.
namespace glshot {
namespace {

using glsl::Token;
using Tokens = std::span<const Token>;

constexpr std::string_view kHeader =
#include "embedded/shadertoy.glsl.inc"
    ;
constexpr std::string_view kCubeHeader =
#include "embedded/shadertoy_cube.glsl.inc"
    ;

constexpr std::string_view kSoundHeader =
#include "embedded/shadertoy_sound.glsl.inc"
    ;

std::string headerFor(const ShadertoySetting& setting) {
  std::string header(kHeader);
  for (size_t index = 0; index < setting.channels.size(); ++index) {
    const ChannelType type = setting.channels.at(index);
    header += fmt::format("uniform sampler{} iChannel{};\n",
                          type == ChannelType::Cube     ? "Cube"
                          : type == ChannelType::Volume ? "3D"
                                                        : "2D",
                          index);
  }
  return header.append(setting.pass == ShadertoyPass::Cube    ? kCubeHeader
                       : setting.pass == ShadertoyPass::Sound ? kSoundHeader
                                                              : "");
}

// The user's macros apply to this, since mainImage may be one. So it uses no name that another might replace.
std::string mainFunction(std::string_view entry, ShadertoyPass pass) {
  return fmt::format(
      "void main() {{\nvec4 glshot_result = vec4(0.0, 0.0, 0.0, 1.0);\nvec2 glshot_pixel = glshot_pixelCentre();\n"
      "{}(glshot_result, glshot_pixel{});\nglshot_output = {};\n}}\n",
      entry, entry == "mainCubemap" ? ", vec3(0.0), glshot_ray()" : "",
      pass == ShadertoyPass::Image ? "glshot_opaque(glshot_result)" : "glshot_result");
}

// Older shaders take the time alone.
std::string soundMainFunction(Tokens code) {
  const auto start = std::ranges::adjacent_find(
      code, [](const Token& type, const Token& name) { return type.is("vec2") && name.is("mainSound"); });
  const auto end = std::find_if(start, code.end(), [](const Token& token) { return token.is(",") || token.is(")"); });
  return fmt::format("void main() {{\nglshot_output = vec4(mainSound({}glshot_seconds()), 0.0, 1.0);\n}}\n",
                     end != code.end() && end->is(")") ? "" : "glshot_sample(), ");
}

bool holds(Tokens tokens, std::string_view word) {
  return std::ranges::find(tokens, word, &Token::text) != tokens.end();
}

// The name in the first "TYPE name" whose type and name are `wanted`, or null.
template <typename Wanted>
const Token* findDeclaration(Tokens tokens, std::string_view name, Wanted wanted) {
  const auto type = std::ranges::adjacent_find(
      tokens, [&](const Token& before, const Token& token) { return token.is(name) && wanted(before, token); });
  return type == tokens.end() ? nullptr : &type[1];
}

const Token* findMain(Tokens tokens) {
  return findDeclaration(tokens, "main", [](const Token& type, const Token&) { return type.is("void"); });
}

// Shaders that serve several hosts keep a main under an #if. One that leaves the site's uniforms to its host is meant
// to run without that main.
bool hasOwnMain(Tokens tokens) {
  const auto isLeftToHost = [&](std::string_view name) {
    const auto isAlwaysThere = [](const Token& type, const Token& token) {
      return !token.isConditional && glsl::builtInType(type.text()) != nullptr;
    };
    return holds(tokens, name) && findDeclaration(tokens, name, isAlwaysThere) == nullptr;
  };
  const Token* main = findMain(tokens);
  if (main == nullptr) return false;
  const bool hasEntry = holds(tokens, "mainImage") || holds(tokens, "mainCubemap");
  return !main->isConditional || !hasEntry || !(isLeftToHost("iResolution") || isLeftToHost("iTime"));
}

// Frees the name for glshot's own main. Another host's stays as a function that nothing calls.
void setOwnMainAside(std::span<Token> tokens, glsl::Words& words) {
  const bool hasOtherMain = findMain(tokens) != nullptr;
  for (Token& token : tokens) {
    if (token.is("main")) token.word = words.of("glshot_otherMain");
    if (hasOtherMain && token.is("gl_FragColor")) token.word = words.of("glshot_output");
  }
}

// Null for a shader that is not for Shadertoy.
SharedShader readAsShadertoy(glsl::SourceFiles& files, const ShadertoySetting& setting,
                             const ShaderSettings& settings) {
  // The site's uniforms need at least its own version.
  const bool keepsVersion = settings.version.isAtLeast(310, 130);
  glsl::Preprocessor preprocessor(files, keepsVersion ? settings.version : GlslVersion{300}, settings.driverMacros);
  preprocessor.readOwn(headerFor(setting));
  preprocessor.define("HW_PERFORMANCE", "1", glsl::Macro::Origin::Host);
  glsl::applyDefines(preprocessor, settings);
  const std::span<Token> code = preprocessor.readShader();

  const auto has = [&](std::string_view name) { return preprocessor.macro(name) != nullptr || holds(code, name); };
  const bool isCube = setting.isExported ? setting.pass == ShadertoyPass::Cube : !has("mainImage");
  const bool isSound = setting.pass == ShadertoyPass::Sound;
  const std::string_view entry = isCube ? "mainCubemap" : isSound ? "mainSound" : "mainImage";
  if (!setting.isExported && (!has(entry) || hasOwnMain(code))) return nullptr;
  if (!has(entry)) throw badInput(files.where, "the shader has no {} function", entry);
  if (isCube && setting.pass != ShadertoyPass::Cube)
    throw badInput(files.where, "mainCubemap needs a pass onto a cube target");
  setOwnMainAside(code, *files.words);

  const std::string main = isSound ? soundMainFunction(code) : mainFunction(entry, setting.pass);
  // A macro may wrap the entry function by defining another of the same name, which is the one to call.
  const glsl::Macro* wrapper = preprocessor.macro(entry);
  if (wrapper != nullptr && holds(wrapper->body, entry)) preprocessor.readOwn(fmt::format("#undef {}", entry));
  preprocessor.readOwn("#undef main\n" + main);
  glsl::Preprocessed preprocessed = preprocessor.finish();
  const bool mayBeWebGl1 = (!preprocessed.versionLine && !keepsVersion) || preprocessed.version.isEs100();
  if (mayBeWebGl1) preprocessed.version = {300};
  ShaderSource shader = glsl::analyse(std::move(preprocessed), Stage::Fragment, mayBeWebGl1);
  shader.isShadertoy = true;
  return std::make_shared<ShaderSource>(std::move(shader));
}

}  // namespace

// Only preprocessing tells which a shader is, yet each kind has its own macros. The words of the text nearly always
// settle which to try, and then it is preprocessed once.
SharedShader readFragmentShader(const ShaderText& text, const ShadertoySetting& setting, const ShaderSettings& settings,
                                InputFiles& files) {
  glsl::SourceFiles sources(text, settings.includeFolders, files);
  const auto namesEntry = [&] {
    return sources.words->contains("mainImage") || sources.words->contains("mainCubemap");
  };
  std::optional<glsl::Preprocessed> plain;
  if (!setting.isExported && (!namesEntry() || sources.words->contains("main"))) {
    try {
      plain = glsl::preprocess(sources, settings);
    } catch (const Error&) {
      if (!namesEntry()) throw;
    }
  }
  if (!plain || (namesEntry() && !hasOwnMain(plain->tokens))) {
    if (SharedShader shader = readAsShadertoy(sources, setting, settings)) return shader;
  }
  return std::make_shared<ShaderSource>(
      glsl::analyse(plain ? std::move(*plain) : glsl::preprocess(sources, settings), Stage::Fragment));
}

}  // namespace glshot
