#include "load/hosts/shadertoy_volume.h"

#include "base/limits.h"
#include "image/codecs/bytes.h"

namespace glshot {

bool isShadertoyVolume(const Path& file) {
  return lowerCaseExtension(file) == ".bin" && FileParts(file).read(0, 3) == "BIN";
}

// After the signature come three sides, a byte for the channels, one for the layout and two for the type.
void readShadertoyVolume(const Path& file, const Location& namedAt, InputFiles& files, TextureSource& source) try {
  constexpr size_t kHeaderBytes = 20;
  constexpr int kFloatType = 10;
  const std::string bytes = files.read(file, limits::kImageFileBytes, namedAt);
  const int channels = byteAt(bytes, 16);
  const int type = littleEndianAt<uint16_t>(bytes, 18);
  if (channels < 1 || channels > 4 || (type != 0 && type != kFloatType)) throw damaged("its header is not valid");
  source.format = {static_cast<Channels>(channels - 1), type == kFloatType ? Storage::Float : Storage::Unorm8};
  size_t dataBytes = source.format->texelBytes();
  for (size_t axis = 0; axis < 3; ++axis) {
    const int side = littleEndianAt<int32_t>(bytes, 4 + 4 * axis);
    if (side < 1 || side > limits::kOutputSide) throw damaged("its header is not valid");
    dataBytes *= source.dataSize.at(axis) = side;
  }
  source.shape = TextureSource::Shape::Layers;
  source.data = std::make_shared<std::string>(slice(bytes, kHeaderBytes, dataBytes));
} catch (const UnreadableImage& error) {
  throw badInput(namedAt, "cannot read the volume \"{}\": {}", file.string(), error.what());
}

}  // namespace glshot
