#include <gmock/gmock.h>

#include <algorithm>
#include <atomic>
#include <numeric>
#include <random>
#include <tuple>

#include "run/plan/shares.h"
#include "run/report/progress_bar.h"
#include "run/workers/frame_queue.h"
#include "support/scratch.h"

namespace glshot {
namespace {

using Picture = std::tuple<std::string, size_t, size_t, int>;  // job, variant, size and frame

std::vector<PlannedJob> randomRun(std::mt19937& random, const std::string& format) {
  const auto upTo = [&](int most) { return std::uniform_int_distribution(1, most)(random); };
  std::vector<PlannedJob> jobs(upTo(5));
  for (size_t index = 0; index < jobs.size(); ++index) {
    jobs[index].job = {.name = std::to_string(index), .destination = {.format = format}};
    for (int variant = 0, variants = upTo(3); variant < variants; ++variant) {
      const SizePlan sizePlan{.size = {upTo(900), upTo(900)}, .frames = {upTo(50), upTo(2) == 1 ? 1 : upTo(200)}};
      jobs[index].plan.variants.push_back({.index = static_cast<size_t>(variant),
                                           .sizes = std::vector<SizePlan>(upTo(3), sizePlan),
                                           .framesAreIndependent = upTo(2) == 1});
    }
  }
  return jobs;
}

void addPictures(const Job& job, const VariantPlan& variant, std::vector<Picture>& pictures) {
  for (size_t size = 0; size < variant.sizes.size(); ++size) {
    const FrameRange frames = variant.sizes[size].frames;
    for (int frame = frames.first; frame < frames.end(); ++frame) {
      pictures.emplace_back(job.name, variant.index, size, frame);
    }
  }
}

// What the workers of one shard draw, sorted.
std::vector<Picture> picturesOf(std::vector<PlannedJob> jobs, Shard shard, int workers) {
  keepShard(jobs, shard);
  std::vector<Picture> pictures;
  for (const auto& [job, plan] : jobs) {
    for (const VariantPlan& variant : plan.variants) {
      for (const VariantPlan& piece : splitVariant(variant, job.destination, workers, false))
        addPictures(job, piece, pictures);
    }
  }
  std::ranges::sort(pictures);
  return pictures;
}

TEST(Shares, ShardsAndWorkersPartitionTheWorkEvenly) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    std::mt19937 random(seed);
    const std::vector<PlannedJob> jobs = randomRun(random, "png");
    std::vector<Picture> whole;
    for (const auto& [job, plan] : jobs) {
      for (const VariantPlan& variant : plan.variants) addPictures(job, variant, whole);
    }
    const int shards = std::uniform_int_distribution(1, 40)(random);
    std::vector<Picture> gathered;
    for (int index = 0; index < shards; ++index) {
      const std::vector<Picture> share = picturesOf(jobs, {index, shards}, 1 + index % 5);
      EXPECT_LE(share.size() - whole.size() / shards, 1U) << "seed " << seed;
      gathered.insert(gathered.end(), share.begin(), share.end());
    }
    EXPECT_TRUE(gathered == whole) << "seed " << seed;
  }
}

TEST(Shares, AVideoIsNeverCut) {
  const VariantPlan variant{.sizes = {{.frames = {5, 900}}}, .framesAreIndependent = true};
  const std::vector<PlannedJob> jobs{{{.destination = {.format = "mp4"}}, {{variant}}}};
  EXPECT_EQ(picturesOf(jobs, {0, 2}, 4).size(), 900U);
  EXPECT_EQ(picturesOf(jobs, {1, 2}, 4).size(), 0U);
  EXPECT_EQ(splitVariant(variant, jobs[0].job.destination, 4, true).size(), 1U);
}

TEST(Shares, OnlyIndependentFramesAreSplitAmongWorkers) {
  VariantPlan variant{.sizes = {{.size = {64, 64}, .frames = {0, 900}}}};
  EXPECT_EQ(splitVariant(variant, {}, 4, true).size(), 1U);
  variant.framesAreIndependent = true;
  EXPECT_EQ(splitVariant(variant, {}, 4, true).size(), 4U);
  variant.sizes[0].size = {1920, 1080};
  EXPECT_EQ(splitVariant(variant, {}, 4, true).size(), 1U);
}

class CountingSink : public Sink {
 public:
  std::vector<PictureResult> prepare(RenderRequest& /*request*/) override { return {}; }
  void process(Delivery& delivery) override {
    if (delivery.frame.number % 3 == 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    if (delivery.frame.number >= failsFrom) throw badInput({}, "frame {}", delivery.frame.number);
  }
  void commit(Delivery& /*delivery*/) override { ++committed; }

  int failsFrom = INT_MAX;
  std::atomic<int> committed = 0;
};

// Returns the most frames that the pipeline held once push() had returned.
int pushFrames(CountingSink& sink, int count, Size size, std::vector<int>& done) {
  FrameQueue queue(sink, 4, count, [&](const PictureResult& result) { done.push_back(result.frame); });
  int mostHeld = 0;
  for (int number = 0; number < count; ++number) {
    queue.push({.number = number, .image = {.size = size}});
    mostHeld = std::max(mostHeld, number + 1 - sink.committed);
  }
  queue.finish();
  return mostHeld;
}

TEST(FrameQueue, KeepsTheOrderAndHoldsFewFrames) {
  for (const auto& [size, mostHeld] : {std::pair{Size{8, 8}, 5}, {{4096, 4096}, 1}, {{16384, 16384}, 0}}) {
    CountingSink sink;
    std::vector<int> done;
    EXPECT_LE(pushFrames(sink, 60, size, done), mostHeld);
    std::vector<int> all(60);
    std::iota(all.begin(), all.end(), 0);
    EXPECT_EQ(done, all);
  }
}

TEST(FrameQueue, ThrowsTheEarliestFailure) {
  CountingSink sink;
  sink.failsFrom = 3;
  std::vector<int> done;
  EXPECT_EQ(errorOf([&] { pushFrames(sink, 60, {8, 8}, done); }), "glshot: error: frame 3");
  EXPECT_THAT(done, testing::ElementsAre(0, 1, 2));
}

TEST(ProgressBar, ShowsRateAndTimeLeft) {
  EXPECT_EQ(progressLine(50, 200, 25), "[#####               ] 50/200  2.0 frames/s  1:15 left");
  EXPECT_EQ(progressLine(0, 9, 1), "[                    ] 0/9");
}

}  // namespace
}  // namespace glshot
