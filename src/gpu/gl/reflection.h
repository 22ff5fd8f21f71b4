#pragma once

#include <string>
#include <vector>

#include "gpu/gl/types.h"

// What a linked program really uses.
namespace glshot::gl {

struct Variable {
  std::string name;  // an array's has no "[0]" at its end
  Type type;
  int elements = 1;  // an array shrinks to what is used
  bool isArray = false;
  GLint location = -1;
};

struct Uniform : Variable {
  int block = -1;  // the rest are bytes within it
  int offset = 0;
  int arrayStride = 0;
  int matrixStride = 0;
  bool rowMajor = false;
};

// Listed even when nothing uses it. Mesa's REFERENCED_BY properties cannot tell: they miss a use with a variable index.
struct Block {
  std::string name;
  int bytes = 0;  // the least that it needs
  int binding = 0;
};

std::vector<Variable> attributesOf(GLuint program);
std::vector<Uniform> uniformsOf(GLuint program);
std::vector<Block> uniformBlocksOf(GLuint program);

// What a uniform outside any block holds, as setUniform takes it.
std::vector<uint32_t> valueOf(GLuint program, const Uniform& uniform);

// Needs ES 3.1.
std::vector<Block> storageBlocksOf(GLuint program);

}  // namespace glshot::gl
