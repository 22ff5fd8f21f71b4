#pragma once

#include <array>
#include <span>
#include <string_view>
#include <tuple>

#include "glsl/stock.h"
#include "load/shading/programs.h"
#include "scene/scene.h"

// Every key and every named value of a scene. Reading and messages use these tables, and a test holds the JSON Schema
// to them.
namespace glshot {

using KeyList = std::span<const std::string_view>;

namespace keys {

template <typename... Names>
constexpr auto list(Names... names) {
  return std::array<std::string_view, sizeof...(Names)>{names...};
}

template <typename... Lists>
constexpr auto joined(const Lists&... lists) {
  return std::apply([](auto... names) { return list(names...); }, std::tuple_cat(lists...));
}

// A scene takes kFile, kScene, kPass and kDraw; a variant all but kFile; a pass the last two.
inline constexpr auto kFile = list("$schema", "version", "extends", "variants");
inline constexpr auto kScene =
    list("description", "size", "samples", "opaque", "frames", "fps", "audio", "targets", "buffers", "host", "glsl",
         "precision", "tolerance", "allow", "library", "expect", "golden", "passes");
inline constexpr auto kPass = list("target", "clear", "face", "repeat", "dispatch", "draws");
// Draws that agree in the keys of one of these three lists share what is read from them.
inline constexpr auto kRange = list("primitive", "first", "count", "instances", "patchSize");
inline constexpr auto kState = list("blend", "depth", "stencil", "cull", "frontFace", "viewport", "scissor",
                                    "colorMask", "lineWidth", "polygonOffset");
inline constexpr auto kMesh = list("environment", "exposure", "toneMap", "animation", "up", "turntable", "pointSize");
inline constexpr auto kDraw =
    joined(list("description", "shaders", "defines", "vertices", "layout", "attributes", "indices", "mesh", "uniforms",
                "textures", "storage", "transform", "camera", "effect", "during"),
           kRange, kState, kMesh);
// What a job takes beyond a variant's keys.
inline constexpr auto kJob = list("id", "scene", "output", "time", "duration", "firstFrame", "variants");
inline constexpr auto kMergedByName = list("shaders", "attributes", "uniforms", "textures", "storage", "defines");

inline constexpr auto kTarget = list("format", "size", "scale", "samples", "cube");
inline constexpr auto kBuffer = list("type", "data", "file", "bytes");
inline constexpr auto kTolerance = list("levels", "pixels", "ignoreEdges", "flip", "ignore");
inline constexpr auto kExpectation = list("description", "pixel", "rect", "color", "target", "buffer", "type", "offset",
                                          "call", "values", "min", "max", "frame", "tolerance");
inline constexpr auto kShaders =  // in the order of Stage
    list("vertex", "tessControl", "tessEvaluation", "geometry", "fragment", "compute");
inline constexpr auto kVertexFile = list("file", "stride");
inline constexpr auto kLayoutEntry = list("name", "size", "type", "normalized", "offset");
inline constexpr auto kAttribute = list("data", "buffer", "size", "type", "normalized", "offset", "stride", "divisor");
inline constexpr auto kIndexFile = list("file", "type");
// What a sampler keeps when it is given another image.
inline constexpr auto kTextureSettings =
    list("filter", "wrap", "flipY", "premultiply", "srgb", "format", "profile", "start", "loop", "fps");
inline constexpr auto kTexture =
    joined(list("file", "cube", "layers", "target", "data", "size", "depth", "compare"), kTextureSettings);
inline constexpr auto kFilter = list("min", "mag");
inline constexpr auto kBlend = list("src", "dst", "srcAlpha", "dstAlpha", "equation", "equationAlpha", "color");
inline constexpr auto kDepth = list("func", "write");
inline constexpr auto kStencil = list("func", "ref", "pass", "fail", "depthFail", "mask", "writeMask");
inline constexpr auto kTransformStep = list("scale", "rotate", "translate", "axis");
inline constexpr auto kCamera =
    list("eye", "target", "up", "fov", "near", "far", "ortho", "fit", "azimuth", "elevation", "margin", "file");
inline constexpr auto kEnvironment = list("file", "intensity", "rotation", "background");
inline constexpr auto kEffect = list("color", "light", "ambient", "combine");
inline constexpr auto kKeyframes = list("keys", "ease", "loop");

}  // namespace keys

template <typename Meaning>
struct Word {
  std::string_view name;
  Meaning value;
  std::string_view alias{};  // another spelling that is read, usually GL's
};

namespace words {

inline constexpr auto kPrimitives = std::to_array<Word<Primitive>>({
    {"triangles", Primitive::Triangles},
    {"triangle-strip", Primitive::TriangleStrip},
    {"triangle-fan", Primitive::TriangleFan},
    {"lines", Primitive::Lines},
    {"line-strip", Primitive::LineStrip},
    {"line-loop", Primitive::LineLoop},
    {"points", Primitive::Points},
    {"lines-adjacency", Primitive::LinesAdjacency},
    {"line-strip-adjacency", Primitive::LineStripAdjacency},
    {"triangles-adjacency", Primitive::TrianglesAdjacency},
    {"triangle-strip-adjacency", Primitive::TriangleStripAdjacency},
    {"patches", Primitive::Patches},
});

inline constexpr auto kScalarTypes = std::to_array<Word<ScalarType>>({
    {"float", ScalarType::Float},
    {"half", ScalarType::Half, "half-float"},
    {"byte", ScalarType::Byte},
    {"ubyte", ScalarType::UByte, "unsigned-byte"},
    {"short", ScalarType::Short},
    {"ushort", ScalarType::UShort, "unsigned-short"},
    {"int", ScalarType::Int},
    {"uint", ScalarType::UInt, "unsigned-int"},
});

inline constexpr auto kIndexTypes = std::to_array({kScalarTypes[3], kScalarTypes[5], kScalarTypes[7]});

inline constexpr auto kCompareFuncs = std::to_array<Word<CompareFunc>>({
    {"never", CompareFunc::Never},
    {"less", CompareFunc::Less},
    {"equal", CompareFunc::Equal},
    {"lequal", CompareFunc::LessEqual, "less-equal"},
    {"greater", CompareFunc::Greater},
    {"notequal", CompareFunc::NotEqual},
    {"gequal", CompareFunc::GreaterEqual, "greater-equal"},
    {"always", CompareFunc::Always},
});

inline constexpr auto kStencilOps = std::to_array<Word<StencilOp>>({
    {"keep", StencilOp::Keep},
    {"zero", StencilOp::Zero},
    {"replace", StencilOp::Replace},
    {"incr", StencilOp::Increment, "increment"},
    {"incr-wrap", StencilOp::IncrementWrap, "increment-wrap"},
    {"decr", StencilOp::Decrement, "decrement"},
    {"decr-wrap", StencilOp::DecrementWrap, "decrement-wrap"},
    {"invert", StencilOp::Invert},
});

inline constexpr auto kCulls =
    std::to_array<Word<Cull>>({{"none", Cull::None}, {"back", Cull::Back}, {"front", Cull::Front}});

inline constexpr auto kFrontFaces = std::to_array<Word<FrontFace>>(
    {{"ccw", FrontFace::CounterClockwise, "counter-clockwise"}, {"cw", FrontFace::Clockwise, "clockwise"}});

inline constexpr auto kFilters = std::to_array<Word<Filter>>({
    {"linear", Filter::Linear},
    {"nearest", Filter::Nearest},
    {"mipmap", Filter::LinearMipmapLinear},
    {"nearest-mipmap-nearest", Filter::NearestMipmapNearest},
    {"linear-mipmap-nearest", Filter::LinearMipmapNearest},
    {"nearest-mipmap-linear", Filter::NearestMipmapLinear},
    {"linear-mipmap-linear", Filter::LinearMipmapLinear},
});

inline constexpr auto kMagFilters = std::to_array({kFilters[0], kFilters[1]});

inline constexpr auto kWraps = std::to_array<Word<Wrap>>(
    {{"clamp", Wrap::Clamp, "clamp-to-edge"}, {"repeat", Wrap::Repeat}, {"mirror", Wrap::Mirror, "mirrored-repeat"}});

inline constexpr auto kBlendFactors = std::to_array<Word<BlendFactor>>({
    {"zero", BlendFactor::Zero},
    {"one", BlendFactor::One},
    {"src-color", BlendFactor::SrcColor},
    {"one-minus-src-color", BlendFactor::OneMinusSrcColor},
    {"dst-color", BlendFactor::DstColor},
    {"one-minus-dst-color", BlendFactor::OneMinusDstColor},
    {"src-alpha", BlendFactor::SrcAlpha},
    {"one-minus-src-alpha", BlendFactor::OneMinusSrcAlpha},
    {"dst-alpha", BlendFactor::DstAlpha},
    {"one-minus-dst-alpha", BlendFactor::OneMinusDstAlpha},
    {"constant-color", BlendFactor::ConstantColor},
    {"one-minus-constant-color", BlendFactor::OneMinusConstantColor},
    {"constant-alpha", BlendFactor::ConstantAlpha},
    {"one-minus-constant-alpha", BlendFactor::OneMinusConstantAlpha},
    {"src-alpha-saturate", BlendFactor::SrcAlphaSaturate},
});

inline constexpr auto kBlendEquations = std::to_array<Word<BlendEquation>>({
    {"add", BlendEquation::Add, "func-add"},
    {"subtract", BlendEquation::Subtract, "func-subtract"},
    {"reverse-subtract", BlendEquation::ReverseSubtract, "func-reverse-subtract"},
    {"min", BlendEquation::Min},
    {"max", BlendEquation::Max},
});

// Alpha has factors of its own: with the colour's, an opaque background would turn translucent.
inline constexpr Blend kAlphaBlend{BlendFactor::SrcAlpha, BlendFactor::OneMinusSrcAlpha, BlendFactor::One,
                                   BlendFactor::OneMinusSrcAlpha};

inline constexpr auto kBlendPresets = std::to_array<Word<Blend>>({
    {"alpha", kAlphaBlend},
    {"premultiplied",
     {BlendFactor::One, BlendFactor::OneMinusSrcAlpha, BlendFactor::One, BlendFactor::OneMinusSrcAlpha}},
    {"add", {BlendFactor::SrcAlpha, BlendFactor::One, BlendFactor::One, BlendFactor::One}},
    {"multiply", {BlendFactor::DstColor, BlendFactor::Zero, BlendFactor::Zero, BlendFactor::One}},
});

inline constexpr auto kEases =
    std::to_array<Word<Ease>>({{"linear", Ease::Linear}, {"step", Ease::Step}, {"smooth", Ease::Smooth}});

inline constexpr auto kCombines = std::to_array<Word<Combine>>(
    {{"modulate", Combine::Modulate}, {"decal", Combine::Decal}, {"replace", Combine::Replace}});

inline constexpr auto kToneMaps =
    std::to_array<Word<ToneMap>>({{"neutral", ToneMap::Neutral}, {"aces", ToneMap::Aces}, {"none", ToneMap::None}});

inline constexpr auto kIsZUp = std::to_array<Word<bool>>({{"y", false}, {"z", true}});

inline constexpr auto kPrecisions = std::to_array<Word<PrecisionMode>>(
    {{"high", PrecisionMode::High}, {"declared", PrecisionMode::Declared}, {"mobile", PrecisionMode::Mobile}});

}  // namespace words
}  // namespace glshot
