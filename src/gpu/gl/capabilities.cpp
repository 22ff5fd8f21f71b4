#include "gpu/gl/capabilities.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "gpu/gl/call.h"

namespace glshot::gl {
namespace {

std::string text(const GLubyte* characters) { return characters ? reinterpret_cast<const char*>(characters) : ""; }

template <size_t kValues>
std::array<GLint, kValues> integers(GLenum name) {
  std::array<GLint, kValues> values{};
  GL(glGetIntegerv, name, values.data());
  return values;
}

int integer(GLenum name) { return integers<1>(name)[0]; }

// Desktop OpenGL of this version has all that ES 3.2 adds to ES 3.0, as far as glshot uses it.
constexpr int kDesktopLikeEs32 = 430;

void describeAsEs(Capabilities& desktop) {
  desktop.desktopVersion = desktop.version;
  desktop.version = desktop.desktopVersion >= kDesktopLikeEs32 ? 320 : 300;
  desktop.extensions.insert({"GL_EXT_texture_norm16", "GL_EXT_color_buffer_float", "GL_EXT_color_buffer_half_float",
                             "GL_EXT_float_blend", "GL_OES_texture_float_linear", "GL_OES_draw_buffers_indexed"});
  // The built-in shaders are GLSL ES, and surfaces are made as they are there.
  for (const char* extension : {"GL_ARB_ES3_compatibility", "GL_ARB_texture_storage", "GL_ARB_internalformat_query"})
    desktop.requireExtension(extension, "desktop GLSL", {});
}

}  // namespace

Capabilities Capabilities::query() {
  Capabilities found;
  found.renderer = text(GL(glGetString, GL_RENDERER));
  found.vendor = text(GL(glGetString, GL_VENDOR));
  found.versionText = text(GL(glGetString, GL_VERSION));
  found.shadingLanguage = text(GL(glGetString, GL_SHADING_LANGUAGE_VERSION));
  found.version = 100 * integer(GL_MAJOR_VERSION) + 10 * integer(GL_MINOR_VERSION);
  const std::string extensions = text(GL(glGetString, GL_EXTENSIONS));
  for (const std::string_view name : split(extensions, ' ')) found.extensions.emplace(name);
  if (!found.versionText.starts_with("OpenGL ES")) describeAsEs(found);
  found.quirks = quirksOf({found.renderer, found.versionText});
  found.hasGeometry = found.version >= 320 || found.isDesktop() || found.has("GL_EXT_geometry_shader");
  if (found.version >= 320 || found.has("GL_EXT_tessellation_shader") || found.has("GL_ARB_tessellation_shader"))
    found.patchSize = integer(GL_MAX_PATCH_VERTICES);

  found.textureSize = integer(GL_MAX_TEXTURE_SIZE);
  found.cubeSize = integer(GL_MAX_CUBE_MAP_TEXTURE_SIZE);
  found.volumeSize = integer(GL_MAX_3D_TEXTURE_SIZE);
  found.arrayLayers = integer(GL_MAX_ARRAY_TEXTURE_LAYERS);
  found.surfaceSize = std::min(
      {found.textureSize, integer(GL_MAX_RENDERBUFFER_SIZE), std::ranges::min(integers<2>(GL_MAX_VIEWPORT_DIMS))});
  found.samples = integer(GL_MAX_SAMPLES);
  found.drawBuffers = std::min(integer(GL_MAX_DRAW_BUFFERS), integer(GL_MAX_COLOR_ATTACHMENTS));
  found.textureUnits = integer(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS);
  found.vertexAttributes = integer(GL_MAX_VERTEX_ATTRIBS);
  found.uniformBlockBytes = integer(GL_MAX_UNIFORM_BLOCK_SIZE);
  found.pointSize = integers<2>(GL_ALIASED_POINT_SIZE_RANGE)[1];
  found.lineWidth = integers<2>(GL_ALIASED_LINE_WIDTH_RANGE)[1];
  GL(glGetInteger64v, GL_MAX_ELEMENT_INDEX, &found.largestIndex);
  if (found.version >= 310) {
    GL(glGetInteger64v, GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &found.storageBlockBytes);
    for (GLuint axis = 0; axis < 3; ++axis) {
      GL(glGetIntegeri_v, GL_MAX_COMPUTE_WORK_GROUP_COUNT, axis, &found.workGroups[axis]);
    }
  }
  throwIfError("asking for its limits");
  return found;
}

bool Capabilities::has(Quirk quirk) const { return std::ranges::count(quirks, quirk, &QuirkEntry::quirk) > 0; }

void Capabilities::require(bool isThere, int es, int desktop, std::string_view feature, const Location& where) const {
  if (isThere) return;
  const auto spelt = [](int number) { return fmt::format("{}.{}", number / 100, number / 10 % 10); };
  throw environmentFailure(where, "{} needs OpenGL {}, and {} has {}", feature,
                           isDesktop() ? spelt(desktop) : "ES " + spelt(es), renderer,
                           spelt(isDesktop() ? desktopVersion : version));
}

void Capabilities::requireVersion(int needed, std::string_view feature, const Location& where) const {
  require(version >= needed, needed, kDesktopLikeEs32, feature, where);
}

void Capabilities::requireExtension(std::string_view extension, std::string_view feature, const Location& where) const {
  if (!has(extension)) throw environmentFailure(where, "{} needs {}, which {} lacks", feature, extension, renderer);
}

void Capabilities::requireAtMost(int64_t needed, int64_t limit, std::string_view feature, const Location& where) const {
  if (needed > limit)
    throw environmentFailure(where, "{} is {}, and {} allows at most {}", feature, needed, renderer, limit);
}

}  // namespace glshot::gl
