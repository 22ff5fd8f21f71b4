#include "load/read/resources.h"

#include "base/limits.h"
#include "glsl/formula.h"
#include "load/read/stored.h"

namespace glshot {
namespace {

PixelFormat readTargetFormat(const Json& value) {
  const PixelFormat format = readPixelFormat(value);
  if (format.isRenderable()) return format;
  throw badInput(value.where(), "the format \"{}\" cannot be drawn to; use \"{}\"", format.name(),
                 PixelFormat{Channels::Rgba, format.storage}.name());
}

SharedShader readSizeFormula(const Json& value) {
  const std::vector<std::string> known{"u_resolution"};
  const auto typeOf = [&](std::string_view name) { return name == known.front() ? "vec2" : ""; };
  SharedShader formula = readFormula(value.text, value.where(), typeOf, known);
  if (typeOfFormula(*formula).components() != 2)
    throw wrongValue(value, "[width, height], or an expression that is a vec2");
  return formula;
}

Target readTarget(const Json& object, ErrorList& mistakes) {
  Target target{.name = object.key, .where = object.keyWhere()};
  Fields fields(object, keys::kTarget, mistakes);
  fields.read("format", target.format, readTargetFormat);
  const Json* size = object.find("size");
  if (size != nullptr && size->isString()) {
    fields.read("size", target.sizeFormula, readSizeFormula);
  } else {
    fields.read("size", target.size, readSize);
  }
  fields.read("scale", target.scale, readPositive);
  fields.read("samples", target.samples, readSamples);
  fields.read("cube", target.cube, readBool);
  if (size != nullptr) fields.forbid({"scale"}, "does not go with \"size\"");
  fields.finish();
  return target;
}

Buffer readBuffer(SceneBuilder& builder, const Json& object, ScalarType& type) {
  Buffer buffer{.name = object.key, .where = object.keyWhere()};
  Fields fields(object, keys::kBuffer, builder.mistakes);
  fields.read("type", type, readWord, words::kScalarTypes);
  const Json& content = fields.oneOf({"data", "file", "bytes"});
  fields.finish();
  if (content.key == "bytes") {
    buffer.bytes = readInt(content, 1, limits::kBufferBytes);
    return buffer;
  }
  buffer.data = content.key == "file"
                    ? builder.binaryFile(content)
                    : std::make_shared<std::string>(storeNumbers(content, shapeOf(content).count, type));
  buffer.bytes = buffer.data->size();
  if (buffer.bytes == 0) throw badInput(content.where(), "the buffer \"{}\" has no data", buffer.name);
  return buffer;
}

bool isWithinLimits(Size size) {
  return std::max(size.width, size.height) <= limits::kOutputSide && size.area() <= limits::kOutputPixels;
}

}  // namespace

void readTargets(SceneBuilder& builder, const Json& targets) {
  for (const Json& object : targets.members()) {
    if (object.isNull()) continue;
    std::optional<size_t>& index = builder.targets[object.key];
    attempt(builder.mistakes, [&] {
      builder.scene.targets.push_back(readTarget(object, builder.mistakes));
      index = builder.scene.targets.size() - 1;
    });
  }
}

void readBuffers(SceneBuilder& builder, const Json& buffers) {
  for (const Json& object : buffers.members()) {
    if (object.isNull()) continue;
    std::optional<size_t>& index = builder.buffers[object.key];
    attempt(builder.mistakes, [&] {
      ScalarType type = ScalarType::Float;
      builder.scene.buffers.push_back(readBuffer(builder, object, type));
      builder.bufferTypes.push_back(type);
      index = builder.scene.buffers.size() - 1;
    });
  }
}

void checkTargetSizes(SceneBuilder& builder) {
  for (const Target& target : builder.scene.targets) {
    attempt(builder.mistakes, [&] {
      for (const Size output : builder.scene.sizes) {
        const Size size = target.sizeFor(output);
        checkSurfaceSize(size, fmt::format("the target \"{}\"", target.name), target.where);
        if (!target.cube || size.width == size.height) continue;
        throw badInput(target.where, "the cube target \"{}\" is {}x{}; give it a square \"size\"", target.name,
                       size.width, size.height);
      }
    });
  }
}

void checkSceneMemory(const Scene& scene) {
  for (const Size output : scene.sizes) {
    size_t bytes = 0;
    for (const Buffer& buffer : scene.buffers) bytes += buffer.bytes;
    for (const Target& target : scene.targets) {
      const Size size = target.sizeFor(output);
      if (isWithinLimits(size)) bytes += size.area() * target.format.texelBytes() * (target.cube ? 6 : 1);
    }
    if (bytes <= limits::kSceneMemoryBytes) continue;
    throw badInput(scene.where, "the buffers and targets take {} MiB together, past the limit of {} MiB",
                   (bytes - 1) / limits::kMebibyte + 1, limits::kSceneMemoryBytes / limits::kMebibyte);
  }
}

void checkSurfaceSize(Size size, std::string_view what, const Location& where) {
  if (isWithinLimits(size)) return;
  throw badInput(where, "{} would be {}x{}, past the limit of {} a side and {} megapixels", what, size.width,
                 size.height, limits::kOutputSide, limits::kOutputPixels / 1'000'000);
}

}  // namespace glshot
