#pragma once

#include <optional>
#include <span>

#include "render/draw/draw_objects.h"
#include "render/draw/sampler_set.h"
#include "render/draw/uniform_set.h"
#include "render/draw/vertex_input.h"

namespace glshot {

// Sends output location i to target i of the pass, in the bound framebuffer.
void selectAttachments(const Pass& pass, std::span<const int> leftOut = {});

// A draw or a dispatch, with every name matched and every object made, so that running it only calls GL.
class PreparedDraw {
 public:
  // Throws all independent mistakes as one Error.
  PreparedDraw(const DrawSite& site, DrawObjects& objects);

  void run(const Moment& moment);

  [[nodiscard]] const SamplerSet& samplers() const { return samplers_.value(); }
  [[nodiscard]] bool needsStraightColor() const { return needsStraightColor_; }

 private:
  void prepareStorage();
  void prepareRaster();
  void matchOutputs();
  void applyRasterOnTile(const Rect& tile) const;
  void drawPrimitives() const;

  DrawSite site_;
  DrawObjects* objects_;
  DrawObjects::Linked* linked_;
  std::optional<UniformSet> uniforms_;
  std::optional<SamplerSet> samplers_;
  std::optional<ConstantAttributes> constants_;
  std::map<GLuint, GLuint> storage_;  // binding point to buffer
  GLuint vertexArray_ = 0;
  RasterState raster_;
  bool needsStraightColor_ = false;       // on an output that is otherwise premultiplied
  std::vector<int> unwritten_;            // the locations of targets that the shader has no output for
  std::map<int, ColorMask> narrowMasks_;  // of several targets, those with more channels than their outputs
};

}  // namespace glshot
