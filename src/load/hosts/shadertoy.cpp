#include "load/hosts/shadertoy.h"

#include <algorithm>
#include <cctype>

#include "load/hosts/shadertoy_channels.h"
#include "load/read/vocabulary.h"

namespace glshot {
namespace {

const Json* shaderIn(const Json& value) {
  const Json* shader = value.find("Shader") != nullptr ? value.find("Shader") : &value;
  return shader->find("renderpass") != nullptr || shader != &value ? shader : nullptr;
}

// The passes of one shader, by their places in kShadertoyPasses.
struct Passes {
  std::array<const Json*, kShadertoyPasses.size()> drawn{};
  const Json* common = nullptr;
};

// By the id of its output. Exports that lack one still have the pass's name.
size_t bufferIndexOf(const Json& pass) {
  const Json* outputs = pass.find("outputs");
  if (outputs != nullptr && !outputs->items().empty()) {
    const std::optional<size_t> index = passWithId(outputs->items().front());
    if (index && *index < kCubePass) return *index;
  }
  const Json* name = pass.find("name");
  if (name != nullptr && name->text.starts_with("Buf") && name->text.back() >= 'A' && name->text.back() <= 'D') {
    return name->text.back() - 'A';
  }
  throw badInput(pass.where(), "this buffer's output is none of Buffer A to D, whose ids are 257 to 260");
}

Passes sortPasses(const Json& shader) {
  Passes passes;
  for (const Json& pass : shader.require("renderpass").items()) {
    const Json& type = pass.require("type");
    const std::string& kind = readString(type);
    if (kind != "image" && kind != "buffer" && kind != "cubemap" && kind != "common" && kind != "sound") {
      throw unknownWord(type, {"image", "buffer", "cubemap", "common", "sound"});
    }
    const Json*& place = kind == "common" ? passes.common
                                          : passes.drawn.at(kind == "image"     ? kImagePass
                                                            : kind == "cubemap" ? kCubePass
                                                            : kind == "sound"   ? kSoundPass
                                                                                : bufferIndexOf(pass));
    if (place != nullptr) throw badInput(pass.where(), "this pass repeats the one at {}", place->where().describe());
    place = &pass;
  }
  if (passes.drawn[kImagePass] == nullptr) throw badInput(shader.where(), "this Shadertoy shader has no Image pass");
  return passes;
}

// A text of its own, so that errors count lines as the site's editor does.
SourcePiece codeOf(const Json& pass, std::string_view name) {
  const std::string& code = readString(pass.require("code"));
  return {code, {std::make_shared<TextFile>(TextFile{fmt::format("{} ({})", pass.origin->file->name, name), code}), 0}};
}

Json targetFor(const Json& place, size_t index) {
  Json target = place.makeObject("format", place.makeString(index == kCubePass ? "rgba16f" : "rgba32f"));
  if (index == kCubePass) {
    target.set("size", place.makeNumbers({1024, 1024}));
    target.set("cube", place.makeBool(true));
  }
  return target;
}

Json importPass(const Passes& passes, size_t index, ChannelImporter& channels, const ShadertoyMedia& media) {
  const Json& source = *passes.drawn.at(index);
  std::vector<SourcePiece> pieces;
  if (passes.common != nullptr) pieces.push_back(codeOf(*passes.common, "Common"));
  pieces.push_back(codeOf(source, kShadertoyPasses.at(index)));
  const Json fragment = source.makeImported(media.imports.shaders.size());
  media.imports.shaders.emplace_back(ShaderText{std::move(pieces), source.origin->folder});

  Json pass = source.makeObject("shaders", source.makeObject("fragment", fragment));
  pass.set("textures", channels.texturesOf(source, index));
  if (index >= kImagePass) return pass;
  pass.set("target", source.makeString(kShadertoyPasses.at(index)));
  if (index == kCubePass) pass.set("face", source.makeNumbers({0, 1, 2, 3, 4, 5}));
  // The site never clears a buffer, which shows only where a pixel is discarded.
  pass.set("clear", source.makeBool(false));
  return pass;
}

}  // namespace

std::vector<const Json*> shadertoyShaders(const Json& root) {
  if (const Json* only = shaderIn(root)) return {only};
  // The site's download of all a user's shaders wraps their list in an object.
  const Json* list = root.isList() ? &root : root.find("shaders");
  if (list == nullptr || !list->isList() || list->unparsed || list->items().empty()) return {};
  if (shaderIn(list->items().front()) == nullptr) return {};
  std::vector<const Json*> shaders;
  for (const Json& item : list->items()) shaders.push_back(shaderIn(item) != nullptr ? shaderIn(item) : &item);
  return shaders;
}

std::vector<std::string> shadertoySuffixes(std::span<const Json* const> shaders) {
  if (shaders.size() == 1) return {""};
  std::vector<std::string> suffixes;
  for (const Json* shader : shaders) {
    const Json* info = shader->find("info");
    const Json* given = info != nullptr ? info->find("id") : nullptr;
    std::string id = given != nullptr && !given->text.empty() ? given->text : std::to_string(suffixes.size());
    std::ranges::replace_if(
        id, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '-');
    suffixes.push_back("_" + id);
  }
  return suffixes;
}

void checkKeysBesideExport(const std::deque<Json>& scenes, const Json& job, ErrorList& mistakes) {
  for (const std::string_view key :
       keys::joined(keys::list("extends", "variants"), keys::kScene, keys::kPass, keys::kDraw)) {
    const Json* value = scenes.front().find(key);
    if (value == nullptr || key == "description" || (key == "shaders" && value->isList())) continue;
    mistakes.add(badInput(value->keyWhere(),
                          R"(a Shadertoy export has no key "{}"; put it in a scene that "extends" the export)", key));
  }
  const auto check = [&](const Json& layer) {
    const Json* shaders = layer.find("shaders");
    const Json* host = layer.find("host");
    if (host != nullptr && host->text == "shadertoy") host = nullptr;
    for (const Json* value : {host, layer.find("passes"), shaders != nullptr ? shaders->find("fragment") : nullptr}) {
      if (value != nullptr)
        mistakes.add(
            badInput(value->keyWhere(), "\"{}\" cannot apply to a Shadertoy export, which brings its own", value->key));
    }
  };
  std::for_each(scenes.begin() + 1, scenes.end(), check);
  check(job);
}

ShadertoyScenes importShadertoy(const Json& shader, ShadertoyMedia& media) {
  const Passes passes = sortPasses(shader);
  ChannelImporter channels(media);
  Json list = shader.make(Json::Kind::List);
  for (size_t index = 0; index <= kImagePass; ++index) {
    if (passes.drawn.at(index) != nullptr) list.append(importPass(passes, index, channels, media));
  }
  std::optional<Json> sound;
  if (passes.drawn[kSoundPass] != nullptr) {
    sound = importPass(passes, kSoundPass, channels, media);
    sound->set("size", shader.makeNumbers({kSoundPassSide, kSoundPassSide}));
    sound->set("uniforms", shader.makeObject(kSoundBlockUniform, shader.makeString("u_frame")));
  }
  channels.finish();

  Json targets = shader.make(Json::Kind::Object);
  for (size_t index = 0; index < kImagePass; ++index) {
    if (passes.drawn.at(index) == nullptr && !channels.sampled().contains(index)) continue;
    targets.set(kShadertoyPasses.at(index), targetFor(shader, index));
  }
  Json scene = shadertoyCanvas(shader);
  scene.set("targets", std::move(targets));
  scene.set("passes", std::move(list));
  return {std::move(scene), std::move(sound)};
}

Json shadertoyCanvas(const Json& place) {
  Json scene = place.makeObject("size", place.makeNumbers({800, 450}));
  scene.set("opaque", place.makeBool(true));
  return scene;
}

}  // namespace glshot
