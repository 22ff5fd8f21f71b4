#include "run/output/fingerprint.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/limits.h"
#include "base/lru_cache.h"
#include "run/report/json.h"

namespace glshot {
namespace {

// 0 for a file that was only looked for.
uint64_t digestOfFile(const Path& path) {
  const FileStamp stamp = stampOf(path);
  if (stamp == FileStamp()) return 0;
  // A small file can be rewritten within one tick of the clock that stamps it, and costs little to read again.
  if (stamp.bytes < static_cast<int64_t>(limits::kMebibyte)) return hashFile(path);

  static LruCache<uint64_t> digests(256);
  std::string key = fmt::format("{} {} {} {}", stamp.device, stamp.inode, stamp.bytes, stamp.changedNanoseconds);
  const uint64_t* known = digests.find(key);
  return known ? *known : digests.insert(std::move(key), hashFile(path), 1);
}

std::string describeOverrides(const Overrides& overrides, const Job& job) {
  // Sizes and times are taken from the scene, where they are resolved. The rest do not change a frame.
  const auto& [sizePlan, scale, fit, samples, clear, opaque, frames, firstFrame, fps, time, uniforms, textures, defines,
               includeFolders, tolerance] = overrides;
  std::string text = fmt::format("{} {}x{} {} {} {}", scale.value_or(1), fit.value_or(Size()).width,
                                 fit.value_or(Size()).height, samples.value_or(0), clear.value_or(""), opaque);
  for (const auto& [name, value] : uniforms) text += fmt::format(" set {:?} {:?}", name, value);
  for (const auto& [name, value] : defines) text += fmt::format(" define {:?} {:?}", name, value);
  for (const auto& [name, path] : textures) {
    const auto chosen = job.textures.find(name);
    text += fmt::format(" texture {:?} {}", name, digestOfFile(chosen == job.textures.end() ? path : chosen->second));
  }
  return text;
}

}  // namespace

uint64_t digestOfScene(const SinkContext& context) {
  const OutputOptions& output = context.options.output;
  const Timeline& timeline = context.scene.timeline;
  uint64_t digest =
      hashBytes(fmt::format("{} {} {:?} {} {} {} {} {} {} {:?}", GLSHOT_VERSION, context.options.device,
                            context.variant.suffix, timeline.fps, timeline.startSeconds, context.job.destination.format,
                            output.quality, output.bits, static_cast<int>(output.compression), output.fromTarget));
  digest = hashBytes(describeOverrides(context.options.overrides, context.job), digest);
  digest = hashBytes(pictureKeysOfJob(context.job.input.jobLine), digest);
  for (const Path& file : context.scene.files) {
    if (const uint64_t content = digestOfFile(file)) digest = hashBytes(std::to_string(content), digest);
  }
  return digest;
}

std::string fingerprintOf(uint64_t sceneDigest, Size size, FrameRange frames) {
  const std::string picture = fmt::format("{}x{} {} {}", size.width, size.height, frames.first, frames.count);
  return fmt::format("{:016x}", hashBytes(picture, sceneDigest));
}

}  // namespace glshot
