#include "gpu/egl/driver_settings.h"

#include <pwd.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

#include "base/error.h"

namespace glshot {
namespace {

void insist(const char* name, const char* value) { setenv(name, value, 1); }
void prefer(const char* name, const char* value) { setenv(name, value, 0); }

Path shaderCacheFolder() {
  for (const char* variable : {"MESA_SHADER_CACHE_DIR", "XDG_CACHE_HOME"}) {
    if (const char* folder = std::getenv(variable)) return folder;
  }
  const passwd* user = getpwuid(getuid());  // Mesa does not read HOME
  return user ? Path(user->pw_dir) / ".cache" : Path();
}

bool canWriteShaderCache() {
  const Path folder = shaderCacheFolder();
  std::error_code error;
  return !folder.empty() && (std::filesystem::create_directories(folder / "mesa_shader_cache", error) ||
                             access((folder / "mesa_shader_cache").c_str(), W_OK | X_OK) == 0);
}

}  // namespace

void configureDriver(int threads) {
  // Browsers start variables at zero and accept a late #extension, and shaders from the web rely on both.
  insist("glsl_zero_init", "true");
  insist("allow_glsl_extension_directive_midshader", "true");
  unsetenv("MESA_NO_ERROR");

  // A good run prints nothing: not Mesa's notice of the options above, nor its warnings of a device that is passed
  // over or of a cache that it cannot write.
  prefer("MESA_DEBUG", "silent");
  prefer("EGL_LOG_LEVEL", "fatal");
  if (!std::getenv("MESA_SHADER_CACHE_DISABLE") && !canWriteShaderCache()) insist("MESA_SHADER_CACHE_DISABLE", "true");

  // llvmpipe would start a thread for each of the machine's CPUs. With 0 it draws on the calling thread.
  prefer("LP_NUM_THREADS", std::to_string(threads > 1 ? threads : 0).c_str());
}

}  // namespace glshot
