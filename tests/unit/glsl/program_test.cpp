#include "glsl/program.h"

#include <gmock/gmock.h>

#include "glsl/stock.h"
#include "support/scratch.h"

namespace glshot {
namespace {

using testing::HasSubstr;
using testing::Not;

SharedShader shaderOf(const std::string& name, const std::string& text) {
  const SourcePiece piece{text, {std::make_shared<TextFile>(TextFile{name, text}), 0}};
  InputFiles files;
  return assembleShader({&piece, 1}, ".", {}, files);
}

PreparedProgram fullScreen(const std::string& fragment, const ProgramOptions& options = {}) {
  ProgramSource source{.fragment = shaderOf("a.frag", fragment), .defines = {{"A", "1"}}, .fullScreen = true};
  source.vertex = fullScreenVertexShader(*source.fragment);
  return prepareProgram(source, options);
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
  const ProgramSource source{shaderOf("a.vert", "void main() {}"),
                             shaderOf("a.frag", "#version 300 es\nvoid main() {}")};
  EXPECT_EQ(errorOf([&] { prepareProgram(source, {}); }),
            "a.frag: error: the fragment shader is #version 300 es but the vertex shader (a.vert) is #version 100; "
            "give both the same #version, which is 100 where there is none");
}

TEST(Program, OnlyAShaderWithALoopIsProbed) {
  const std::string plain = "void main() { /* for */ }";
  EXPECT_EQ(fullScreen(plain, {.probeLoops = true}).stages[1].text, fullScreen(plain).stages[1].text);
  const PreparedProgram looping = fullScreen("#define SPIN for (;;)\n" + plain, {.probeLoops = true});
  EXPECT_THAT(looping.stages[0].text, Not(HasSubstr(kLoopProbeBlock)));
  EXPECT_THAT(looping.stages[1].text, HasSubstr(kLoopProbeBlock));
}

TEST(Program, TheVertexStageIsSharedOnlyWhenItFeedsEveryInput) {
  const std::string reads = " void main() { gl_FragColor = vec4(uv.x); }";
  EXPECT_TRUE(fullScreen("varying vec2 uv;" + reads).vertexIsShareable);
  EXPECT_FALSE(fullScreen("varying vec3 uv;" + reads).vertexIsShareable);
  EXPECT_FALSE(fullScreen("#define INPUT(name) varying vec2 name;\nINPUT(uv)" + reads).vertexIsShareable);
  EXPECT_FALSE(fullScreen("varying vec2 uv;" + reads, {.tiled = true}).vertexIsShareable);
}

}  // namespace
}  // namespace glshot
