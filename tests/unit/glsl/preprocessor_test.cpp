#include <random>

#include "unit/glsl/shaders.h"

namespace glshot {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string preprocessed(const std::string& text) { return tokensOf(shaderOf(text)); }

std::string refusalOf(const std::string& text) {
  return errorOf([&] { shaderOf(text); });
}

// Each case is a file of its own, and glslang's text is split into tokens as glshot's is.
void expectSameAsGlslang(const std::string& version, const std::vector<std::string>& cases) {
  const Scratch scratch;
  std::string names;
  for (size_t index = 0; index < cases.size(); ++index) {
    names += " " + scratch
                       .write(fmt::format("{}.frag", index),
                              fmt::format("#version {}\n{}\nEND_OF_CASE\n", version, cases[index]))
                       .string();
  }
  const std::string output = glslang("-E" + names);
  size_t start = 0;
  for (const std::string& text : cases) {
    const size_t end = output.find("END_OF_CASE", start);
    ASSERT_NE(end, std::string::npos) << output.substr(start);
    EXPECT_EQ(preprocessed(fmt::format("#version {}\n{}", version, text)),
              preprocessed(output.substr(start, end - start)))
        << text;
    start = output.find('\n', end);
  }
}

TEST(Preprocessor, ExpandsMacrosAsGlslangDoes) {
  expectSameAsGlslang(
      "300 es",
      {
          "#define A B + 1\n#define B A * 2\nA; B;",
          "#define f(x) x + f(x)\nf(1); f (2); f\n(3); f; f + (4);",
          "#define f(x, y) [x|y]\nf((a, b), c) f(, ) f(f(1, 2), f(3, 4))",
          "#define call(f) f(1)\n#define twice(x) x x\ncall(twice) twice(twice(a))",
          "#define name f\n#define f(x) <x>\nname(1) name name (2)",
          "#define none() nothing\n#define spaced (x) x\nnone() none( ) spaced(1)",
          "#define A 1\nA\n#undef A\nA\n#define A 2\nA\n#define A 2",
          "#define N(x) -x\n#define M -\nN(-1) M-1 a M M b",
          "#define LONG a \\\n + b /* c\n d */ + e\nLONG lo\\\nwp",
          "#if 0\n#if what ever\n#else\n#error no\n#endif\n#elif 1\nsecond\n#elif 1\nthird\n#else\nlast\n#endif",
          "#define A\n#if defined A && defined(A) && !defined B\nyes\n#endif\n#ifndef B\nno\n#endif",
          "#if 0 && B || 1 || C\nshort\n#endif\n#if 010 == 8 && 0x1F == 31\nbases\n#endif",
          "__VERSION__ GL_ES GL_FRAGMENT_PRECISION_HIGH",
          "\n\n__LINE__\n#define HERE __LINE__\nHERE\n#line 100\n__LINE__\n#line 7 3\n\n__LINE__ __FILE__",
          "  #  define  A  1\n#\nA a<<=b>>=c^^d++ +e 1.5e+3+.5",
      });
  expectSameAsGlslang("450",
                      {
                          "#define CAT(a, b) a##b\n#define xy joined\nCAT(x, y) CAT(x, 1) CAT(<, =)",
                          "#define CAT(a, b) a##b\n#define LATE(a, b) CAT(a, b)\n#define N 3\nCAT(vec, N) LATE(vec, N)",
                          "#if UNDEFINED\nwrong\n#elif defined GL_ES\nwrong\n#else\nGL_core_profile\n#endif",
                      });
  expectSameAsGlslang("120", {"#line 10\n__LINE__ __VERSION__"});
}

std::string randomCondition(std::mt19937& random, int depth) {
  constexpr auto kOperators =
      std::to_array({"+", "-", "*", "<", ">", "<=", ">=", "==", "!=", "&", "^", "|", "&&", "||"});
  const auto operand = [&] { return randomCondition(random, depth - 1); };
  switch (depth == 0 ? 0 : random() % 8) {
    case 0: return random() % 4 == 0 ? "SUM" : std::to_string(random() % 7);
    case 1: return fmt::format("{} {}", "-~!+"[random() % 4], operand());
    case 2: return fmt::format("({})", operand());
    case 3:
      return fmt::format("({} {} {})", random() % 50, std::array{"/", "%", "<<", ">>"}[random() % 4], 1 + random() % 3);
    default: {
      const std::string left = operand();
      const char* symbol = kOperators[random() % kOperators.size()];
      return fmt::format("{} {} {}", left, symbol, operand());
    }
  }
}

TEST(Preprocessor, EvaluatesConditionsAsGlslangDoes) {
  std::mt19937 random(1);
  std::string text = "#define SUM 1 + 2\n";
  for (int index = 0; index < 300; ++index) {
    const std::string condition = randomCondition(random, 3);
    for (int bit = 0; bit < 3; ++bit)
      text += fmt::format("#if ({}) >> {} & 1\nc{}_{}\n#endif\n", condition, bit, index, bit);
  }
  expectSameAsGlslang("300 es", {text});
}

TEST(Preprocessor, RefusesWhatGlslangRefuses) {
  const Scratch scratch;
  const auto cases = std::to_array<std::pair<std::string, std::string>>({
      {"#if A\n#endif", R"(2:5: error: "A" is no macro)"},
      {"#if 1 +\n#endif", "2: error: this directive's expression is unfinished"},
      {"#if 1 / 0\n#endif", "1 / 0 has no value"},
      {"#if 1.0\n#endif", R"(unexpected "1.0")"},
      {"#if defined\n#endif", R"("defined" takes the name of one macro)"},
      {"#if 1", "2: error: this #if is never closed"},
      {"#endif", "this #endif has no #if"},
      {"#if 1\n#else\n#else\n#endif", "4: error: this #else follows an #else"},
      {"#ifdef A B\n#endif", R"(unexpected "B" at the end of #ifdef)"},
      {"#define A 1\n#define A 2", R"(3: error: the macro "A" is already defined, as "1")"},
      {"#define GL_MINE", "is reserved"},
      {"#undef __LINE__", "is reserved"},
      {"#define f(a, a)", "must be different names"},
      {"#define f(a) a\nint x = f(1, 2);", R"(3: error: the macro "f" takes 1 argument, and is given 2)"},
      {"#define f(a) a\nint x = f(1", "is never closed"},
      {"#define f(a) a##a\nint f(x);", "GLSL ES has no ## operator"},
      {"#error too  old", "2: error: #error too old"},
      {"#defin A", "there is no directive #defin"},
      {"#extension all : enable", "this directive is written"},
      {"int a; #define A", R"(a "#" must be the first thing on its line)"},
  });
  std::string names;
  for (size_t index = 0; const auto& [text, message] : cases) {
    const std::string whole = "#version 300 es\n" + text + "\n";
    EXPECT_THAT(refusalOf(whole), HasSubstr(message));
    names += " " + scratch.write(fmt::format("case{}.frag", index++), whole).string();
  }
  const std::string output = glslang(names);
  for (size_t index = 0; index < cases.size(); ++index) {
    EXPECT_THAT(output, testing::ContainsRegex(fmt::format("case{}.frag\n(WARNING[^\n]*\n)?ERROR", index)))
        << cases[index].first;
  }
}

TEST(Preprocessor, ReadsTextAsPeopleSaveIt) {
  const SharedShader shader =
      shaderOf("\xEF\xBB\xBF// caf\xE9 \xD6\xD0\r\n\r/* */ # version 310 es\r\na/**/b /\\\n* x\n*/ c");
  EXPECT_EQ(shader->version.number, 310);
  EXPECT_EQ(tokensOf(shader), "a b c");
  EXPECT_EQ(preprocessed("#ifdef __VERSION__\na // b \\\n c\n#endif"), "a");
  EXPECT_EQ(shaderOf("// #version 330\n#if 0\n#version 330\n#endif")->version.number, 100);
  EXPECT_EQ(preprocessed("#define NOTE caf\u00e9\n#if 0\n\u6ce8\n#endif\n#pragma \u6ce8\nint"), "int");
}

TEST(Preprocessor, NamesTheCauseOfUnreadableText) {
  EXPECT_EQ(refusalOf("int a；"),
            "a.frag:1:6: error: this line holds a full-width semicolon (U+FF1B); replace it with \";\"\n"
            "  int a；\n       ^");
  EXPECT_THAT(refusalOf("#version 300"), HasSubstr("this version is written \"#version 300 es\""));
  EXPECT_THAT(refusalOf("int\u200B a;"), HasSubstr("1:4: error: this line holds an invisible character"));
  EXPECT_THAT(refusalOf("#define\u00A0A"), HasSubstr("1:8: error: this line holds an invisible character"));
  EXPECT_THAT(refusalOf("#include “b.glsl”"), HasSubstr("1:10: error: this line holds a curly quote (U+201C)"));
  EXPECT_THAT(refusalOf("int \xE9;"), HasSubstr("a byte that is not ASCII (0xE9)"));
  EXPECT_THAT(refusalOf("int a;\n/* b\n"), HasSubstr("2:1: error: this comment is never closed"));
  EXPECT_EQ(refusalOf(std::string("\xFF\xFEv\0o\0", 6)),
            "a.frag: error: the shader is saved as UTF-16; save it as UTF-8");
}

TEST(Preprocessor, TheLineMacroInACallOfSeveralLines) {
  EXPECT_EQ(preprocessed("#define HERE __LINE__\n#define F(a, b) HERE a b\nF(__LINE__,\n__LINE__\n)"), "5 3 4");
}

TEST(Preprocessor, AppliesDefinesBeforeTheText) {
  const ShaderSettings settings{{{"NAME", "gain"}, {"TWICE(x)", "x + x"}}};
  EXPECT_EQ(tokensOf(shaderOf("#version 300 es\n#ifdef NAME\nTWICE(NAME)\n#endif", Stage::Fragment, settings)),
            "gain + gain");
}

TEST(Preprocessor, AsksTheDriverOnlyAboutItsOwnMacros) {
  std::vector<std::string> asked;
  const ShaderSettings settings{.driverMacros = [&](const GlslVersion& version, std::string_view name) {
    asked.push_back(fmt::format("{} {}", version.number, name));
    return name == "GL_EXT_there";
  }};
  const std::string text =
      "#version 310 es\n#if defined MINE || defined GL_EXT_frag_depth || defined GL_EXT_absent\na\n"
      "#elif GL_ES && GL_EXT_there\nb\n#endif\n#extension GL_EXT_other : enable";
  EXPECT_EQ(tokensOf(shaderOf(text, Stage::Fragment, settings)), "b");
  EXPECT_THAT(asked, ElementsAre("310 GL_EXT_absent", "310 GL_EXT_there"));
}

TEST(Preprocessor, KeepsCommentsTestedMacrosAndTheLinesOfArguments) {
  const SharedShader shader =
      shaderOf("/* head */\n#define F(x) (x)\n#if 0\n#ifdef BUFFER_0\n#endif\n#endif\nF(\na) // tail");
  const glsl::Preprocessed& source = shader->tree->source;
  EXPECT_THAT(source.testedMacros, ElementsAre("BUFFER_0"));
  ASSERT_EQ(source.comments.size(), 2);
  EXPECT_EQ(source.comments[1].text, "// tail");
  EXPECT_EQ(source.lines.locate(source.comments[1].line).line(), 8);
  EXPECT_EQ(shader->tree->locate(0).line(), 7);
  EXPECT_EQ(shader->tree->locate(1).describe(), "a.frag:8:1");
}

TEST(Preprocessor, RefusesBombsUnderStatedLimits) {
  std::string doubling = "#define M0 x\n";
  std::string vanishing = "#define M0\n";
  for (int level = 1; level < 60; ++level) {
    for (std::string* text : {&doubling, &vanishing})
      *text += fmt::format("#define M{0} M{1} M{1}\n", level, level - 1);
  }
  for (const std::string& text : {doubling + "M59", vanishing + "#if M59\n#endif",
                                  "#define f(x) x x\n" + repeated("f(", 60) + "a" + repeated(")", 60)}) {
    EXPECT_THAT(refusalOf(text), HasSubstr("macros expand to more than the limit of 16 MiB"));
  }
  EXPECT_THAT(refusalOf("#define f(x) x\n" + repeated("f(", 1100) + repeated(")", 1100)),
              HasSubstr("macro calls nest deeper than the limit of 1000"));
  EXPECT_THAT(refusalOf("#if " + repeated("(", 100000) + "\n#endif"), HasSubstr("nests deeper than the limit of 1000"));
}

}  // namespace
}  // namespace glshot
