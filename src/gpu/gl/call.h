#pragma once

#include <GLES3/gl32.h>
// Needs the types of the header above.
#include <GLES2/gl2ext.h>

#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>

// Every GL call goes through one of these, so that --trace sees it. GL_NOTHROW is for destructors.
#define GL(function, ...) ::glshot::gl::call<true>(#function, function __VA_OPT__(, ) __VA_ARGS__)
#define GL_NOTHROW(function, ...) ::glshot::gl::call<false>(#function, function __VA_OPT__(, ) __VA_ARGS__)

namespace glshot::gl {

// Desktop OpenGL's, which the headers of OpenGL ES lack.
constexpr GLenum kClipDistance0 = 0x3000;
constexpr GLenum kProgramPointSize = 0x8642;
constexpr GLenum kPointSprite = 0x8861;
constexpr GLenum kSeamlessCubeMaps = 0x884F;

// Whether this thread's calls are logged to standard error, and checked one by one.
inline thread_local bool tracing = false;

// Throws GL's pending error, if any, as a failure of `step`.
void throwIfError(std::string_view step);

std::string constantName(GLenum value);

template <typename Argument>
std::string describeArgument(Argument value) {
  if constexpr (std::is_same_v<Argument, const GLchar*>) {
    return '"' + std::string(value) + '"';
  } else if constexpr (std::is_pointer_v<Argument>) {
    // A small pointer is an offset into a buffer.
    const auto address = reinterpret_cast<uintptr_t>(value);
    return address <= UINT32_MAX ? std::to_string(address) : "<data>";
  } else if constexpr (std::is_same_v<Argument, GLenum>) {
    return constantName(value);
  } else {
    return std::to_string(value);
  }
}

// Logs a call before it is made, so that the last line names a call that crashes. Returns the line.
std::string logCall(const char* name, std::initializer_list<std::string> arguments);

template <bool kThrows, typename Result, typename... Parameters>
[[gnu::cold, gnu::noinline]] Result tracedCall(const char* name, Result (*function)(Parameters...),
                                               Parameters... arguments) {
  const std::string line = logCall(name, {describeArgument(arguments)...});
  if constexpr (std::is_void_v<Result>) {
    function(arguments...);
    if constexpr (kThrows) throwIfError(line);
  } else {
    const Result result = function(arguments...);
    throwIfError(line);
    return result;
  }
}

template <bool kThrows, typename Result, typename... Parameters>
Result call(const char* name, Result (*function)(Parameters...), std::type_identity_t<Parameters>... arguments) {
  return tracing ? tracedCall<kThrows>(name, function, arguments...) : function(arguments...);
}

inline void setEnabled(GLenum capability, bool enabled) {
  enabled ? GL(glEnable, capability) : GL(glDisable, capability);
}

// GL takes offsets into buffers as pointers.
inline void* bufferOffset(size_t bytes) {
  return reinterpret_cast<void*>(bytes);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace glshot::gl
