#include <algorithm>

#include "base/text.h"
#include "load/hosts/host.h"

// The GL Transition Specification, version 1.
namespace glshot {
namespace {

constexpr std::string_view kTransitionHeader = R"(
uniform sampler2D from;
uniform sampler2D to;
uniform float progress;
uniform float ratio;
in vec2 glshot_viewportPosition;
vec4 getFromColor(vec2 uv);
vec4 getToColor(vec2 uv);
)";

// After the shader, which may declare the samplers itself.
constexpr std::string_view kTransitionFooter = R"(
vec4 getFromColor(vec2 glshot_uv) { return texture2D(from, glshot_uv); }
vec4 getToColor(vec2 glshot_uv) { return texture2D(to, glshot_uv); }
void main() { glshot_output = transition(glshot_viewportPosition); }
)";

// What follows the "=" of a comment's text, if it starts with one.
std::string_view valueInComment(std::string_view comment) {
  comment = trimmed(comment);
  if (!comment.starts_with('=')) return {};
  return trimmed(comment.substr(1, std::min(comment.find(';'), comment.find("//")) - 1));
}

// The names in a line of uniforms, each with the value in its own comment, or else in that of the line:
//   uniform vec2 a /* = vec2(1.0) */, b, c; // = vec2(2.0)
// The first two are "uniform" and the type.
std::vector<std::pair<std::string_view, std::string_view>> namesAndValues(std::string_view line) {
  std::vector<std::pair<std::string_view, std::string_view>> names;
  std::string_view shared;
  bool isClosed = false;
  while (!line.empty()) {
    size_t length = 1;
    if (line.starts_with("//") || line.starts_with("/*")) {
      const size_t end = line[1] == '/' ? line.size() : std::min(line.find("*/", 2), line.size());
      const std::string_view value = valueInComment(line.substr(2, end - 2));
      if (!value.empty()) (isClosed || names.empty() ? shared : names.back().second) = value;
      length = std::min(end + 2, line.size());
    } else if (glsl::isNameCharacter(line[0]) && !isClosed) {
      length = std::ranges::find_if_not(line, glsl::isNameCharacter) - line.begin();
      if (!glsl::isListed(line.substr(0, length), "lowp mediump highp")) names.emplace_back(line.substr(0, length), "");
    }
    isClosed |= line[0] == ';';
    line.remove_prefix(length);
  }
  for (auto& [name, value] : names) value = value.empty() ? shared : value;
  return names;
}

void addCommentedDefaults(const SourcePiece& piece, Json& uniforms) {
  for (const std::string_view line : uniformLinesOf(piece)) {
    const auto names = namesAndValues(line);
    for (size_t at = 2; at < names.size(); ++at) {
      const auto& [name, value] = names[at];
      if (!value.empty())
        uniforms.set(name, placeIn(piece, value).makeString(fmt::format("{}({})", names[1].first, value)));
    }
  }
}

}  // namespace

bool isForTransition(const BareShader& shader) {
  return shader.hasFunction("vec4", "transition") && !shader.hasFunction("void", "main");
}

Lowering lowerTransition(const BareShader& shader, SceneBuilder& /*builder*/) {
  Json uniforms = hostKeys(R"({"progress": 0.5, "ratio": "u_resolution.x / u_resolution.y"})");
  for (const SourcePiece& piece : shader.text.pieces) addCommentedDefaults(piece, uniforms);
  Json keys = hostKeys("{}");
  keys.set("uniforms", std::move(uniforms));
  takeSizeOfImage(keys, shader.settings, {"from", "to"});
  return {.keys = std::move(keys),
          .wrappers = {{Stage::Fragment, {std::string(kTransitionHeader), std::string(kTransitionFooter)}}},
          .finish = runProgress(shader.settings)};
}

}  // namespace glshot
