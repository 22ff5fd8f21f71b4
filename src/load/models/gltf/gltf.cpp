#include <algorithm>
#include <numbers>

#include "base/limits.h"
#include "base/text.h"
#include "load/models/gltf/readers.h"

namespace glshot {
namespace {

constexpr std::string_view kLightsExtension = "KHR_lights_punctual";
constexpr std::string_view kInstancingExtension = "EXT_mesh_gpu_instancing";
constexpr std::string_view kVisibilityExtension = "KHR_node_visibility";

bool isSupported(std::string_view extension) {
  static constexpr auto kOthers = std::to_array<std::string_view>(
      {kDracoExtension, kLightsExtension, kInstancingExtension, kVisibilityExtension, "EXT_meshopt_compression",
       "EXT_texture_webp", "KHR_mesh_quantization", "KHR_texture_transform"});
  return isMaterialExtension(extension) || std::ranges::count(kOthers, extension) > 0;
}

std::vector<std::string> readExtensions(GltfDocument& document) {
  for (const Json& required : document.list("extensionsRequired")) {
    if (isSupported(readString(required))) continue;
    throw badInput(required.where(), "the glTF extension {}{} is not supported; export the model without it",
                   required.text, required.text.ends_with("basisu") ? " (KTX2 textures)" : "");
  }
  std::vector<std::string> names;
  for (const Json& used : document.list("extensionsUsed")) {
    names.push_back(readString(used));
    if (isSupported(used.text)) continue;
    document.file.warn(
        warning(document.file.whole, "the glTF extension {} is not supported, and is left out", used.text));
  }
  return names;
}

glm::dquat unitRotation(const glm::dvec4& v) { return glm::normalize(glm::dquat(v.w, v.x, v.y, v.z)); }

Node readNode(const Json& description) {
  Node node;
  if (const auto numbers = numbersIn(&description, "translation", 3))
    node.translation = glm::make_vec3(numbers->data());
  if (const auto numbers = numbersIn(&description, "scale", 3)) node.scale = glm::make_vec3(numbers->data());
  if (const auto numbers = numbersIn(&description, "rotation", 4))
    node.rotation = unitRotation(glm::make_vec4(numbers->data()));
  // Exporters write a matrix that changes nothing beside those, and on nodes that clips move.
  const auto matrix = numbersIn(&description, "matrix", 16);
  if (matrix && glm::make_mat4(matrix->data()) != glm::dmat4(1)) node.matrix = glm::make_mat4(matrix->data());
  return node;
}

// So that tracks can change its parts.
void splitMatrix(Node& node) {
  if (!node.matrix) return;
  glm::dmat3 turn(*node.matrix);
  for (int axis = 0; axis < 3; ++axis) node.scale[axis] = glm::length(turn[axis]);
  if (glm::determinant(turn) < 0) node.scale.x = -node.scale.x;
  for (int axis = 0; axis < 3; ++axis) turn[axis] /= node.scale[axis] != 0 ? node.scale[axis] : 1;
  node.rotation = glm::normalize(glm::quat_cast(turn));
  node.translation = (*node.matrix)[3];
  node.matrix.reset();
}

Light readLight(const Json& description, size_t node) {
  const Json& type = description.require("type");
  const std::string& kind = readString(type);
  if (kind != "directional" && kind != "point" && kind != "spot")
    throw damagedMesh(type.where(), "glTF has no such type of light");
  const std::vector<double> color = numbersIn(&description, "color", 3).value_or(std::vector(3, 1.0));
  const glm::dvec3 intensity = glm::make_vec3(color.data()) * numberIn(&description, "intensity").value_or(1);
  Light light{node, kind == "directional", glm::clamp(intensity, 0.0, 1e12), numberIn(&description, "range")};
  if (light.range <= 0.0) light.range.reset();
  if (kind != "spot") return light;
  const Json* spot = description.find("spot");
  light.cone = {numberIn(spot, "innerConeAngle").value_or(0),
                numberIn(spot, "outerConeAngle").value_or(std::numbers::pi / 4)};
  return light;
}

// Its numbers are checked only if it is used.
ModelCamera readModelCamera(const Json& description) {
  const bool isOrtho = stringIn(description, "type") == "orthographic";
  const Json* lens = description.find(isOrtho ? "orthographic" : "perspective");
  ModelCamera camera{.name = stringIn(description, "name"),
                     .fov = glm::degrees(numberIn(lens, "yfov").value_or(0)),
                     .aspect = numberIn(lens, "aspectRatio").value_or(0),
                     .near = numberIn(lens, "znear").value_or(0),
                     .far = numberIn(lens, "zfar")};
  if (!isOrtho) return camera;
  const double height = 2 * std::abs(numberIn(lens, "ymag").value_or(0));
  camera.orthoHeight = height;
  camera.aspect = height > 0 ? 2 * std::abs(numberIn(lens, "xmag").value_or(0)) / height : 0;
  return camera;
}

class GltfReader {
 public:
  explicit GltfReader(ModelFile& file) : document_(file), accessors_(document_), nodes_(document_.list("nodes")) {}

  Model read() {
    model_.extensions = readExtensions(document_);
    readNodes();
    for (const Json& camera : document_.list("cameras")) model_.cameras.push_back(readModelCamera(camera));
    for (const Json& material : document_.list("materials"))
      model_.materials.push_back(readMaterial(material, document_));
    std::vector<bool> isShown(nodes_.size());
    for (const size_t root : roots()) {
      if (!isShown[root]) show(root, true);
      isShown[root] = true;
    }
    for (const Json& animation : document_.list("animations")) model_.clips.push_back(readClip(animation));
    return std::move(model_);
  }

 private:
  void readNodes() {
    for (const Json& description : nodes_) model_.nodes.push_back(readNode(description));
    for (size_t parent = 0; parent < nodes_.size(); ++parent) {
      for (const Json& child : itemsIn(&nodes_[parent], "children")) {
        const size_t index = document_.indexIn("nodes", child);
        if (std::exchange(model_.nodes[index].parent, parent))
          throw damagedMesh(child.where(), fmt::format("node {} has two parents, or its nodes form a loop", index));
      }
    }
    for (size_t index = 0; index < nodes_.size(); ++index) {
      int depth = 1;
      for (auto above = model_.nodes[index].parent; above; above = model_.nodes[*above].parent) {
        if (above == index) throw damagedMesh(nodes_[index].where(), "its nodes form a loop, starting with this one");
        if (++depth <= limits::kMeshNodeDepth) continue;
        throw badInput(nodes_[index].where(), "its nodes form a loop, or are nested past the limit of {}",
                       limits::kMeshNodeDepth);
      }
    }
  }

  // Those of the file's default scene, else of its first, else of the whole file.
  [[nodiscard]] std::vector<size_t> roots() const {
    std::vector<size_t> roots;
    const std::vector<Json>& scenes = document_.list("scenes");
    const Json* chosen = document_.root.find("scene");
    if (chosen != nullptr || !scenes.empty()) {
      for (const Json& node : itemsIn(chosen != nullptr ? &document_.item("scenes", *chosen) : &scenes[0], "nodes"))
        roots.push_back(document_.indexIn("nodes", node));
      return roots;
    }
    for (size_t index = 0; index < nodes_.size(); ++index) {
      if (!model_.nodes[index].parent) roots.push_back(index);
    }
    return roots;
  }

  void show(size_t index, bool isVisible) {
    const Json& node = nodes_[index];
    const Json* visibility = extensionOf(&node, kVisibilityExtension);
    if (const Json* visible = visibility != nullptr ? visibility->find("visible") : nullptr)
      isVisible = isVisible && readBool(*visible);
    if (const Json* number = node.find("camera")) {
      ModelCamera& camera = model_.cameras[document_.indexIn("cameras", *number)];
      if (!camera.node) camera.node = index;
      if (camera.name.empty()) camera.name = stringIn(node, "name");
    }
    if (const Json* light = extensionOf(&node, kLightsExtension); light != nullptr && isVisible) {
      const std::vector<Json>& lights = itemsIn(extensionOf(&document_.root, kLightsExtension), "lights");
      model_.lights.push_back(readLight(lights[readIndex(light->require("light"), lights, "lights")], index));
    }
    if (const Json* mesh = node.find("mesh"); mesh != nullptr && isVisible) showMesh(index, *mesh);
    for (const Json& child : itemsIn(&node, "children")) show(readInt(child), isVisible);
  }

  void showMesh(size_t index, const Json& number) {
    const Json& node = nodes_[index];
    const Json& mesh = document_.item("meshes", number);
    std::vector<double>& weights = model_.nodes[index].weights;
    weights.clear();
    for (const Json& weight : itemsIn(node.find("weights") != nullptr ? &node : &mesh, "weights"))
      weights.push_back(readNumber(weight));
    const std::vector<glm::dmat4> instances = instancesOf(node);
    for (const Json& description : mesh.require("primitives").items()) {
      if (!primitives_.contains(&description))
        primitives_[&description] = readPrimitive(description, document_, accessors_);
      const std::shared_ptr<const MeshPrimitive>& primitive = primitives_[&description];
      if (!primitive || instances.empty()) continue;
      document_.file.countVertices(primitive->cornerCount() * instances.size());
      const Json* skin = primitive->influences.empty() ? nullptr : node.find("skin");
      model_.placements.push_back(
          {primitive, index, skin != nullptr ? skinFor(*skin, *primitive) : nullptr, instances});
    }
  }

  std::vector<glm::dmat4> instancesOf(const Json& node) {
    const Json* attributes = objectIn(extensionOf(&node, kInstancingExtension), "attributes");
    if (attributes == nullptr || attributes->members().empty()) return {glm::dmat4(1)};
    const size_t count = accessors_.at(attributes->members().front()).count;
    const auto rows = [&](std::string_view name, int components) {
      const Json* index = attributes->find(name);
      std::vector<float> numbers = index != nullptr ? accessors_.numbers(*index, components) : std::vector<float>();
      if (index == nullptr || numbers.size() == count * components) return numbers;
      throw damagedMesh(index->where(), "the attributes of its instances differ in length");
    };
    const std::vector<float> translations = rows("TRANSLATION", 3);
    const std::vector<float> rotations = rows("ROTATION", 4);
    const std::vector<float> scales = rows("SCALE", 3);
    document_.file.countUnpacked(count * sizeof(glm::dmat4));
    std::vector<glm::dmat4> instances(count);
    for (size_t at = 0; at < count; ++at) {
      Node instance;
      if (!translations.empty()) instance.translation = glm::make_vec3(&translations[3 * at]);
      if (!rotations.empty()) instance.rotation = unitRotation(glm::make_vec4(&rotations[4 * at]));
      if (!scales.empty()) instance.scale = glm::make_vec3(&scales[3 * at]);
      instances[at] = matrixOf(instance);
    }
    return instances;
  }

  Skin readSkin(const Json& description) {
    Skin skin;
    for (const Json& joint : description.require("joints").items())
      skin.joints.push_back(document_.indexIn("nodes", joint));
    skin.inverseBindMatrices.resize(skin.joints.size(), glm::dmat4(1));
    const Json* matrices = description.find("inverseBindMatrices");
    if (matrices == nullptr) return skin;
    const std::vector<float> numbers = accessors_.numbers(*matrices, 16);
    if (numbers.size() < 16 * skin.joints.size())
      throw damagedMesh(matrices->where(), "this skin has fewer matrices than joints");
    for (size_t joint = 0; joint < skin.joints.size(); ++joint)
      skin.inverseBindMatrices[joint] = glm::make_mat4(&numbers[16 * joint]);
    return skin;
  }

  std::shared_ptr<const Skin> skinFor(const Json& number, const MeshPrimitive& primitive) {
    const Json& description = document_.item("skins", number);
    std::shared_ptr<const Skin>& skin = skins_[&description];
    if (!skin) skin = std::make_shared<Skin>(readSkin(description));
    for (const std::vector<Influence>& set : primitive.influences) {
      for (const auto& [joints, weights] : set) {
        for (int slot = 0; slot < 4; ++slot) {
          if (weights[slot] == 0 || joints[slot] < skin->joints.size()) continue;
          throw damagedMesh(description.where(), fmt::format("a vertex follows joint {}, but this skin has {}",
                                                             joints[slot], counted(skin->joints.size(), "joint")));
        }
      }
    }
    return skin;
  }

  void readKeys(const Json& sampler, Track& track) {
    using enum Track::Property;
    using enum Track::Interpolation;
    const std::string interpolation = stringIn(sampler, "interpolation");
    track.interpolation = interpolation == "STEP" ? Step : interpolation == "CUBICSPLINE" ? CubicSpline : Linear;
    const int components = track.property == Weights ? 1 : track.property == Rotation ? 4 : 3;
    track.seconds = accessors_.numbers(sampler.require("input"), 1);
    track.values = accessors_.numbers(sampler.require("output"), components);
    if (track.seconds.empty() || !std::ranges::is_sorted(track.seconds))
      throw damagedMesh(sampler.where(), "this sampler needs keys in order of time");
    const size_t needed = track.seconds.size() * components * (track.interpolation == CubicSpline ? 3 : 1);
    if (track.property == Weights ? track.values.size() % needed != 0 : track.values.size() != needed)
      throw damagedMesh(sampler.where(), "this sampler's times and values differ in number");
  }

  Clip readClip(const Json& animation) {
    using enum Track::Property;
    static const std::map<std::string_view, Track::Property> kProperties{
        {"translation", Translation}, {"rotation", Rotation}, {"scale", Scale}, {"weights", Weights}};
    const std::vector<Json>& samplers = itemsIn(&animation, "samplers");
    Clip clip{stringIn(animation, "name")};
    for (const Json& channel : itemsIn(&animation, "channels")) {
      const Json& target = channel.require("target");
      const auto property = kProperties.find(stringIn(target, "path"));
      if (target.find("node") == nullptr || property == kProperties.end()) continue;  // it is an extension's
      Track track{document_.indexIn("nodes", target.require("node")), property->second};
      readKeys(samplers[readIndex(channel.require("sampler"), samplers, "samplers")], track);
      if (track.property != Weights) splitMatrix(model_.nodes[track.node]);
      clip.seconds = std::max<double>(clip.seconds, track.seconds.back());
      clip.tracks.push_back(std::move(track));
    }
    return clip;
  }

  GltfDocument document_;
  AccessorReader accessors_;
  const std::vector<Json>& nodes_;
  Model model_{.isGltf = true};
  std::map<const Json*, std::shared_ptr<const MeshPrimitive>> primitives_;
  std::map<const Json*, std::shared_ptr<const Skin>> skins_;
};

}  // namespace

Model readGltf(ModelFile& file) { return GltfReader(file).read(); }

}  // namespace glshot
