#include "verify/compare_files.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "base/text.h"
#include "compare/visibility.h"
#include "media/read_ahead.h"

namespace glshot {
namespace {

// One of the two files. A still is a clip of one frame.
class ComparedFile {
 public:
  void open(const Path& path) {
    InputFiles files;
    clip_ = openClip(path, 1, files);
    if (clip_ && clip_->isSound())
      throw badInput(Location::ofFile(path), "cannot compare \"{}\": it has no picture", path.string());
    if (clip_) return reader_.emplace(Playback{clip_}, FrameReader::Options{}).expect(0);
    still = files.defer(path, limits::kImageFileBytes);
    picture = decodeImage(still->bytes(), path);
  }

  [[nodiscard]] int frames() const { return clip_ ? static_cast<int>(clip_->times.starts.size()) : 1; }

  // When a frame is replaced. Stills and numbered images have no times of their own.
  [[nodiscard]] std::optional<double> endOf(int frame) const {
    if (frames() == 1 || clip_->isNumbered()) return std::nullopt;
    return frame + 1 < frames() ? clip_->times.starts[frame + 1] : clip_->times.seconds;
  }

  // Past the end, the last frame stays.
  void advanceTo(int frame) {
    if (reader_ && frame < frames()) picture = reader_->take(frame);
    if (reader_ && frame + 1 < frames()) reader_->expect(frame + 1);
    visibility.add(picture);
  }

  Image picture;
  SharedFile still;
  Visibility visibility;

 private:
  SharedClip clip_;
  std::optional<ReadAhead> reader_;
};

// Empty if both files have the frame, and show it for the same time.
std::string differenceInTime(const std::array<ComparedFile, 2>& sides, int frame) {
  constexpr double kCoarsestTick = 0.0101;  // GIF's
  if (frame >= std::min(sides[0].frames(), sides[1].frames()))
    return fmt::format("there should be {}, and there are {}", counted(sides[0].frames(), "frame"), sides[1].frames());
  const std::optional<double> expected = sides[0].endOf(frame);
  const std::optional<double> actual = sides[1].endOf(frame);
  if (!expected || !actual || std::abs(*expected - *actual) <= kCoarsestTick) return "";
  return fmt::format("it should be shown until {:.3f} s, and is until {:.3f} s", *expected, *actual);
}

void keepWorst(Comparison& worst, const Comparison& next) {
  const Comparison before = std::exchange(worst, next);
  if (!next.passed) return;
  worst.differingPixels = std::max(next.differingPixels, before.differingPixels);
  worst.maxDifference = std::max(next.maxDifference, before.maxDifference);
  worst.flip = std::max(next.flip, before.flip);
}

}  // namespace

FileComparison compareFiles(const std::array<Path, 2>& files, const Tolerance& tolerance, int threads) {
  std::array<ComparedFile, 2> sides;
  parallelFor(2, threads, [&](size_t side) { sides[side].open(files[side]); });
  FileComparison result;
  for (int frame = 0; frame < std::max(sides[0].frames(), sides[1].frames()) && result.failure.empty(); ++frame) {
    for (ComparedFile& side : sides) side.advanceTo(frame);
    const Comparison comparison = compareImages(sides[0].picture, sides[1].picture, tolerance, threads);
    keepWorst(result.comparison, comparison);
    const bool isInBoth = frame < std::min(sides[0].frames(), sides[1].frames());
    result.failure =
        isInBoth && !comparison.passed ? explainFailure(comparison, tolerance) : differenceInTime(sides, frame);
    if (result.failure.empty() || (sides[0].still && sides[1].still)) continue;
    result.frame = frame;
    result.failure = fmt::format("frame {} is the first that differs: {}", frame, result.failure);
  }
  result.comparison.passed = result.failure.empty();
  for (size_t side = 0; side < 2; ++side) {
    if (result.comparison.passed && sides[side].visibility.isInvisible()) {
      throw badInput(Location::ofFile(files[side]),
                     "the picture holds colour but is wholly transparent, so it would pass whatever changed; give it "
                     "an alpha of 1");
    }
    result.pictures[side] = std::move(sides[side].picture);
    result.stills[side] = sides[side].still;
  }
  return result;
}

Image firstPictureOf(const Path& file) {
  ComparedFile opened;
  opened.open(file);
  opened.advanceTo(0);
  return std::move(opened.picture);
}

}  // namespace glshot
