#include "glsl/shader.h"

#include "base/hash.h"
#include "glsl/source/fixed_function.h"
#include "glsl/syntax/parser.h"

namespace glshot {

void glsl::applyDefines(Preprocessor& preprocessor, const ShaderSettings& settings) {
  if (!settings.defines.contains("GLSHOT")) preprocessor.define("GLSHOT", "1", Macro::Origin::Host);
  for (const auto& [name, value] : settings.defines) preprocessor.define(name, value);
}

glsl::Preprocessed glsl::preprocess(SourceFiles& files, const ShaderSettings& settings, Stage stage) {
  Preprocessor preprocessor(files, settings.version, settings.driverMacros);
  applyDefines(preprocessor, settings);
  preprocessor.readShader();
  Preprocessed shader = preprocessor.finish();
  if (!shader.version.isEs) replaceFixedFunctionInputs(shader, stage, *files.words);
  return shader;
}

ShaderSource glsl::analyse(Preprocessed preprocessed, Stage stage, bool mayBeWebGl1, bool convertsImplicitly) {
  const GlslVersion version = preprocessed.version;
  const bool converts =
      convertsImplicitly ||
      (version.isEs ? preprocessed.extensions.contains("GL_EXT_shader_implicit_conversions") : version.number >= 120);
  std::shared_ptr<const Tree> tree = parse(std::move(preprocessed), {stage, version, converts, mayBeWebGl1});
  return {stage, version, tree->source.lines.whole(), gatherFacts(*tree), tree};
}

Location ShaderSource::placeOfVersion() const {
  const glsl::Preprocessed& source = tree->source;
  return source.versionLine ? source.lines.locate(*source.versionLine, "#") : where;
}

bool ShaderSource::hasSwitchedOff(std::string_view name) const {
  return tree->source.switchedOffNames.contains(name.substr(0, name.find_first_of(".[")));
}

size_t ShaderSource::bytes() const {
  return tree->source.tokens.size() * sizeof(glsl::Token) + tree->expressions.size() * sizeof(glsl::Expression) +
         tree->statements.size() * sizeof(glsl::Statement) + tree->variables.size() * sizeof(glsl::Variable);
}

uint64_t ShaderSource::digest() const {
  const glsl::Preprocessed& source = tree->source;
  std::string text = fmt::format("{} {} {} {}", version.name(), source.isAllInvariant,
                                 fmt::join(source.extensions, " "), source.defines);
  for (const glsl::Token& token : source.tokens) text.append(token.text()).push_back(' ');
  return hashBytes(text);
}

SharedShader readShader(const ShaderText& text, Stage stage, const ShaderSettings& settings, InputFiles& files) {
  glsl::SourceFiles sources(text, settings.includeFolders, files);
  return std::make_shared<ShaderSource>(glsl::analyse(glsl::preprocess(sources, settings, stage), stage));
}

SharedShader readStockShader(std::string_view name, Stage stage, GlslVersion version, std::string_view text) {
  InputFiles none;
  glsl::SourceFiles nothing({{{"", Location::ofFile(fmt::format("<built-in {}>", name))}}}, {}, none);
  glsl::Preprocessor preprocessor(nothing, version, {});
  preprocessor.readOwn(text);
  ShaderSource shader = glsl::analyse(preprocessor.finish(), stage);
  shader.isStock = true;
  return std::make_shared<ShaderSource>(std::move(shader));
}

}  // namespace glshot
