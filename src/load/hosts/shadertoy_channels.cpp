#include "load/hosts/shadertoy_channels.h"

#include <algorithm>

#include "base/file.h"
#include "load/read/image_replacer.h"
#include "load/read/textures.h"

namespace glshot {
namespace {

// The API's ids, and the site's.
constexpr std::array<std::array<std::string_view, 2>, 5> kLinkIds{
    {{"257", "4dXGR8"}, {"258", "XsXGR8"}, {"259", "4sXGR8"}, {"260", "XdfGR8"}, {"41", "4dX3Rr"}}};

// The API and the site name the same things differently.
std::string textOf(const Json& input, std::string_view apiKey, std::string_view siteKey) {
  const Json* value = input.find(apiKey) != nullptr ? input.find(apiKey) : input.find(siteKey);
  return value != nullptr ? readString(*value) : "";
}

bool isOn(const Json* sampler, std::string_view key) {
  const Json* value = sampler != nullptr ? sampler->find(key) : nullptr;
  return value != nullptr && value->text == "true";
}

void copySampling(const Json& input, Json& texture) {
  const Json* sampler = input.find("sampler");
  for (const std::string_view key : {"filter", "wrap"}) {
    const Json* value = sampler != nullptr ? sampler->find(key) : nullptr;
    if (value != nullptr) texture.set(key, value->text == "none" ? value->makeString("nearest") : *value);
  }
}

std::string faceName(const Path& first, int face) {
  if (face == 0) return first;
  return first.parent_path() / fmt::format("{}_{}{}", first.stem().string(), face, first.extension().string());
}

// The site uploads these stock textures with red alone: Bayer, two grey noises and Pebbles.
bool isRedAlone(const Json& input) {
  constexpr auto kIds =
      std::to_array<std::string_view>({"28", "Xdf3zn", "15", "4sf3Rn", "17", "4dXGzn", "47", "4sf3Rr"});
  const Json* id = input.find("id");
  return id != nullptr && std::ranges::count(kIds, id->text) > 0;
}

// `paths` lists one file, or the faces of a cube.
Json fileTexture(const Json& input, ChannelType type, Json paths) {
  const bool flips = isOn(input.find("sampler"), "vflip");
  // The site turns a cube upside down as a whole.
  if (type == ChannelType::Cube && flips) std::swap(paths.children.at(2), paths.children.at(3));
  const Json& first = paths.items().front();
  const bool isLayer = type == ChannelType::Volume && lowerCaseExtension(first.text) != ".bin";
  Json texture = type == ChannelType::Cube ? input.makeObject("cube", paths)
                 : isLayer                 ? input.makeObject("layers", paths)
                                           : input.makeObject("file", first);
  copySampling(input, texture);
  texture.set("flipY", input.makeBool(flips));
  texture.set("srgb", input.makeBool(isOn(input.find("sampler"), "srgb")));
  if (isRedAlone(input)) texture.set("format", input.makeString("r8"));
  return texture;
}

// The user's file, sampled as the export says.
Json replacedTexture(const Json& input, ChannelType type, const Json& replacement) {
  if (!replacement.isString()) return replacement;
  // Where the export does not say what the channel is, the files do.
  if (textOf(input, "ctype", "type").empty() && !isGone(faceName(readPath(replacement), 5))) type = ChannelType::Cube;
  Json paths = replacement.make(Json::Kind::List);
  for (int face = 0; face < (type == ChannelType::Cube ? 6 : 1); ++face) {
    paths.append(replacement.makeString(faceName(replacement.text, face)));
  }
  return fileTexture(input, type, std::move(paths));
}

// Empty for the kinds that are files.
std::string whyNoFile(const std::string& kind) {
  if (kind == "texture" || kind == "cubemap" || kind == "volume" || kind == "video" || kind == "music") return "";
  if (kind == "buffer") return "a buffer with an unknown id";
  if (kind == "webcam") return "a camera";
  if (kind == "mic") return "a microphone";
  if (kind == "musicstream") return "music from the web";
  return kind.empty() ? "of a kind that the export does not name" : fmt::format("of the unsupported kind \"{}\"", kind);
}

Json importedTexture(const Json& input, Imports::Texture texture, Imports& imports) {
  imports.textures.push_back(std::move(texture));
  return input.makeImported(imports.textures.size() - 1);
}

// The last layer's wins.
const Json* textureNamed(std::span<const Json> layers, std::string_view name) {
  const Json* found = nullptr;
  for (const Json& layer : layers) {
    const Json* textures = layer.find("textures");
    if (textures != nullptr && textures->find(name) != nullptr) found = textures->find(name);
  }
  return found;
}

}  // namespace

std::optional<size_t> passWithId(const Json& link) {
  const Json* id = link.find("id");
  for (size_t pass = 0; id != nullptr && pass < kLinkIds.size(); ++pass) {
    if (std::ranges::count(kLinkIds.at(pass), id->text) > 0) return pass;
  }
  return std::nullopt;
}

Json ChannelImporter::texturesOf(const Json& pass, size_t passIndex) {
  Json textures = pass.make(Json::Kind::Object);
  const Json* inputs = pass.find("inputs");
  if (inputs != nullptr) {
    for (const Json& input : inputs->items()) {
      const std::string channel = fmt::format("iChannel{}", readInt(input.require("channel"), 0, 3));
      textures.set(channel, textureOf(input, pass, passIndex, channel));
    }
  }
  for (int number = 0; passIndex == kImagePass && number < 4; ++number) {
    const std::string channel = fmt::format("iChannel{}", number);
    const Json* replacement = takeReplacement(channel);
    if (replacement != nullptr && textures.find(channel) == nullptr) textures.set(channel, *replacement);
  }
  return textures;
}

Json ChannelImporter::textureOf(const Json& input, const Json& pass, size_t passIndex, const std::string& channel) {
  const std::string kind = textOf(input, "ctype", "type");
  const std::string name = Path(textOf(input, "src", "filepath")).filename();
  const ChannelType type = kind == "cubemap"  ? ChannelType::Cube
                           : kind == "volume" ? ChannelType::Volume
                                              : ChannelType::Flat;
  const bool mayBeLink = passIndex != kSoundPass && (kind == "buffer" || kind == "cubemap" || kind.empty());
  const std::optional<size_t> source = mayBeLink ? passWithId(input) : std::nullopt;
  const Json* byName = source ? nullptr : takeReplacement(name);
  const Json* byChannel = passIndex == kImagePass ? takeReplacement(channel) : nullptr;
  if (source && byChannel != nullptr && !bindsTarget(*byChannel) &&
      byChannel == textureNamed(media_.overriding, channel)) {
    media_.warnings.push_back(targetLeftAlone(*std::exchange(byChannel, nullptr)));
  }
  if (byChannel != nullptr || byName != nullptr)
    return replacedTexture(input, type, byChannel != nullptr ? *byChannel : *byName);

  if (source) {
    sampled_.insert(*source);
    Json texture = input.makeObject("target", input.makeString(kShadertoyPasses.at(*source)));
    copySampling(input, texture);
    return texture;
  }
  if (kind == "keyboard")
    return importedTexture(input, {plainTexture({256, 3}, {0, 0, 0, 255}, input.where()), type}, media_.imports);

  const auto lacking = [&](const std::string& what, std::string_view orElse) {
    return badInput(input.where(), "{} samples {}, which is {}; {}replace it with --texture {}=FILE",
                    kShadertoyPasses.at(passIndex), channel, what, orElse, name.empty() ? channel : name);
  };
  // The shader could only be compiled with a guess at the sampler's type, and would get the blame for a wrong one.
  if (kind.empty() && pass.require("code").text.find(channel) != std::string::npos) throw lacking(whyNoFile(kind), "");
  if (const std::string why = whyNoFile(kind); !why.empty()) return unavailableTexture(input, type, lacking(why, ""));
  Json paths = input.make(Json::Kind::List);
  for (int face = 0; face < (type == ChannelType::Cube ? 6 : 1); ++face) {
    const std::optional<Path> path = findMedia(input, faceName(name, face));
    if (!path) {
      return unavailableTexture(input, type,
                                lacking(fmt::format("the missing file \"{}\"", faceName(name, face)),
                                        "put it beside the export or in a -I folder, or "));
    }
    paths.append(placeNamed(input.origin->file->name).makeString(path->string()));
  }
  Json texture = fileTexture(input, type, std::move(paths));
  texture.set("profile", input.makeBool(false));  // as the site asks of the browser
  return texture;
}

Json ChannelImporter::unavailableTexture(const Json& input, ChannelType type, const Error& reason) {
  const auto binding = std::make_shared<TextureBinding>(TextureBinding{.unavailable = reason, .where = input.where()});
  return importedTexture(input, {binding, type}, media_.imports);
}

std::optional<Path> ChannelImporter::findMedia(const Json& input, const std::string& name) {
  std::vector<Path> folders{input.origin->folder};
  folders.insert(folders.end(), media_.includeFolders.begin(), media_.includeFolders.end());
  for (const Path& folder : name.empty() ? std::vector<Path>{} : folders) {
    const Path path = folder / name;
    if (stampOf(path) != FileStamp{}) return path;
    media_.files.note(path);
  }
  return std::nullopt;
}

const Json* ChannelImporter::takeReplacement(const std::string& name) {
  const Json* found = textureNamed(media_.overriding, name);
  if (found == nullptr) found = textureNamed(media_.extending, name);
  if (found != nullptr) taken_.insert(name);
  return found;
}

void ChannelImporter::finish() {
  for (const std::vector<Json>* layers : {&media_.extending, &media_.overriding}) {
    for (const Json& layer : *layers) {
      const Json* textures = layer.find("textures");
      if (textures == nullptr) continue;
      std::erase_if(textures->children, [&](const Json& texture) { return taken_.contains(texture.key); });
    }
  }
}

}  // namespace glshot
