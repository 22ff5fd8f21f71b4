#include "gpu/gl/call.h"

#include <cstdio>
#include <unordered_map>

#include "base/error.h"
#include "base/text.h"

namespace glshot::gl {

std::string constantName(GLenum value) {
  static const std::unordered_map<GLenum, const char*> kNames{
#include "constant_names.inc"
  };
  const auto found = kNames.find(value);
  return found != kNames.end() ? found->second : std::to_string(value);
}

std::string logCall(const char* name, std::initializer_list<std::string> arguments) {
  std::string line = fmt::format("{}({})", name, join({arguments.begin(), arguments.size()}, ", "));
  std::fputs((line + '\n').c_str(), stderr);
  return line;
}

void throwIfError(std::string_view step) {
  const GLenum error = glGetError();
  if (error == GL_NO_ERROR) return;
  if (error == GL_CONTEXT_LOST) throw ContextLost();
  // A driver may hold several errors, and the next scene must not inherit them.
  for (int drained = 0; drained < 8 && glGetError() != GL_NO_ERROR;) ++drained;
  throw environmentFailure({}, "the driver reported {} in {}{}", constantName(error), step,
                           tracing ? "" : "; --trace shows the call");
}

}  // namespace glshot::gl
