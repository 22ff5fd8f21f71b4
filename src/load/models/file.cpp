#include "load/models/file.h"

#include <assimp/BaseImporter.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/importerdesc.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <assimp/DefaultLogger.hpp>
#include <assimp/Importer.hpp>
#include <charconv>
#include <map>
#include <mutex>
#include <span>
#include <sstream>

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "load/models/check.h"

namespace glshot {
namespace {

// For some damage assimp only logs a warning, and goes on with what is left.
class DamageLog : public Assimp::Logger {
 public:
  static inline thread_local std::string cause;

  static void start() {
    static std::once_flag once;
    std::call_once(once, [] { Assimp::DefaultLogger::set(new DamageLog); });
    cause.clear();
  }

  bool attachStream(Assimp::LogStream*, unsigned) override { return false; }
  bool detachStream(Assimp::LogStream*, unsigned) override { return false; }

 private:
  void OnVerboseDebug(const char*) override {}
  void OnDebug(const char*) override {}
  void OnInfo(const char*) override {}
  void OnError(const char* message) override { OnWarn(message); }
  void OnWarn(const char* message) override {
    static constexpr std::pair<std::string_view, std::string_view> kSigns[] = {
        {"out-of-range indices", "an index is out of range"},
        {"not compatible with the", "the number of vertices does not fit the kind of primitive"},
        {"STL: unexpected EOF", "it ends before \"endsolid\""},
        {"STL: A new facet begins", "a facet has fewer than three vertices"},
        {"STL: a facet with more", "a facet has more than three vertices"}};
    for (const auto& [sign, meaning] : kSigns) {
      if (cause.empty() && std::string_view(message).find(sign) != std::string_view::npos) cause = meaning;
    }
  }
};

std::string percentDecoded(std::string_view uri) {
  std::string text;
  for (size_t at = 0; at < uri.size(); ++at) {
    uint8_t byte = uri[at];
    if (byte == '%' && at + 2 < uri.size()) {
      uint8_t decoded = 0;
      if (std::from_chars(&uri[at + 1], &uri[at + 2] + 1, decoded, 16).ptr == &uri[at + 2] + 1) {
        byte = decoded;
        at += 2;
      }
    }
    text += static_cast<char>(byte);
  }
  return text;
}

void noteColouredMaterials(const std::string& library, std::set<std::string>& names) {
  std::istringstream lines(library);
  std::string material;
  for (std::string keyword, rest; lines >> keyword && std::getline(lines, rest);) {
    rest.erase(0, rest.find_first_not_of(" \t"));
    if (keyword == "newmtl") material = rest.substr(0, rest.find_last_not_of(" \t\r") + 1);
    if (keyword == "Kd") names.insert(material);
  }
}

// Serves the checked main file under a plain name, so that assimp asks for the others just as the mesh spells them.
class MeshFolder : public Assimp::IOSystem {
 public:
  MeshFolder(MeshFile& mesh, std::string name, std::string content, InputFiles& files) : mesh_(mesh), files_(files) {
    contents_.emplace(std::move(name), std::move(content));
  }

  bool Exists(const char*) const override { return true; }
  [[nodiscard]] char getOsSeparator() const override { return '/'; }
  void Close(Assimp::IOStream* stream) override { delete stream; }

  Assimp::IOStream* Open(const char* name, const char*) override {
    auto found = contents_.find(name);
    if (found == contents_.end()) found = contents_.emplace(name, read(name)).first;
    return new Assimp::MemoryIOStream(reinterpret_cast<const uint8_t*>(found->second.data()), found->second.size());
  }

  std::optional<Error> failure;  // assimp keeps only an exception's text

 private:
  std::string read(const char* name) try {
    const Path path = mesh_.locate(name);
    if (mesh_.format != MeshFormat::Obj) return files_.read(path, limits::kMeshFileBytes, Location::ofFile(mesh_.path));
    std::string library = files_.readText(path, limits::kMeshFileBytes, Location::ofFile(mesh_.path))->text + "\n";
    noteColouredMaterials(library, mesh_.colouredMaterials);
    return library;
  } catch (const Error& error) {
    failure = error;
    throw;
  }

  MeshFile& mesh_;
  InputFiles& files_;
  std::map<std::string, std::string> contents_;
};

std::string checkedContent(const MeshFile& mesh, const Location& namedAt, InputFiles& files) {
  const auto file =
      std::make_shared<TextFile>(TextFile{mesh.path.string(), files.read(mesh.path, limits::kMeshFileBytes, namedAt)});
  std::string& text = file->text;
  // A binary STL starts with 80 bytes of anything.
  if (text.starts_with(kByteOrderMark) && (mesh.format != MeshFormat::Stl || text.compare(3, 5, "solid") == 0)) {
    text.erase(0, kByteOrderMark.size());
  }
  if (text.empty()) throw damagedMesh(Location::ofFile(mesh.path), "the file is empty");
  switch (mesh.format) {
    case MeshFormat::Obj: return checkObj(file);
    case MeshFormat::Ply: return checkPly(file);
    case MeshFormat::Gltf: checkGltf(*file); break;
    case MeshFormat::Stl: return checkStl(std::move(*file));
  }
  return std::move(text);
}

// Left alone, assimp offers a file that one importer declines to some fifty others.
void keepOneImporter(Assimp::Importer& importer, MeshFormat format, const std::string& extension) {
  for (size_t index = importer.GetImporterCount(); index-- > 0;) {
    Assimp::BaseImporter* candidate = importer.GetImporter(index);
    const aiImporterDesc& about = *candidate->GetInfo();
    const bool wanted = format == MeshFormat::Gltf ? std::string_view(about.mName).starts_with("glTF2")
                                                   : about.mFileExtensions == extension;
    if (wanted) continue;
    importer.UnregisterLoader(candidate);
    delete candidate;
  }
}

// Returns whether any face is a polygon.
bool checkFaces(const aiScene& scene, const Location& file) {
  bool hasPolygons = false;
  for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
    for (const aiFace& face : std::span(mesh->mFaces, mesh->mFaces ? mesh->mNumFaces : 0)) {
      if (face.mNumIndices == 0) throw damagedMesh(file, "a face has no vertices");
      hasPolygons = hasPolygons || face.mNumIndices > 3;
      for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
        if (index < mesh->mNumVertices) continue;
        throw damagedMesh(file, fmt::format("index {} is past its {} vertices", int(index), mesh->mNumVertices));
      }
    }
  }
  return hasPolygons;
}

}  // namespace

std::optional<MeshFormat> meshFormatOf(const Path& path) {
  const std::string extension = lowerCaseExtension(path);
  if (extension == ".obj") return MeshFormat::Obj;
  if (extension == ".gltf" || extension == ".glb") return MeshFormat::Gltf;
  if (extension == ".ply") return MeshFormat::Ply;
  if (extension == ".stl") return MeshFormat::Stl;
  return std::nullopt;
}

Path MeshFile::locate(std::string_view written) const {
  Path literal = resolvePath(path.parent_path(), written);
  if (format != MeshFormat::Gltf || stampOf(literal) != FileStamp{}) return literal;
  return resolvePath(path.parent_path(), percentDecoded(written));
}

MeshFile readMeshFile(const Path& path, const Location& namedAt, InputFiles& files) {
  const Location whole = Location::ofFile(path);
  const auto format = meshFormatOf(path);
  if (!format) {
    throw badInput(namedAt.file ? namedAt : whole,
                   "\"{}\" is no supported kind of mesh; use OBJ, glTF, GLB, PLY or STL", path.string());
  }
  MeshFile mesh{path, *format};
  std::string content = checkedContent(mesh, namedAt, files);
  std::string extension = lowerCaseExtension(path).substr(1);
  if (mesh.format == MeshFormat::Gltf) extension = content.starts_with("glTF") ? "glb" : "gltf";
  const std::string name = "<mesh>." + extension;

  DamageLog::start();
  Assimp::Importer importer;
  keepOneImporter(importer, mesh.format, extension);
  auto* folder = new MeshFolder(mesh, name, std::move(content), files);
  importer.SetIOHandler(folder);  // which now owns it
  const aiScene* scene = importer.ReadFile(name, 0);
  if (folder->failure) throw Error(*folder->failure);
  if (!DamageLog::cause.empty()) throw damagedMesh(whole, DamageLog::cause);
  if (scene && checkFaces(*scene, whole)) scene = importer.ApplyPostProcessing(aiProcess_Triangulate);
  if (!scene) throw damagedMesh(whole, importer.GetErrorString());
  mesh.scene.reset(importer.GetOrphanedScene());
  return mesh;
}

}  // namespace glshot
