#include "image/animation_writer.h"

#include <fcntl.h>

#include <cassert>
#include <cerrno>
#include <cmath>

#include "image/codecs/png_chunks.h"
#include "image/codecs/webp_chunks.h"

namespace glshot {
namespace {

constexpr uint8_t kAnimatedWebp = kWebpAnimation | kWebpAlpha;

// Two numbers of 16 bits. The nearest fraction is exact for the usual rates, 30000/1001 among them.
std::string pngDelay(double seconds) {
  constexpr uint32_t kMost = 65535;
  uint32_t best = kMost << 16U | 1U;
  double leastError = HUGE_VAL;
  for (uint32_t count = 1; count <= kMost && leastError > 1e-12; ++count) {
    const double parts = std::clamp<double>(std::round(count / seconds), 1, kMost);
    const double error = std::abs(count / parts - seconds);
    if (error < leastError) std::tie(best, leastError) = std::pair(count << 16U | static_cast<uint32_t>(parts), error);
    if (parts == kMost) break;
  }
  return bigEndian(best);
}

}  // namespace

AnimationWriter::AnimationWriter(Settings settings) : settings_(std::move(settings)), file_(settings_.path) {
  if (file_.temporaryPath().empty())
    throw environmentFailure(Location::ofFile(settings_.path), "cannot write an animation to a pipe or a device");
}

void AnimationWriter::add(std::string_view still) {
  settings_.format == ImageFormat::Png ? addPng(still) : addWebp(still);
  ++added_;
}

void AnimationWriter::addPng(std::string_view still) {
  size_t offset = kPngSignature.size();
  nextPngChunk(still, offset);
  if (added_ == 0) {
    file_.write(std::string(still.substr(0, offset)) + pngTagChunks(settings_.tags) +
                makePngChunk("acTL", bigEndian(settings_.frames) + bigEndian(0)));
  }
  // At the top left, and replacing what is there.
  const std::string area = bigEndian(settings_.size.width) + bigEndian(settings_.size.height) + std::string(8, '\0');
  file_.write(
      makePngChunk("fcTL", bigEndian(pngSequence_++) + area + pngDelay(1 / settings_.fps) + std::string(2, '\0')));
  for (PngChunk chunk; (chunk = nextPngChunk(still, offset)).type == "IDAT";) {
    file_.write(added_ == 0 ? makePngChunk("IDAT", chunk.data)
                            : makePngChunk("fdAT", bigEndian(pngSequence_++).append(chunk.data)));
  }
}

void AnimationWriter::addWebp(std::string_view still) {
  constexpr char kReplaces = 2;
  constexpr int64_t kLongestFrame = 0xFFFFFF;
  const Size size = settings_.size;
  if (added_ == 0) file_.write(webpHeader(size, kAnimatedWebp, 0) + makeWebpChunk("ANIM", std::string(6, '\0')));
  // Each end is rounded, not each length, so that no error adds up.
  const auto millisecondsAt = [&](int frame) -> int64_t { return std::llround(1000.0 * frame / settings_.fps); };
  const int64_t length = std::clamp<int64_t>(millisecondsAt(added_ + 1) - millisecondsAt(added_), 1, kLongestFrame);
  const std::string header =
      std::string(6, '\0') + threeBytes(size.width - 1) + threeBytes(size.height - 1) + threeBytes(length) + kReplaces;
  file_.write(makeWebpChunk("ANMF", std::string(header).append(still.substr(kWebpStartBytes))));
}

void AnimationWriter::finish() {
  assert(added_ == settings_.frames);
  settings_.format == ImageFormat::Png ? file_.write(makePngChunk("IEND", "")) : finishWebp();
  file_.commit();
}

// The header holds the file's length, and the tags hold the checksum of the header too.
void AnimationWriter::finishWebp() {
  const Path& path = file_.temporaryPath();
  const Location where = Location::ofFile(settings_.path);
  file_.write(webpTagChunkStart(settings_.tags));
  const size_t written = stampOf(path).bytes;
  const size_t bytes = written + closingTagBlock(settings_.tags, 0).size();
  if (bytes > UINT32_MAX) throw badInput(where, "a .webp file holds at most 4 GiB; write an .apng or a video");
  const Descriptor start(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  if (!writeAll(start.get(), "RIFF" + littleEndian<uint32_t>(bytes - kWebpChunkHeaderBytes)))
    throw environmentFailure(where, "cannot write the file: {}", std::strerror(errno));
  file_.write(closingTagBlock(settings_.tags, FileParts(path).checksum(written)));
}

}  // namespace glshot
