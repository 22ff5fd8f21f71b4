#include "glsl/source/fixed_function.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace glshot::glsl {
namespace {

struct SceneInput {
  std::string_view name;
  std::string_view type;  // an attribute's, unless it is a matrix
};

constexpr auto kSceneInputs = std::to_array<SceneInput>({
    {"a_position", "vec4"},
    {"a_normal", "vec3"},
    {"a_color", "vec4"},
    {"a_texcoord", "vec4"},
    {"a_texcoord1", "vec4"},
    {"u_modelMatrix", "mat4"},
    {"u_viewMatrix", "mat4"},
    {"u_projectionMatrix", "mat4"},
    {"u_modelViewProjectionMatrix", "mat4"},
    {"u_normalMatrix", "mat3"},
});

struct Replacement {
  std::string_view name;
  std::string_view tokens;  // between spaces
  bool isForVertexStage = false;
};

constexpr auto kReplacements = std::to_array<Replacement>({
    {"gl_Vertex", "a_position", true},
    {"gl_Normal", "a_normal", true},
    {"gl_Color", "a_color", true},
    {"gl_MultiTexCoord0", "a_texcoord", true},
    {"gl_MultiTexCoord1", "a_texcoord1", true},
    {"ftransform", "( u_modelViewProjectionMatrix * a_position )", true},
    {"gl_ModelViewProjectionMatrix", "u_modelViewProjectionMatrix"},
    {"gl_ProjectionMatrix", "u_projectionMatrix"},
    {"gl_ModelViewMatrix", "( u_viewMatrix * u_modelMatrix )"},
    {"gl_NormalMatrix",
     "( mat3 ( vec3 ( u_viewMatrix [ 0 ] ) , vec3 ( u_viewMatrix [ 1 ] ) , vec3 ( u_viewMatrix [ 2 ] ) ) * "
     "u_normalMatrix )"},
});

// `spelling` must be a literal.
void appendTokens(std::vector<Token>& tokens, std::string_view spelling, uint32_t line, Words& words) {
  for (const std::string_view text : split(spelling, ' ')) {
    const TokenKind kind = isDigit(text[0])           ? TokenKind::Number
                           : isNameCharacter(text[0]) ? TokenKind::Name
                                                      : TokenKind::Symbol;
    tokens.push_back({words.of(text), line, kind});
  }
}

bool mentions(const std::vector<Token>& tokens, std::string_view name) {
  return std::ranges::find(tokens, name, &Token::text) != tokens.end();
}

}  // namespace

void replaceFixedFunctionInputs(Preprocessed& shader, Stage stage, Words& words) {
  // Later versions have none of these, and the driver should say so.
  if (shader.version.number > 140 && !shader.version.isCompatibility) return;
  const std::vector<Token>& written = shader.tokens;
  std::vector<Token> code;
  for (size_t at = 0; at < written.size(); ++at) {
    const auto* found = std::ranges::find(kReplacements, written[at].text(), &Replacement::name);
    if (found == kReplacements.end() || (found->isForVertexStage && stage != Stage::Vertex)) {
      code.push_back(written[at]);
      continue;
    }
    appendTokens(code, found->tokens, written[at].line, words);
    if (written[at].is("ftransform") && written[at + 1].is("(") && written[at + 2].is(")")) at += 2;
  }
  std::vector<Token> declarations;
  for (const auto& [name, type] : kSceneInputs) {
    if (!mentions(code, name) || mentions(written, name)) continue;
    const std::string_view storage = type.starts_with("mat") ? "uniform" : "attribute";
    for (const std::string_view text : {storage, type, name, std::string_view(";")})
      appendTokens(declarations, text, kOwnLine, words);
  }
  code.insert(code.begin(), declarations.begin(), declarations.end());
  shader.tokens = std::move(code);
}

}  // namespace glshot::glsl
