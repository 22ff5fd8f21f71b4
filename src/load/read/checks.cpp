#include "load/read/checks.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/limits.h"
#include "base/text.h"
#include "load/json/numbers.h"

namespace glshot {
namespace {

using Subject = Expectation::Subject;

// The pixels and frames that a check may name: those of the scene as written, and those of this run. So --size or
// --frames cannot make a scene invalid. verify refuses a check that its run does not reach.
struct Extent {
  Size canvas;
  int ownFrames = 1;
  Timeline run;
};

int readFrame(const Json& value, const Extent& extent) {
  const int frame = readInt(value);
  const Timeline& run = extent.run;
  if (frame < extent.ownFrames || (frame >= run.firstFrame && frame - run.firstFrame < run.frames)) return frame;
  throw badInput(value.where(), "frame {} is never drawn: the scene has {}, counted from 0", frame,
                 counted(extent.ownFrames, "frame"));
}

// A rectangle's span on one axis once it is scaled: all that it touches, or only what it covers whole.
std::pair<int, int> scaledSpan(int start, int length, double scale, bool touched) {
  constexpr double kSlack = 1e-9;
  const double low = std::min(start * scale, 1e9);
  const double high = std::min((start + length) * scale, 1e9);
  const int first = static_cast<int>(touched ? std::floor(low + kSlack) : std::ceil(low - kSlack));
  const int end = static_cast<int>(touched ? std::ceil(high - kSlack) : std::floor(high + kSlack));
  const bool isPoint = !touched && (length == 1 || end <= first);
  return isPoint ? std::pair(static_cast<int>((low + high) / 2), 1) : std::pair(first, end - first);
}

Rect scaledRect(const Rect& rect, double scale, bool touched) {
  const auto [x, width] = scaledSpan(rect.x, rect.width, scale, touched);
  const auto [y, height] = scaledSpan(rect.y, rect.height, scale, touched);
  return {x, y, width, height};
}

PixelAllowance readPixelAllowance(const Json& value) {
  if (value.isNumber()) return {static_cast<double>(readInt(value))};
  PixelAllowance share{.amount = -1, .isPercent = true};
  const char* end = value.text.data() + value.text.size();
  const std::string_view rest(std::from_chars(value.text.data(), end, share.amount).ptr, end);
  if ((rest == "%" || rest == " %") && share.amount >= 0 && share.amount <= 100) return share;
  throw wrongValue(value, R"(a count of pixels, or a share from "0%" to "100%")");
}

std::vector<Rect> readIgnored(const Json& list, double scale) {
  if (!list.items().empty() && !hasRows(list)) return {scaledRect(readRect(list, 0, 1), scale, true)};
  std::vector<Rect> rects;
  for (const Json& rect : list.items()) rects.push_back(scaledRect(readRect(rect, 0, 1), scale, true));
  return rects;
}

Tolerance readTolerance(const Json& object, SceneBuilder& builder) {
  if (!object.isObject()) throw wrongValue(object, R"(an object, such as {"levels": 2})");
  Tolerance tolerance;
  Fields fields(object, keys::kTolerance, builder.mistakes);
  fields.read("levels", tolerance.levels, readNumber, 0, 255);
  fields.read("pixels", tolerance.pixels, readPixelAllowance);
  fields.read("ignoreEdges", tolerance.ignoreEdges, readBool);
  fields.read("flip", tolerance.flip, readNumber, 0, 1);
  fields.read("ignore", tolerance.ignore, readIgnored, builder.pixelScale);
  return tolerance;
}

FindingKinds readAllowed(const Json& list) {
  if (!list.isList()) throw wrongValue(list, R"(a list of kinds of finding, such as ["smoothstep"])");
  FindingKinds allowed;
  for (const Json& item : list.items()) {
    const std::string name = readString(item);
    const std::optional<FindingKind> kind = findingKindNamed(name);
    if (!kind) throw badInput(item.where(), "{}", describeUnknownKind(name));
    allowed.add(FindingKinds::only(*kind));
  }
  return allowed;
}

void applyOptions(Tolerance& tolerance, const Tolerance& options) {
  // FLIP takes the place of levels and pixels, so the scene's would silence these options.
  if (options.flip || options.levels || options.pixels) tolerance.flip = options.flip;
  if (options.levels) tolerance.levels = options.levels;
  if (options.pixels) tolerance.pixels = options.pixels;
  if (options.ignoreEdges) tolerance.ignoreEdges = options.ignoreEdges;
  if (!options.ignore.empty()) tolerance.ignore = options.ignore;
}

std::vector<double> readValues(const Json& list) {
  if (list.isNumber()) return {list.number};
  std::vector<double> values(shapeOf(list).count);
  if (values.empty()) throw badInput(list.where(), "\"values\" is empty, so it would check nothing");
  NumberScanner numbers(list);
  std::ranges::generate(values, [&] { return numbers.next(); });
  return values;
}

bool hasBounds(const Json& object) { return object.find("min") != nullptr || object.find("max") != nullptr; }

// Reads "min" and "max". One number bounds the first `covered` values, and `readList` reads
// any other form.
template <typename ReadList>
void readBounds(const Json& object, Fields& fields, size_t covered, Expectation& check, const ReadList& readList) {
  fields.forbid({"values", "color"}, R"(does not go with "min" or "max")");
  const auto read = [&](const Json* bound) {
    return bound == nullptr    ? std::vector<double>()
           : bound->isNumber() ? std::vector(covered, bound->number)
                               : readList(*bound);
  };
  check.values = read(object.find("min"));
  check.highest = read(object.find("max"));
  const size_t count = std::max(check.values.size(), check.highest.size());
  check.values.resize(count, -HUGE_VAL);
  check.highest.resize(count, HUGE_VAL);
  if (!std::ranges::equal(check.values, check.highest, std::less_equal()))
    throw badInput(object.require("min").where(), R"("min" is above "max", so this could never hold)");
}

void readCallCheck(const Json& object, Fields& fields, CallReader& calls, bool needsValues, Expectation& check) {
  fields.forbid({"pixel", "rect", "color", "target", "buffer", "type", "offset"}, "does not go with \"call\"");
  const glsl::Type& type = calls.aim(object.require("call"), check);
  if (hasBounds(object)) {
    readBounds(object, fields, type.components(), check, [&](const Json& list) { return readCallValues(list, type); });
  } else if (needsValues) {
    check.values = readCallValues(fields.oneOf({"values", "min", "max"}), type);
  }
}

void readBufferCheck(const SceneBuilder& builder, const Json& object, Fields& fields, Expectation& check) {
  fields.forbid({"pixel", "rect", "color", "target"}, "does not go with \"buffer\"");
  check.subject = Subject::Buffer;
  check.index = builder.buffer(object.require("buffer"));
  check.type = builder.bufferTypes[check.index];
  fields.read("type", check.type, readWord, words::kScalarTypes);
  fields.read("offset", check.offset, readInt, 0, INT_MAX);
  const Buffer& buffer = builder.scene.buffers[check.index];
  if (hasBounds(object)) {
    const size_t rest = (buffer.bytes - std::min(check.offset, buffer.bytes)) / bytesOf(check.type);
    readBounds(object, fields, std::max<size_t>(rest, 1), check, readValues);
  } else {
    check.values = readValues(fields.require("values"));
  }
  fields.finish();
  if (const size_t end = check.offset + check.values.size() * bytesOf(check.type); end > buffer.bytes) {
    throw badInput(check.where, "these values end at byte {}, but the buffer \"{}\" has {}", end, buffer.name,
                   buffer.bytes);
  }
}

Rect readPlace(const Json& value, Size surface, double scale) {
  Rect rect{0, 0, 1, 1};
  if (value.key == "rect") {
    rect = readRect(value, 0, 1);
  } else {
    const std::vector<Json>& at = readItems(value, 2, 2, "[x, y]");
    rect.x = readInt(at[0], 0, limits::kOutputSide);
    rect.y = readInt(at[1], 0, limits::kOutputSide);
  }
  if (rect.x + rect.width > surface.width || rect.y + rect.height > surface.height) {
    throw badInput(value.where(), "this {} outside the {}x{} picture, whose top left pixel is [0, 0]",
                   value.key == "rect" ? "rectangle reaches" : "pixel is", surface.width, surface.height);
  }
  rect = scaledRect(rect, scale, false);
  const Size drawn = scaled(surface, scale);
  return {std::min(rect.x, drawn.width - 1), std::min(rect.y, drawn.height - 1), rect.width, rect.height};
}

std::vector<double> readTargetValues(const Json& given, const Target& target) {
  const size_t channels = target.format.channelCount();
  if (given.key == "color") {
    const Color color = readColor(given);
    std::vector<double> values(channels);
    for (size_t i = 0; i < channels; ++i) values[i] = color.at(i) * target.format.fullScale(static_cast<int>(i));
    return values;
  }
  std::vector<double> values = readValues(given);
  if (values.size() <= channels) return values;
  throw badInput(given.where(), "there are {} values, but the format \"{}\" has {}", values.size(),
                 target.format.name(), counted(channels, "channel"));
}

// Unlike a "color", a bound with no alpha says nothing of it.
std::vector<double> readColorBound(const Json& value) {
  const Color color = readColor(value);
  const bool hasAlpha = value.isString() ? value.text.size() % 4 == 1 : value.items().size() == 4;
  return {color.begin(), color.end() - (hasAlpha ? 0 : 1)};
}

void readOutputValues(const Json& object, Fields& fields, Expectation& check) {
  if (!hasBounds(object)) {
    fields.forbid({"values"}, R"(goes with "target", "buffer" or "call"; the output is checked by "color")");
    const Color color = readColor(fields.require("color"));
    check.values.assign(color.begin(), color.end());
    return;
  }
  for (const Json* bound : {object.find("min"), object.find("max")}) {
    if (bound != nullptr && bound->isNumber()) readNumber(*bound, 0, 1);
  }
  readBounds(object, fields, 3, check, readColorBound);
}

void readPixelCheck(const SceneBuilder& builder, const Json& object, Size canvas, Fields& fields, Expectation& check) {
  fields.forbid({"type", "offset"}, "goes with \"buffer\"");
  const Json& place = fields.oneOf({"pixel", "rect"});
  const Json* name = object.find("target");
  if (name == nullptr) {
    fields.step([&] { check.rect = readPlace(place, canvas, builder.pixelScale); });
    return readOutputValues(object, fields, check);
  }
  check.subject = Subject::Target;
  check.index = builder.target(*name);
  const Target& target = builder.scene.targets[check.index];
  if (target.cube) throw badInput(name->where(), "a cube target cannot be checked; draw it onto a flat one");
  fields.step([&] { check.rect = readPlace(place, target.sizeFor(canvas), target.size ? 1 : builder.pixelScale); });
  const auto read = [&](const Json& given) { return readTargetValues(given, target); };
  if (hasBounds(object)) return readBounds(object, fields, target.format.channelCount(), check, read);
  check.values = read(fields.oneOf({"values", "color"}));
}

Expectation readExpectation(const Json& object, SceneBuilder& builder, const Extent& extent, CallReader& calls) {
  Expectation check{.where = object.where()};
  Fields fields(object, keys::kExpectation, builder.mistakes);
  if (const Json* text = object.find("description"); text != nullptr && text->isString())
    check.description = text->text;
  fields.read("frame", check.frame, readFrame, extent);
  fields.read("tolerance", check.tolerance, readNumber, 0, kLargestFloat);
  if (object.find("call") != nullptr) {
    readCallCheck(object, fields, calls, builder.overrides.expressions.empty(), check);
  } else if (object.find("buffer") != nullptr) {
    readBufferCheck(builder, object, fields, check);
  } else {
    readPixelCheck(builder, object, extent.canvas, fields, check);
  }
  return check;
}

std::optional<std::vector<int>> readGoldenFrames(const Json& value, const Extent& extent) {
  std::vector<int> frames;
  if (value.isBool()) return value.isFalse() ? std::optional(frames) : std::nullopt;
  for (const Json& frame : readItems(value, 0, SIZE_MAX, "true, false or a list of frame numbers")) {
    frames.push_back(readFrame(frame, extent));
  }
  std::ranges::sort(frames);
  frames.erase(std::unique(frames.begin(), frames.end()), frames.end());
  return frames;
}

}  // namespace

void readChecks(SceneBuilder& builder, const SceneSettings& settings, Size canvas, CallReader& calls) {
  Scene& scene = builder.scene;
  Extent extent{.canvas = canvas, .run = scene.timeline};
  if (!attempt(builder.mistakes, [&] {
        const Json* frames = settings.own.find("frames");
        if (frames == nullptr) return;
        // A clip's length is known only if the run follows it.
        const bool isFollowed = frames == settings.all.find("frames") && settings.all.find("duration") == nullptr;
        const int ofClip = isFollowed ? extent.run.firstFrame + extent.run.frames : limits::kFrames;
        extent.ownFrames = frames->isString() ? ofClip : readInt(*frames, 1, limits::kFrames);
      })) {
    extent.ownFrames = limits::kFrames;
  }
  builder.read(settings.all.find("tolerance"), scene.tolerance, readTolerance, std::ref(builder));
  builder.read(settings.all.find("allow"), scene.allowed, readAllowed);
  applyOptions(scene.tolerance, builder.overrides.tolerance);
  const bool drawsNothing = std::ranges::all_of(scene.passes, [](const Pass& pass) { return pass.draws.empty(); });
  if (drawsNothing && (settings.all.find("library") != nullptr || !calls.shaders().shaders.empty()))
    scene.goldenFrames.emplace();
  builder.read(settings.all.find("golden"), scene.goldenFrames, readGoldenFrames, extent);
  if (const Json* list = settings.all.find("expect")) {
    for (const Json& object : list->items()) {
      attempt(builder.mistakes, [&] { scene.expectations.push_back(readExpectation(object, builder, extent, calls)); });
    }
  }
}

}  // namespace glshot
