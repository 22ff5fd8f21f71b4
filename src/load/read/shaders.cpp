#include "load/read/shaders.h"

#include <algorithm>

namespace glshot {
namespace {

bool isIdentifier(std::string_view name) {
  return !name.empty() && !glsl::isDigit(name.front()) && std::ranges::all_of(name, glsl::isNameCharacter);
}

std::string readDefine(const Json& value) {
  if (!isIdentifier(std::string_view(value.key).substr(0, value.key.find('(')))) {
    throw badInput(value.keyWhere(), "\"{}\" cannot be the name of a #define", value.key);
  }
  if (value.isBool()) return value.isFalse() ? "0" : "1";
  // A number keeps its spelling, since GLSL tells 1.0 from 1.
  if (value.isNumber() || (value.isString() && value.text.find_first_of("\r\n") == std::string::npos))
    return value.text;
  throw wrongValue(value, "a number, a boolean or one line of text");
}

GlslVersion readGlslVersion(const Json& value) {
  if (const auto version = parseGlslVersion(value.isString() || value.isNumber() ? value.text : "")) return *version;
  throw wrongValue(value, kGlslVersions);
}

ShaderText readSourceLines(const Json& list) {
  ShaderText text{.folder = list.origin->folder};
  for (const Json& line : readItems(list, 1, SIZE_MAX, "a path, or a list of source lines")) {
    if (!line.isString()) throw wrongValue(line, "a path, or a list of source lines");
    Location where = line.where();
    ++where.offset;  // past the quote
    text.pieces.push_back({line.text, where});
  }
  return text;
}

}  // namespace

const ShaderText& ShaderReader::textOf(const Json& value) {
  if (value.isImported()) return std::get<ShaderText>(imported_.at(value.importedIndex()));
  if (!value.isString()) return written_.get(&value, [&] { return readSourceLines(value); });
  if (value.text.find(';') != std::string::npos && value.text.find('{') != std::string::npos) {
    throw badInput(value.where(), "a string here is a file's path; put source text in a list of lines: [\"...\"]");
  }
  const Path path = readPath(value);
  return files_.get(path, [&] { return ShaderText::ofFile(path, inputs_, value.where()); });
}

// A shader read without one of its defines would only have mistakes that follow from that one.
ShaderReader::Defines ShaderReader::definesOf(const Settings& settings) {
  Defines defines;
  bool good = true;
  for (const auto& named : settings.names("defines")) {
    const Json& value = *named.second.value;
    good &= attempt(mistakes_, [&] { defines[value.key] = defines_.get(&value, [&] { return readDefine(value); }); });
  }
  if (!good) throw Abandoned();
  return defines;
}

GlslVersion ShaderReader::versionOf(const Settings& settings) {
  const Json* value = settings.find("glsl");
  return value == nullptr ? GlslVersion{} : versions_.get(value, [&] { return readGlslVersion(*value); });
}

ShaderSettings ShaderReader::settingsOf(const Key& key) const {
  return {std::get<Defines>(key), includeFolders_, driverMacros_, std::get<GlslVersion>(key)};
}

ShaderSettings ShaderReader::librarySettings(const Settings& settings) {
  return {definesOf(settings), includeFolders_, driverMacros_,
          settings.find("glsl") != nullptr ? versionOf(settings) : GlslVersion{300}};
}

SharedShader ShaderReader::analyse(const Key& key, const ShadertoySetting& setting) {
  const auto& [text, stage, defines, version] = key;
  const ShaderSettings settings = settingsOf(key);
  SharedShader shader = stage == Stage::Fragment ? readFragmentShader(*text, setting, settings, inputs_)
                                                 : readShader(*text, stage, settings, inputs_);
  if (!shader->isShadertoy) plain_.emplace(key, shader);
  return shader;
}

SharedShader ShaderReader::read(const Json& value, Stage stage, const Settings& settings, ShadertoySetting setting) {
  if (value.isImported()) {
    if (const auto* stock = std::get_if<SharedShader>(&imported_.at(value.importedIndex()))) return *stock;
  }
  const Key key{&textOf(value), stage, definesOf(settings), versionOf(settings)};
  if (wrappers_.contains(stage)) {
    return wrapped_.get(
        key, [&] { return readWrappedShader(textOf(value), stage, wrappers_.at(stage), settingsOf(key), inputs_); });
  }
  if (const auto known = plain_.find(key); known != plain_.end()) return known->second;
  setting.isExported = value.isImported();
  return shaders_.get({key, setting}, [&] { return analyse(key, setting); });
}

SharedShader ShaderReader::preview(const Settings& settings) {
  const Json* value = settings.find("shaders", "fragment");
  Key key;
  const auto findKey = [&] { key = {&textOf(*value), Stage::Fragment, definesOf(settings), versionOf(settings)}; };
  if (value == nullptr || !attempt(mistakes_, findKey)) return nullptr;
  SharedShader shader;
  ErrorList reportedLater;
  if (!reportedLater.attempt([&] { shader = analyse(key, {}); })) return nullptr;
  return shaders_.get({key, {}}, [&] { return shader; });
}

}  // namespace glshot
