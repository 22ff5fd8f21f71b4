#include "glsl/program.h"

#include "glsl/passes/edits.h"
#include "glsl/shadertoy.h"
#include "glsl/stock.h"
#include "unit/glsl/shaders.h"

namespace glshot {
namespace {

using testing::HasSubstr;
using testing::Not;

SharedShader fragmentOf(const std::string& text) {
  InputFiles files;
  return readFragmentShader(ShaderText::named("a.frag", text), {}, {}, files);
}

PreparedProgram fullScreen(const std::string& text, const ProgramOptions& options = {}) {
  const SharedShader fragment = fragmentOf(text);
  return prepareProgram({.stages = {fullScreenVertexShader(*fragment), fragment}, .fullScreen = true}, options);
}

TEST(Edits, ComposeInAnyOrder) {
  const SharedShader shader = shaderOf("float a, b; float c = a / (b / a);");
  const auto divide = [](const glsl::Expression& any, glsl::Edits& edits) {
    if (any.text == "/") edits.replace(any.span, fmt::format("over({}, {})", any.operand(1).span, any.operand(0).span));
  };
  const auto watch = [](const glsl::Expression& any, glsl::Edits& edits) {
    if (any.text != "b") edits.wrap(any.span, "see(", ")");
    if (any.text == "a") edits.respell(any.token, "x");
  };
  for (const bool dividesFirst : {false, true}) {
    glsl::Edits edits(*shader->tree);
    for (const glsl::Expression& any : shader->tree->expressions) dividesFirst ? divide(any, edits) : watch(any, edits);
    for (const glsl::Expression& any : shader->tree->expressions) dividesFirst ? watch(any, edits) : divide(any, edits);
    std::string text = edits.print("", "").text;
    std::erase_if(text, isspace);
    EXPECT_EQ(text, "floata,b;floatc=see(over(see(over(see(x),b)),see(x)));");
  }
}

TEST(Shadertoy, IsKnownByWhatThePreprocessorKeeps) {
  const std::string entry = "void mainImage(out vec4 c, vec2 p) { c = vec4(iTime); }\n";
  EXPECT_TRUE(fragmentOf(entry + "#if 0\nvoid main() {}\n#endif")->isShadertoy);
  EXPECT_TRUE(fragmentOf(entry + "#if HW_PERFORMANCE\nstruct S { int main; };\n#endif")->isShadertoy);
  EXPECT_TRUE(fragmentOf(entry + "#ifndef A\nvoid main() {}\n#endif")->isShadertoy);
  EXPECT_FALSE(fragmentOf("uniform float iTime;\n" + entry + "#ifndef A\nvoid main() {}\n#endif")->isShadertoy);
  EXPECT_TRUE(fragmentOf(entry + "void f() { vec4 main = vec4(1); }")->isShadertoy);
  EXPECT_FALSE(fragmentOf(entry + "void main() {}")->isShadertoy);
  EXPECT_FALSE(fragmentOf("#if 0\n" + entry + "#endif")->isShadertoy);
}

// Mesa forgives much that the specification does not.
TEST(Program, GeneratedTextIsLegalForGlslang) {
  const std::string body = R"(
    uniform float u; uniform int n; struct Inner { float a[2]; mat2 m; }; struct Outer { Inner inner[40]; } outer;
    float late = u, list[100]; struct Hit { vec2 at; }; Hit get(out Inner made, float) { if (u > 0.0) return Hit(vec2(u)); }
    void main() {
      for (Inner s, t; s.a[0] < u; ) { if (u > 2.0) discard; s.a[n] /= late; }
      struct { vec2 v[3]; } unnamed, other; if (u > 1.0) Inner alone;
      { Inner Inner; get(Inner, atan(u, late)); }
      COLOR = smoothstep(u, late, gl_FragCoord) / mod(gl_FragCoord, late) + vec4(outer.inner[n].m / list[n]);
    })";
  const Scratch scratch;
  std::string names;
  for (const std::string heading :
       {"#define COLOR gl_FragColor", "#extension GL_EXT_draw_buffers : require\n#define COLOR gl_FragData[n]",
        "#version 300 es\nout vec4 colors[gl_MaxDrawBuffers];\n#define COLOR colors[1]"}) {
    for (const ProgramOptions& options : {ProgramOptions{}, ProgramOptions{true, true, true, true}}) {
      for (const PreparedStage& stage : fullScreen(heading + body, options).stages) {
        const char* kind = stage.source->stage == Stage::Vertex ? "vert" : "frag";
        names += " " + scratch.write(fmt::format("{}.{}", names.size(), kind), stage.text).string();
      }
    }
  }
  EXPECT_THAT(glslang(names), Not(HasSubstr("ERROR")));
}

// Mesa packs a block of no layout tightly by itself, so no picture shows this there.
TEST(Program, BlocksGetALayoutThatMeansTheSameOnEveryDriver) {
  std::string text = fullScreen(
                         "#version 310 es\nbuffer A { float a[]; }; layout(packed) uniform U { float u; };"
                         "layout(std140) buffer; buffer B { float b[]; }; void main() {}")
                         .stages[1]
                         .text;
  std::erase_if(text, isspace);
  EXPECT_THAT(text, HasSubstr("layout(std430)buffer;layout(binding=0)bufferA{floata[];};"
                              "layout(std140)uniform;layout(std140)uniformU{floatu;};"
                              "layout(std140)buffer;layout(binding=1)bufferB"));
}

TEST(Program, ZeroingAHugeStructIsRefusedUnderAStatedLimit) {
  std::string text = "struct S0 { float a; };";
  for (int level = 1; level < 60; ++level) text += fmt::format("struct S{0} {{ S{1} a, b; }};", level, level - 1);
  EXPECT_THAT(
      errorOf([&] { fullScreen(text + "\nvoid main() { S59 s; }"); }),
      HasSubstr("a.frag:2: error: with the code that glshot adds, the shader is larger than the limit of 64 MiB"));
}

TEST(Program, SetsThePointSizeOnlyWhenAsked) {
  const std::string fragment = "void main() {}";
  EXPECT_THAT(fullScreen(fragment, {.setPointSize = true}).stages[0].text, HasSubstr("gl_PointSize = 1.0;"));
  EXPECT_THAT(fullScreen(fragment).stages[0].text, Not(HasSubstr("gl_PointSize")));
}

TEST(Program, ReadsTheLogsOfSeveralDrivers) {
  const PreparedStage stage = fullScreen("// title\nvoid main() {\n  gl_FragColor = tint;\n}").stages[1];
  const auto line = 1 + std::count(stage.text.begin(), stage.text.begin() + stage.text.find("tint"), '\n');
  for (const std::string& log : {fmt::format("0:1(1): warning: no\n0:{0}(9): error: why\n0:{0}(1): error: so\n", line),
                                 fmt::format("0(1) : warning C7022: no\n0({}) : error C1008: why\n", line),
                                 fmt::format("ERROR: 0:{}: why\r\n", line)}) {
    EXPECT_STREQ(compileError(stage, log).what(), "a.frag:3: error: why\n    gl_FragColor = tint;");
  }
  EXPECT_STREQ(compileError(stage, "out of memory\n").what(),
               "a.frag: error: the fragment shader does not compile: out of memory");
}

TEST(Program, RefusesStagesOfDifferentVersions) {
  const ProgramSource source{{shaderOf("void main() {}", Stage::Vertex), shaderOf("#version 300 es\nvoid main() {}")}};
  EXPECT_EQ(errorOf([&] { prepareProgram(source, {}); }),
            "a.frag: error: the fragment shader is #version 300 es but the vertex shader (a.vert) is #version 100; "
            "give both the same #version, which is 100 where there is none");
}

TEST(Program, OnlyAStageWhoseLoopsMayRunLongIsProbed) {
  const std::string brief = "void main() { for (int i = 0; i < 100; i++); }";
  EXPECT_EQ(fullScreen(brief, {.probeLoops = true}).stages[1].text, fullScreen(brief).stages[1].text);
  const PreparedProgram looping = fullScreen("void main() { for (;;); }", {.probeLoops = true});
  EXPECT_THAT(looping.stages[0].text, Not(HasSubstr(kChannelBlock)));
  EXPECT_THAT(looping.stages[1].text, HasSubstr(kChannelBlock));
  ASSERT_EQ(looping.asDeclared.size(), 1);
  EXPECT_THAT(looping.asDeclared[0].text, testing::StartsWith("#version 100\n"));
}

TEST(Program, TheVertexStageIsSharedOnlyWhenItFeedsEveryInput) {
  const std::string reads = " void main() { gl_FragColor = vec4(uv.x); }";
  EXPECT_TRUE(fullScreen("varying vec2 uv;" + reads).vertexIsShareable);
  EXPECT_FALSE(fullScreen("varying vec3 uv;" + reads).vertexIsShareable);
  EXPECT_FALSE(fullScreen("#define INPUT(name) varying vec3 name;\nINPUT(uv)" + reads).vertexIsShareable);
  EXPECT_FALSE(fullScreen("varying vec2 uv;" + reads, {.tiled = true}).vertexIsShareable);
}

}  // namespace
}  // namespace glshot
