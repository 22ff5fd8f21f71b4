#pragma once

#include <utility>

#include "gpu/gl/call.h"

namespace glshot::gl {

// Owns one GL object. It must be made and destroyed on a thread where its context is current.
template <typename Kind>
class Handle {
 public:
  Handle() = default;
  Handle(Handle&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(name_, other.name_);
    return *this;
  }
  ~Handle() {
    if (name_ != 0) Kind::destroy(name_);
  }

  template <typename... Args>
  static Handle create(Args... args) {
    Handle handle;
    handle.name_ = Kind::create(args...);
    return handle;
  }

  [[nodiscard]] GLuint get() const { return name_; }
  explicit operator bool() const { return name_ != 0; }

 private:
  GLuint name_ = 0;
};

#define GLSHOT_HANDLE(Name, generate, remove)                          \
  struct Name##Kind {                                                  \
    static GLuint create() {                                           \
      GLuint name = 0;                                                 \
      GL(generate, 1, &name);                                          \
      return name;                                                     \
    }                                                                  \
    static void destroy(GLuint name) { GL_NOTHROW(remove, 1, &name); } \
  };                                                                   \
  using Name = Handle<Name##Kind> /* NOLINT(bugprone-macro-parentheses) */

GLSHOT_HANDLE(Buffer, glGenBuffers, glDeleteBuffers);
GLSHOT_HANDLE(Framebuffer, glGenFramebuffers, glDeleteFramebuffers);
GLSHOT_HANDLE(Pipeline, glGenProgramPipelines, glDeleteProgramPipelines);
GLSHOT_HANDLE(Renderbuffer, glGenRenderbuffers, glDeleteRenderbuffers);
GLSHOT_HANDLE(Sampler, glGenSamplers, glDeleteSamplers);
GLSHOT_HANDLE(Texture, glGenTextures, glDeleteTextures);
GLSHOT_HANDLE(VertexArray, glGenVertexArrays, glDeleteVertexArrays);
#undef GLSHOT_HANDLE

struct ShaderKind {
  static GLuint create(GLenum stage) { return GL(glCreateShader, stage); }
  static void destroy(GLuint name) { GL_NOTHROW(glDeleteShader, name); }
};
using Shader = Handle<ShaderKind>;

struct ProgramKind {
  static GLuint create() { return GL(glCreateProgram); }
  static void destroy(GLuint name) { GL_NOTHROW(glDeleteProgram, name); }
};
using Program = Handle<ProgramKind>;

}  // namespace glshot::gl
