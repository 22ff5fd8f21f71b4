#include "base/text.h"
#include "unit/glsl/shaders.h"

// Holds the types that glshot gives to expressions to those of Khronos's reference compiler.
namespace glshot {
namespace {

constexpr std::string_view kEsTypes = "bool int uint float bvec2 ivec2 uvec3 vec2 vec3 vec4 mat2 mat3 mat2x3 mat3x2";

// Every type has an overload of tag, whose result is an array of a length of its own. An exact match wins over any
// conversion, so glslang accepts "float r[N] = tag(expression);" only for the one type.
class TypeOracle {
 public:
  TypeOracle(std::string version, std::string declarations)
      : version_(std::move(version)), heading_(std::move(declarations)) {
    for (const std::string_view scalar : split(version_.ends_with("es") ? "0 1 2 3" : "0 1 2 3 4", ' ')) {
      for (int shape = 0; shape < 16; ++shape) {
        const auto kind = static_cast<glsl::Scalar>(scalar[0] - '0');
        const auto [rows, columns] = std::pair(shape % 4 + 1, shape / 4 + 1);
        if (columns == 1 || (rows > 1 && kind >= glsl::Scalar::Float))
          addType(glsl::numericType(kind, rows, columns)->name);
      }
    }
  }

  // An expression that glshot cannot type must be an error for glslang too.
  void expectAgreement(const std::vector<std::string>& expressions, Stage stage = Stage::Fragment) const {
    const std::vector<std::string> types = typesOf(expressions, stage);
    std::vector<std::string> statements;
    for (size_t index = 0; index < expressions.size(); ++index) {
      const auto tag = std::ranges::find(types_, types[index]);
      statements.push_back(tag == types_.end() ? expressions[index]
                                               : fmt::format("{{ float r[{}] = tag(({})); }}", tag - types_.begin() + 1,
                                                             expressions[index]));
    }
    const Scratch scratch;
    const std::string name =
        std::array{"a.vert", "a.tesc", "a.tese", "a.geom", "a.frag", "a.comp"}.at(static_cast<size_t>(stage));
    const std::string log = glslang("-C " + scratch.write(name, shaderWith(statements)).string());
    for (size_t index = 0; index < expressions.size(); ++index) {
      const size_t error = log.find(fmt::format("ERROR: 0:{}:", index + 3));
      EXPECT_EQ(error != std::string::npos, types[index] == "an unknown type")
          << expressions[index] << " is " << types[index] << "\n"
          << log.substr(std::min(error, log.size()), 150);
    }
    EXPECT_THAT(log, testing::Not(testing::ContainsRegex("0:[12]:|syntax error|terminated")));
  }

 private:
  void addType(std::string_view name) {
    types_.emplace_back(name);
    heading_ += fmt::format("float[{0}] tag({1} x) {{ float r[{0}]; return r; }} {1} a_{1};", types_.size(), name);
  }

  [[nodiscard]] std::string shaderWith(const std::vector<std::string>& statements) const {
    return fmt::format("#version {}\nprecision highp float; {} void main() {{\n{};\n}}", version_, heading_,
                       fmt::join(statements, ";\n"));
  }

  [[nodiscard]] std::vector<std::string> typesOf(const std::vector<std::string>& expressions, Stage stage) const {
    const SharedShader shader = shaderOf(shaderWith(expressions), stage);
    if (shader->tree->main == nullptr) throw Error({shader->facts.failure.value()});
    std::vector<std::string> types;
    for (const glsl::Statement* statement : shader->tree->main->body->children)
      types.push_back(statement->expression->type->describe());
    return types;
  }

  std::string version_;
  std::string heading_;
  std::vector<std::string> types_;
};

std::vector<std::string> everyOperation(std::string_view types) {
  std::vector<std::string> all;
  for (const std::string_view left : split(types, ' ')) {
    for (const std::string_view form : split("-a_{} !a_{} ~a_{} a_{}++ --a_{} a_{}[1]", ' '))
      all.push_back(fmt::format(fmt::runtime(form), left));
    for (const std::string_view right : split(types, ' ')) {
      for (const std::string_view symbol : split("+ * / % << & < == && ^^ = *= ,", ' '))
        all.push_back(fmt::format("a_{} {} a_{}", left, symbol, right));
      all.push_back(fmt::format("a_bool ? a_{} : a_{}", left, right));
    }
  }
  return all;
}

std::vector<std::string> listOf(std::string_view expressions) {
  std::vector<std::string> all;
  for (const std::string_view expression : split(expressions, ';')) all.emplace_back(expression);
  return all;
}

TEST(Types, OfOperatorsInEs) { TypeOracle("310 es", "").expectAgreement(everyOperation(kEsTypes)); }

TEST(Types, OfOperatorsWithImplicitConversions) {
  TypeOracle("450", "").expectAgreement(
      everyOperation("bool int uint float double ivec2 uvec2 vec2 dvec2 vec3 mat2 dmat2 mat3x2"));
}

// Each function is called with every list of these types, up to its longest overload.
TEST(Types, OfBuiltInFunctions) {
  std::vector<std::string> calls;
  const auto addCalls = [&](std::string_view names, std::string_view first, std::string_view second = "",
                            std::string_view third = "") {
    std::vector<std::string> lists{""};
    for (const std::string_view types : {first, second, third}) {
      if (types.empty()) break;
      for (const std::string& list : std::exchange(lists, {})) {
        for (const std::string_view type : split(types, ' '))
          lists.push_back(fmt::format("{}{}a_{}", list, list.empty() ? "" : ", ", type));
      }
    }
    for (const std::string_view name : split(names, ' ')) {
      for (const std::string& list : lists) calls.push_back(fmt::format("{}({})", name, list));
    }
  };
  const std::string_view some = "int uint float double ivec3 vec3 dvec3";
  addCalls(
      "radians sin atan acosh exp2 sqrt inversesqrt abs sign floor roundEven fract isnan length normalize "
      "floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat bitCount findMSB unpackHalf2x16 unpackUnorm4x8 "
      "unpackDouble2x32",
      some);
  addCalls("dFdx fwidthFine", "int vec3 mat2");
  addCalls("packSnorm2x16 packUnorm4x8 packDouble2x32 any not transpose determinant",
           "vec2 vec4 uvec2 bvec3 mat3 dmat2");
  addCalls("atan pow mod min max step distance dot cross reflect", some, some);
  addCalls("lessThan notEqual outerProduct matrixCompMult", "vec2 ivec2 vec3 mat2x3", "vec2 uvec2 vec3 mat2x3");
  addCalls("clamp smoothstep fma faceforward", "float vec3 dvec3", "int float vec3", "float vec3");
  addCalls("mix", "float ivec3 vec3", "float ivec3 vec3", "bool float bvec3 vec3");
  std::ranges::copy(
      listOf("inverse(a_mat3);transpose(a_mat4x2);modf(a_vec2, a_vec2);frexp(a_vec3, a_ivec3);ldexp(a_float, a_int);"
             "refract(a_vec3, a_vec3, a_float);uaddCarry(a_uint, a_uint, a_uint);bitfieldExtract(a_uvec2, 1, 2);"
             "bitfieldInsert(a_ivec3, a_ivec3, 1, 2);bitfieldReverse(a_uint);clamp(a_uvec2, 1u, 2u);nothing(1.0)"),
      std::back_inserter(calls));
  TypeOracle("450", "").expectAgreement(calls);
}

TEST(Types, OfSampling) {
  const std::string samplers =
      "uniform sampler2D plain; uniform isampler3D deep; uniform usamplerCubeArray cubes; uniform sampler2DShadow "
      "shadow;"
      "uniform sampler1DArray rows; uniform samplerBuffer list; uniform sampler2DMS many; layout(r32ui) uniform "
      "uimage2D image;"
      "layout(binding = 0) uniform atomic_uint counter;";
  TypeOracle("450 compatibility", samplers)
      .expectAgreement(listOf(
          "texture(plain, a_vec2);textureLod(deep, a_vec3, 0.0);texture(cubes, a_vec4);texture(shadow, a_vec3);"
          "textureGather(shadow, a_vec2, 0.5);texelFetch(many, a_ivec2, 1);textureSize(plain, 0);textureSize(deep, 0);"
          "textureSize(cubes, 0);textureSize(rows, 0);textureSize(list);textureQueryLod(plain, "
          "a_vec2);textureQueryLevels(deep);"
          "imageLoad(image, a_ivec2);imageSize(image);imageAtomicAdd(image, a_ivec2, "
          "1u);atomicCounterIncrement(counter);"
          "texture2D(plain, a_vec2);shadow2D(shadow, a_vec3);texture(a_vec2, a_vec2)"));
}

TEST(Types, OfNamesConstructorsAndOverloads) {
  const std::string declarations =
      "struct S { vec3 color; float list[2]; }; S s[3]; float grid[2][3]; uniform Block { mat3 turn; } block;"
      "int f(int x) { return x; } vec2 f(float x) { return vec2(x); } bool f(double x) { return true; } uint f(vec2 x, "
      "out float y) { return 1u; }";
  TypeOracle("450", declarations)
      .expectAgreement(listOf(
          "1;1u;0x1E;1.;.5e-3;1e3;2.5f;2.5lf;true;s[1].color.zy;s[1].list[0];s.length();grid[1].length();grid[1][2];"
          "block.turn[1];"
          "a_vec4.stp.yy;a_float.xxx;a_vec2.z;a_mat2.x;s[0].absent;undeclared;vec3(1);mat2(a_vec4);ivec2(a_mat3);"
          "S(a_vec3, float[](1, 2)).list[1];float[2](1.0, 2.0)[0];float[][](float[](1.0), float[](2.0))[1][0];S(1.0, "
          "2.0).color;"
          "f(1);f(1.0);f(1.0lf);f(1u);f(a_ivec2, a_double);f(a_vec2, a_int);f(true);1 + 2 * 3.0 < 4 == true;a_int = 1, "
          "a_vec2"));
}

TEST(Types, OfBuiltInVariables) {
  TypeOracle("450 compatibility", "")
      .expectAgreement(listOf("gl_Position;gl_PointSize;gl_VertexID;gl_ClipDistance[0];gl_Vertex;gl_Normal;gl_"
                              "MultiTexCoord3;gl_TexCoord[0];gl_NormalMatrix;"
                              "gl_ModelViewProjectionMatrix;gl_LightSource[0].spotDirection;gl_FrontMaterial.shininess;"
                              "gl_Fog.color;gl_DepthRange.far;"
                              "gl_MaxDrawBuffers;gl_MaxComputeWorkGroupSize;ftransform();gl_Invented"),
                       Stage::Vertex);
  TypeOracle("450", "").expectAgreement(
      listOf("gl_FragCoord;gl_FrontFacing;gl_PointCoord;gl_FragDepth;gl_SampleMask[0];gl_SamplePosition;gl_Layer"));
  TypeOracle("450", "layout(triangles) in;")
      .expectAgreement(listOf("gl_in[0].gl_Position;gl_in.length();gl_PrimitiveIDIn"), Stage::Geometry);
  TypeOracle("320 es", "")
      .expectAgreement(listOf("gl_TessCoord;gl_TessLevelOuter[1];gl_PatchVerticesIn"), Stage::TessEvaluation);
  TypeOracle("310 es", "")
      .expectAgreement(listOf("gl_GlobalInvocationID;gl_LocalInvocationIndex;gl_NumWorkGroups"), Stage::Compute);
}

// glslang accepts an array only as the initialiser of one of the same length.
TEST(Types, LengthsOfArraysAreWorkedOutAsGlslangDoes) {
  const std::string heading =
      "#version 310 es\nprecision highp float; struct S { int a; ivec2 b; }; const S s = S(2, ivec2(3, 4)); const int "
      "n = 3;"
      "const int list[] = int[](5, 6, 7); const vec2 v = vec2(2.5, 0.7);\n";
  std::string checks;
  for (const std::string& size : listOf(
           "n * 2 + 1;7 / 2;17 % 5;1 << n;~-4;0x10 | 01;n > 2 ? 4 : 5;s.b.y;list[n - 1];list.length();int(v.x * 3.0);"
           "int(v.y * 10.0);(s.b * 2).yx[1];max(n, 5);int(ceil(v.x));abs(-n);int(s.b == ivec2(3, 4)) + 1;"
           "int(4294967295u / 1000000000u);clamp(9, 1, n);ivec3(v, 8).z;int(!(n < 2) ^^ false)")) {
    const SharedShader shader = shaderOf(fmt::format("{}float a[{}];", heading, size));
    const int length = shader->tree->globals.back()->variables.front()->type->length;
    EXPECT_GT(length, 0) << size;
    checks += fmt::format("{{ float a[{}]; float b[{}] = a; }}\n", size, length);
  }
  const Scratch scratch;
  EXPECT_THAT(glslang(scratch.write("a.frag", heading + "void main() {\n" + checks + "}").string()),
              testing::Not(testing::HasSubstr("ERROR")));
}

}  // namespace
}  // namespace glshot
