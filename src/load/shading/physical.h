#pragma once

#include "load/models/mesh.h"
#include "load/shading/programs.h"

// Shading as glTF specifies it, lowered to ordinary programs, uniforms and textures.
namespace glshot {

struct Environment {
  SharedFile file;  // null: the studio
  double intensity = 1;
  double rotation = 0;  // degrees about +y
  bool isBackground = false;
};

// How a scene lights its models, and shows that light.
struct Look {
  Environment environment;
  double exposure = 1;
  ToneMap toneMap = ToneMap::Neutral;
};

// For one mesh under one look.
class PhysicalShading {
 public:
  PhysicalShading(const Mesh& mesh, const Look& look, const Location& where);

  // Gives a draw that has its geometry its program, uniforms and textures. Its own u_tex0 replaces the base colour map.
  void shade(const MeshPart& part, Draw& draw) const;

  // The environment as the background, seen as `model` is.
  [[nodiscard]] Draw sky(const Draw& model) const;

 private:
  void addLights();
  void addMaps(const MeshPart& part, Draw& draw, MaterialProgramText& text) const;

  const Mesh& mesh_;
  Look look_;
  Location where_;
  Draw shared_;  // the uniforms and textures that all parts have
};

}  // namespace glshot
