#include "glsl/wrapper.h"

namespace glshot {
namespace {

void respellOldWords(std::span<glsl::Token> code, Stage stage, glsl::Words& words) {
  for (glsl::Token& token : code) {
    if (token.is("attribute")) token.word = words.of("in");
    if (token.is("varying")) token.word = words.of(stage == Stage::Vertex ? "out" : "in");
    if (token.is("gl_FragColor")) token.word = words.of(kWrappedOutput);
  }
}

}  // namespace

SharedShader readWrappedShader(const ShaderText& text, Stage stage, const Wrapper& wrapper,
                               const ShaderSettings& settings, InputFiles& files) {
  constexpr GlslVersion kVersion{300};
  glsl::SourceFiles sources(text, settings.includeFolders, files);
  glsl::Preprocessor preprocessor(sources, kVersion, settings.driverMacros);
  glsl::applyDefines(preprocessor, settings);
  if (stage == Stage::Fragment) preprocessor.readOwn(fmt::format("layout(location = 0) out vec4 {};", kWrappedOutput));
  preprocessor.readOwn(wrapper.before);
  respellOldWords(preprocessor.readShader(), stage, *sources.words);
  preprocessor.readOwn(wrapper.after);
  glsl::Preprocessed preprocessed = preprocessor.finish();
  const bool mayBeWebGl1 = !preprocessed.versionLine || !preprocessed.version.isEs || preprocessed.version.isEs100();
  if (mayBeWebGl1) preprocessed.version = kVersion;
  return std::make_shared<ShaderSource>(
      glsl::analyse(std::move(preprocessed), stage, mayBeWebGl1, wrapper.convertsImplicitly));
}

}  // namespace glshot
