#include "gpu/egl/driver_settings.h"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>

#include "base/error.h"

namespace glshot {
namespace {

void insist(const char* name, const char* value) { setenv(name, value, 1); }
void prefer(const char* name, const char* value) { setenv(name, value, 0); }

Path variableAsPath(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

Path shaderCacheFolder() {
  for (const char* name : {"MESA_SHADER_CACHE_DIR", "XDG_CACHE_HOME"}) {
    if (Path folder = variableAsPath(name); !folder.empty()) return folder;
  }
  if (const Path home = variableAsPath("HOME"); !home.empty()) return home / ".cache";
  const passwd* user = getpwuid(getuid());
  return user ? Path(user->pw_dir) / ".cache" : Path();
}

// Which of these it uses depends on Mesa's version, which is known only once it has started.
bool canWriteShaderCache(const Path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  return std::ranges::all_of(std::array{"mesa_shader_cache", "mesa_shader_cache_db"}, [&](const char* name) {
    const Path written = std::filesystem::exists(folder / name, error) ? folder / name : folder;
    return std::filesystem::is_directory(written, error) && access(written.c_str(), W_OK | X_OK) == 0;
  });
}

// Versions of Mesa disagree on where home is, so each is told.
void placeShaderCache() {
  const Path folder = shaderCacheFolder();
  if (canWriteShaderCache(folder)) {
    insist("MESA_SHADER_CACHE_DIR", folder.c_str());
  } else {
    insist("MESA_SHADER_CACHE_DISABLE", "true");
  }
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
  if (!std::getenv("MESA_SHADER_CACHE_DISABLE")) placeShaderCache();

  // llvmpipe would start a thread for each of the machine's CPUs. With 0 it draws on the calling thread.
  prefer("LP_NUM_THREADS", std::to_string(threads > 1 ? threads : 0).c_str());
}

}  // namespace glshot
