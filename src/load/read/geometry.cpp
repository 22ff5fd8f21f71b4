#include "load/read/geometry.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "load/json/numbers.h"
#include "load/read/primitives.h"

namespace glshot {
namespace {

using NamedStream = Streams::value_type;

// What the scene says, each of which may be left out.
struct Range {
  std::optional<Primitive> primitive;
  std::optional<int> first;
  std::optional<int> count;
  std::optional<int> instances;
  std::optional<int> patchSize;
};

Range readRange(SceneBuilder& builder, const Settings& settings) {
  Range range;
  builder.read(settings.find("primitive"), range.primitive, readWord, words::kPrimitives);
  builder.read(settings.find("first"), range.first, readInt, 0, INT_MAX);
  builder.read(settings.find("count"), range.count, readInt, 0, INT_MAX);
  builder.read(settings.find("instances"), range.instances, readInt, 0, INT_MAX);
  builder.read(settings.find("patchSize"), range.patchSize, readInt, 1, INT_MAX);
  const auto failed = [&](std::string_view key, bool isRead) { return settings.find(key) != nullptr && !isRead; };
  if (failed("primitive", range.primitive.has_value()) || failed("count", range.count.has_value())) throw Abandoned();
  return range;
}

// How many vertices, or instances, a stream has values for.
size_t capacityOf(const Stream& stream) { return stream.rows * std::max(stream.attribute.divisor, 1); }

// The per-vertex or per-instance streams that limit a draw, shortest first. Data that the shader does not read sets no
// limit, unless it is all there is.
std::vector<const NamedStream*> limitingStreams(const VertexSet& vertexSet, bool perVertex,
                                                const ShaderSource* shader) {
  std::vector<const NamedStream*> all;
  std::vector<const NamedStream*> read;
  for (const NamedStream& named : vertexSet.streams) {
    if (!named.second.attribute.constant && named.second.isPerVertex() == perVertex) all.push_back(&named);
  }
  std::ranges::stable_sort(all, {}, [](const NamedStream* named) { return capacityOf(named->second); });
  if (all.empty() || shader == nullptr || capacityOf(all.front()->second) == capacityOf(all.back()->second)) return all;
  std::ranges::copy_if(all, std::back_inserter(read), [&](const NamedStream* named) {
    const DeclaredName* input = findDeclared(shader->facts.inputs, named->first);
    return input != nullptr && input->isRead;
  });
  return read.empty() ? all : read;
}

// A buffer may well be larger than what is drawn, but a list that is longer than another has lost or gained a row.
void requireEqualLengths(const std::vector<const NamedStream*>& streams) {
  const NamedStream* shortest = nullptr;
  for (const NamedStream* named : streams) {
    if (named->second.attribute.buffer) continue;
    if (shortest == nullptr) shortest = named;
    if (named->second.rows == shortest->second.rows) continue;
    throw badInput(shortest->second.attribute.where,
                   "the attribute \"{}\" has {}, but \"{}\" has {}; make them equal, or give a \"count\"",
                   shortest->first, counted(shortest->second.rows, "row"), named->first, named->second.rows);
  }
}

void checkIndices(const IndexList& list, const Geometry& geometry, const NamedStream& shortest) {
  const size_t vertices = shortest.second.rows;
  if (list.highest < vertices) return;
  for (size_t i = geometry.first; i < size_t{1} * geometry.first + geometry.count; ++i) {
    if (list.at(i) < vertices) continue;
    const Location where = list.written == nullptr  ? shortest.second.attribute.where
                           : list.written->isList() ? numberAt(*list.written, i).where()
                                                    : list.written->where();
    throw badInput(where, "the index {} is out of range: \"{}\" has data for vertices 0 to {}", list.at(i),
                   shortest.first, vertices - 1);
  }
}

// A slip here would otherwise keep the driver busy for hours.
void checkVertexTotal(const Geometry& geometry, const Settings& settings, const Location& draw) {
  const int64_t vertices = int64_t{geometry.count} * geometry.instances;
  if (vertices <= limits::kDrawVertices) return;
  const Json* larger = settings.find(geometry.count > geometry.instances ? "count" : "instances");
  throw badInput(larger != nullptr ? larger->where() : draw, "this draws {} vertices in {}, past the limit of {}",
                 vertices, counted(geometry.instances, "instance"), limits::kDrawVertices);
}

class RangeResolver {
 public:
  RangeResolver(const Settings& settings, const VertexSet& vertexSet, const Location& draw)
      : settings_(settings), shape_(vertexSet), draw_(draw) {}

  [[nodiscard]] int count(const Range& range, const Geometry& geometry,
                          const std::vector<const NamedStream*>& perVertex) const {
    if (!shape_.indices && perVertex.empty()) {
      if (geometry.first > INT_MAX - range.count.value_or(1)) {
        throw badInput(placeOf("first"), R"("first" and "count" add up to more than {})", INT_MAX);
      }
      return range.count ? *range.count : defaultCount(1, geometry, "there is no per-vertex data");
    }
    const size_t held = shape_.indices ? shape_.indices->count : perVertex.front()->second.rows;
    const std::string holds =
        shape_.indices ? fmt::format("\"indices\" holds {}", held) : describeData(*perVertex.front(), "row");
    if (const size_t end = size_t{1} * geometry.first + range.count.value_or(0); end > held) {
      throw badInput(placeOf(range.count ? "count" : "first"), "this draws up to {} {}, but {}",
                     shape_.indices ? "index" : "vertex", range.count ? end - 1 : end, holds);
    }
    if (range.count) return *range.count;
    if (!shape_.indices) requireEqualLengths(perVertex);
    return defaultCount(held - geometry.first, geometry,
                        geometry.first == 0 ? holds : fmt::format("{} and \"first\" is {}", holds, geometry.first));
  }

  [[nodiscard]] int instances(const Range& range, const std::vector<const NamedStream*>& perInstance) const {
    if (perInstance.empty()) return range.instances.value_or(1);
    const int held = static_cast<int>(std::min<size_t>(capacityOf(perInstance.front()->second), INT_MAX));
    if (range.instances.value_or(0) <= held) return range.instances.value_or(held);
    throw badInput(placeOf("instances"), "this draws {} instances, but {}, enough for {}", range.instances.value_or(0),
                   describeData(*perInstance.front(), "row"), held);
  }

 private:
  static std::string describeData(const NamedStream& named, std::string_view noun) {
    return fmt::format("{}\"{}\" has {}", named.second.attribute.buffer ? "the buffer of " : "", named.first,
                       counted(named.second.rows, noun));
  }

  [[nodiscard]] Location placeOf(std::string_view key) const {
    const Json* value = settings_.find(key);
    return value != nullptr ? value->where() : draw_;
  }

  [[nodiscard]] int defaultCount(size_t count, const Geometry& geometry, std::string_view reason) const {
    const size_t needed = verticesOfOne(geometry);
    if (count >= needed) return static_cast<int>(count);
    const bool hasData =
        shape_.indices || std::ranges::any_of(shape_.streams, &Stream::isPerVertex, &NamedStream::second);
    throw badInput(
        draw_, "\"{}\" needs at least {} {}, but {}{}", nameOf(words::kPrimitives, geometry.primitive), needed,
        needed == 1 ? "vertex" : "vertices", reason,
        hasData ? "" : R"(; give rows such as [[0, 0], [1, 0], [0, 1]], a "count", or "primitive": "points")");
  }

  const Settings& settings_;
  const VertexSet& shape_;
  const Location& draw_;
};

enum class QuadRole { None, Color, Normal, Coordinates, Position };

// aPosition, a_texcoord, inputTextureCoordinate2, vertexUV and so on.
QuadRole quadRoleOf(const DeclaredName& input) {
  const std::string name = plainSpelling(input.name);
  const auto holds = [&](std::string_view part) { return name.find(part) != std::string::npos; };
  if (holds("color") || holds("colour")) return QuadRole::Color;
  if (holds("normal")) return QuadRole::Normal;
  if (holds("uv") || holds("texc") || holds("textu") || holds("texp")) return QuadRole::Coordinates;
  if (holds("pos") || holds("vert")) return QuadRole::Position;
  return holds("coord") || holds("tex") ? QuadRole::Coordinates : QuadRole::None;
}

}  // namespace

Geometry makeGeometry(SceneBuilder& builder, const Settings& settings, const VertexSet& vertexSet,
                      const ShaderSource* vertexShader, const Location& draw) {
  const Range range = readRange(builder, settings);
  const auto perVertex = limitingStreams(vertexSet, true, vertexShader);
  const auto perInstance = limitingStreams(vertexSet, false, vertexShader);
  const RangeResolver resolver(settings, vertexSet, draw);

  Geometry geometry;
  geometry.primitive =
      range.primitive.value_or(vertexSet.part != nullptr ? vertexSet.part->geometry.primitive : Primitive::Triangles);
  geometry.patchSize = range.patchSize.value_or(geometry.patchSize);
  geometry.first = range.first.value_or(0);
  attempt(builder.mistakes, [&] { geometry.instances = resolver.instances(range, perInstance); });
  geometry.count = resolver.count(range, geometry, perVertex);
  checkVertexTotal(geometry, settings, draw);
  if (vertexSet.indices) {
    geometry.indices = vertexSet.indices->indices;
    if (!perVertex.empty()) checkIndices(*vertexSet.indices, geometry, *perVertex.front());
  }
  for (const auto& [name, stream] : vertexSet.streams) {
    // A stream shorter than those that the shader reads is itself unread. Leave it out, so that no driver reads past
    // its end.
    const auto& limiting = stream.isPerVertex() ? perVertex : perInstance;
    if (!stream.attribute.constant && capacityOf(stream) < capacityOf(limiting.front()->second)) continue;
    geometry.attributes[name] = stream.attribute;
  }
  return geometry;
}

Geometry fullScreenGeometry(SceneBuilder& builder, const Settings& settings) {
  static constexpr std::array<float, 6> kCorners{-1, -1, 3, -1, -1, 3};
  static const auto corners =
      std::make_shared<const std::string>(reinterpret_cast<const char*>(kCorners.data()), sizeof kCorners);
  Geometry geometry{.count = 3, .instances = readRange(builder, settings).instances.value_or(1)};
  checkVertexTotal(geometry, settings, builder.scene.where);
  geometry.attributes[std::string(kCornerAttribute)] = {.data = corners, .size = 2, .stride = 2 * sizeof(float)};
  return geometry;
}

bool takesQuad(const Settings& settings, const ShaderSource& vertexShader) {
  const auto isGiven = [&](const char* key) { return settings.find(key) != nullptr; };
  return std::ranges::none_of(std::array{"primitive", "first", "count"}, isGiven) &&
         std::ranges::count(vertexShader.facts.inputs, QuadRole::Position, quadRoleOf) > 0;
}

Geometry quadGeometry(SceneBuilder& builder, const Settings& settings, const ShaderSource& vertexShader) {
  static constexpr std::array<float, 16> kRows{-1, -1, 0, 0, 1, -1, 1, 0, -1, 1, 0, 1, 1, 1, 1, 1};
  static const auto rows =
      std::make_shared<const std::string>(reinterpret_cast<const char*>(kRows.data()), sizeof kRows);
  const std::map<QuadRole, Attribute> byRole{
      {QuadRole::Position, {.data = rows, .size = 2, .stride = 4 * sizeof(float)}},
      {QuadRole::Coordinates, {.data = rows, .size = 2, .offset = 2 * sizeof(float), .stride = 4 * sizeof(float)}},
      {QuadRole::Color, {.constant = Value{Animated::constant({1, 1, 1, 1})}}},
      {QuadRole::Normal, {.constant = Value{Animated::constant({0, 0, 1})}}}};
  Geometry geometry{.primitive = Primitive::TriangleStrip,
                    .count = 4,
                    .instances = readRange(builder, settings).instances.value_or(1)};
  checkVertexTotal(geometry, settings, builder.scene.where);
  for (const DeclaredName& input : vertexShader.facts.inputs) {
    if (const auto found = byRole.find(quadRoleOf(input)); found != byRole.end())
      geometry.attributes[input.name] = found->second;
  }
  return geometry;
}

}  // namespace glshot
