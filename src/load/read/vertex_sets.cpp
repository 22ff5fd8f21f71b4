#include "load/read/vertex_sets.h"

namespace glshot {
namespace {

std::vector<VertexSet> setsOfParts(const Mesh& mesh) {
  std::vector<VertexSet> all;
  for (const MeshPart& part : mesh.parts) {
    VertexSet& vertexSet = all.emplace_back(VertexSet{.part = &part});
    for (const auto& [name, attribute] : part.geometry.attributes) {
      vertexSet.streams[name] = attribute.constant ? Stream{attribute} : streamOver(attribute, attribute.data->size());
    }
    if (part.geometry.indices) vertexSet.indices = indexListOf(*part.geometry.indices, nullptr);
  }
  return all;
}

}  // namespace

bool usesMesh(const Settings& settings) {
  const Settings::Entry mesh = settings.entry("mesh");
  if (mesh.value == nullptr || settings.entry("vertices").layer > mesh.layer) return false;
  for (const std::string_view key : {"vertices", "indices"}) {
    const Settings::Entry other = settings.entry(key);
    if (other.layer >= mesh.layer) {
      throw badInput(other.value->keyWhere(), "\"{}\" does not go with \"mesh\", which has its own", key);
    }
  }
  return true;
}

const std::vector<VertexSet>& VertexSetReader::vertexSets(const Settings& settings, const Mesh* mesh) {
  std::vector<const Json*> given = settings.findEach(keys::list("mesh", "vertices", "layout", "indices"));
  for (const auto& [name, entry] : settings.names("attributes")) given.push_back(entry.value);
  return assembled_.get({given, mesh}, [&] { return assemble(settings, mesh); });
}

VertexSet VertexSetReader::interleavedSet(const Settings& settings) {
  const Json* vertices = settings.find("vertices");
  const Json* layout = settings.find("layout");
  if (vertices == nullptr) return {};
  return {interleaved_.get({vertices, layout}, [&] {
    if (layout != nullptr) return readInterleaved(builder_, *vertices, *layout);
    throw badInput(vertices->keyWhere(),
                   R"("vertices" needs a "layout", such as [{{"name": "a_position", "size": 2}}])");
  })};
}

std::vector<VertexSet> VertexSetReader::assemble(const Settings& settings, const Mesh* mesh) {
  const bool isMesh = mesh != nullptr;
  std::vector<VertexSet> all(1);
  bool good = attempt(builder_.mistakes, [&] {
    all = isMesh ? setsOfMeshes_.get(mesh, [&] { return setsOfParts(*mesh); }) : std::vector{interleavedSet(settings)};
  });

  const int baseLayer = isMesh ? settings.entry("mesh").layer
                               : std::max(settings.entry("vertices").layer, settings.entry("layout").layer);
  for (const auto& named : settings.names("attributes")) {
    const Settings::Entry& entry = named.second;
    good &= attempt(builder_.mistakes, [&] {
      const Stream& stream = attributes_.get(entry.value, [&] { return readAttribute(builder_, *entry.value); });
      for (VertexSet& vertexSet : all) {
        if (entry.layer >= baseLayer || !vertexSet.has(entry.value->key)) vertexSet.streams[entry.value->key] = stream;
      }
    });
  }
  if (const Json* indices = settings.find("indices"); indices != nullptr && !isMesh) {
    all.front().indices = indices_.get(indices, [&] { return readIndices(builder_, *indices); });
  }
  if (!good) throw Abandoned();
  return all;
}

}  // namespace glshot
