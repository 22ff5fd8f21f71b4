#include <algorithm>
#include <array>

#include "glsl/passes/rewrite.h"

// Makes code mean in a later version what it meant in the one that it was written for.
namespace glshot::glsl {
namespace {

// Words that were ordinary names before.
constexpr std::string_view kKeywordsOf300 =
    "layout centroid smooth case uint uvec2 uvec3 uvec4 mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4";
constexpr std::string_view kReservedIn300 =
    "coherent restrict readonly writeonly resource atomic_uint noperspective patch sample subroutine common partition "
    "active filter image1D image2D image3D imageCube imageBuffer samplerBuffer";
constexpr std::string_view kFunctionsOf300 =
    "sinh cosh tanh asinh acosh atanh trunc round roundEven modf isnan isinf floatBitsToInt floatBitsToUint "
    "intBitsToFloat uintBitsToFloat packSnorm2x16 unpackSnorm2x16 packUnorm2x16 unpackUnorm2x16 packHalf2x16 "
    "unpackHalf2x16 outerProduct transpose determinant inverse texture textureSize textureProj textureLod "
    "textureOffset "
    "texelFetch texelFetchOffset textureProjOffset textureLodOffset textureProjLod textureProjLodOffset textureGrad "
    "textureGradOffset textureProjGrad textureProjGradOffset";
// Mesa reserves these, and browsers do not.
constexpr std::string_view kReservedByMesa =
    "packed dmat2 dmat3 dmat4 dmat2x2 dmat2x3 dmat2x4 dmat3x2 dmat3x3 dmat3x4 dmat4x2 dmat4x3 dmat4x4";
constexpr std::string_view kNewIn310 =
    "buffer shared precise frexp ldexp fma packUnorm4x8 packSnorm4x8 unpackUnorm4x8 unpackSnorm4x8 bitfieldExtract "
    "bitfieldInsert bitfieldReverse bitCount findLSB findMSB uaddCarry usubBorrow umulExtended imulExtended "
    "textureGather textureGatherOffset textureGatherOffsets imageSize imageLoad imageStore atomicAdd atomicMin "
    "atomicMax atomicAnd atomicOr atomicXor atomicExchange atomicCompSwap atomicCounter atomicCounterIncrement "
    "atomicCounterDecrement barrier memoryBarrier memoryBarrierBuffer memoryBarrierImage memoryBarrierShared "
    "memoryBarrierAtomicCounter groupMemoryBarrier";

struct Successor {
  std::string_view name;
  std::string_view oldNames;
};

constexpr auto kTextureFunctions = std::to_array<Successor>({
    {"texture", "texture2D textureCube texture3D shadow2DEXT"},
    {"textureProj", "texture2DProj texture3DProj shadow2DProjEXT"},
    {"textureLod", "texture2DLod textureCubeLod texture3DLod texture2DLodEXT textureCubeLodEXT"},
    {"textureProjLod", "texture2DProjLod texture3DProjLod texture2DProjLodEXT"},
    {"textureGrad", "texture2DGradEXT textureCubeGradEXT"},
    {"textureProjGrad", "texture2DProjGradEXT"},
});

// The result's type, then each parameter's. T is float or any vector of them.
struct Signatures {
  std::string_view names;
  std::string_view forms;
};

constexpr auto kOverloadable = std::to_array<Signatures>({
    {"radians degrees sin cos tan asin acos exp log exp2 log2 sqrt inversesqrt abs sign floor ceil fract normalize",
     "T,T"},
    {"atan", "T,T T,T,T"},
    {"pow reflect", "T,T,T"},
    {"mod min max", "T,T,T T,T,float"},
    {"clamp", "T,T,T,T T,T,float,float"},
    {"mix", "T,T,T,T T,T,T,float"},
    {"step", "T,T,T T,float,T"},
    {"smoothstep", "T,T,T,T T,float,float,T"},
    {"length", "float,T"},
    {"distance dot", "float,T,T"},
    {"cross", "vec3,vec3,vec3"},
    {"faceforward", "T,T,T,T"},
    {"refract", "T,T,T,float"},
    {"any all", "bool,bvec2 bool,bvec3 bool,bvec4"},
    {"matrixCompMult", "mat2,mat2,mat2 mat3,mat3,mat3 mat4,mat4,mat4"},
    {"not", "bvec2,bvec2 bvec3,bvec3 bvec4,bvec4"},
    {"lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual",
     "bvec2,vec2,vec2 bvec3,vec3,vec3 bvec4,vec4,vec4 bvec2,ivec2,ivec2 bvec3,ivec3,ivec3 bvec4,ivec4,ivec4"},
    {"texture2D", "vec4,sampler2D,vec2"},
    {"textureCube", "vec4,samplerCube,vec3"},
});

std::string renamed(std::string_view name) { return fmt::format("{}{}", kRenamePrefix, name); }

bool isLayoutQualifier(const Token* word) {
  while (!word->isEnd() && word->inParentheses) word = word->previous();
  return word->is('(') && word->previous()->is("layout");
}

void renameAll(Rewrite& rewrite, std::string_view names) {
  for (const std::string_view name : split(names, ' ')) {
    for (const Token* use : rewrite.code.uses(name)) {
      if (rewrite.writtenVersion == 100 || !isLayoutQualifier(use)) rewrite.edits.replace(use, renamed(name));
    }
  }
}

std::string forwarder(std::string_view name, std::string_view form, std::string_view generic, int version) {
  std::vector<std::string_view> types = split(form, ',');
  std::ranges::replace(types, "T", generic);
  std::string parameters;
  std::string arguments;
  for (size_t index = 1; index < types.size(); ++index) {
    parameters += fmt::format("{}{} p{}", index > 1 ? ", " : "", types[index], index);
    arguments += fmt::format("{}p{}", index > 1 ? ", " : "", index);
  }
  return fmt::format("{} {}({}) {{ return {}({}); }}\n", types[0], renamed(name), parameters,
                     version > 100 && name.starts_with("texture") ? "texture" : name, arguments);
}

// The whole family takes a new name.
void renameOverloaded(Rewrite& rewrite, std::string_view name, std::string_view forms) {
  for (const Token* use : rewrite.code.uses(name)) {
    const bool isCall = use->next()->is('(') || (use->place == Place::Macro && use->next()->isEnd());
    if (isCall && !isInConstantDeclaration(use)) rewrite.edits.replace(use, renamed(name));
  }
  std::string added;
  for (const std::string_view form : split(forms, ' ')) {
    for (const std::string_view generic : {"float", "vec2", "vec3", "vec4"}) {
      const std::string function = forwarder(name, form, generic, rewrite.version);
      if (added.find(function) == std::string::npos) added += function;
    }
  }
  rewrite.prelude += added;
}

void renameTextureFunctions(Rewrite& rewrite) {
  for (const auto& [name, oldNames] : kTextureFunctions) {
    for (const std::string_view oldName : split(oldNames, ' ')) {
      if (rewrite.code.declaresFunction(oldName)) continue;
      for (const Token* use : rewrite.code.uses(oldName)) {
        if (use->next()->is('(') || !use->isCode()) rewrite.edits.replace(use, std::string(name));
      }
    }
  }
}

// Allows what ES 1.00 allowed, and changes nothing that ES 3.00 accepts.
void allowOldNames(Rewrite& rewrite) {
  const Code& code = rewrite.code;
  renameAll(rewrite, kReservedIn300);
  for (const std::string_view names : {kFunctionsOf300, kDerivatives}) {
    for (const std::string_view name : split(names, ' ')) {
      if (code.alwaysDeclaresFunction(name)) renameAll(rewrite, name);
    }
  }
}

bool hasIntegerOverload(const Code& code, std::string_view name) {
  const auto isInteger = [](const Token& token) { return isListed(token.text, "int ivec2 ivec3 ivec4"); };
  return std::ranges::any_of(code.uses(name), [&](const Token* use) {
    return namesFunction(use) && std::any_of(use, closingBracket(use->next()), isInteger);
  });
}

// Only ES 1.00 lets a shader overload a built-in function, and even there Mesa takes "int abs(int)" for its own.
void allowOverloads(Rewrite& rewrite) {
  for (const auto& [names, forms] : kOverloadable) {
    for (const std::string_view name : split(names, ' ')) {
      if (rewrite.version > 100 ? rewrite.code.declaresFunction(name) : hasIntegerOverload(rewrite.code, name))
        renameOverloaded(rewrite, name, forms);
    }
  }
}

// A fragment shader's inputs can no longer be invariant, and need not be.
void dropInvariant(Rewrite& rewrite) {
  for (const Token* word : rewrite.code.uses("invariant")) {
    const Token* end = word->next();
    if (word->place == Place::Directive) {
      if (word[-1].is("STDGL")) rewrite.edits.erase(word - 3, endOfDirective(word));  // #pragma STDGL invariant(all)
      continue;
    }
    if (!end->is("varying")) {
      while (!end->isEnd() && !end->previous()->is(';')) end = end->next();
    }
    rewrite.edits.erase(word, end);
  }
}

void raiseFrom100(Rewrite& rewrite) {
  Edits& edits = rewrite.edits;
  renameAll(rewrite, kKeywordsOf300);
  renameAll(rewrite, kFunctionsOf300);
  for (const std::string_view type : rewrite.code.wordsThat(isOpaqueType)) {
    if (!isListed(type, "sampler2D samplerCube sampler3D sampler2DShadow samplerExternalOES")) renameAll(rewrite, type);
  }
  renameTextureFunctions(rewrite);
  edits.replaceWord("varying", rewrite.stage == Stage::Vertex ? "out" : "in");
  edits.replaceWord("gl_FragDepthEXT", "gl_FragDepth");
  edits.replaceWord("gl_MaxVaryingVectors", "gl_MaxFragmentInputVectors");
  if (rewrite.stage == Stage::Vertex) edits.replaceWord("attribute", "in");
  if (rewrite.stage == Stage::Fragment) dropInvariant(rewrite);
  // ES 1.00 lets a loop's counter index an array of samplers.
  rewrite.extensions += "#ifdef GL_EXT_gpu_shader5\n#extension GL_EXT_gpu_shader5 : enable\n#endif\n";
}

}  // namespace

void raiseVersion(Rewrite& rewrite) {
  renameAll(rewrite, kReservedByMesa);
  if (rewrite.isRaisedFrom100() || rewrite.source->mayBeWebGl1) allowOldNames(rewrite);
  if (rewrite.writtenVersion == 100 || rewrite.source->mayBeWebGl1) allowOverloads(rewrite);
  if (rewrite.version == rewrite.writtenVersion) return;
  rewrite.edits.replaceWord("__VERSION__", std::to_string(rewrite.writtenVersion));
  if (rewrite.version >= 310) renameAll(rewrite, kNewIn310);
  if (rewrite.writtenVersion == 100) raiseFrom100(rewrite);
}

}  // namespace glshot::glsl
