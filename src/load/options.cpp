#include "load/options.h"

#include "base/text.h"

namespace glshot {
namespace {

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

Json typedWord(std::string_view word, const Json& place) {
  if (word == "true" || word == "false") return place.makeBool(word == "true");
  const std::optional<double> number = typedNumber(word);
  return number ? place.makeNumber(*number) : place.makeString(word);
}

// JSON, 1,0,0 or #ff8800.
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
  if (text.find(',') == std::string_view::npos) return typedWord(text, place);
  Json list = place.make(Json::Kind::List);
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(',', start), text.size());
    list.append(typedWord(trimmed(text.substr(start, end - start)), place));
    start = end + 1;
  }
  return list;
}

Json typedText(std::string_view option, const std::string& typed) { return placeNamed(option).makeString(typed); }

}  // namespace

Json optionsAsKeys(const Overrides& overrides) {
  Json object = placeNamed("glshot").make(Json::Kind::Object);
  const auto setNumber = [&](std::string_view key, std::string_view option, std::optional<double> number) {
    if (number) object.set(key, placeNamed(option).makeNumber(*number));
  };
  setNumber("samples", "--samples", overrides.samples);
  setNumber("frames", "--frames", overrides.frames);
  setNumber("firstFrame", "--first-frame", overrides.firstFrame);
  setNumber("fps", "--fps", overrides.fps);
  setNumber("time", "--time", overrides.time);
  if (overrides.opaque) object.set("opaque", object.makeBool(true));
  if (overrides.clear) object.set("clear", typedValue("--clear", *overrides.clear));
  if (overrides.turntable) object.set("turntable", object.makeBool(true));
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
