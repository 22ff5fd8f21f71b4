#include "run/output/sound_pass.h"

#include <algorithm>
#include <cmath>

#include "glsl/shadertoy.h"
#include "image/codecs/bytes.h"

namespace glshot {
namespace {

constexpr int kRate = SoundSamples::kRate;
constexpr int64_t kBlockSamples = int64_t{kSoundPassSide} * kSoundPassSide;
constexpr int kSampleBytes = 2 * sizeof(int16_t);

std::string wavHeader(int64_t samples) {
  constexpr int kPlainIntegers = 1;
  return "RIFF" + littleEndian<uint32_t>(36 + samples * kSampleBytes) + "WAVEfmt " + littleEndian<uint32_t>(16) +
         littleEndian<uint16_t>(kPlainIntegers, 2) + littleEndian<uint32_t>(kRate, kRate * kSampleBytes) +
         littleEndian<uint16_t>(kSampleBytes, 16) + "data" + littleEndian<uint32_t>(samples * kSampleBytes);
}

// Red is left and green is right, in rows from the bottom.
std::string samplesOf(const Image& block) {
  std::vector<int16_t> samples;
  samples.reserve(2 * kBlockSamples);
  for (int y = kSoundPassSide - 1; y >= 0; --y) {
    for (int x = 0; x < kSoundPassSide; ++x) {
      for (const float level : std::span(block.row<float>(y) + 4 * x, 2))
        samples.push_back(
            static_cast<int16_t>(std::isnan(level) ? 0 : std::lround(std::clamp(level, -1.0F, 1.0F) * INT16_MAX)));
    }
  }
  return std::string(viewOf(samples.data(), samples.size() * sizeof(int16_t)));
}

}  // namespace

Soundtrack drawSoundPass(const SinkContext& context, TemporaryFile& file) {
  constexpr double kLatestSeconds = 6 * 3600;  // a WAV file's limit
  const Timeline& timeline = context.scene.timeline;
  const double from = timeline.secondsAt(timeline.firstFrame);
  const double to = timeline.secondsAt(timeline.firstFrame + timeline.frames);
  if (to > kLatestSeconds) throw badInput(context.scene.where, "a Sound pass lasts at most 6 hours; use --audio none");
  const auto blockAt = [](double seconds) { return static_cast<int>(std::max(seconds, 0.0) * kRate / kBlockSamples); };

  RenderRequest request{.frames = {{}}, .type = SampleType::F32};
  for (int block = blockAt(from); block <= blockAt(to); ++block) request.frames.front().push_back(block);
  const int64_t samples = kBlockSamples * std::ssize(request.frames.front());
  file.write(wavHeader(samples));
  context.beat();
  context.engine.render(*context.scene.soundPass, request,
                        {[&](Frame block) { file.write(samplesOf(block.image)); }, context.beat});
  return {.file = file.path(),
          .name = context.job.label,
          .length = static_cast<double>(samples) / kRate,
          .from = from - 1.0 * blockAt(from) * kBlockSamples / kRate};
}

}  // namespace glshot
