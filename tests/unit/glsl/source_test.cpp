#include "glsl/source/source.h"

#include <gmock/gmock.h>

#include <random>

#include "glsl/source/lexer.h"
#include "support/scratch.h"

namespace glshot {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class SourceTest : public testing::Test {
 protected:
  SharedShader load(std::string_view text) {
    files = {};
    return loadShader(scratch.write("a.frag", text), folders, files);
  }

  InputFiles files;
  std::string refusal(std::string_view text) {
    return errorOf([&] { load(text); });
  }

  Scratch scratch;
  std::vector<Path> folders;
};

TEST(Lexer, CommentsAndContinuationsDoNotFoolIt) {
  const glsl::CleanText cleaned =
      glsl::clean("a/**/b\r\n\r// c \\\nstill\nlo\\\r\nwp /\\\n* x\n*/ d\n#define X /*\n*/ 1\n#include \"a//b\"");
  EXPECT_EQ(cleaned.text, "a b\nlowp  \nd\n#define X   1\n#include \"a//b\"\n");
  EXPECT_THAT(cleaned.lineIndices, ElementsAre(0, 4, 7, 8, 10));
}

TEST_F(SourceTest, VersionMayFollowAByteOrderMarkCommentsAndBlankLines) {
  const SharedShader shader = load("\xEF\xBB\xBF// caf\xE9 \xD6\xD0\r\n\r\n/* */ # version 310 es\r\nvoid main() {}");
  EXPECT_EQ(shader->declared.version, 310);
  EXPECT_EQ(shader->text, "void main() {}\n");
  EXPECT_EQ(load("// #version 330\n#if 0\n#version 330\n#endif")->declared.version, 100);
}

TEST_F(SourceTest, NamesTheCauseOfUnreadableText) {
  EXPECT_EQ(refusal("\n#version 330 core\n"),
            "a.frag:2: error: #version 330 is desktop GLSL, and glshot runs GLSL ES; use \"#version 300 es\"\n"
            "  #version 330 core");
  EXPECT_EQ(refusal("int a；"),
            "a.frag:1:6: error: this line holds a full-width semicolon (U+FF1B); replace it with \";\"\n"
            "  int a；\n       ^");
  EXPECT_THAT(refusal("#version 300"), HasSubstr("this version is written \"#version 300 es\""));
  EXPECT_THAT(refusal("int\u200B a;"), HasSubstr("1:4: error: this line holds an invisible character"));
  EXPECT_THAT(refusal("#include “b.glsl”"), HasSubstr("1:10: error: this line holds a curly quote (U+201C)"));
  EXPECT_THAT(refusal("int \xE9;"), HasSubstr("a byte that is not ASCII (0xE9)"));
  EXPECT_THAT(refusal("int a;\n/* b\n"), HasSubstr("2:1: error: this comment is never closed"));
  EXPECT_EQ(refusal(std::string("\xFF\xFEv\0o\0", 6)),
            "a.frag: error: the shader is saved as UTF-16; save it as UTF-8");
}

TEST_F(SourceTest, ReadsTheInterface) {
  const SharedShader shader = load(R"(#version 310 es
    #define TEXTURE sampler2D
    struct Light { vec3 color; };
    uniform Light lights[2], sun;  // uniform float commented;
    layout(std140) uniform Block { mat4 member; };
    uniform highp TEXTURE picture;
    layout(binding = 1) readonly buffer Before { float a[]; };
    buffer After { float b[]; };
    #ifdef A
    in vec2 uv;
    void f(in float parameter) {
    #else
    flat in vec2 uv;
    void f() {
    #endif
    }
    uniform int late;
    void main() {})");
  EXPECT_THAT(shader->declared.uniforms, ElementsAre("lights", "sun", "member", "late"));
  EXPECT_THAT(shader->declared.samplers, ElementsAre("picture"));
  EXPECT_THAT(shader->declared.storageBlocks, ElementsAre("Before", "After"));
  EXPECT_THAT(shader->declared.readOnlyStorageBlocks, ElementsAre("Before"));
  EXPECT_THAT(shader->declared.inputs, ElementsAre("uv"));
  EXPECT_TRUE(shader->declared.hasMain);
  EXPECT_FALSE(shader->mayDeclare("parameter"));
  EXPECT_TRUE(shader->mentions("sun"));
  EXPECT_FALSE(shader->mentions("light"));
  EXPECT_FALSE(shader->mentions("commented"));
}

TEST_F(SourceTest, AMacroMayDeclareWhatTheShaderMentions) {
  const SharedShader shader = load("#define KNOB(name) uniform float name;\nKNOB(speed)\n");
  EXPECT_TRUE(shader->mayDeclare("speed"));
  EXPECT_FALSE(shader->mayDeclare("sped"));
}

TEST_F(SourceTest, AMainUnderAnIfGivesWayToShadertoy) {
  const std::string both =
      "void mainImage(out vec4 c, vec2 p) { c = vec4(iTime); }\n#ifdef A\nvoid main() {}\n#endif\n";
  EXPECT_FALSE(load(both)->declared.hasMain);
  EXPECT_TRUE(load("uniform float iTime;\n" + both)->declared.hasMain);
}

TEST_F(SourceTest, IncludesAreRelativeToTheirFileAndThenToTheFolders) {
  scratch.write("lib/one.glsl", "#include \"two.glsl\"\n#include <three.glsl>\none");
  scratch.write("lib/two.glsl", "#pragma once\ntwo");
  scratch.write("more/two.glsl", "wrong");
  scratch.write("more/three.glsl", "#include \"..\\lib\\two.glsl\"\nthree");
  folders = {"more"};
  const SharedShader shader = load("#include \"lib/one.glsl\"");
  EXPECT_EQ(shader->text, "#ifndef glshot_once_2\n#define glshot_once_2\ntwo\n#endif\nthree\none\n");
  EXPECT_THAT(files.paths(), testing::IsSupersetOf({"a.frag", "lib/one.glsl", "lib/two.glsl", "more/three.glsl"}));
}

TEST_F(SourceTest, AnUnguardedCycleShowsItsChain) {
  scratch.write("b.glsl", "\n#include \"c.glsl\"");
  scratch.write("c.glsl", "#include \"b.glsl\"");
  EXPECT_EQ(refusal("#include \"b.glsl\""),
            "b.glsl:2: error: \"c.glsl\" is included in a cycle; add #pragma once or an #ifndef guard\n"
            "  #include \"c.glsl\"\n  included from c.glsl:1\n  included from b.glsl:2\n  included from a.frag:1");
}

TEST_F(SourceTest, GuardedFilesThatAllIncludeEachOtherAppearOnce) {
  constexpr int kFiles = 40;
  std::string includes;
  for (int index = 0; index < kFiles; ++index) includes += fmt::format("#include \"{}.glsl\"\n", index);
  for (int index = 0; index < kFiles; ++index) {
    scratch.write(fmt::format("{}.glsl", index),
                  fmt::format("#ifndef F{0}\n#define F{0}\n{1};\n#endif", index, includes));
  }
  EXPECT_EQ(std::ranges::count(load(includes)->text, ';'), kFiles);
}

TEST_F(SourceTest, AGuardedFileIsReadAgainWhereItsFirstReadingIsInDoubt) {
  scratch.write("b.glsl", "#ifndef B\n#define B\n;\n#endif");
  const auto readings = [&](const std::string& before) {
    return std::ranges::count(load(before + "\n#include \"b.glsl\"")->text, ';');
  };
  EXPECT_EQ(readings("#include \"b.glsl\""), 1);
  EXPECT_EQ(readings("#ifdef X\n#include \"b.glsl\"\n#endif"), 2);
  EXPECT_EQ(readings("#include \"b.glsl\"\n#undef B"), 2);
  EXPECT_EQ(readings("#define C\n#ifndef C\n#define C\n#include \"b.glsl\"\n#endif"), 2);
}

TEST_F(SourceTest, IncludesHaveLimits) {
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

TEST_F(SourceTest, APieceInAJsonStringIsLocatedAtItsOwnLine) {
  const auto json = std::make_shared<TextFile>(TextFile{"s.json", "[\"/*\",\n\"*/ int a;\\nint b；\"]"});
  const std::vector<SourcePiece> pieces{{"/*", {json, 1}}, {"*/ int a;\nint b；", {json, 7}}};
  EXPECT_THAT(errorOf([&] { assembleShader(pieces, ".", {}, files); }), testing::StartsWith("s.json:2:18: error:"));
}

// Each line of code states its own place, so the map can be checked against the text.
TEST_F(SourceTest, TheLineMapIsRightForAnyIncludeTree) {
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
          default: text += fmt::format("{}:{}", file, line);
        }
      }
      scratch.write(std::to_string(file), text);
    }
    files = {};
    const SharedShader shader = loadShader("0", {}, files);
    const std::vector<std::string_view> lines = glsl::split(shader->text, '\n');
    ASSERT_EQ(lines.size(), shader->map.lines.size());
    for (size_t index = 0; index < lines.size(); ++index) {
      if (lines[index].starts_with('#')) continue;
      ASSERT_EQ(shader->map.locate(shader->map.lines[index]).describe(), lines[index]) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace glshot
