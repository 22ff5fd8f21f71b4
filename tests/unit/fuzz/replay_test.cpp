#include "base/atomic_file.h"
#include "base/limits.h"
#include "fuzz/sandbox.h"
#include "fuzz/targets.h"
#include "load/load.h"
#include "support/scratch.h"

namespace glshot {
namespace {

// Each folder is named after its target.
void replay(const Path& folders) {
  const std::map<std::string, void (*)(std::string_view)> targets{
      {"scene", fuzz::scene}, {"shader", fuzz::shader}, {"shadertoy", fuzz::shadertoy},
      {"job", fuzz::job},     {"model", fuzz::model},   {"options", fuzz::options}};
  const fuzz::Sandbox sandbox;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(GLSHOT_SOURCE_DIR / folders)) {
    if (entry.is_directory()) continue;
    const auto target = targets.at(entry.path().parent_path().filename());
    EXPECT_NO_THROW(target(readFile(entry, limits::kMebibyte))) << entry.path();
  }
}

TEST(Fuzz, SeedsPass) { replay("tests/fuzz/seeds"); }

TEST(Fuzz, InputsThatOnceFailedPass) { replay("tests/fuzz/regressions"); }

TEST(Fuzz, NoPathLeadsOutOfTheSandbox) {
  const Scratch outside;
  const Path file = absolute(outside.write("outside.json", "{}"));
  const fuzz::Sandbox sandbox;
  for (const std::string& path : {file.string(), relative(file).string()}) {
    writeFile("a.json", fmt::format(R"({{"extends": "{}"}})", path));
    EXPECT_TRUE(errorOf([] {
                  InputFiles files;
                  Document({"a.json"}, {}, files);
                }).ends_with("the path leads out of the sandbox"))
        << path;
  }
}

}  // namespace
}  // namespace glshot
