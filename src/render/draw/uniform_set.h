#pragma once

#include <vector>

#include "render/draw/evaluate.h"

namespace glshot {

// A value for each active uniform of one draw, so that none is left over from another.
class UniformSet {
 public:
  // Throws every uniform that has no value, or one that does not fit, as one Error.
  UniformSet(Program& program, const DrawSite& site);

  // The program must be in use.
  void apply(const DrawSite& site, const Moment& moment);

 private:
  struct Entry {
    std::shared_ptr<const Value> value;
    std::map<int, std::shared_ptr<const Value>> elements;  // of an array: those given one by one, which win
    bool changes = false;
    std::vector<uint32_t> words;
  };
  struct Block {
    std::vector<uint32_t> words;
    gl::Buffer buffer;
    bool changes = false;
  };

  void evaluate(const gl::Uniform& uniform, Entry& entry, const DrawSite& site, const Moment& moment);
  void store(const gl::Uniform& uniform, const Entry& entry);

  Program* program_;
  std::vector<Entry> entries_;  // by Program::uniforms
  std::vector<Block> blocks_;   // by Program::uniformBlocks
};

}  // namespace glshot
