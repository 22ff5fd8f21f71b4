#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <fmt/core.h>

#include <Iex.h>

#include <vector>

#include "base/text.h"
#include "image/codecs/readers.h"

namespace glshot {
namespace {

constexpr uint64_t kMostTilePixels = uint64_t{4096} * 4096;  // OpenEXR allocates a tile before it reads one

class MemoryStream : public Imf::IStream {
 public:
  explicit MemoryStream(std::string_view file) : Imf::IStream("EXR"), file_(file) {}

  bool read(char* out, int count) override {
    if (offset_ > file_.size() || file_.copy(out, count, offset_) < static_cast<size_t>(count)) {
      ranOut_ = true;
      throw Iex::InputExc("end of file");
    }
    offset_ += count;
    return offset_ < file_.size();
  }
  uint64_t tellg() override { return offset_; }
  void seekg(uint64_t offset) override { offset_ = offset; }

  [[nodiscard]] bool ranOut() const { return ranOut_; }

 private:
  std::string_view file_;
  uint64_t offset_ = 0;
  bool ranOut_ = false;
};

template <typename Step>
auto withStream(std::string_view file, Step step) {
  MemoryStream stream(file);
  try {
    return step(stream);
  } catch (const Iex::BaseExc& error) {
    throw stream.ranOut() ? cutShort() : damaged(error.what());
  }
}

// The names of the channels that make the picture, in its order.
std::vector<std::string> chooseChannels(const Imf::ChannelList& channels) {
  std::vector<std::string> names;
  for (auto channel = channels.begin(); channel != channels.end(); ++channel) names.emplace_back(channel.name());
  const auto has = [&](const char* name) { return channels.findChannel(name) != nullptr; };
  if (names.size() == 1) return names;
  std::vector<std::string> chosen;
  if (has("R") && has("G") && has("B")) {
    chosen = {"R", "G", "B"};
  } else if (has("Y") && !has("RY") && !has("X")) {
    chosen = {"Y"};
  } else {
    throw UnreadableImage(fmt::format("it needs channels R, G and B, or only Y, and has {}", join(names, ", ")));
  }
  if (has("A")) chosen.emplace_back("A");
  return chosen;
}

ImageHeader sizeOf(const Imath::Box2i& window) {
  return {int64_t{window.max.x} - window.min.x + 1, int64_t{window.max.y} - window.min.y + 1};
}

}  // namespace

ImageHeader readExrHeader(std::string_view file) {
  return withStream(file, [&](MemoryStream& stream) {
    int version = littleEndianAt<int32_t>(file, 4);
    stream.seekg(8);
    Imf::Header header;
    header.readFrom(stream, version);
    if (header.hasType() && header.type().starts_with("deep")) throw UnreadableImage("deep files are not supported");
    if (header.hasTileDescription()) {
      const Imf::TileDescription& tile = header.tileDescription();
      if (uint64_t{tile.xSize} * tile.ySize > kMostTilePixels) throw damaged("its tiles are too large");
    }
    return sizeOf(header.dataWindow());
  });
}

Image readExr(std::string_view file) {
  return withStream(file, [](MemoryStream& stream) {
    Imf::InputFile exr(stream, 0);
    const Imath::Box2i window = exr.header().dataWindow();
    const ImageHeader size = sizeOf(window);
    const std::vector<std::string> channels = chooseChannels(exr.header().channels());
    Image image = Image::allocate({static_cast<int>(size.width), static_cast<int>(size.height)},
                                  static_cast<int>(channels.size()), SampleType::F32);
    Imf::FrameBuffer destination;
    for (size_t c = 0; c < channels.size(); ++c) {
      destination.insert(channels[c], Imf::Slice::Make(Imf::FLOAT, image.row<float>(0) + c, window, image.pixelBytes(),
                                                       image.rowBytes()));
    }
    exr.setFrameBuffer(destination);
    exr.readPixels(window.min.y, window.max.y);
    image.premultiplied = image.hasAlpha() && exr.header().find(kExrDataAttribute) == exr.header().end();
    return image;
  });
}

}  // namespace glshot
