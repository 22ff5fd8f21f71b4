// The atlas is made on the CPU: that needs no shader to be compiled and no float surface, gives every driver the same
// light, and lets all scenes of a run share it.
//
// Its cells 0 to 7 each hold the whole sphere, as an octahedron unfolded around +y, blurred as by a surface whose
// squared roughness is 2^(cell - 7). Cell 7 is also what a matt surface gets. Cell 8 is the table of albedos.
#include "load/shading/environment.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/glm.hpp>

#include <mutex>
#include <numbers>

#include "base/limits.h"
#include "base/lru_cache.h"
#include "base/vectorised.h"
#include "load/shading/panorama.h"
#include "scene/posing.h"

namespace glshot {
namespace {

constexpr Size kAtlasSize{768, 512};
// Sides are odd, so that texels lie on the octahedron's edges, across which filtering would be wrong. Each cell has
// room for one more.
constexpr int kSharpSide = 511;
constexpr int kWideSide = 31;
constexpr int kFirstWideCell = 4;
constexpr int kRoughestCell = 7;

// The centres of its outermost texels lie on its edges, so that filtering never needs a neighbour beyond them.
struct Cell {
  explicit Cell(int length) : side(length), texels(size_t{1} * length * length) {}

  // Texel (x, y) is valueAt(place), which runs from 0 to 1.
  template <typename ValueAt>
  Cell(int length, const ValueAt& valueAt) : Cell(length) {
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x) at(x, y) = valueAt(glm::vec2(x, y) / static_cast<float>(side - 1));
    }
  }

  glm::vec3& at(int x, int y) { return texels[y * side + x]; }
  [[nodiscard]] const glm::vec3& at(int x, int y) const { return texels[y * side + x]; }

  [[nodiscard]] glm::vec3 sample(glm::vec2 place) const {
    place *= side - 1;
    const glm::ivec2 first = glm::min(glm::ivec2(place), side - 2);
    place -= first;
    return glm::mix(glm::mix(at(first.x, first.y), at(first.x + 1, first.y), place.x),
                    glm::mix(at(first.x, first.y + 1), at(first.x + 1, first.y + 1), place.x), place.y);
  }

  int side;
  std::vector<glm::vec3> texels;
};

glm::vec3 directionAt(glm::vec2 place) {
  const glm::vec2 flat = 2.0F * place - 1.0F;
  const float height = 1 - std::abs(flat.x) - std::abs(flat.y);
  if (height >= 0) return glm::normalize(glm::vec3(flat.x, height, flat.y));
  return glm::normalize(
      glm::vec3(std::copysign(1 - std::abs(flat.y), flat.x), height, std::copysign(1 - std::abs(flat.x), flat.y)));
}

// By 1, 2, 1 along both axes. Each edge of the unfolded octahedron meets itself, reversed.
Cell blurred(Cell cell, int times) {
  const int last = cell.side - 1;
  Cell turned(cell.side);
  for (int axis = 0; axis < 2 * times; ++axis) {
    for (int y = 0; y <= last; ++y) {
      for (int x = 0; x <= last; ++x) {
        const glm::vec3& before = x > 0 ? cell.at(x - 1, y) : cell.at(1, last - y);
        const glm::vec3& after = x < last ? cell.at(x + 1, y) : cell.at(last - 1, last - y);
        turned.at(y, x) = 0.25F * (before + after) + 0.5F * cell.at(x, y);
      }
    }
    std::swap(cell, turned);
  }
  return cell;
}

// A piece of the sky, taken for one lamp at its centre of brightness.
struct Patch {
  glm::vec3 direction{0};
  glm::vec4 light{0};  // summed over its solid angle, which is the fourth number
};

std::vector<Patch> patchesOf(const Panorama& panorama) {
  constexpr Size kPatches{64, 32};
  std::vector<Patch> patches(kPatches.area());
  panorama.forEachDirection([&](int x, int y, const glm::vec3& direction) {
    Patch& patch =
        patches[y * kPatches.height / panorama.size.height * kPatches.width + x * kPatches.width / panorama.size.width];
    const glm::vec4 light = glm::vec4(panorama.at(x, y), 1) * std::sqrt(1 - direction.y * direction.y);
    patch.light += light;
    patch.direction += direction * (light.r + light.g + light.b + 1e-9F);
  });
  for (Patch& patch : patches) patch.direction = glm::normalize(patch.direction);
  return patches;
}

using WideList = std::array<float, size_t{kWideSide} * kWideSide>;

// Weighs a patch for each direction by GGX's lobe, with the eye on the normal.
GLSHOT_VECTORISED void addPatch(const Patch& patch, float alpha, const std::array<WideList, 3>& __restrict directions,
                                std::array<WideList, 4>& __restrict sums) {
  const Patch copy = patch;
  for (size_t at = 0; at < sums[0].size(); ++at) {
    const float cosine = directions[0][at] * copy.direction.x + directions[1][at] * copy.direction.y +
                         directions[2][at] * copy.direction.z;
    const float spread = (1 + cosine) * (alpha * alpha - 1) + 2;
    const float weight = (cosine + std::abs(cosine)) / (spread * spread);
    sums[0][at] += weight * copy.light.r;
    sums[1][at] += weight * copy.light.g;
    sums[2][at] += weight * copy.light.b;
    sums[3][at] += weight * copy.light.a;
  }
}

// Every patch counts, so a small sun gives no noise, as it would with random samples.
Cell wideCell(const std::vector<Patch>& patches, float alpha) {
  Cell cell(kWideSide, directionAt);
  std::array<WideList, 3> directions{};
  std::array<WideList, 4> sums{};
  for (size_t at = 0; at < cell.texels.size(); ++at) {
    for (int axis = 0; axis < 3; ++axis) directions[axis][at] = cell.texels[at][axis];
  }
  for (const Patch& patch : patches) addPatch(patch, alpha, directions, sums);
  for (size_t at = 0; at < cell.texels.size(); ++at)
    cell.texels[at] = glm::vec3(sums[0][at], sums[1][at], sums[2][at]) / sums[3][at];
  return cell;
}

// A narrow lobe of GGX is close to a Gaussian core of this weight, plus the lobe that is twice as wide.
void addTail(Cell& core, const Cell& wider) {
  constexpr float kCoreWeight = 0.7F;
  const Cell tail(core.side, [&](glm::vec2 place) { return wider.sample(place); });
  for (size_t at = 0; at < core.texels.size(); ++at)
    core.texels[at] = glm::mix(tail.texels[at], core.texels[at], kCoreWeight);
}

// See albedos() in environment.glsl. Facets are picked as often as each distribution has them.
Cell albedoTable() {
  constexpr int kSamples = 128;
  constexpr float kGoldenAngle = std::numbers::pi_v<float> * (3 - 2.2360680F);
  Cell table(kWideSide);
  for (int row = 0; row < table.side; ++row) {
    const float roughness = static_cast<float>(row) / static_cast<float>(table.side - 1);
    const float alpha2 = std::pow(roughness, 4.0F);
    const float sheenAlpha = std::pow(std::max(roughness, 0.07F), 2.0F);
    for (int sample = 0; sample < kSamples; ++sample) {
      const float share = (static_cast<float>(sample) + 0.5F) / kSamples;
      const auto facetAt = [around = std::cos(kGoldenAngle * static_cast<float>(sample))](float sine2) {
        return glm::vec2(around * std::sqrt(sine2), std::sqrt(1 - sine2));
      };
      const glm::vec2 facet = facetAt(alpha2 * share / (1 + (alpha2 - 1) * share));
      const glm::vec2 fibre = facetAt(std::pow(share, 2 * sheenAlpha / (2 * sheenAlpha + 1)));
      for (int column = 0; column < table.side; ++column) {
        const float view = std::max(static_cast<float>(column) / static_cast<float>(table.side - 1), 0.01F);
        const glm::vec2 toEye(std::sqrt(1 - view * view), view);
        // The cosine of the light that a facet mirrors, and what that light counts for.
        const auto mirror = [&](const glm::vec2& normal) {
          const float light = std::max(2 * glm::dot(toEye, normal) * normal.y - view, 0.0F);
          return std::pair(light, 4 * light * glm::dot(toEye, normal) / normal.y / kSamples);
        };
        const auto smith = [&](float a, float b) { return a * std::sqrt(alpha2 + (1 - alpha2) * b * b); };
        const auto [light, weight] = mirror(facet);
        const auto [sheenLight, sheenWeight] = mirror(fibre);
        const float seen = light > 0 ? weight * 0.5F / (smith(view, light) + smith(light, view)) : 0;
        const float rest = 1 - glm::dot(toEye, facet);
        const float grazing = rest * rest * rest * rest * rest;
        table.at(column, row) += glm::vec3(seen * (1 - grazing), seen * grazing,
                                           sheenWeight / (4 * (sheenLight + view - sheenLight * view)));
      }
    }
  }
  for (glm::vec3& albedos : table.texels)
    albedos /= glm::max(glm::vec3(glm::vec2(albedos.x + albedos.y), albedos.z), 1.0F);
  return table;
}

std::vector<Cell> cellsOf(Panorama panorama) {
  const Size fitting{std::clamp(panorama.size.width, 128, 1024), std::clamp(panorama.size.height, 64, 512)};
  if (panorama.size != fitting) panorama = resized(panorama, fitting);
  std::vector<Cell> cells;
  cells.emplace_back(kSharpSide, [&](glm::vec2 place) { return panorama.towards(directionAt(place)); });
  while (cells.size() < kFirstWideCell) {
    const Cell finer = blurred(cells.back(), 1);
    cells.push_back(blurred(Cell(finer.side / 2, [&](glm::vec2 place) { return finer.sample(place); }), 3));
  }
  const std::vector<Patch> patches = patchesOf(panorama);
  for (int cell = kFirstWideCell; cell <= kRoughestCell; ++cell)
    cells.push_back(wideCell(patches, std::ldexp(1.0F, cell - kRoughestCell)));
  for (int cell = kFirstWideCell - 1; cell > 0; --cell) addTail(cells[cell], cells[cell + 1]);
  cells.push_back(albedoTable());
  return cells;
}

// Rounded to nearest. Light is never negative, which makes this much faster than a general conversion.
glm::u16vec4 halvesOf(const glm::vec3& light) {
  constexpr float kLargestHalf = 65504;
  constexpr uint16_t kOne = 0x3C00;
  const auto half = [&](float value) {
    return (std::bit_cast<uint32_t>(std::min(value, kLargestHalf) * 0x1p-112F) + 0x1000U) >> 13U;
  };
  return {half(light.r), half(light.g), half(light.b), kOne};
}

std::shared_ptr<const TextureSource> textureOfHalves(const std::vector<glm::u16vec4>& texels, Size size) {
  return std::make_shared<TextureSource>(TextureSource{.data = sharedBytesOf(texels),
                                                       .dataSize = {size.width, size.height, 1},
                                                       .format = PixelFormat{Channels::Rgba, Storage::Half}});
}

std::shared_ptr<const TextureSource> makeAtlas(Panorama panorama) {
  std::vector<glm::u16vec4> texels(kAtlasSize.area(), glm::u16vec4(0));
  for (int index = 0; const Cell& cell : cellsOf(std::move(panorama))) {
    const int left = index == 0 ? 0 : kSharpSide + 1 + (kWideSide + 1) * std::max(index - kFirstWideCell, 0);
    const int bottom = index == 0 ? 0 : kAtlasSize.height - 2 * (cell.side + 1);
    for (int y = 0; y < cell.side; ++y) {
      for (int x = 0; x < cell.side; ++x) texels[(bottom + y) * kAtlasSize.width + left + x] = halvesOf(cell.at(x, y));
    }
    ++index;
  }
  return textureOfHalves(texels, kAtlasSize);
}

std::shared_ptr<const TextureSource> makeBackground(Panorama panorama) {
  std::vector<glm::u16vec4> texels(panorama.texels.size());
  std::ranges::transform(panorama.texels, texels.begin(), halvesOf);
  return textureOfHalves(texels, panorama.size);
}

std::shared_ptr<const TextureSource> madeOnce(const SharedFile& file, std::string_view kind,
                                              std::shared_ptr<const TextureSource> (*make)(Panorama)) {
  static std::mutex mutex;
  static LruCache<std::shared_ptr<const TextureSource>> known(64 * limits::kMebibyte);
  const std::scoped_lock lock(mutex);
  std::string key = fmt::format("{} {}", kind, file ? file->digest() : 0);
  if (const auto* found = known.find(key)) return *found;
  const std::shared_ptr<const TextureSource> made = make(file ? decodePanorama(*file) : studioPanorama());
  return known.insert(std::move(key), made, made->data->size());
}

}  // namespace

std::shared_ptr<const TextureSource> environmentAtlas(const SharedFile& file) {
  return madeOnce(file, "atlas", makeAtlas);
}

std::shared_ptr<const TextureSource> environmentPanorama(const SharedFile& file) {
  return madeOnce(file, "background", makeBackground);
}

}  // namespace glshot
