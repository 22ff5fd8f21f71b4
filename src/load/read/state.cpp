#include "load/read/state.h"

#include <cmath>

namespace glshot {
namespace {

Blend readBlend(const Json& value, ErrorList& mistakes) {
  Blend blend;
  if (value.isFalse()) return blend;
  if (value.isString()) return readWord(value, words::kBlendPresets);
  if (!value.isObject()) throw wrongValue(value, R"(false, "alpha", "premultiplied", "add", "multiply" or an object)");
  Fields fields(value, keys::kBlend, mistakes);
  fields.read("src", blend.src, readWord, words::kBlendFactors);
  fields.read("dst", blend.dst, readWord, words::kBlendFactors);
  fields.read("equation", blend.equation, readWord, words::kBlendEquations);
  blend.srcAlpha = blend.src;
  blend.dstAlpha = blend.dst;
  blend.equationAlpha = blend.equation;
  fields.read("srcAlpha", blend.srcAlpha, readWord, words::kBlendFactors);
  fields.read("dstAlpha", blend.dstAlpha, readWord, words::kBlendFactors);
  fields.read("equationAlpha", blend.equationAlpha, readWord, words::kBlendEquations);
  fields.read("color", blend.constant, readColor);
  return blend;
}

std::optional<Depth> readDepth(const Json& value, ErrorList& mistakes) {
  if (value.isFalse()) return std::nullopt;
  Depth depth;
  if (value.isBool()) return depth;
  if (!value.isObject()) throw wrongValue(value, R"(true, false or an object, such as {"func": "lequal"})");
  Fields fields(value, keys::kDepth, mistakes);
  fields.read("func", depth.func, readWord, words::kCompareFuncs);
  fields.read("write", depth.write, readBool);
  return depth;
}

std::optional<Stencil> readStencil(const Json& value, ErrorList& mistakes) {
  if (value.isFalse()) return std::nullopt;
  Stencil stencil;
  Fields fields(value, keys::kStencil, mistakes);
  fields.read("func", stencil.func, readWord, words::kCompareFuncs);
  fields.read("ref", stencil.ref, readInt, 0, 255);
  fields.read("mask", stencil.mask, readInt, 0, 255);
  fields.read("writeMask", stencil.writeMask, readInt, 0, 255);
  fields.read("fail", stencil.fail, readWord, words::kStencilOps);
  fields.read("depthFail", stencil.depthFail, readWord, words::kStencilOps);
  fields.read("pass", stencil.pass, readWord, words::kStencilOps);
  return stencil;
}

Cull readCull(const Json& value) { return value.isFalse() ? Cull::None : readWord(value, words::kCulls); }

// Edges are rounded, not sides, so that rectangles which touch still do.
Rect readScaledRect(const Json& value, int lowestSide, double scale) {
  const Rect rect = readRect(value, INT_MIN, lowestSide);
  const auto edge = [&](int at) { return static_cast<int>(std::clamp(std::round(at * scale), -1e9, 1e9)); };
  return {edge(rect.x), edge(rect.y), std::max(lowestSide, edge(rect.x + rect.width) - edge(rect.x)),
          std::max(lowestSide, edge(rect.y + rect.height) - edge(rect.y))};
}

std::array<bool, 4> readColorMask(const Json& value) {
  const std::vector<Json>& items = readItems(value, 4, 4, "four booleans, for red, green, blue and alpha");
  return {readBool(items[0]), readBool(items[1]), readBool(items[2]), readBool(items[3])};
}

std::array<float, 2> readPolygonOffset(const Json& value) {
  const std::vector<Json>& items = readItems(value, 2, 2, "[factor, units]");
  return {static_cast<float>(readNumber(items[0])), static_cast<float>(readNumber(items[1]))};
}

}  // namespace

DrawState readDrawState(SceneBuilder& builder, const Settings& settings, double pixelScale) {
  DrawState state;
  const auto mistakes = std::ref(builder.mistakes);
  builder.read(settings.find("blend"), state.blend, readBlend, mistakes);
  builder.read(settings.find("depth"), state.depth, readDepth, mistakes);
  builder.read(settings.find("stencil"), state.stencil, readStencil, mistakes);
  builder.read(settings.find("cull"), state.cull, readCull);
  builder.read(settings.find("frontFace"), state.frontFace, readWord, words::kFrontFaces);
  builder.read(settings.find("viewport"), state.viewport, readScaledRect, 1, pixelScale);
  builder.read(settings.find("scissor"), state.scissor, readScaledRect, 0, pixelScale);
  builder.read(settings.find("colorMask"), state.colorMask, readColorMask);
  builder.read(settings.find("polygonOffset"), state.polygonOffset, readPolygonOffset);
  builder.read(settings.find("lineWidth"), state.lineWidth, [&](const Json& width) {
    return static_cast<float>(std::clamp(readPositive(width) * pixelScale, 1e-3, kLargestFloat));
  });
  return state;
}

}  // namespace glshot
