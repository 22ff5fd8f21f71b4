#include "load/read/textures.h"

#include <algorithm>

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "image/decode.h"
#include "load/hosts/shadertoy_volume.h"
#include "load/read/stored.h"

namespace glshot {
namespace {

bool takesNearestTexel(Filter filter) {
  return filter == Filter::Nearest || filter == Filter::NearestMipmapNearest || filter == Filter::NearestMipmapLinear;
}

void readFilter(const Json& value, Sampling& sampling, ErrorList& mistakes) {
  if (!value.isObject()) {
    sampling.min = readWord(value, words::kFilters);
    sampling.mag = takesNearestTexel(sampling.min) ? Filter::Nearest : Filter::Linear;
    return;
  }
  Fields fields(value, keys::kFilter, mistakes);
  fields.read("min", sampling.min, readWord, words::kFilters);
  fields.read("mag", sampling.mag, readWord, words::kMagFilters);
  fields.finish();
}

std::array<Wrap, 3> readWrap(const Json& value) {
  std::array<Wrap, 3> wrap{};
  if (!value.isList()) {
    wrap.fill(readWord(value, words::kWraps));
    return wrap;
  }
  const std::vector<Json>& axes = readItems(value, 2, 3, R"(one wrap, or one for each axis: ["repeat", "clamp"])");
  for (size_t axis = 0; axis < axes.size(); ++axis) wrap.at(axis) = readWord(axes[axis], words::kWraps);
  return wrap;
}

// GL samples these as black unless they are unfiltered. Empty for all others.
std::string_view whyUnfiltered(const TextureBinding& binding, const Scene& scene) {
  if (binding.depth) return binding.sampling.compare ? "" : "depth without \"compare\"";
  const std::optional<PixelFormat> format = binding.target   ? scene.targets[*binding.target].format
                                            : binding.source ? binding.source->format
                                                             : std::nullopt;
  return format && format->isInteger() ? "an integer format" : "";
}

void readFilterOf(const Json& object, TextureBinding& binding, SceneBuilder& builder) {
  Sampling& sampling = binding.sampling;
  const std::string_view unfiltered = whyUnfiltered(binding, builder.scene);
  if (!unfiltered.empty()) sampling.min = sampling.mag = Filter::Nearest;
  const Json* filter = object.find("filter");
  if (filter == nullptr) return;
  readFilter(*filter, sampling, builder.mistakes);
  if (binding.depth && sampling.usesMipmaps()) throw badInput(filter->where(), "depth has no mipmaps");
  if (!unfiltered.empty() && (sampling.min != Filter::Nearest || sampling.mag != Filter::Nearest)) {
    throw badInput(filter->where(), "{} cannot be filtered; use \"nearest\"", unfiltered);
  }
}

void flipRows(std::string& bytes, size_t rowBytes, size_t rows) {
  for (size_t layer = 0; layer < bytes.size(); layer += rowBytes * rows) {
    for (size_t row = 0; row < rows / 2; ++row) {
      char* low = &bytes[layer + row * rowBytes];
      std::swap_ranges(low, low + rowBytes, &bytes[layer + (rows - 1 - row) * rowBytes]);
    }
  }
}

void readTexels(const Json& object, const Json& data, bool flip, TextureSource& source) {
  const std::vector<Json>& sides = readItems(object.require("size"), 2, 3, "[width, height] or [width, height, depth]");
  std::vector<std::string> written;
  size_t texels = 1;
  for (size_t axis = 0; axis < sides.size(); ++axis) {
    texels *= source.dataSize.at(axis) = readInt(sides[axis], 1, limits::kOutputSide);
    written.push_back(std::to_string(source.dataSize.at(axis)));
  }
  if (sides.size() == 3) source.shape = TextureSource::Shape::Layers;
  const PixelFormat format = source.format.value_or(PixelFormat{});
  if (const size_t count = shapeOf(data).count; count != texels * format.channelCount()) {
    throw badInput(data.where(), "\"data\" has {}, but {} texels of \"{}\" take {}", counted(count, "number"),
                   join(written, "x"), format.name(), texels * format.channelCount());
  }
  std::string bytes = storeTexels(data, texels, format);
  if (flip) flipRows(bytes, source.dataSize[0] * format.texelBytes(), source.dataSize[1]);
  source.format = format;
  source.data = std::make_shared<std::string>(std::move(bytes));
}

// No mistake, since a sampler keeps its settings when it is given another file.
void warnOfIdleClipSettings(const Json& object, const TextureSource& source, Diagnostics& warnings) {
  for (const std::string_view key : {"start", "loop", "fps"}) {
    const Json* value = object.find(key);
    if (value == nullptr || (source.playback && (key != "fps" || source.playback->clip->isNumbered()))) continue;
    warnings.push_back(warning(value->keyWhere(), "\"{}\" has no effect: it is for {}", key,
                               key == "fps" ? "numbered images" : "clips and sounds"));
  }
}

}  // namespace

const SharedBinding& TextureReader::binding(const Json& value) {
  return bindings_.get(&value, [&]() -> SharedBinding {
    if (value.isImported()) return builder_.imports.textures.at(value.importedIndex()).binding;
    if (!value.isString() && !value.isObject())
      throw wrongValue(value, R"(a path, or an object such as {"file": "a.png"})");
    const bool isWhole = value.isObject() && (hostSampling_ == nullptr || value.find("file") == nullptr) &&
                         (samplerSettings_ == nullptr || samplerSettings_->find(value.key) == nullptr);
    return std::make_shared<TextureBinding>(isWhole ? readBinding(value) : readBinding(withSettings(value)));
  });
}

Json TextureReader::withSettings(const Json& value) {
  Json object = value.isString() ? value.makeObject("file", value) : value;
  object.key = value.key;
  object.keyOffset = value.keyOffset;
  if (hostSampling_ != nullptr && object.find("file") != nullptr) {
    for (const Json& setting : hostSampling_->members()) {
      if (object.find(setting.key) == nullptr) object.set(setting.key, setting);
    }
  }
  if (const Json* settings = samplerSettings_ != nullptr ? samplerSettings_->find(value.key) : nullptr) {
    for (const Json& setting : settings->members()) object.set(setting.key, setting);
    settled_.insert(value.key);
  }
  return object;
}

void TextureReader::reportIdleSettings() const {
  if (samplerSettings_ == nullptr || !builder_.mistakes.empty()) return;
  for (const Json& sampler : samplerSettings_->members()) {
    if (settled_.contains(sampler.key)) continue;
    builder_.mistakes.add(badInput(sampler.members().front().where(),
                                   "\"{0}\" has no texture for this setting; give it one with --texture {0}=FILE",
                                   sampler.key));
  }
}

ChannelType TextureReader::channelType(const Json& value) {
  if (value.isImported()) return builder_.imports.textures.at(value.importedIndex()).type;
  const TextureBinding& bound = *binding(value);
  if (bound.target) return builder_.scene.targets[*bound.target].cube ? ChannelType::Cube : ChannelType::Flat;
  const TextureSource::Shape shape = bound.source->shape;
  return shape == TextureSource::Shape::Flat   ? ChannelType::Flat
         : shape == TextureSource::Shape::Cube ? ChannelType::Cube
                                               : ChannelType::Volume;
}

Size TextureReader::sizeOf(const Json& value) {
  const TextureBinding& bound = *binding(value);
  if (bound.unavailable) throw Error(*bound.unavailable);
  if (bound.target) {
    const Target& target = builder_.scene.targets[*bound.target];
    if (target.size) return *target.size;
    throw badInput(value.where(), "the output cannot take its size from \"{}\", which takes its own from the output",
                   target.name);
  }
  const TextureSource& source = *bound.source;
  if (source.data) return {source.dataSize[0], source.dataSize[1]};
  if (source.playback) return source.playback->clip->size;
  const DeferredFile& image = *source.files.front();
  return decodeImageSize(image.bytes(), image.path(), image.namedAt());
}

TextureBinding TextureReader::readBinding(const Json& object) {
  TextureBinding binding{.where = object.keyWhere()};
  Fields fields(object, keys::kTexture, builder_.mistakes);
  fields.read("wrap", binding.sampling.wrap, readWrap);
  const Json& content = fields.oneOf({"file", "cube", "layers", "target", "data"});
  if (content.key != "data") fields.forbid({"size"}, "goes with \"data\"");
  fields.step([&] {
    if (content.key == "target") {
      bindTarget(content, fields, binding);
    } else {
      binding.source = readSource(object, content, fields);
    }
  });
  fields.step([&] { readFilterOf(object, binding, builder_); });
  fields.finish();
  return binding;
}

void TextureReader::bindTarget(const Json& name, Fields& fields, TextureBinding& binding) const {
  fields.forbid({"flipY", "premultiply", "srgb", "format", "profile", "start", "loop", "fps"},
                "is for files and data; a target is sampled as it is");
  fields.read("depth", binding.depth, readBool);
  fields.read("compare", binding.sampling.compare, readWord, words::kCompareFuncs);
  if (!binding.depth) fields.forbid({"compare"}, "needs \"depth\": true");
  binding.target = builder_.target(name);
}

std::shared_ptr<const TextureSource> TextureReader::readSource(const Json& object, const Json& content,
                                                               Fields& fields) {
  TextureSource source{.flipY = content.key == "file" || content.key == "layers", .profile = content.key != "data"};
  fields.forbid({"depth", "compare"}, "goes with \"target\"");
  fields.read("flipY", source.flipY, readBool);
  fields.read("premultiply", source.premultiply, readBool);
  fields.read("srgb", source.srgb, readBool);
  fields.read("profile", source.profile, readBool);
  fields.read("format", source.format, readPixelFormat);
  if (source.srgb && source.format && (source.format->isInteger() || source.format->isPacked())) {
    fields.forbid({"srgb"}, "needs a format of 8 bits a channel or of floats");
  }
  if (content.key == "file") readFileSource(content, fields, source);
  warnOfIdleClipSettings(object, source, builder_.scene.warnings);
  if (content.key == "data") {
    fields.finish();
    readTexels(object, content, source.flipY, source);
  }
  if (source.data) return std::make_shared<TextureSource>(std::move(source));
  if (content.key == "file") return shared(std::move(source));
  source.shape = content.key == "cube" ? TextureSource::Shape::Cube : TextureSource::Shape::Layers;
  for (const Json& path : source.shape == TextureSource::Shape::Cube
                              ? readItems(content, 6, 6, "six paths: +x, -x, +y, -y, +z, -z")
                              : readItems(content, 1, SIZE_MAX, "a list of paths")) {
    fields.step([&] { source.files.push_back(readImageFile(path)); });
  }
  return shared(std::move(source));
}

void TextureReader::readFileSource(const Json& path, Fields& fields, TextureSource& source) {
  const Path file = pathOfFile(path);
  if (isShadertoyVolume(file)) return readShadertoyVolume(file, path.where(), builder_.files, source);
  Playback playback;
  double numberedRate = builder_.scene.timeline.fps;
  fields.read("start", playback.start, readNumber, -kLargestFloat, kLargestFloat);
  fields.read("loop", playback.loop, readBool);
  fields.read("fps", numberedRate, readRate);
  playback.clip = openClip(file, numberedRate, builder_.files, path.where());
  if (!playback.clip) return source.files.push_back(readImageFile(path));
  if (playback.clip->isSound()) {
    if (hasImageExtension(file)) {
      throw badInput(path.where(),
                     "\"{}\" has no picture; to sample its sound, give it a sound's extension, such as .m4a",
                     file.string());
    }
    // As on Shadertoy, whatever a sampler that once had an image says.
    source.flipY = true;
    if (!source.format) source.format = {Channels::R, Storage::Unorm8};
  }
  source.playback = std::move(playback);
}

SharedFile TextureReader::readImageFile(const Json& path) {
  return builder_.files.defer(pathOfFile(path), limits::kImageFileBytes, path.where());
}

Path TextureReader::pathOfFile(const Json& path) const {
  Path file = readPath(path);
  if (builder_.targets.contains(path.text) && stampOf(file) == FileStamp{}) {
    throw badInput(path.where(), "a string here names a file; to sample the target, write {{\"target\": \"{}\"}}",
                   path.text);
  }
  return file;
}

std::shared_ptr<const TextureSource> TextureReader::shared(TextureSource source) {
  std::string key =
      fmt::format("{} {} {} {} {} {}", static_cast<int>(source.shape), source.format ? source.format->name() : "",
                  source.flipY, source.premultiply, source.srgb, source.profile);
  if (const std::optional<Playback>& playback = source.playback) {
    key += fmt::format(" {} {} {} {}", playback->start, playback->loop, playback->clip->times.rate,
                       playback->clip->name.string());
  }
  for (const SharedFile& file : source.files) key += '\0' + file->path().string();
  return sources_.get(key, [&] { return std::make_shared<TextureSource>(std::move(source)); });
}

SharedBinding plainTexture(Size size, std::array<uint8_t, 4> texel, const Location& where) {
  std::string bytes;
  for (int64_t i = 0; i < size.area(); ++i) bytes.append(texel.begin(), texel.end());
  const TextureSource source{.data = std::make_shared<std::string>(std::move(bytes)),
                             .dataSize = {size.width, size.height, 1},
                             .format = PixelFormat{}};
  return std::make_shared<TextureBinding>(
      TextureBinding{.source = std::make_shared<TextureSource>(source), .where = where});
}

}  // namespace glshot
