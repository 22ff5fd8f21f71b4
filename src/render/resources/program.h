#pragma once

#include <memory>
#include <vector>

#include "base/lru_cache.h"
#include "glsl/program.h"
#include "gpu/gl/capabilities.h"
#include "gpu/gl/handle.h"
#include "gpu/gl/reflection.h"

namespace glshot {

// A linked program and what it uses, under the user's names. It belongs to one context: on Mesa, a program used from
// two draws with stale uniforms.
struct Program {
  gl::Program object;
  // When these are set, `object` is the fragment stage alone.
  std::shared_ptr<const gl::Program> sharedVertex;
  gl::Pipeline pipeline;

  std::vector<gl::Variable> attributes;
  std::vector<gl::Variable> samplers;  // by texture unit; each element of an array is one
  std::vector<gl::Uniform> uniforms;
  std::vector<gl::Block> uniformBlocks;
  std::vector<gl::Block> storageBlocks;
  // What the last stage before the fragment stage writes, of the outputs that count only when they are switched on.
  bool sizesPoints = false;
  int clipDistances = 0;
  GLint tileOffset = -1;
  GLint tileTransform = -1;
  GLint channelView = -1;
  GLint channelDraw = -1;
  GLint channelRound = -1;
  GLint layer = -1;

  // What each of `uniforms` holds now, and what its initialiser gave it, if it has one.
  std::vector<std::vector<uint32_t>> uploaded;
  std::vector<std::vector<uint32_t>> initial;

  void use() const;
};

class ProgramCache {
 public:
  explicit ProgramCache(const gl::Capabilities& driver) : driver_(driver) {}

  // Sources that differ in their files' names share a program, but not the plan of its channel.
  // `options` has what the surface needs, and gains what the driver does.
  std::pair<std::shared_ptr<Program>, std::shared_ptr<const ChannelPlan>> get(const ProgramSource& source,
                                                                              ProgramOptions options);

 private:
  std::shared_ptr<Program> build(const ProgramSource& source, const PreparedProgram& prepared);
  std::shared_ptr<const gl::Program> sharedVertex(const PreparedProgram& prepared);

  static constexpr size_t kMostPrograms = 64;
  const gl::Capabilities& driver_;
  LruCache<std::shared_ptr<Program>> programs_{kMostPrograms};
  LruCache<std::shared_ptr<const gl::Program>> vertexStages_{kMostPrograms};
};

// Compiles and links. Throws the driver's complaints at the user's lines.
gl::Program linkStages(std::span<const PreparedStage> stages, bool isSeparable = false);

// Whether the driver's preprocessor defines `macro` in a shader of that version.
bool driverDefines(const GlslVersion& version, std::string_view macro);

}  // namespace glshot
