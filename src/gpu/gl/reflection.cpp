#include "gpu/gl/reflection.h"

#include <array>

namespace glshot::gl {
namespace {

// GLSL ES allows 1024 characters in an identifier, and a member's name joins several.
using NameBuffer = std::array<GLchar, 4096>;

GLuint programCount(GLuint program, GLenum name) {
  GLint value = 0;
  GL(glGetProgramiv, program, name, &value);
  return value;
}

Variable makeVariable(std::string_view name, GLenum type, int elements, GLint location) {
  const bool isArray = name.ends_with("[0]");
  return {std::string(name.substr(0, name.size() - (isArray ? 3 : 0))), Type::of(type), elements, isArray, location};
}

}  // namespace

std::vector<Variable> attributesOf(GLuint program) {
  std::vector<Variable> attributes;
  for (GLuint index = 0, count = programCount(program, GL_ACTIVE_ATTRIBUTES); index < count; ++index) {
    NameBuffer name{};
    GLint elements = 0;
    GLenum type = 0;
    GL(glGetActiveAttrib, program, index, name.size(), nullptr, &elements, &type, name.data());
    // gl_VertexID and gl_InstanceID are listed too, with no location.
    const GLint location = GL(glGetAttribLocation, program, name.data());
    if (location >= 0) attributes.push_back(makeVariable(name.data(), type, elements, location));
  }
  return attributes;
}

std::vector<Uniform> uniformsOf(GLuint program) {
  std::vector<Uniform> uniforms;
  for (GLuint index = 0, count = programCount(program, GL_ACTIVE_UNIFORMS); index < count; ++index) {
    NameBuffer name{};
    GLint elements = 0;
    GLenum type = 0;
    GL(glGetActiveUniform, program, index, name.size(), nullptr, &elements, &type, name.data());
    if (std::string_view(name.data()).starts_with("gl_")) continue;  // gl_DepthRange
    const auto property = [&](GLenum which) {
      GLint value = 0;
      GL(glGetActiveUniformsiv, program, 1, &index, which, &value);
      return value;
    };
    Uniform uniform{makeVariable(name.data(), type, elements, GL(glGetUniformLocation, program, name.data())),
                    property(GL_UNIFORM_BLOCK_INDEX)};
    if (uniform.block >= 0) {
      uniform.offset = property(GL_UNIFORM_OFFSET);
      uniform.arrayStride = property(GL_UNIFORM_ARRAY_STRIDE);
      uniform.matrixStride = property(GL_UNIFORM_MATRIX_STRIDE);
      uniform.rowMajor = property(GL_UNIFORM_IS_ROW_MAJOR) != 0;
    }
    uniforms.push_back(std::move(uniform));
  }
  return uniforms;
}

std::vector<uint32_t> valueOf(GLuint program, const Uniform& uniform) {
  const size_t each = uniform.type.components();
  std::vector<uint32_t> words(each * uniform.elements);
  for (int element = 0; element < uniform.elements; ++element) {
    const std::string name = uniform.isArray ? uniform.name + '[' + std::to_string(element) + ']' : uniform.name;
    const GLint location = GL(glGetUniformLocation, program, name.c_str());
    uint32_t* into = &words[each * element];
    switch (uniform.type.scalar) {
      case Scalar::Float: GL(glGetUniformfv, program, location, reinterpret_cast<GLfloat*>(into)); break;
      case Scalar::UInt: GL(glGetUniformuiv, program, location, into); break;
      default: GL(glGetUniformiv, program, location, reinterpret_cast<GLint*>(into));
    }
  }
  return words;
}

std::vector<Block> uniformBlocksOf(GLuint program) {
  std::vector<Block> blocks;
  for (GLuint index = 0, count = programCount(program, GL_ACTIVE_UNIFORM_BLOCKS); index < count; ++index) {
    NameBuffer name{};
    GLint bytes = 0;
    GL(glGetActiveUniformBlockName, program, index, name.size(), nullptr, name.data());
    GL(glGetActiveUniformBlockiv, program, index, GL_UNIFORM_BLOCK_DATA_SIZE, &bytes);
    blocks.push_back({name.data(), bytes, static_cast<int>(index)});
  }
  return blocks;
}

std::vector<Block> storageBlocksOf(GLuint program) {
  std::vector<Block> blocks;
  GLint count = 0;
  GL(glGetProgramInterfaceiv, program, GL_SHADER_STORAGE_BLOCK, GL_ACTIVE_RESOURCES, &count);
  for (GLint index = 0; index < count; ++index) {
    constexpr std::array<GLenum, 2> kProperties{GL_BUFFER_DATA_SIZE, GL_BUFFER_BINDING};
    NameBuffer name{};
    std::array<GLint, 2> values{};
    GL(glGetProgramResourceName, program, GL_SHADER_STORAGE_BLOCK, index, name.size(), nullptr, name.data());
    GL(glGetProgramResourceiv, program, GL_SHADER_STORAGE_BLOCK, index, kProperties.size(), kProperties.data(),
       values.size(), nullptr, values.data());
    blocks.push_back({name.data(), values[0], values[1]});
  }
  return blocks;
}

}  // namespace glshot::gl
