#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "media/frame_times.h"
#include "media/yuv.h"

namespace glshot {
namespace {

using testing::ElementsAre;

constexpr double kNtsc = 30000.0 / 1001;

// The times of `count` frames and of their end, as a container with that tick holds them.
std::vector<double> roundedEdges(int count, double rate, double tick) {
  std::vector<double> edges;
  for (int frame = 0; frame <= count; ++frame) edges.push_back(std::round(frame / rate / tick) * tick);
  return edges;
}

void expectEachFrameOnce(const FrameTimes& times, int count) {
  for (int frame = 0; frame < count; ++frame) ASSERT_EQ(times.frameAt(frame / times.rate), frame);
  EXPECT_NEAR(times.seconds * times.rate, count, 1e-6);
}

TEST(FrameTimes, RoundedTimesGiveTheirRateBack) {
  for (const double rate : {24.0, kNtsc, 30.0, 60.0}) {
    const FrameTimes times = FrameTimes::measured(roundedEdges(900, rate, 0.001), 0.001, 0.0005, 0);
    EXPECT_DOUBLE_EQ(times.rate, rate);
    expectEachFrameOnce(times, 900);
  }
  EXPECT_DOUBLE_EQ(FrameTimes::measured(roundedEdges(20, 30, 0.01), 0.01, 0.005, 0).rate, 30);
}

TEST(FrameTimes, ACameraThatJittersAndDriftsShowsEachFrameOnce) {
  std::mt19937 random(1);
  std::vector<double> edges = roundedEdges(3000, 30.02, 1.0 / 90000);
  for (size_t frame = 1; frame < edges.size(); ++frame)
    edges[frame] += std::uniform_int_distribution(-90, 90)(random) / 90000.0;
  const FrameTimes times = FrameTimes::measured(edges, 1.0 / 90000, 0.004, 30);
  EXPECT_NEAR(times.rate, 30.02, 0.001);
  expectEachFrameOnce(times, 3000);
}

TEST(FrameTimes, AMissingFrameLeavesTheOthersInPlace) {
  std::vector<double> edges = roundedEdges(6, 30, 0.001);
  edges.erase(edges.begin() + 3);
  const FrameTimes times = FrameTimes::measured(edges, 0.001, 0.004, 0);
  std::vector<int64_t> shown(6);
  for (int frame = 0; frame < 6; ++frame) shown[frame] = times.frameAt(frame / 30.0);
  EXPECT_THAT(shown, ElementsAre(0, 1, 2, 2, 3, 4));
}

TEST(FrameTimes, TimesThatWereChosenStay) {
  const FrameTimes times = FrameTimes::measured({0, 0.1, 0.21, 0.31, 0.43, 0.9}, 0.01, 0.005, 0);
  EXPECT_THAT(times.starts, ElementsAre(0, 0.1, 0.21, 0.31, 0.43));
  EXPECT_DOUBLE_EQ(times.seconds, 0.9);
  EXPECT_DOUBLE_EQ(times.rate, 100);
  EXPECT_THAT((std::array{times.frameAt(-1), times.frameAt(0.209), times.frameAt(0.21), times.frameAt(9)}),
              ElementsAre(0, 1, 2, 4));
}

TEST(FrameTimes, ALastFrameThatIsHeldKeepsItsLength) {
  EXPECT_DOUBLE_EQ(FrameTimes::measured({0, 0.5, 1, 1.73}, 0.01, 0.005, 0).seconds, 1.73);
}

// Blue across the first row of a picture whose luma is 0, where it is 1.772 times the chroma.
std::vector<int> bluesOf(YuvCoding coding) {
  const std::array<uint8_t, 11> planes{0, 0, 0, 0, 0, 128, 168, 248, 128, 128, 128};
  const Image image = yuvToRgba(planes.data(), {5, 1}, YuvLayout::named("yuvj420p").value(), coding, false);
  std::vector<int> chroma(5);
  for (int x = 0; x < 5; ++x) chroma[x] = static_cast<int>(std::lround(image.row(0)[4 * x + 2] / 1.772));
  return chroma;
}

TEST(Yuv, ChromaIsInterpolatedFromWhereItLies) {
  EXPECT_THAT(bluesOf({YuvCoding::Matrix::Bt601, true, true}), ElementsAre(0, 20, 40, 80, 120));
  EXPECT_THAT(bluesOf({YuvCoding::Matrix::Bt601, true, false}), ElementsAre(0, 10, 30, 60, 100));
}

TEST(Yuv, OnlyPlanarFormatsAreNamed) {
  EXPECT_EQ(YuvLayout::named("yuva422p10le").value().frameBytes({3, 3}), 2 * (9 + 6 + 6 + 9));
  for (const char* other : {"yuv410p", "yuv420p10be", "yuyv422", "gbrp", "gray"}) EXPECT_FALSE(YuvLayout::named(other));
}

}  // namespace
}  // namespace glshot
