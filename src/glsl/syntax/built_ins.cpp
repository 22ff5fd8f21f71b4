#include "glsl/syntax/built_ins.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <mutex>
#include <unordered_map>

#include "base/text.h"

namespace glshot::glsl {
namespace {

// A form is the result's type and then each parameter's, with ">" before an out and "&" before an inout. It stands for
// each of the row's scalars, where a capital marks one that ES 1.00 and 1.20 lack, and for each size:
//   S  the scalar     T  it or a vector of it     B, I, U, F  as wide as T, of bool, int, uint or float
//   M  a matrix       N  its transpose            C, R        one of its columns, or rows
struct Overloads {
  std::string_view names;
  std::string_view scalars;
  std::string_view forms;
};

constexpr auto kOverloads = std::to_array<Overloads>({
    {"radians degrees sin cos tan asin acos sinh cosh tanh asinh acosh atanh exp log exp2 log2", "f", "T,T"},
    {"dFdx dFdy fwidth dFdxFine dFdyFine fwidthFine dFdxCoarse dFdyCoarse fwidthCoarse", "f", "T,T"},
    {"atan", "f", "T,T T,T,T"},
    {"pow", "f", "T,T,T"},
    {"sqrt inversesqrt floor trunc round roundEven ceil fract normalize", "fd", "T,T"},
    {"abs sign", "fId", "T,T"},
    {"mod", "fd", "T,T,T T,T,S"},
    {"modf", "fd", "T,T,>T"},
    {"min max", "fIUd", "T,T,T T,T,S"},
    {"clamp", "fIUd", "T,T,T,T T,T,S,S"},
    {"mix", "fd", "T,T,T,T T,T,T,S"},
    {"mix", "fIUBd", "T,T,T,B"},
    {"step", "fd", "T,T,T T,S,T"},
    {"smoothstep", "fd", "T,T,T,T T,S,S,T"},
    {"isnan isinf", "fd", "B,T"},
    {"floatBitsToInt", "f", "I,T"},
    {"floatBitsToUint", "f", "U,T"},
    {"intBitsToFloat", "i", "F,T"},
    {"uintBitsToFloat", "u", "F,T"},
    {"fma faceforward", "fd", "T,T,T,T"},
    {"frexp", "fd", "T,T,>I"},
    {"ldexp", "fd", "T,T,I"},
    {"packUnorm2x16 packSnorm2x16 packHalf2x16", "f", "uint,vec2"},
    {"packUnorm4x8 packSnorm4x8", "f", "uint,vec4"},
    {"unpackUnorm2x16 unpackSnorm2x16 unpackHalf2x16", "f", "vec2,uint"},
    {"unpackUnorm4x8 unpackSnorm4x8", "f", "vec4,uint"},
    {"packDouble2x32", "d", "double,uvec2"},
    {"unpackDouble2x32", "d", "uvec2,double"},
    {"length", "fd", "S,T"},
    {"distance dot", "fd", "S,T,T"},
    {"cross", "f", "vec3,vec3,vec3 dvec3,dvec3,dvec3"},
    {"reflect", "fd", "T,T,T"},
    {"refract", "fd", "T,T,T,S"},
    {"ftransform", "f", "vec4"},
    {"matrixCompMult", "fd", "M,M,M"},
    {"outerProduct", "fd", "M,C,R"},
    {"transpose", "fd", "N,M"},
    {"determinant", "fd", "S,M"},
    {"inverse", "fd", "M,M"},
    {"lessThan lessThanEqual greaterThan greaterThanEqual", "fiud", "B,T,T"},
    {"equal notEqual", "fiubd", "B,T,T"},
    {"any all anyInvocation allInvocations allInvocationsEqual anyInvocationEXT allInvocationsEXT "
     "allInvocationsEqualEXT",
     "b", "S,T"},
    {"not", "b", "T,T"},
    {"assert", "b", "void,bool"},  // glshot's own
    {"uaddCarry usubBorrow", "u", "T,T,T,>T"},
    {"umulExtended", "u", "void,T,T,>T,>T"},
    {"imulExtended", "i", "void,T,T,>T,>T"},
    {"bitfieldExtract", "iu", "T,T,int,int"},
    {"bitfieldInsert", "iu", "T,T,T,int,int"},
    {"bitfieldReverse", "iu", "T,T"},
    {"bitCount findLSB findMSB", "iu", "I,T"},
    {"atomicAdd atomicMin atomicMax atomicAnd atomicOr atomicXor atomicExchange", "iuf", "S,&S,S"},
    {"atomicCompSwap", "iu", "S,&S,S,S"},
    {"interpolateAtCentroid", "f", "T,T"},
    {"interpolateAtSample", "f", "T,T,int"},
    {"interpolateAtOffset", "f", "T,T,vec2"},
    {"noise1", "f", "float,T"},
    {"noise2", "f", "vec2,T"},
    {"noise3", "f", "vec3,T"},
    {"noise4", "f", "vec4,T"},
    {"EmitStreamVertex EndStreamPrimitive", "i", "void,int"},
    {"EmitVertex EndPrimitive barrier memoryBarrier memoryBarrierAtomicCounter memoryBarrierBuffer memoryBarrierShared "
     "memoryBarrierImage groupMemoryBarrier framebufferFetchBarrierEXT",
     "f", "void"},
});

// A type is a built-in one, with any "[]", or a struct of kStructs.
struct Variables {
  std::string_view type;
  std::string_view names;  // without "gl_"
};

constexpr auto kVariables = std::to_array<Variables>({
    {"vec4", "Position FragCoord FragColor"},
    {"vec4[]", "FragData LastFragData"},
    {"float", "PointSize FragDepth FragDepthEXT"},
    {"vec2", "PointCoord SamplePosition"},
    {"bool", "FrontFacing HelperInvocation"},
    {"int",
     "VertexID InstanceID DrawID BaseVertex BaseInstance PrimitiveID PrimitiveIDIn InvocationID Layer ViewportIndex "
     "PatchVerticesIn SampleID NumSamples"},
    {"int[]", "SampleMask SampleMaskIn"},
    {"float[]", "ClipDistance CullDistance TessLevelOuter TessLevelInner"},
    {"vec3", "TessCoord"},
    {"vec4[]", "BoundingBox BoundingBoxEXT BoundingBoxOES"},
    {"uvec3", "NumWorkGroups WorkGroupSize WorkGroupID LocalInvocationID GlobalInvocationID"},
    {"uint", "LocalInvocationIndex ViewID_OVR"},
    {"ivec3", "MaxComputeWorkGroupCount MaxComputeWorkGroupSize"},
    {"vec4", "SecondaryFragColorEXT LastFragColorARM"},
    {"vec4[]", "SecondaryFragDataEXT"},
    {"gl_DepthRangeParameters", "DepthRange"},
    {"gl_PerVertex[]", "in out"},
    // The compatibility profile.
    {"vec4",
     "Vertex Color SecondaryColor MultiTexCoord0 MultiTexCoord1 MultiTexCoord2 MultiTexCoord3 MultiTexCoord4 "
     "MultiTexCoord5 MultiTexCoord6 MultiTexCoord7 ClipVertex FrontColor BackColor FrontSecondaryColor "
     "BackSecondaryColor"},
    {"vec3", "Normal"},
    {"float", "FogCoord FogFragCoord NormalScale"},
    {"vec4[]",
     "TexCoord ClipPlane TextureEnvColor EyePlaneS EyePlaneT EyePlaneR EyePlaneQ ObjectPlaneS ObjectPlaneT "
     "ObjectPlaneR "
     "ObjectPlaneQ"},
    {"mat3", "NormalMatrix"},
    {"mat4",
     "ModelViewMatrix ModelViewMatrixInverse ModelViewMatrixTranspose ModelViewMatrixInverseTranspose ProjectionMatrix "
     "ProjectionMatrixInverse ProjectionMatrixTranspose ProjectionMatrixInverseTranspose ModelViewProjectionMatrix "
     "ModelViewProjectionMatrixInverse ModelViewProjectionMatrixTranspose ModelViewProjectionMatrixInverseTranspose"},
    {"mat4[]", "TextureMatrix TextureMatrixInverse TextureMatrixTranspose TextureMatrixInverseTranspose"},
    {"gl_PointParameters", "Point"},
    {"gl_MaterialParameters", "FrontMaterial BackMaterial"},
    {"gl_LightSourceParameters[]", "LightSource"},
    {"gl_LightModelParameters", "LightModel"},
    {"gl_LightModelProducts", "FrontLightModelProduct BackLightModelProduct"},
    {"gl_LightProducts[]", "FrontLightProduct BackLightProduct"},
    {"gl_FogParameters", "Fog"},
});

struct BuiltInStruct {
  std::string_view name;
  std::string_view members;  // a type and then its names, between commas
};

constexpr auto kStructs = std::to_array<BuiltInStruct>({
    {"gl_DepthRangeParameters", "float near far diff"},
    {"gl_PerVertex",
     "vec4 gl_Position gl_ClipVertex gl_FrontColor gl_BackColor gl_FrontSecondaryColor gl_BackSecondaryColor,"
     "float gl_PointSize gl_FogFragCoord,float[] gl_ClipDistance gl_CullDistance,vec4[] gl_TexCoord"},
    {"gl_PointParameters",
     "float size sizeMin sizeMax fadeThresholdSize distanceConstantAttenuation distanceLinearAttenuation "
     "distanceQuadraticAttenuation"},
    {"gl_MaterialParameters", "vec4 emission ambient diffuse specular,float shininess"},
    {"gl_LightSourceParameters",
     "vec4 ambient diffuse specular position halfVector,vec3 spotDirection,"
     "float spotExponent spotCutoff spotCosCutoff constantAttenuation linearAttenuation quadraticAttenuation"},
    {"gl_LightModelParameters", "vec4 ambient"},
    {"gl_LightModelProducts", "vec4 sceneColor"},
    {"gl_LightProducts", "vec4 ambient diffuse specular"},
    {"gl_FogParameters", "vec4 color,float density start end scale"},
});

const Type* typeInForm(std::string_view letter, Scalar scalar, int rows, int columns) {
  switch (letter.size() == 1 ? letter[0] : 0) {
    case 'S': return numericType(scalar);
    case 'T':
    case 'C': return numericType(scalar, rows);
    case 'R': return numericType(scalar, columns);
    case 'M': return numericType(scalar, rows, columns);
    case 'N': return numericType(scalar, columns, rows);
    case 'B': return numericType(Scalar::Bool, rows);
    case 'I': return numericType(Scalar::Int, rows);
    case 'U': return numericType(Scalar::Uint, rows);
    case 'F': return numericType(Scalar::Float, rows);
    default: return builtInType(letter);
  }
}

Function overloadOf(std::string_view name, std::span<const std::string_view> form, char letter, int rows, int columns) {
  const auto scalar = static_cast<Scalar>(std::string_view("biufd").find(static_cast<char>(letter | 0x20)));
  Function function{{Symbol::Role::Function, name}, typeInForm(form[0], scalar, rows, columns)};
  function.needsIntegers = letter < 'a';
  for (const std::string_view parameter : form.subspan(1)) {
    const Storage direction = parameter[0] == '>' ? Storage::Out : parameter[0] == '&' ? Storage::InOut : Storage::In;
    function.parameters.push_back(
        {typeInForm(parameter.substr(direction == Storage::In ? 0 : 1), scalar, rows, columns), direction});
  }
  return function;
}

void addOverloads(std::string_view name, const Overloads& row, std::vector<Function>& overloads) {
  for (const std::string_view written : split(row.forms, ' ')) {
    const std::vector<std::string_view> form = split(written, ',');
    const int least = written.find('M') != std::string_view::npos ? 2 : 1;
    for (const char scalar : row.scalars) {
      for (int rows = least; rows <= 4; ++rows) {
        for (int columns = least; columns <= (least == 2 ? 4 : 1); ++columns) {
          overloads.push_back(overloadOf(name, form, scalar, rows, columns));
        }
      }
    }
  }
}

// Each name's overloads are made when a shader first calls it.
struct Family {
  std::vector<const Overloads*> rows;
  std::once_flag made;
  std::vector<Function> overloads;
};

std::unordered_map<std::string_view, Family>& families() {
  static auto all = [] {
    std::unordered_map<std::string_view, Family> byName;
    for (const Overloads& row : kOverloads) {
      for (const std::string_view name : split(row.names, ' ')) byName[name].rows.push_back(&row);
    }
    return byName;
  }();
  return all;
}

bool holds(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

const Type* sizeOf(std::string_view opaque) {
  const int sides = holds(opaque, "1D") || holds(opaque, "Buffer") ? 1 : holds(opaque, "3D") ? 3 : 2;
  return numericType(Scalar::Int, sides + (holds(opaque, "Array") ? 1 : 0));
}

const Type* addBuiltInType(std::string_view name, Tree& tree);

Variable* addVariable(std::string_view name, std::string_view type, Tree& tree) {
  const Type* made = addBuiltInType(type, tree);
  return &tree.variables.emplace_back(Variable{{.name = name}, made, Storage::BuiltIn, Precision::High});
}

const Type* addBuiltInType(std::string_view name, Tree& tree) {
  if (name.ends_with("[]"))
    return tree.arrayOf(addBuiltInType(name.substr(0, name.size() - 2), tree), Type::kDriversLength);
  if (const Type* simple = builtInType(name)) return simple;
  const auto known = std::ranges::find(tree.types, name, &Type::name);
  if (known != tree.types.end()) return &*known;
  const auto* definition = std::ranges::find(kStructs, name, &BuiltInStruct::name);
  assert(definition != kStructs.end());
  Type type{{Symbol::Role::Type, name}, Type::Kind::Struct};
  for (const std::string_view line : split(definition->members, ',')) {
    const std::vector<std::string_view> words = split(line, ' ');
    for (const std::string_view member : std::span(words).subspan(1))
      type.members.push_back(addVariable(member, words[0], tree));
  }
  return &tree.types.emplace_back(std::move(type));
}

}  // namespace

std::span<const Function> builtInOverloads(std::string_view name) {
  const auto found = families().find(name);
  if (found == families().end()) return {};
  Family& family = found->second;
  std::call_once(family.made, [&] {
    for (const Overloads* row : family.rows) addOverloads(found->first, *row, family.overloads);
  });
  return family.overloads;
}

const Type* resultOfOpaqueCall(std::string_view name, const Type& opaque) {
  if (name == "textureSize" || name == "imageSize") return sizeOf(opaque.name);
  if (isListed(name, "textureQueryLevels textureSamples imageSamples")) return numericType(Scalar::Int);
  if (isListed(name, "textureQueryLod textureQueryLOD")) return numericType(Scalar::Float, 2);
  if (name == "imageStore") return builtInType("void");
  if (name.starts_with("imageAtomic") || name.starts_with("atomicCounter")) return numericType(opaque.scalar);
  if (name.starts_with("shadow1D") || name.starts_with("shadow2D"))
    return numericType(Scalar::Float, name.ends_with("EXT") ? 1 : 4);
  if (!name.starts_with("texture") && !name.starts_with("texelFetch") && name != "imageLoad") return nullptr;
  return numericType(opaque.scalar, opaque.name.ends_with("Shadow") && !name.starts_with("textureGather") ? 1 : 4);
}

bool namesBuiltInFunction(std::string_view name) {
  return families().contains(name) || resultOfOpaqueCall(name, *builtInType("sampler2D")) != nullptr;
}

Variable* addBuiltInVariable(std::string_view name, Tree& tree) {
  if (!name.starts_with("gl_")) return nullptr;
  const auto* row =
      std::ranges::find_if(kVariables, [&](const Variables& some) { return isListed(name.substr(3), some.names); });
  const bool isLimit = name.starts_with("gl_Max") || name.starts_with("gl_Min");
  if (row == kVariables.end() && !isLimit) return nullptr;
  Variable* variable = addVariable(name, row != kVariables.end() ? row->type : "int", tree);
  variable->isConstant = isLimit || name == "gl_WorkGroupSize";
  const bool isOldMedium =
      tree.dialect.version.isEs100() && isListed(name, "gl_FragCoord gl_FragColor gl_FragData gl_PointSize");
  if (isLimit || isOldMedium || name == "gl_PointCoord") variable->precision = Precision::Medium;
  return variable;
}

}  // namespace glshot::glsl
