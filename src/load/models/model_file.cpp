#include "load/models/model_file.h"

#include <algorithm>
#include <cmath>

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"

namespace glshot {
namespace {

struct ModelFormat {
  std::string_view extension;
  Model (*read)(ModelFile&);
};

constexpr auto kModelFormats = std::to_array<ModelFormat>({{".gltf", readGltf},
                                                           {".glb", readGltf},
                                                           {".obj", readObj},
                                                           {".ply", readPly},
                                                           {".stl", readStl},
                                                           {".fbx", readWithAssimp},
                                                           {".dae", readWithAssimp},
                                                           {".3mf", readThreeMf},
                                                           {".off", readOff}});

const ModelFormat* modelFormatOf(const Path& path) {
  const auto* format = std::ranges::find(kModelFormats, lowerCaseExtension(path), &ModelFormat::extension);
  return format == kModelFormats.end() ? nullptr : format;
}

std::optional<Path> findInAnyCase(const Path& folder, const Path& name) {
  if (stampOf(folder / name) != FileStamp{}) return folder / name;
  std::optional<Path> found;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, unreadable)) {
    const Path other = folder / entry.path().filename();
    if (lowerCase(other.filename().native()) == lowerCase(name.native()) && (!found || other < *found)) found = other;
  }
  return found;
}

bool isFinite(const glm::vec3& v) { return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z); }

template <typename Element>
void copyForEachCorner(std::vector<Element>& list, const std::vector<uint32_t>& indices) {
  if (list.empty()) return;
  std::vector<Element> copies;
  copies.reserve(indices.size());
  for (const uint32_t index : indices) copies.push_back(list[index]);
  list = std::move(copies);
}

// So that each triangle can carry the normal of its face.
void separateTriangles(MeshPrimitive& primitive) {
  const std::vector<uint32_t> indices = std::exchange(primitive.indices, {});
  if (indices.empty()) return;
  copyForEachCorner(primitive.positions, indices);
  copyForEachCorner(primitive.colors, indices);
  for (auto& [set, coordinates] : primitive.coordinates) copyForEachCorner(coordinates, indices);
  for (std::vector<Influence>& set : primitive.influences) copyForEachCorner(set, indices);
  for (MorphTarget& target : primitive.targets) copyForEachCorner(target.positions, indices);
}

void replaceUnusableNormals(MeshPrimitive& primitive) {
  const auto vertexAt = [&](size_t corner) { return primitive.indices.empty() ? corner : primitive.indices[corner]; };
  for (size_t corner = 0; corner < primitive.cornerCount(); ++corner) {
    glm::vec3& normal = primitive.normals[vertexAt(corner)];
    if (isFinite(normal) && normal != glm::vec3(0)) continue;
    const auto position = [&](size_t k) { return primitive.positions[vertexAt(corner - corner % 3 + k)]; };
    normal = faceNormal(position(0), position(1), position(2));
  }
}

void requireFewVertices(uint64_t count, const Location& file) {
  if (count <= limits::kMeshVertices) return;
  throw badInput(file, "the mesh draws {} vertices, past the limit of {}", count, limits::kMeshVertices);
}

void checkPlacements(const Model& model, const Location& file) {
  if (model.placements.empty()) throw badInput(file, "the mesh holds nothing to draw");
  uint64_t vertices = 0;
  for (const Placement& placement : model.placements) {
    requireFewVertices(vertices += placement.primitive->cornerCount() * placement.instances.size(), file);
    if (!std::ranges::all_of(placement.primitive->positions, isFinite))
      throw damagedMesh(file, "a position is not a finite number");
  }
}

}  // namespace

ModelFile::ModelFile(Path file, const Location& namedAt, InputFiles& inputFiles, Diagnostics& warnings)
    : path(std::move(file)),
      whole(Location::ofFile(path)),
      files(inputFiles),
      content(std::make_shared<TextFile>(TextFile{path.string(), files.read(path, limits::kMeshFileBytes, namedAt)})),
      warnings_(warnings) {}

Path ModelFile::locate(std::string_view written, const Path& folder) {
  Path literal = resolvePath(folder, written);
  files.note(literal);
  if (stampOf(literal) != FileStamp{} || !literal.has_filename()) return literal;
  for (const Path& place : {literal.parent_path(), folder, path.parent_path()}) {
    if (std::optional<Path> found = findInAnyCase(place, literal.filename())) return std::move(*found);
  }
  return literal;
}

MapImage ModelFile::imageAt(const Path& image, const Location& namedAt) {
  try {
    return files.defer(image, limits::kImageFileBytes, namedAt);
  } catch (const Error& error) {
    return error;
  }
}

SharedFile ModelFile::embeddedImage(size_t number, std::string bytes) const {
  return std::make_shared<DeferredFile>(fmt::format("{} (image {})", path.string(), number), std::move(bytes), whole);
}

void ModelFile::warn(Diagnostic diagnostic) { warnings_.push_back(std::move(diagnostic)); }

void ModelFile::countVertices(uint64_t count) {
  vertices_ += count;
  requireFewVertices(vertices_, whole);
}

void ModelFile::countUnpacked(uint64_t bytes) {
  unpackedBytes_ += std::min<uint64_t>(bytes, limits::kMeshUnpackedBytes + 1);
  if (unpackedBytes_ <= limits::kMeshUnpackedBytes) return;
  throw badInput(whole, "the mesh unpacks to more than the limit of {} MiB",
                 limits::kMeshUnpackedBytes / limits::kMebibyte);
}

Error damagedMesh(const Location& where, std::string_view cause) {
  return badInput(where, "the mesh is damaged: {}", cause);
}

Material plainMaterial(std::optional<double> shininess) {
  // The roughness whose highlight is as wide as that of the exponent.
  const double roughness = shininess ? std::pow(2 / (std::max(*shininess, 0.0) + 2), 0.25) : 0.6;
  return {.factors = {{"metallicFactor", {0}}, {"roughnessFactor", {roughness}}}};
}

bool isFarFromOrigin(const Box& box) {
  constexpr double kMostSizesAway = 1000;  // which leaves a float 14 bits for the shape
  const double size = glm::distance(box.lowest, box.highest);
  return size > 0 && glm::length(box.lowest) > kMostSizesAway * size;
}

std::shared_ptr<const MeshPrimitive> completed(MeshPrimitive primitive) {
  if (primitive.normals.empty()) primitive.tangents.clear();
  if (primitive.kind == Primitive::Triangles)
    primitive.normals.empty() ? separateTriangles(primitive) : replaceUnusableNormals(primitive);
  return std::make_shared<MeshPrimitive>(std::move(primitive));
}

std::vector<uint32_t> unchained(std::span<const uint32_t> indices, Primitive& kind) {
  std::vector<uint32_t> single;
  if (kind == Primitive::LineStrip || kind == Primitive::LineLoop) {
    for (size_t at = 1; at < indices.size() + (kind == Primitive::LineLoop ? 1 : 0); ++at)
      single.insert(single.end(), {indices[at - 1], indices[at % indices.size()]});
    kind = Primitive::Lines;
  } else if (kind == Primitive::TriangleStrip || kind == Primitive::TriangleFan) {
    for (size_t at = 2; at < indices.size(); ++at) {
      const size_t odd = kind == Primitive::TriangleStrip ? at % 2 : 0;
      const uint32_t first = indices[kind == Primitive::TriangleFan ? 0 : at - 2];
      single.insert(single.end(), {first, indices[at - 1 + odd], indices[at - odd]});
    }
    kind = Primitive::Triangles;
  } else {
    single.assign(indices.begin(), indices.end());
  }
  return single;
}

bool hasMeshExtension(const Path& path) { return modelFormatOf(path) != nullptr; }

std::string meshExtensions() {
  std::vector<std::string> extensions;
  extensions.reserve(kModelFormats.size());
  for (const ModelFormat& format : kModelFormats) extensions.emplace_back(format.extension);
  return join(extensions, ", ");
}

Model loadModel(const Path& path, const Location& namedAt, InputFiles& files, Diagnostics& warnings) {
  const ModelFormat* format = modelFormatOf(path);
  if (format == nullptr) {
    throw badInput(namedAt.file ? namedAt : Location::ofFile(path), "\"{}\" is no supported kind of mesh; use {}",
                   path.string(), meshExtensions());
  }
  ModelFile file(path, namedAt, files, warnings);
  if (file.content->text.empty()) throw damagedMesh(file.whole, "the file is empty");
  Model model = format->read(file);
  checkPlacements(model, file.whole);
  return model;
}

}  // namespace glshot
