#pragma once

#include <span>
#include <string>

#include "load/models/model.h"

// What the readers of all model formats share.
namespace glshot {

// The file being read, and the way to those that it names.
class ModelFile {
 public:
  ModelFile(Path file, const Location& namedAt, InputFiles& inputFiles, Diagnostics& warnings);

  // Where `written` leads from `folder`. If nothing is there, a file of that base name, in any letter case, in `folder`
  // or beside the model: exporters write the paths of the machine that they ran on.
  [[nodiscard]] Path locate(std::string_view written, const Path& folder);
  [[nodiscard]] MapImage imageAt(const Path& image, const Location& namedAt);
  [[nodiscard]] SharedFile embeddedImage(size_t number, std::string bytes) const;

  void warn(Diagnostic diagnostic);

  // Bad input once the model has more than the limit, so call these before making what they count.
  void countVertices(uint64_t count);
  void countUnpacked(uint64_t bytes);

  const Path path;
  const Location whole;
  InputFiles& files;
  const std::shared_ptr<TextFile> content;  // its bytes, which need not be text

 private:
  Diagnostics& warnings_;
  uint64_t vertices_ = 0;
  uint64_t unpackedBytes_ = 0;
};

[[nodiscard]] Error damagedMesh(const Location& where, std::string_view cause);

Model readGltf(ModelFile& file);
Model readObj(ModelFile& file);
Model readPly(ModelFile& file);
Model readStl(ModelFile& file);
Model readOff(ModelFile& file);
Model readThreeMf(ModelFile& file);
Model readWithAssimp(ModelFile& file);

// For the formats that have no notion of metal. `shininess` is the exponent of Phong's highlight.
Material plainMaterial(std::optional<double> shininess = std::nullopt);

// Whether floats are too coarse for something of this size, so far from the origin.
bool isFarFromOrigin(const Box& box);

// Gives triangles the normals that they lack. `primitive` must have its indices in range.
std::shared_ptr<const MeshPrimitive> completed(MeshPrimitive primitive);

// The indices of a strip, fan or loop as those of single triangles or lines. Changes `kind` to match.
std::vector<uint32_t> unchained(std::span<const uint32_t> indices, Primitive& kind);

}  // namespace glshot
