#include <gmock/gmock.h>

#include <atomic>

#include "base/atomic_file.h"
#include "base/lru_cache.h"
#include "base/parallel.h"
#include "base/text.h"
#include "support/scratch.h"

namespace glshot {
namespace {

Location at(std::string text, size_t offset) {
  return {std::make_shared<TextFile>(TextFile{"a.json", std::move(text)}), offset};
}

TEST(Diagnostic, CountsLinesOfAnyEndingAndColumnsInCharacters) {
  EXPECT_EQ(std::string(badInput(at("a\r\nb\rc\n\xC3\xA9 x y\n", 10), "no").what()),
            "a.json:4:3: error: no\n  \xC3\xA9 x y\n    ^");
}

TEST(Diagnostic, ShowsOnlyPartOfAVeryLongLine) {
  const std::string text =
      std::string(badInput(at(std::string(5000, '1') + "x" + std::string(5000, '2'), 5000), "").what());
  EXPECT_THAT(text, testing::StartsWith("a.json:1:5001: error: \n  ...111"));
  EXPECT_LT(text.size(), 300U);
}

TEST(ErrorList, KeepsEachMistakeOnceAndTheHighestStatus) {
  ErrorList errors;
  errors.add(badInput({}, "one"));
  errors.add(environmentFailure({}, "two"));
  errors.add(badInput({}, "one"));
  EXPECT_EQ(errorOf([&] { errors.throwIfAny(); }, Status::Environment), "glshot: error: one\nglshot: error: two");
}

TEST(Suggestion, NamesTheNearestOrListsAll) {
  const std::vector<std::string> known{"size", "clear"};
  EXPECT_EQ(suggestion("szie", known), "; did you mean \"size\"?");
  EXPECT_EQ(suggestion("background", known), "; expected one of \"size\", \"clear\"");
}

TEST(ReadFile, NamesTheCause) {
  const Scratch scratch;
  scratch.write("sky.png", "version https://git-lfs.github.com/spec/v1\n");
  scratch.write("folder/big", std::string((1U << 20U) + 1, 'x'));
  EXPECT_EQ(errorOf([] { readFile("Sky.png", 99); }),
            "Sky.png: error: cannot read \"Sky.png\": no such file; did you mean \"sky.png\"?");
  EXPECT_THAT(errorOf([] { readFile("sky.png", 99); }), testing::HasSubstr("Git LFS pointer"));
  EXPECT_THAT(errorOf([] { readFile("folder", 99); }), testing::HasSubstr("it is a folder"));
  EXPECT_THAT(errorOf([] { readFile("folder/big", 1U << 20U); }), testing::HasSubstr("limit of 1 MiB"));
  EXPECT_THAT(errorOf([] { readFile("/dev/zero", 1U << 20U); }), testing::HasSubstr("limit of 1 MiB"));
}

TEST(AtomicFile, LeavesTheEarlierFileAndNothingElseUnlessCommitted) {
  const Scratch scratch;
  scratch.write("out/a", "old");
  AtomicFile("out/a").write("new");
  EXPECT_EQ(readFile("out/a", 99), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator("out"), {}), 1);
}

TEST(AtomicFile, WritesThroughALinkAndReportsAFullDisk) {
  const Scratch scratch;
  std::filesystem::create_symlink(scratch.write("a", "old"), "link");
  writeFile("link", "new");
  EXPECT_EQ(readFile("a", 99), "new");
  EXPECT_EQ(errorOf([] { writeFile("/dev/full", "x"); }, Status::Environment),
            "/dev/full: error: cannot write the file: No space left on device");
}

TEST(LruCache, DropsTheLeastRecentlyUsed) {
  LruCache<int> cache(2);
  cache.insert("a", 1, 1);
  cache.insert("b", 2, 1);
  cache.find("a");
  cache.insert("c", 3, 1);
  EXPECT_EQ(cache.find("b"), nullptr);
  EXPECT_THAT(cache.find("a"), testing::Pointee(1));
}

TEST(ParallelFor, DoesAllWorkAndRethrowsTheFirstFailure) {
  std::atomic<size_t> sum = 0;
  const auto work = [&](size_t index) {
    sum += index;
    if (index >= 50) throw badInput({}, "{}", index);
  };
  EXPECT_EQ(errorOf([&] { parallelFor(100, 4, work); }), "glshot: error: 50");
  EXPECT_EQ(sum, 4950U);
}

}  // namespace
}  // namespace glshot
