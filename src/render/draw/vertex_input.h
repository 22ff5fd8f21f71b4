#pragma once

#include <vector>

#include "render/draw/evaluate.h"

namespace glshot {

// The vertex array that feeds a program's attributes from a draw's geometry. Constant attributes are not part of it.
gl::VertexArray makeVertexArray(const Program& program, const DrawSite& site);

// Equal for two draws when one vertex array serves both.
std::string vertexArrayKey(const Program& program, const Geometry& geometry);

// A draw's constant attributes, which are state of the context.
class ConstantAttributes {
 public:
  ConstantAttributes(const Program& program, const DrawSite& site);

  void apply(const DrawSite& site, const Moment& moment);

 private:
  struct Constant {
    const gl::Variable* attribute;
    const Value* value;
    bool changes;
    std::vector<uint32_t> words;
  };
  std::vector<Constant> constants_;
};

}  // namespace glshot
