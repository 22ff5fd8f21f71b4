#include "load/options.h"

#include <algorithm>

#include "base/text.h"
#include "load/read/vocabulary.h"

namespace glshot {
namespace {

// The first that is not inside the parentheses of an expression.
size_t nextComma(std::string_view text, size_t at) {
  for (int depth = 0; at < text.size() && (text[at] != ',' || depth > 0); ++at)
    depth += text[at] == '(' ? 1 : text[at] == ')' ? -1 : 0;
  return at;
}

Json typedWord(std::string_view word, const Json& place) {
  if (word == "true" || word == "false") return place.makeBool(word == "true");
  const std::optional<double> number = typedNumber(word);
  return number ? place.makeNumber(*number) : place.makeString(word);
}

// JSON, 1,0,0, #ff8800 or an expression.
Json typedValue(std::string_view option, const std::string& typed) {
  const std::string_view text = trimmed(typed);
  if (text.starts_with('[') || text.starts_with('{') || text.starts_with('"')) {
    ErrorList duplicates;
    const auto file = std::make_shared<TextFile>(TextFile{std::string(option), typed});
    Json value = parseJson(std::make_shared<JsonOrigin>(JsonOrigin{file}), duplicates);
    duplicates.throwIfAny();
    return value;
  }
  const Json place = placeNamed(option);
  if (nextComma(text, 0) == text.size()) return typedWord(text, place);
  Json list = place.make(Json::Kind::List);
  for (size_t start = 0; start <= text.size();) {
    const size_t end = nextComma(text, start);
    list.append(typedWord(trimmed(text.substr(start, end - start)), place));
    start = end + 1;
  }
  return list;
}

Json typedText(std::string_view option, const std::string& typed) { return placeNamed(option).makeString(typed); }

template <typename Number>
Json numberOrName(std::string_view option, const OrSampler<Number>& value) {
  const auto* name = std::get_if<std::string>(&value);
  return name != nullptr ? typedText(option, *name) : placeNamed(option).makeNumber(std::get<Number>(value));
}

// At any level, and in any variant.
bool bindsSampler(const Json& value, std::string_view sampler) {
  if (value.key == "textures" && value.find(sampler) != nullptr) return true;
  return std::ranges::any_of(value.children, [&](const Json& child) { return bindsSampler(child, sampler); });
}

}  // namespace

bool endsInSamplerSetting(std::string_view name) {
  const size_t dot = name.rfind('.');
  return dot != std::string_view::npos && std::ranges::count(keys::kTextureSettings, name.substr(dot + 1)) > 0;
}

Json takeSamplerSettings(Overrides& overrides, const Sources& sources) {
  Json settings = placeNamed("--texture").make(Json::Kind::Object);
  for (const auto& [name, typed] : std::map(overrides.textures)) {
    const size_t dot = name.rfind('.');
    if (dot == std::string::npos) continue;
    const std::string sampler = name.substr(0, dot);
    const auto binds = [&](const Json& scene) { return bindsSampler(scene, sampler); };
    const bool isBound = overrides.textures.contains(sampler) || std::ranges::any_of(sources.scenes, binds) ||
                         (sources.job && binds(*sources.job));
    if (isBound && !endsInSamplerSetting(name)) {
      const std::vector<std::string> known(keys::kTextureSettings.begin(), keys::kTextureSettings.end());
      throw badInput(placeNamed("--texture " + name).where(), "a texture has no setting \"{}\"{}", name.substr(dot + 1),
                     suggestion(name.substr(dot + 1), known));
    }
    if (!endsInSamplerSetting(name)) continue;
    if (!isBound && !isGone(typed) && !isFolder(typed)) continue;
    overrides.textures.erase(name);
    Json ofSampler = settings.find(sampler) != nullptr ? *settings.find(sampler) : settings.make(Json::Kind::Object);
    ofSampler.set(name.substr(dot + 1), typedValue("--texture " + name, typed));
    settings.set(sampler, std::move(ofSampler));
  }
  return settings;
}

Json optionsAsKeys(const Overrides& overrides) {
  Json object = placeNamed("glshot").make(Json::Kind::Object);
  const auto setNumber = [&](std::string_view key, std::string_view option, std::optional<double> number) {
    if (number) object.set(key, placeNamed(option).makeNumber(*number));
  };
  setNumber("samples", "--samples", overrides.samples);
  if (overrides.frames) object.set("frames", numberOrName("--frames", *overrides.frames));
  setNumber("duration", "--duration", overrides.duration);
  setNumber("firstFrame", "--first-frame", overrides.firstFrame);
  if (overrides.fps) object.set("fps", numberOrName("--fps", *overrides.fps));
  setNumber("time", "--time", overrides.time);
  if (overrides.audio) object.set("audio", typedText("--audio", *overrides.audio));
  if (overrides.glsl) object.set("glsl", typedText("--glsl", *overrides.glsl));
  if (overrides.host) object.set("host", typedText("--host", *overrides.host));
  if (overrides.vertex) object.set("shaders", object.makeObject("vertex", typedText("--vertex", *overrides.vertex)));
  if (overrides.mesh) object.set("mesh", typedText("--mesh", *overrides.mesh));
  if (overrides.precision) object.set("precision", typedText("--precision", *overrides.precision));
  if (overrides.opaque) object.set("opaque", object.makeBool(true));
  if (overrides.clear) object.set("clear", typedValue("--clear", *overrides.clear));
  if (overrides.turntable) object.set("turntable", placeNamed("--turntable").makeBool(true));
  for (const auto& [key, typed] : overrides.meshKeys) {
    const bool isJson = typed.starts_with('{') || typed == "false";
    object.set(key, isJson ? typedValue("--" + key, typed) : typedText("--" + key, typed));
  }
  if (overrides.view) {
    const Json place = placeNamed("--view");
    Json camera = place.makeObject("fit", place.makeBool(true));
    camera.set("azimuth", place.makeNumber(overrides.view->front()));
    camera.set("elevation", place.makeNumber(overrides.view->back()));
    object.set("camera", std::move(camera));
  }

  const auto setNames = [&](std::string_view key, std::string_view option,
                            const std::map<std::string, std::string>& typed, const auto& read) {
    Json names = object.make(Json::Kind::Object);
    for (const auto& [name, text] : typed) names.set(name, read(fmt::format("{} {}", option, name), text));
    object.set(key, std::move(names));
  };
  setNames("uniforms", "--set", overrides.uniforms, typedValue);
  setNames("textures", "--texture", overrides.textures, typedText);
  setNames("defines", "-D", overrides.defines, typedText);
  return object;
}

}  // namespace glshot
