#include "load/models/formats/mtl.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "load/models/formats/word_lines.h"

namespace glshot {
namespace {

// The lines of one "newmtl", whose meaning depends on one another.
struct MtlEntry {
  std::optional<glm::dvec3> diffuse;
  std::optional<glm::dvec3> emission;
  std::optional<double> opacity;
  std::optional<double> transparency;
  std::optional<double> shininess;
  std::optional<double> roughness;
  std::optional<double> metalness;
  std::map<std::string_view, TextureMap> maps;
  bool hasOpacityMap = false;
};

// Up to `most` numbers, from word `at` on. Moves `at` past them.
std::vector<double> numbersFrom(const WordLines& lines, size_t& at, size_t most) {
  std::vector<double> numbers;
  while (numbers.size() < most && at < lines.words.size()) {
    const std::optional<double> number = typedNumber(lines.words[at]);
    if (!number) break;
    numbers.push_back(*number);
    ++at;
  }
  return numbers;
}

// One number stands for all three. Nothing for a spectral file's name.
std::optional<glm::dvec3> readMtlColor(const WordLines& lines) {
  if (lines.words.size() == 1 || lines.words[1] == "spectral") return std::nullopt;
  size_t at = lines.words[1] == "xyz" ? 2 : 1;
  const std::vector<double> numbers = numbersFrom(lines, at, 3);
  if (numbers.empty()) throw damagedMesh(lines.at(lines.words[1]), "a number is needed here");
  return numbers.size() < 3 ? glm::dvec3(numbers[0]) : glm::dvec3(numbers[0], numbers[1], numbers[2]);
}

std::optional<double> readMtlNumber(const WordLines& lines) {
  size_t at = lines.nameFrom(1).starts_with("-halo") ? 2 : 1;
  const std::vector<double> numbers = numbersFrom(lines, at, 1);
  return numbers.empty() ? std::nullopt : std::optional(numbers[0]);
}

// Reads the option at word `at` and moves past it. Returns false where the file's name starts instead.
bool readMapOption(const WordLines& lines, size_t& at, TextureMap& map) {
  static constexpr std::array kTakeAWord{"-blendu", "-blendv", "-cc", "-clamp", "-imfchan", "-type", "-colorspace"};
  static constexpr std::array kTakeNumbers{"-o", "-s", "-t", "-mm", "-bm", "-boost", "-texres"};
  if (at + 1 >= lines.words.size()) return false;
  const std::string_view option = lines.words[at];
  if (std::ranges::count(kTakeAWord, option) > 0) {
    if (option == "-clamp" && lines.words[at + 1] == "on") map.sampling.wrap.fill(Wrap::Clamp);
    at += 2;
    return true;
  }
  if (std::ranges::count(kTakeNumbers, option) == 0) return false;
  const std::vector<double> numbers = numbersFrom(lines, ++at, 3);
  for (int axis = 0; axis < std::min<int>(std::ssize(numbers), 2); ++axis) {
    if (option == "-o") map.transform[2][axis] = numbers[axis];
    if (option == "-s") map.transform[axis][axis] = numbers[axis];
  }
  return true;
}

void readMtlMap(std::string_view kind, const WordLines& lines, const Path& folder, ModelFile& file, MtlEntry& entry) {
  TextureMap map;
  size_t at = 1;
  while (readMapOption(lines, at, map)) continue;
  const std::string_view name = lines.nameFrom(at);
  if (name.empty() || name == ".") return;  // Blender writes "." for an image with no file
  map.image = file.imageAt(file.locate(name, folder), lines.at(name));
  entry.maps[kind] = std::move(map);
}

void readMtlLine(const WordLines& lines, const Path& folder, ModelFile& file, MtlEntry& entry) {
  const std::string keyword = lowerCase(lines.words[0]);
  if (keyword == "kd") entry.diffuse = readMtlColor(lines);
  if (keyword == "ke") entry.emission = readMtlColor(lines);
  if (keyword == "d") entry.opacity = readMtlNumber(lines);
  if (keyword == "tr") entry.transparency = readMtlNumber(lines);
  if (keyword == "ns") entry.shininess = readMtlNumber(lines);
  if (keyword == "pr") entry.roughness = readMtlNumber(lines);
  if (keyword == "pm") entry.metalness = readMtlNumber(lines);
  if (keyword == "map_kd") readMtlMap(kBaseColorMap, lines, folder, file, entry);
  if (keyword == "norm") readMtlMap("normalTexture", lines, folder, file, entry);
  if (keyword == "map_d") entry.hasOpacityMap = true;
}

Material materialOf(MtlEntry entry) {
  Material material = plainMaterial(entry.shininess);
  if (entry.roughness) material.factors["roughnessFactor"] = {*entry.roughness};
  if (entry.metalness) material.factors["metallicFactor"] = {*entry.metalness};
  if (const auto& light = entry.emission) material.factors["emissiveFactor"] = {light->r, light->g, light->b};
  // Programs disagree on which way "Tr" runs, but none means to write a material that cannot be seen.
  const double transparency = entry.transparency.value_or(0);
  const double alpha = std::clamp(entry.opacity.value_or(transparency < 1 ? 1 - transparency : 1), 0.0, 1.0);
  if (alpha < 1 || (entry.hasOpacityMap && entry.maps.contains(kBaseColorMap))) material.alphaMode = AlphaMode::Blend;
  // Maya and others write black where the map takes the colour's place.
  if (entry.maps.contains(kBaseColorMap) && entry.diffuse == glm::dvec3(0)) entry.diffuse = glm::dvec3(1);
  if (entry.diffuse || alpha < 1) {
    const glm::dvec3 color = entry.diffuse.value_or(glm::dvec3(1));
    material.color = {color.r, color.g, color.b, alpha};
  }
  material.maps = std::move(entry.maps);
  return material;
}

}  // namespace

void readMtl(const Path& path, const Location& namedAt, ModelFile& file, NamedMaterials& materials) {
  const auto text = file.files.readText(path, limits::kMeshFileBytes, namedAt);
  requireText(*text, "an MTL file");
  std::map<std::string_view, MtlEntry> entries;
  MtlEntry* entry = nullptr;
  for (WordLines lines(text); lines.next();) {
    if (equalsInAnyCase(lines.words[0], "newmtl")) {
      entry = &entries[lines.nameFrom(1)];
    } else if (entry != nullptr) {
      readMtlLine(lines, path.parent_path(), file, *entry);
    }
  }
  for (auto& [name, lines] : entries) materials.try_emplace(std::string(name), materialOf(std::move(lines)));
}

}  // namespace glshot
