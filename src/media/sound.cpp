#include "media/sound.h"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <kissfft/kissfft.hh>
#include <numbers>

#include "base/lru_cache.h"
#include "media/ffmpeg.h"

namespace glshot {
namespace {

constexpr int kWindowSamples = 2048;
constexpr int kStepSamples = SoundSamples::kRate / 60;
constexpr double kSmoothing = 0.8;
constexpr int kSmoothedSteps = 80;  // what came before weighs less than the quietest level
constexpr double kQuietestDecibels = -100;
constexpr double kLoudestDecibels = -30;

using Window = std::array<float, kWindowSamples>;
using Spectrum = std::array<double, kSoundTextureSize.width>;

uint8_t toByte(double level) { return level > 0 ? static_cast<uint8_t>(std::min(level, 255.0)) : 0; }

class SoundReader : public FrameReader {
 public:
  explicit SoundReader(const Playback& playback)
      : samples_(std::get<SoundSamples>(playback.clip->content)), loops_(playback.loop) {
    for (int n = 0; n < kWindowSamples; ++n) {
      const double angle = 2 * std::numbers::pi * n / kWindowSamples;
      blackman_[n] = 0.42 - 0.5 * std::cos(angle) + 0.08 * std::cos(2 * angle);
    }
  }

  Image read(int64_t position) override {
    Spectrum smoothed{};
    for (int step = kSmoothedSteps - 1; step >= 0; --step) {
      const Spectrum& spectrum = spectrumBefore(position - int64_t{step} * kStepSamples);
      for (size_t bin = 0; bin < smoothed.size(); ++bin)
        smoothed[bin] = std::lerp(spectrum[bin], smoothed[bin], kSmoothing);
    }
    const Window wave = windowBefore(position);
    Image image = Image::allocate(kSoundTextureSize, 1, SampleType::U8);
    for (size_t x = 0; x < smoothed.size(); ++x) {
      const double decibels = 20 * std::log10(smoothed[x]);
      image.row(0)[x] = toByte(128 * (1.0 + wave[x]));
      image.row(1)[x] = toByte(255 * (decibels - kQuietestDecibels) / (kLoudestDecibels - kQuietestDecibels));
    }
    return image;
  }

 private:
  // There is silence before the start, and after the end of a sound that does not loop.
  [[nodiscard]] Window windowBefore(int64_t end) const {
    Window window{};
    const int64_t begin = end - kWindowSamples;
    for (int64_t at = std::max<int64_t>(begin, 0); at < end && (loops_ || at < samples_.count);) {
      const int64_t first = at % samples_.count;
      const int64_t count = std::min(end - at, samples_.count - first);
      checked(pread(samples_.file.descriptor(), &window[at - begin], count * sizeof(float), first * sizeof(float)),
              "pread");
      at += count;
    }
    return window;
  }

  // Consecutive frames share most of their steps.
  const Spectrum& spectrumBefore(int64_t end) {
    std::string key = std::to_string(std::max<int64_t>(end, 0));
    if (const Spectrum* known = spectra_.find(key)) return *known;
    std::array<double, kWindowSamples> shaped{};
    std::ranges::transform(windowBefore(end), blackman_, shaped.begin(), std::multiplies());
    std::array<std::complex<double>, kWindowSamples / 2> bins;
    transform_.transform_real(shaped.data(), bins.data());
    bins[0].imag(0);  // which holds the highest frequency
    Spectrum spectrum{};
    for (size_t bin = 0; bin < spectrum.size(); ++bin) spectrum[bin] = std::sqrt(std::norm(bins[bin])) / kWindowSamples;
    return spectra_.insert(std::move(key), spectrum, 1);
  }

  const SoundSamples& samples_;
  bool loops_;
  std::array<double, kWindowSamples> blackman_{};
  kissfft<double> transform_{kWindowSamples / 2, false};
  LruCache<Spectrum> spectra_{size_t{8} * kSmoothedSteps};
};

}  // namespace

SoundSamples decodeSound(const MediaClip& clip, double statedSeconds) {
  SoundSamples samples;
  Arguments arguments{"ffmpeg", "-nostdin", "-loglevel", "repeat+error"};
  append(arguments, inputArguments(clip.files.front()));
  // Left and right count a half each, as in a browser.
  append(arguments,
         {"-map", fmt::format("0:{}", clip.soundStream.value()), "-af",
          fmt::format("aresample={}:rematrix_maxval=1,aformat=flt:channel_layouts=mono", SoundSamples::kRate), "-f",
          "f32le", "pipe:1"});
  Ffmpeg ffmpeg(arguments, {.output = samples.file.descriptor()}, clip.name);
  if (const Ending ending = ffmpeg.wait(); !ending.succeeded()) throw ffmpeg.failureToRead(ending);
  samples.count = lseek(samples.file.descriptor(), 0, SEEK_END) / static_cast<off_t>(sizeof(float));
  const std::vector<std::string> messages = ffmpeg.messages();
  requireDecodedSound(messages, clip.name);
  // A file that is cut short can end in just one broken packet.
  constexpr double kWholeShare = 0.97;
  if (!messages.empty() && static_cast<double>(samples.count) < kWholeShare * statedSeconds * SoundSamples::kRate)
    throw damagedClip(clip.name, messages.front());
  if (samples.count <= 0) throw cannotReadClip(clip.name, "its sound is empty");
  return samples;
}

std::unique_ptr<FrameReader> makeSoundReader(const Playback& playback) {
  return std::make_unique<SoundReader>(playback);
}

}  // namespace glshot
