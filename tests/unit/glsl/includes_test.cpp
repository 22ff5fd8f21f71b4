#include <random>

#include "unit/glsl/shaders.h"

namespace glshot {
namespace {

using testing::HasSubstr;

class Includes : public testing::Test {
 protected:
  SharedShader load(std::string_view text) {
    files = {};
    return readShader(ShaderText::ofFile(scratch.write("a.frag", text), files), Stage::Fragment,
                      {.includeFolders = folders}, files);
  }

  InputFiles files;
  std::string refusal(std::string_view text) {
    return errorOf([&] { load(text); });
  }

  Scratch scratch;
  std::vector<Path> folders;
};

TEST_F(Includes, AreRelativeToTheirFileAndThenToTheFolders) {
  scratch.write("lib/one.glsl", "#include \"two.glsl\"\n#include <three.glsl>\none");
  scratch.write("lib/two.glsl", "#pragma once\ntwo");
  scratch.write("more/two.glsl", "wrong");
  scratch.write("more/three.glsl", "#include \"..\\lib\\two.glsl\"\nthree");
  folders = {"more"};
  const SharedShader shader = load("#include \"lib/one.glsl\"");
  EXPECT_EQ(tokensOf(shader), "two three one");
  EXPECT_THAT(files.paths(), testing::IsSupersetOf({"a.frag", "lib/one.glsl", "lib/two.glsl", "more/three.glsl"}));
}

TEST_F(Includes, AnUnguardedCycleShowsItsChain) {
  scratch.write("b.glsl", "\n#include \"c.glsl\"");
  scratch.write("c.glsl", "#include \"b.glsl\"");
  EXPECT_EQ(refusal("#include \"b.glsl\""),
            "b.glsl:2: error: \"c.glsl\" is included in a cycle; add #pragma once or an #ifndef guard\n"
            "  #include \"c.glsl\"\n  included from c.glsl:1\n  included from b.glsl:2\n  included from a.frag:1");
}

TEST_F(Includes, GuardedFilesThatAllIncludeEachOtherAppearOnce) {
  constexpr int kFiles = 40;
  std::string includes;
  for (int index = 0; index < kFiles; ++index) includes += fmt::format("#include \"{}.glsl\"\n", index);
  for (int index = 0; index < kFiles; ++index) {
    scratch.write(fmt::format("{}.glsl", index),
                  fmt::format("#ifndef F{0}\n#define F{0}\n{1};\n#endif", index, includes));
  }
  EXPECT_EQ(std::ranges::count(tokensOf(load(includes)), ';'), kFiles);
}

TEST_F(Includes, AFileMayIncludeItselfAndThenStop) {
  scratch.write("b.glsl", "#ifndef AGAIN\n#define AGAIN\nfirst\n#include \"b.glsl\"\n#else\nsecond\n#endif");
  EXPECT_EQ(tokensOf(load("#include \"b.glsl\"")), "first second");
}

TEST_F(Includes, HaveLimits) {
  for (int index = 0; index < 70; ++index) {
    scratch.write(fmt::format("deep{}.glsl", index), fmt::format("#include \"deep{}.glsl\"", index + 1));
  }
  EXPECT_THAT(refusal("#include \"deep0.glsl\""),
              HasSubstr("deep63.glsl:1: error: includes nest deeper than the limit of 64"));

  scratch.write("wide0.glsl", std::string(1000, 'x'));
  for (int index = 1; index <= 40; ++index) {
    scratch.write(fmt::format("wide{}.glsl", index),
                  fmt::format("#include \"wide{0}.glsl\"\n#include \"wide{0}.glsl\"", index - 1));
  }
  EXPECT_THAT(refusal("#include \"wide40.glsl\""), HasSubstr("the shader is larger than the limit of 16 MiB"));
}

TEST_F(Includes, APieceInAJsonStringIsLocatedAtItsOwnLine) {
  const auto json = std::make_shared<TextFile>(TextFile{"s.json", "[\"/*\",\n\"*/ int a;\\nint b；\"]"});
  const std::vector<SourcePiece> pieces{{"/*", {json, 1}}, {"*/ int a;\nint b；", {json, 7}}};
  EXPECT_THAT(errorOf([&] { readShader({pieces}, Stage::Fragment, {}, files); }),
              testing::StartsWith("s.json:2:18: error:"));
}

// Each line of code states its own place, so the map can be checked against the text.
TEST_F(Includes, TheLineMapIsRightForAnyIncludeTree) {
  constexpr int kFiles = 6;
  for (unsigned seed = 0; seed < 40; ++seed) {
    std::mt19937 random(seed);
    const std::string end = std::array{"\n", "\r\n", "\r"}[seed % 3];
    for (int file = 0; file < kFiles; ++file) {
      std::string text = random() % 2 == 0 ? "#pragma once" : "";
      for (int line = 2; line < 20; ++line) {
        text += end;
        switch (random() % 7) {
          case 0: text += "#line 500"; break;
          case 1: text += "/* a" + end + "b */", ++line; break;
          case 2: text += "// a \\" + end + "b", ++line; break;
          case 3:
            text += file + 1 < kFiles ? fmt::format("#include \"{}\"", file + 1 + random() % (kFiles - file - 1)) : "";
            break;
          default: text += fmt::format("at{}_{}", file, line);
        }
      }
      scratch.write(std::to_string(file), text);
    }
    files = {};
    const SharedShader shader = readShader(ShaderText::ofFile("0", files), Stage::Fragment, {}, files);
    const glsl::Preprocessed& source = shader->tree->source;
    for (const glsl::Token& token : std::span(source.tokens).first(source.tokens.size() - 1)) {
      const Place place = source.lines.locate(token.line).place();
      ASSERT_EQ(fmt::format("at{}_{}", place.file, place.line), token.text()) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace glshot
