#pragma once

#include <memory>

#include "load/read/cameras.h"
#include "load/read/effect.h"
#include "load/read/meshes.h"
#include "load/read/names.h"
#include "load/read/programs.h"
#include "load/read/shadertoy_inputs.h"

namespace glshot {

// A pass while its draws are read.
struct OpenPass {
  Pass pass;
  double pixelScale = 1;
  bool sceneDispatches = false;  // some pass does, so an inherited compute shader has its use
  PassCameras cameras;
  bool hasSky = false;
};

// Bad input past the limit.
void checkDrawCount(size_t count, const Scene& scene);

// Turns the settings of one draw into Draws: none if it only clears, and one for each part of a mesh.
class DrawReader {
 public:
  DrawReader(SceneBuilder& builder, TextureReader& textures);

  // Keeps its mistakes, and returns the shaders that it used.
  ShadersBelow read(const Settings& settings, const Location& where, OpenPass& open);
  // A draw of `fragment` over the whole viewport, which takes only the uniforms, textures and storage of `settings`.
  Draw fullScreenDraw(const Settings& settings, const SharedShader& fragment);

 private:
  Draw readShared(const Settings& settings, OpenPass& open);
  void readNamed(const Settings& settings, Draw& draw);
  void aimAtMesh(const Settings& settings, const PlacedMesh& mesh, Draw& draw, OpenPass& open);
  void addVertexSet(const Settings& settings, const GivenShaders& given, const VertexSet& vertexSet,
                    const PlacedMesh* mesh, Draw draw, OpenPass& open, ShadersBelow& used);
  void addPhysicalPart(const Settings& settings, const VertexSet& vertexSet, const PlacedMesh& mesh, Draw draw,
                       OpenPass& open, ShadersBelow& used);
  SharedShader useBuiltInShader(const Settings& settings, const GivenShaders& given, const VertexSet& vertexSet,
                                Draw& draw, ShadersBelow& used);
  void addToFit(const VertexSet& vertexSet, const Draw& draw, OpenPass& open);
  std::shared_ptr<const Geometry> geometry(const Settings& settings, const VertexSet& vertexSet,
                                           const ShaderSource* vertex, const Location& where);
  std::shared_ptr<const Geometry> cover(const Settings& settings);
  void push(Draw draw, OpenPass& open);
  const Effect& effectOf(const Settings& settings);

  SceneBuilder& builder_;
  TextureReader& textures_;
  ProgramReader programs_;
  VertexSetReader vertexSets_;
  MeshReader meshes_;
  CameraReader cameras_;
  ShadertoyInputs shadertoyInputs_;
  SharedBinding white_;
  size_t drawCount_ = 0;

  Memo<const Json*, std::shared_ptr<const Value>> values_;
  Memo<const Json*, std::shared_ptr<const Transform>> transforms_;
  Memo<const Json*, Effect> effects_;
  Memo<std::pair<std::vector<const Json*>, double>, DrawState> states_;
  Memo<std::tuple<std::vector<const Json*>, const VertexSet*, const ShaderSource*>, std::shared_ptr<const Geometry>>
      geometries_;
  Memo<std::pair<const void*, size_t>, Bounds> bounds_;
};

}  // namespace glshot
