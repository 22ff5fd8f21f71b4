#include "glsl/syntax/loops.h"
#include "unit/glsl/shaders.h"

namespace glshot {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string failureOf(const SharedShader& shader) {
  const std::optional<Diagnostic>& failure = shader->facts.failure;
  return failure ? fmt::format("{}: {}", failure->place.line, failure->message) : "";
}

std::vector<std::string> namesOf(const DeclaredNames& names) {
  std::vector<std::string> all;
  for (const DeclaredName& name : names) {
    all.push_back(fmt::format("{} {}{}{}", name.type->describe(), name.name, name.isRead ? " read" : "",
                              name.isWritten ? " written" : ""));
  }
  return all;
}

TEST(Syntax, OfEveryDialectAndStageIsAnalysed) {
  const auto cases = std::to_array<std::pair<Stage, std::string>>({
      {Stage::Fragment, R"(#version 100
        precision mediump float;
        struct uint { float layout; }; uniform uint buffer; invariant gl_FragColor;
        float smooth(float case, const in vec2[2]); ;
        void main(void) { float sample = buffer.layout; while (bool more = sample < 1.0) sample++; })"},
      {Stage::Vertex, R"(#version 110
        varying vec4 gl_TexCoord[2];
        void main() { float half_of(float); gl_TexCoord[0] = gl_TextureMatrix[0] * gl_MultiTexCoord0; })"},
      {Stage::Geometry, R"(#version 330 core
        layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
        in Corner { vec3 normal; } corners[]; out Face { flat vec3 normal; };
        void main() { for (int i = 0; i < gl_in.length(); ++i) { normal = corners[i].normal * 2; EmitVertex(); } })"},
      {Stage::TessControl, R"(#version 420
        layout(vertices = 4) out; patch out float level; out gl_PerVertex { vec4 gl_Position; } gl_out[];
        struct S { float a[2]; mat2 m; }; const S s = {{1, 2,}, {{1, 0}, vec2(0, 1)}};
        void main() { precise float x = s.a[1]; gl_out[gl_InvocationID].gl_Position = vec4(x); barrier(); })"},
      {Stage::Fragment, R"(#version 460
        subroutine vec4 Shade(vec3 n); subroutine(Shade) vec4 red(vec3 n) { return vec4(1, 0, 0, 1); }
        subroutine uniform Shade shade; uniform double scale = 2; layout(origin_upper_left) in vec4 gl_FragCoord; out vec4 color;
        void main() { switch (int(scale)) { case 1: case 2: { color = shade(vec3(0)); break; } default: discard; } do {} while (false); })"},
  });
  for (const auto& [stage, text] : cases) {
    const SharedShader shader = shaderOf(text, stage);
    EXPECT_EQ(failureOf(shader), "") << text;
    EXPECT_NE(shader->tree->main, nullptr);
  }
}

TEST(Syntax, NamesMeanTheirInnermostDeclaration) {
  const SharedShader shader = shaderOf(R"(const int n = 2; struct S { int n; };
    void main() {
      float n[n];
      { vec2 n = vec2(n[1]); n; }
      for (S S; false; ) S.n;
      n;
    })");
  std::vector<std::string> types;
  for (const glsl::Statement& statement : shader->tree->statements) {
    if (statement.kind == glsl::Statement::Kind::Expression) types.push_back(statement.expression->type->describe());
  }
  EXPECT_EQ(failureOf(shader), "");
  EXPECT_THAT(types, ElementsAre("vec2", "int", "float[2]"));
}

TEST(Syntax, ExpressionsKnowTheirAccessConstancyPrecisionAndConversion) {
  const SharedShader shader = shaderOf(R"(#version 330
    precision mediump float; void f(out float a, inout float b);
    void main() { lowp vec2 v[2]; highp float h; const int k = 1; f(v[k].x, h); h = v[0].y * k + sin(2.0); })");
  std::vector<std::string> written;
  std::vector<std::string> constant;
  std::vector<std::string> converted;
  std::vector<std::string> high;
  for (const glsl::Expression& expression : shader->tree->expressions) {
    const std::string text = spellingOf(*shader->tree, expression.span);
    if (expression.access != glsl::Access::Read)
      written.push_back(text + (expression.access == glsl::Access::Write ? "" : " too"));
    if (expression.isConstant && expression.kind != glsl::Expression::Kind::Literal) constant.push_back(text);
    if (expression.convertedTo != nullptr) converted.push_back(text);
    if (expression.precision == glsl::Precision::High) high.push_back(text.substr(0, 3));
  }
  EXPECT_THAT(written, ElementsAre("v", "v [ k ]", "v [ k ] . x", "h too", "h"));
  EXPECT_THAT(constant, ElementsAre("k", "k", "sin ( 2.0 )"));
  EXPECT_THAT(converted, ElementsAre("k"));
  EXPECT_THAT(high, ElementsAre("h", "h", "h ="));
}

TEST(Syntax, AFailureIsLocatedAndLeavesTheRestAnalysed) {
  const SharedShader mistyped = shaderOf("void main() {\nfloat a = 1;\nb = a; }");
  EXPECT_EQ(failureOf(mistyped), "2: int stands where float is needed");
  EXPECT_TRUE(mistyped->tree->isParsed);
  const SharedShader broken = shaderOf("uniform float a;\nvoid main() { a a }");
  EXPECT_EQ(failureOf(broken), R"(2: "a" is unexpected)");
  EXPECT_THAT(namesOf(broken->facts.uniforms), ElementsAre("float a read written"));
}

TEST(Syntax, DeepNestingIsRefusedUnderAStatedLimit) {
  const auto refusalOf = [](const std::string& body) {
    return errorOf([&] { shaderOf("void main() { float a; " + body); });
  };
  for (const std::string_view opening :
       {"(", "{", "- ", "a = ", "a[", "sin(", "if (true) ", "struct { ", "true ? a : "}) {
    EXPECT_THAT(refusalOf(repeated(opening, 1100)), HasSubstr("nests deeper than the limit of 1000")) << opening;
  }
  for (const std::string_view link : {"a + ", "a, ", "if (true) ; else "}) {
    EXPECT_THAT(refusalOf(repeated(link, 10100) + "a; }"), HasSubstr("more than the limit of 10000")) << link;
    EXPECT_EQ(failureOf(shaderOf("void main() { float a; " + repeated(link, 9000) + "a; }")), "");
  }
}

TEST(Facts, AreOfTheCodeThatIsKeptAndCanRun) {
  const SharedShader shader = shaderOf(R"(#version 310 es
    #define KNOB(name, size) uniform float name[size];
    KNOB(weights, 2 + 2) uniform highp sampler2D picture, spare;
    uniform Look { vec4 tint; float a; } look;
    buffer Before { float before[]; }; buffer After { float after[]; }; buffer Both { uint count; } both;
    #ifdef WIDE
    in vec4 uv; uniform int absent;
    #else
    layout(location = 1) flat in vec2 uv;
    #endif
    layout(location = 1) out vec3 colors[2];
    void unused() { after[0] = texture(spare, uv).r + look.a; discard; }
    void main() { after[0] = before[0] * weights[1] + look.tint.a + texture(picture, uv).r; atomicAdd(both.count, 1u); })");
  const ShaderFacts& facts = shader->facts;
  EXPECT_THAT(namesOf(facts.samplers), ElementsAre("sampler2D picture read", "sampler2D spare"));
  EXPECT_THAT(namesOf(facts.uniforms), ElementsAre("float[4] weights read", "vec4 tint read", "float a"));
  EXPECT_EQ(facts.uniforms[0].usedLength, 2);
  EXPECT_EQ(facts.uniforms[0].where.describe(), "a.frag:3:10");
  EXPECT_EQ(facts.uniforms[1].instance, "look");
  EXPECT_EQ(facts.inputs.at(0).qualifiers, "layout(location = 1) flat ");
  EXPECT_THAT(std::vector({facts.outputAt(0), facts.outputAt(2), facts.outputAt(3)}),
              ElementsAre(nullptr, &facts.outputs[0], nullptr));
  EXPECT_FALSE(facts.discards);
  EXPECT_TRUE(facts.writesMemory);
  std::vector<std::pair<bool, bool>> storage;
  for (const DeclaredName& block : facts.storageBlocks) storage.emplace_back(block.isRead, block.isWritten);
  EXPECT_THAT(storage, ElementsAre(std::pair(true, false), std::pair(false, true), std::pair(true, true)));
}

TEST(Loops, AreBoundedOnlyWhereThatIsCertain) {
  const auto turnsOf = [](const std::string& body) {
    const SharedShader shader = shaderOf(
        "#version 300 es\nuniform int n; void set(inout int i) {} void ten() { for (int i = 0; i < 9; i++); }"
        "void unused() { for (;;); } void main() {" +
        body + "}");
    EXPECT_EQ(failureOf(shader), "");
    return glsl::mostTurns(*shader->tree);
  };
  EXPECT_EQ(turnsOf(""), 0);
  EXPECT_EQ(turnsOf("ten(); if (n > 0) ten(); else ten();"), 30);
  EXPECT_EQ(turnsOf("const int N = 10; for (int i = N; i >= 2; i -= 2) ten();"), 6 + 60);
  EXPECT_EQ(turnsOf("for (float x = 0.0; x < 1.0; x += 0.25) for (uint j = 0u; j < 2u; ++j);"), 6 + 18);
  EXPECT_GE(turnsOf("float large[100000];"), 100000);
  for (const char* endless :
       {"while (n > 0);", "for (int i = 0; i < n; i++);", "for (int i = 0; i < 9; i--);",
        "for (int i = 0; i < 9; i++) i = 0;", "for (int i = 0; i < 9; i++) set(i);",
        "for (int i = 0, j = 0; i < 9; j++);", "for (int i = 0; i != 9; i += 2);", "for (uint i = 3u; i >= 0u; i--);",
        "for (int i = 2147483640; i <= 2147483647; i++);", "for (float x = 1e8; x < 1e8 + 64.0; x++);",
        "for (int i = 0; i < 9; i += 0);", "main();"}) {
    EXPECT_GT(turnsOf(endless), 1e9) << endless;
  }
}

}  // namespace
}  // namespace glshot
