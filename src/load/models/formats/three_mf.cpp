// 3MF: XML files in a zip archive. assimp 5.2 reads it too, but overruns its memory on many valid files, and lacks the
// objects in further files that today's slicers write.
#include <charconv>
#include <pugixml.hpp>
#include <sstream>

#include "base/limits.h"
#include "base/text.h"
#include "load/models/formats/polygons.h"
#include "load/models/formats/zip_archive.h"

namespace glshot {
namespace {

// Without the prefix of its namespace, which each file chooses.
std::string_view localName(std::string_view name) { return name.substr(name.find(':') + 1); }

std::string attributeNamed(const pugi::xml_node& node, std::string_view name) {
  for (const pugi::xml_attribute& attribute : node.attributes()) {
    if (localName(attribute.name()) == name) return attribute.value();
  }
  return "";
}

// #rrggbb or #rrggbbaa. The alpha is no part of a print.
glm::vec4 colorOfHex(std::string_view text) {
  uint32_t bits = 0xCCCCCC;
  if (text.size() >= 7) std::from_chars(&text[1], &text[6] + 1, bits, 16);
  return {glm::vec3(bits >> 16U, bits >> 8U & 255U, bits & 255U) / 255.0F, 1};
}

class ThreeMfReader {
 public:
  explicit ThreeMfReader(ModelFile& file) : file_(file), zip_(file) {}

  Model read() {
    std::string path = "3D/3dmodel.model";
    for (const pugi::xml_node& link : part("_rels/.rels").xml.document_element()) {
      if (attributeNamed(link, "Type").ends_with("/3dmodel")) path = attributeNamed(link, "Target");
    }
    for (const pugi::xml_node& item : part(path).xml.document_element().child("build").children("item"))
      show(item, path, std::nullopt, 1);
    return std::move(model_);
  }

 private:
  // A list that triangles pick their colours or their texture coordinates from.
  struct Palette {
    uint32_t first = 0;  // in Polygons::colors, or in Polygons::coordinates for a texture
    size_t count = 0;
    size_t group = 0;  // in Polygons::groups; 0 has no texture
  };

  // One file of the archive.
  struct Part {
    pugi::xml_document xml;
    std::map<std::string, pugi::xml_node> resources;  // by id
    std::map<std::string, Model> meshes;
  };

  Part& part(const std::string& path) {
    const auto [entry, isNew] = parts_.try_emplace(path);
    Part& found = entry->second;
    if (!isNew) return found;
    const std::string text = zip_.read(path);
    if (const pugi::xml_parse_result parsed = found.xml.load_buffer(text.data(), text.size()); !parsed)
      throw damagedMesh(file_.whole, fmt::format("\"{}\" is no XML: {}", path, lowerCase(parsed.description())));
    for (const pugi::xml_node& resource : found.xml.document_element().child("resources"))
      found.resources[resource.attribute("id").value()] = resource;
    return found;
  }

  [[nodiscard]] pugi::xml_node resource(const Part& within, const std::string& id) const {
    const auto found = within.resources.find(id);
    if (found == within.resources.end()) throw damagedMesh(file_.whole, fmt::format("it has no resource \"{}\"", id));
    return found->second;
  }

  [[nodiscard]] double number(const pugi::xml_node& node, const char* name) const {
    if (const std::optional<double> value = typedNumber(node.attribute(name).value())) return *value;
    throw damagedMesh(file_.whole, fmt::format("a <{}> has no number \"{}\"", node.name(), name));
  }

  [[nodiscard]] uint32_t index(const pugi::xml_node& node, const char* name, size_t count) const {
    const double value = number(node, name);
    if (value >= 0 && value < static_cast<double>(count)) return static_cast<uint32_t>(value);
    throw damagedMesh(file_.whole,
                      fmt::format("the \"{}\" of a <{}> is {}, but there are {}", name, node.name(), value, count));
  }

  [[nodiscard]] glm::dmat4 transformOf(const pugi::xml_node& use) const {
    glm::dmat4 matrix(1);
    std::istringstream numbers(use.attribute("transform").value());
    for (int at = 0; at < 12 && !numbers.view().empty(); ++at) {
      if (!(numbers >> matrix[at / 3][at % 3])) throw damagedMesh(file_.whole, "a transform needs 12 numbers");
    }
    return matrix;
  }

  // `use` is a build's item or an object's component.
  void show(const pugi::xml_node& use, std::string path, std::optional<size_t> parent, int depth) {
    if (depth > limits::kMeshNodeDepth)
      throw badInput(file_.whole, "its objects form a loop, or are nested past the limit of {}",
                     limits::kMeshNodeDepth);
    if (std::string other = attributeNamed(use, "path"); !other.empty()) path = std::move(other);
    Part& within = part(path);
    const std::string id = use.attribute("objectid").value();
    const pugi::xml_node object = resource(within, id);
    const size_t node = model_.nodes.size();
    file_.countUnpacked(2 * sizeof(Node));
    model_.nodes.push_back({.parent = parent, .matrix = transformOf(use)});
    if (!within.meshes.contains(id)) within.meshes[id] = readMesh(object, within);
    const Model& mesh = within.meshes[id];
    model_.nodes.push_back({node, mesh.nodes.front().translation});
    for (const Placement& placement : mesh.placements) model_.placements.push_back({placement.primitive, node + 1});
    for (const pugi::xml_node& component : object.child("components").children("component"))
      show(component, path, node, depth + 1);
  }

  Palette readPalette(const pugi::xml_node& list, const Part& within, Polygons& polygons) {
    const bool isTexture = localName(list.name()) == "texture2dgroup";
    Palette palette{static_cast<uint32_t>(isTexture ? polygons.coordinates.size() : polygons.colors.size())};
    for (const pugi::xml_node& entry : list) {
      ++palette.count;
      if (isTexture) {
        polygons.coordinates.emplace_back(number(entry, "u"), number(entry, "v"));
      } else {
        polygons.colors.push_back(colorOfHex(attributeNamed(entry, "color") + attributeNamed(entry, "displaycolor")));
      }
    }
    if (!isTexture) return palette;
    const std::string path = attributeNamed(resource(within, attributeNamed(list, "texid")), "path");
    const auto [material, isNew] = materials_.try_emplace(path, model_.materials.size());
    if (isNew) {
      const SharedFile image = file_.embeddedImage(material->second, zip_.read(path));
      model_.materials.emplace_back(plainMaterial()).maps[kBaseColorMap] = {image};
    }
    palette.group = polygons.groups.size();
    polygons.groups.push_back({material->second});
    return palette;
  }

  Model readMesh(const pugi::xml_node& object, const Part& within) {
    Polygons polygons{.groups = {PolygonGroup{}}};
    for (const pugi::xml_node& vertex : object.child("mesh").child("vertices").children("vertex"))
      polygons.positions.emplace_back(number(vertex, "x"), number(vertex, "y"), number(vertex, "z"));
    std::map<std::string, Palette> palettes{{"", {}}};
    for (const pugi::xml_node& triangle : object.child("mesh").child("triangles").children("triangle")) {
      const bool hasOwn = !triangle.attribute("p1").empty();
      const std::string id =
          (hasOwn && !triangle.attribute("pid").empty() ? triangle : object).attribute("pid").value();
      if (!palettes.contains(id)) palettes[id] = readPalette(resource(within, id), within, polygons);
      const Palette& palette = palettes[id];
      std::vector<Corner>& corners = polygons.groups[palette.group].startElement(3);
      for (const auto& [vertex, pick] : {std::pair("v1", "p1"), {"v2", "p2"}, {"v3", "p3"}}) {
        Corner& corner = corners.emplace_back(Corner{index(triangle, vertex, polygons.positions.size())});
        if (palette.count == 0 || (!hasOwn && object.attribute("pindex").empty())) continue;
        const uint32_t entry = hasOwn ? index(triangle, triangle.attribute(pick).empty() ? "p1" : pick, palette.count)
                                      : index(object, "pindex", palette.count);
        (palette.group == 0 ? corner.color : corner.coordinates) = palette.first + entry;
      }
    }
    Model mesh;
    addPolygons(std::move(polygons), file_, mesh);
    return mesh;
  }

  ModelFile& file_;
  ZipArchive zip_;
  std::map<std::string, Part> parts_;
  std::map<std::string, size_t> materials_;  // by the path of their image
  Model model_;
};

}  // namespace

Model readThreeMf(ModelFile& file) { return ThreeMfReader(file).read(); }

}  // namespace glshot
