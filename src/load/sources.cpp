#include "load/sources.h"

#include <algorithm>

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "load/hosts/shadertoy.h"
#include "load/json/tokens.h"
#include "load/models/model.h"

namespace glshot {
namespace {

constexpr int kFormatVersion = 1;

Json parseFile(const Path& path, const Location& namedAt, InputFiles& files, ErrorList& mistakes) {
  const JsonOrigin origin{files.readText(path, limits::kJsonBytes, namedAt), path.parent_path()};
  return parseJson(std::make_shared<JsonOrigin>(origin), mistakes);
}

Json parseJob(const Input& job, ErrorList& mistakes) {
  const auto line = std::make_shared<TextFile>(TextFile{job.path, job.jobLine, job.jobLineNumber});
  if (line->text.find('{') == std::string::npos || nextJsonToken(line->text, 0).first == '[') {
    throw badInput({line, 0}, R"(a job is one JSON object on one line, such as {{"scene": "a.json"}})");
  }
  Json object = parseJson(std::make_shared<JsonOrigin>(JsonOrigin{line}), mistakes);
  if (!object.isObject()) throw wrongValue(object, "an object");
  return object;
}

const Json& sceneOfJob(const Json& job) {
  const Json* scene = job.find("scene");
  if (scene == nullptr) throw badInput(job.where(), "a job needs a \"scene\": a file's path or an inline scene");
  if (!scene->isString() && !scene->isObject() && !scene->isList())
    throw wrongValue(*scene, "a file's path or an inline scene");
  return *scene;
}

// The text of a value without its blanks and comments.
std::string compactText(const Json& value) {
  const std::string_view text = value.origin->file->text;
  std::string compact;
  size_t at = value.offset;
  int depth = 0;
  do {
    const JsonToken token = nextJsonToken(text, at);
    if (const size_t gap = skipJsonBlanks(text, at); gap != token.start) compact += text[gap];
    compact += token.in(text);
    depth += token.first == '[' || token.first == '{' ? 1 : token.first == ']' || token.first == '}' ? -1 : 0;
    at = token.end;
  } while (depth > 0);
  return compact;
}

// Any file but a shader or a mesh is read as JSON.
Json openFile(const Json& name, InputFiles& files, ErrorList& mistakes) {
  const Path path = readPath(name);
  files.note(path);
  if (hasShaderExtension(path)) return name.makeObject("shaders", name.makeObject("fragment", name));
  if (hasMeshExtension(path)) return name.makeObject("mesh", name);
  return parseFile(path, name.where(), files, mistakes);
}

Json openInput(const Json& name, InputFiles& files, ErrorList& mistakes) {
  const Path path = readPath(name);
  const std::string extension = lowerCaseExtension(path);
  if (extension.empty() || extension == ".json" || extension == ".jsonc" || hasShaderExtension(path) ||
      hasMeshExtension(path)) {
    return openFile(name, files, mistakes);
  }
  requireFile(path, name.where());
  throw badInput(name.where(),
                 "a \"{}\" file is no input; give a scene or Shadertoy export (.json), a fragment shader (.frag, .fsh, "
                 ".fs, .glsl) or a mesh ({})",
                 path.extension().string(), meshExtensions());
}

// Before all else, since a newer format's keys would only be reported as unknown.
void checkVersion(const Json& scene) {
  if (!scene.isObject()) throw wrongValue(scene, "a scene, which is an object, or a Shadertoy export");
  const Json* version = scene.find("version");
  if (version == nullptr || (readNumber(*version) <= kFormatVersion && readInt(*version, 1) == kFormatVersion)) return;
  throw badInput(version->where(), "this scene has format version {}, and this glshot reads version {}; update glshot",
                 version->text, kFormatVersion);
}

void addBases(Sources& sources, InputFiles& files) {
  std::vector<FileStamp> seen{files.paths().empty() ? FileStamp{} : stampOf(files.paths().front())};
  std::vector<std::string> chain{sources.where.file->name};
  while (shadertoyShaders(sources.scenes.front()).empty()) {
    checkVersion(sources.scenes.front());
    const Json* extends = sources.scenes.front().find("extends");
    if (extends == nullptr) return;
    const Path path = readPath(*extends);
    files.note(path);
    requireFile(path, extends->where());
    chain.push_back(path.string());
    if (std::ranges::count(seen, stampOf(path)) > 0) {
      throw badInput(extends->where(), "\"extends\" goes round in a circle: {}", join(chain, " -> "));
    }
    if (seen.size() > limits::kExtendsDepth) {
      throw badInput(extends->where(), "\"extends\" nests deeper than the limit of {}", limits::kExtendsDepth);
    }
    seen.push_back(stampOf(path));
    sources.startsWithShader = hasShaderExtension(path);
    sources.scenes.push_front(openFile(*extends, files, sources.mistakes));
  }
}

}  // namespace

bool hasShaderExtension(const Path& path) {
  const std::string extension = lowerCaseExtension(path);
  return extension == ".frag" || extension == ".fsh" || extension == ".fs" || extension == ".glsl";
}

void readJobHeader(const Input& job, JobHeader& header) {
  ErrorList mistakes;
  const Json object = parseJob(job, mistakes);
  if (const Json* id = object.find("id")) header.id = compactText(*id);
  mistakes.attempt([&] {
    if (const Json& scene = sceneOfJob(object); scene.isString()) header.scene = readPath(scene);
  });
  mistakes.attempt([&] {
    if (const Json* output = object.find("output")) header.output = readPath(*output);
  });
  mistakes.throwIfAny();
}

Sources openSources(const Input& input, InputFiles& files) {
  Sources sources;
  if (!input.jobLine.empty()) sources.job = parseJob(input, sources.mistakes);
  const Json scene = sources.job ? sceneOfJob(*sources.job) : placeNamed(input.path).makeString(input.path);
  sources.where = scene.isString() ? Location::ofFile(readPath(scene)) : scene.where();
  sources.scenes.emplace_back(scene.isString() ? openInput(scene, files, sources.mistakes) : scene);
  sources.startsWithShader = scene.isString() && hasShaderExtension(readPath(scene));
  addBases(sources, files);
  return sources;
}

// Each expression is a line of one text, so that a message says which it means.
Sources sourcesOfExpressions(const Overrides& overrides) {
  const auto text =
      std::make_shared<TextFile>(TextFile{std::string(kExpressionsName), join(overrides.expressions, "\n")});
  Json place{.offset = 0, .origin = std::make_shared<JsonOrigin>(JsonOrigin{text})};
  Json scene = place.make(Json::Kind::Object);
  Json calls = place.make(Json::Kind::List);
  for (const std::string& expression : overrides.expressions) {
    calls.append(place.makeObject("call", place.makeString(expression)));
    place.offset += expression.size() + 1;
  }
  scene.set("expect", std::move(calls));
  Json library = scene.make(Json::Kind::List);
  for (const std::string& path : overrides.libraries) library.append(placeNamed(path).makeString(path));
  if (!overrides.libraries.empty()) scene.set("library", std::move(library));
  return {.scenes = {std::move(scene)}, .where = {text}};
}

}  // namespace glshot
