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

// Calls visit(name, values) for each resource of an interface, with the values of `properties`.
template <size_t kCount, typename Visit>
void forEachResource(GLuint program, GLenum interface, const GLenum (&properties)[kCount], Visit visit) {
  GLint count = 0;
  GL(glGetProgramInterfaceiv, program, interface, GL_ACTIVE_RESOURCES, &count);
  for (GLint index = 0; index < count; ++index) {
    NameBuffer name{};
    std::array<GLint, kCount> values{};
    GL(glGetProgramResourceName, program, interface, index, name.size(), nullptr, name.data());
    GL(glGetProgramResourceiv, program, interface, index, kCount, properties, kCount, nullptr, values.data());
    visit(name.data(), values);
  }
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

std::vector<Variable> outputsAmong(GLuint program, const std::vector<std::string_view>& names) {
  const auto locate = [&](const std::string& name) { return GL(glGetFragDataLocation, program, name.c_str()); };
  std::vector<Variable> outputs;
  for (const std::string_view name : names) {
    Variable output{.name = std::string(name), .location = locate(std::string(name))};
    if (output.location < 0 && name != "gl_FragColor") continue;
    while (locate(output.name + '[' + std::to_string(output.elements) + ']') >= 0) ++output.elements;
    outputs.push_back(std::move(output));
  }
  return outputs;
}

std::vector<Block> storageBlocksOf(GLuint program) {
  std::vector<Block> blocks;
  forEachResource(program, GL_SHADER_STORAGE_BLOCK, {GL_BUFFER_DATA_SIZE, GL_BUFFER_BINDING},
                  [&](const char* name, const auto& values) {
                    blocks.push_back({name, values[0], values[1]});
                  });
  forEachResource(program, GL_BUFFER_VARIABLE, {GL_BLOCK_INDEX},
                  [&](const char* name, const auto& values) { blocks.at(values[0]).members.emplace_back(name); });
  return blocks;
}

std::vector<Variable> outputsOf(GLuint program) {
  std::vector<Variable> outputs;
  forEachResource(program, GL_PROGRAM_OUTPUT, {GL_TYPE, GL_ARRAY_SIZE, GL_LOCATION},
                  [&](const char* name, const auto& values) {
                    outputs.push_back(makeVariable(name, values[0], values[1], values[2]));
                  });
  return outputs;
}

}  // namespace glshot::gl
