#include "load/read/mesh_keys.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"

namespace glshot {
namespace {

constexpr double kBrightestFactor = 1e6;

SharedFile readEnvironmentFile(const Json& value, InputFiles& files) {
  if (!value.isString())
    throw wrongValue(value, R"("studio", an image's path, or an object such as {"file": "a.hdr"})");
  return plainSpelling(value.text) == "studio" ? nullptr
                                               : files.defer(readPath(value), limits::kImageFileBytes, value.where());
}

Environment readEnvironment(const Json& value, SceneBuilder& builder) {
  if (!value.isObject()) return {readEnvironmentFile(value, builder.files)};
  Environment environment;
  Fields fields(value, keys::kEnvironment, builder.mistakes);
  fields.read("file", environment.file, [&](const Json& file) { return readEnvironmentFile(file, builder.files); });
  fields.read("intensity", environment.intensity, readNumber, 0, kBrightestFactor);
  fields.read("rotation", environment.rotation, readNumber, -kLargestFloat, kLargestFloat);
  fields.read("background", environment.isBackground, readBool);
  fields.finish();
  return environment;
}

const Json* readAnimationKey(const Json& value) {
  if (value.isFalse() || value.isString() || value.isNumber()) return &value;
  throw wrongValue(value, "a clip's name or number, or false");
}

}  // namespace

MeshKeys readMeshKeys(SceneBuilder& builder, const Settings& settings) {
  MeshKeys keys{.hasEnvironment = settings.find("environment") != nullptr};
  builder.read(settings.find("environment"), keys.look.environment,
               [&](const Json& value) { return readEnvironment(value, builder); });
  builder.read(settings.find("exposure"), keys.look.exposure, readNumber, 1 / kBrightestFactor, kBrightestFactor);
  builder.read(settings.find("toneMap"), keys.look.toneMap, readWord, words::kToneMaps);
  builder.read(settings.find("animation"), keys.animation, readAnimationKey);
  builder.read(settings.find("up"), keys.isZUp, readWord, words::kIsZUp);
  builder.read(settings.find("turntable"), keys.turntable, readBool);
  builder.read(settings.find("pointSize"), keys.pointSize, readPositive);
  return keys;
}

std::optional<size_t> readClipChoice(const Json* animation, const Model& model) {
  if (animation == nullptr) return model.clips.empty() ? std::nullopt : std::optional<size_t>(0);
  if (animation->isFalse()) return std::nullopt;
  return readChoice(*animation, namesOf(model.clips), "clip");
}

size_t readChoice(const Json& value, const std::vector<std::string>& names, std::string_view noun) {
  if (!value.isString() && !value.isNumber()) throw wrongValue(value, fmt::format("a {}'s name or number", noun));
  const auto named = std::ranges::find(names, value.text);
  if (value.isString() && named != names.end()) return named - names.begin();
  // An option cannot tell a number from a name.
  const std::optional<double> number = typedNumber(value.text);
  std::vector<std::string> known;
  for (size_t index = 0; index < names.size(); ++index) {
    if (number == static_cast<double>(index)) return index;
    known.push_back(names[index].empty() ? std::to_string(index) : fmt::format("{} \"{}\"", index, names[index]));
  }
  throw badInput(value.where(), "the model has no {} {}; it has {}", noun,
                 value.isString() ? '"' + value.text + '"' : value.text, known.empty() ? "none" : join(known, ", "));
}

}  // namespace glshot
