#include "run/output/fingerprint.h"

#include "base/hash.h"
#include "scene/digest.h"

namespace glshot {

uint64_t digestOfScene(const SinkContext& context) {
  // A new field stops this compiling, until it is known whether it changes a file.
  const auto& [path, format, quality, bits, compression, fromTarget, resume] = context.options.output;
  return hashBytes(
      fmt::format("{} {} {} {} {} {} {:?}", GLSHOT_VERSION, context.options.device, context.job.destination.format,
                  quality, bits, static_cast<int>(compression), fromTarget),
      digestOfPictures(context.scene));
}

std::string fingerprintOf(uint64_t sceneDigest, Size size, FrameRange frames) {
  const std::string picture = fmt::format("{}x{} {} {}", size.width, size.height, frames.first, frames.count);
  return fmt::format("{:016x}", hashBytes(picture, sceneDigest));
}

}  // namespace glshot
