#include "gpu/gl/capabilities.h"

#include <algorithm>
#include <array>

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

}  // namespace

Capabilities Capabilities::query() {
  Capabilities found;
  found.renderer = text(GL(glGetString, GL_RENDERER));
  found.vendor = text(GL(glGetString, GL_VENDOR));
  found.versionText = text(GL(glGetString, GL_VERSION));
  found.shadingLanguage = text(GL(glGetString, GL_SHADING_LANGUAGE_VERSION));
  found.version = 100 * integer(GL_MAJOR_VERSION) + 10 * integer(GL_MINOR_VERSION);
  const std::string extensions = text(GL(glGetString, GL_EXTENSIONS));
  for (size_t start = 0, end = 0; start < extensions.size(); start = end + 1) {
    end = std::min(extensions.find(' ', start), extensions.size());
    found.extensions.insert(extensions.substr(start, end - start));
  }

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

void Capabilities::requireVersion(int needed, std::string_view feature, const Location& where) const {
  if (version >= needed) return;
  throw environmentFailure(where, "{} needs OpenGL ES {}.{}, and {} has {}.{}", feature, needed / 100, needed / 10 % 10,
                           renderer, version / 100, version / 10 % 10);
}

void Capabilities::requireExtension(std::string_view extension, std::string_view feature, const Location& where) const {
  if (!has(extension)) throw environmentFailure(where, "{} needs {}, which {} lacks", feature, extension, renderer);
}

void Capabilities::requireAtMost(int64_t needed, int64_t limit, std::string_view feature, const Location& where) const {
  if (needed > limit)
    throw environmentFailure(where, "{} is {}, and {} allows at most {}", feature, needed, renderer, limit);
}

}  // namespace glshot::gl
