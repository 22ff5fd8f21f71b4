#include <algorithm>

#include "glsl/passes/rewrite.h"

namespace glshot::glsl {
namespace {

// Shaders written on a desktop use these without asking for the extension.
bool usesDerivatives(const Tree& tree) {
  return std::ranges::any_of(tree.expressions, [](const Expression& call) {
    return call.isBuiltInCall("dFdx") || call.isBuiltInCall("dFdy") || call.isBuiltInCall("fwidth");
  });
}

bool isSuppliedByRewriting(std::string_view name, const Rewrite& rewrite) {
  if (isListed(name, kExternalImageExtensions)) return true;
  if (rewrite.version.isEs100()) return isListed(name, kWebGlExtensions) && name != "GL_OES_standard_derivatives";
  return rewrite.version.isEs && (isListed(name, kWebGlExtensions) || isListed(name, kPromotedExtensions));
}

// ES 1.00 lets a loop's counter do so. Later versions need GL_EXT_gpu_shader5.
bool indexesSamplers(const Tree& tree) {
  return std::ranges::any_of(tree.expressions, [](const Expression& index) {
    return index.kind == Expression::Kind::Index && index.type->kind == Type::Kind::Opaque &&
           !index.operand(1).isConstant;
  });
}

}  // namespace

GlslVersion versionFromEs300(const Tree& tree) {
  const GlslVersion written = tree.dialect.version;
  return written.isEs100() ? GlslVersion{indexesSamplers(tree) ? 310 : 300} : written;
}

GlslVersion versionForExtensions(const Tree& tree) {
  const GlslVersion written = tree.dialect.version;
  const auto isAsked = [&](std::string_view name) { return tree.source.asksFor(name); };
  if (!written.isEs100() || tree.dialect.stage != Stage::Fragment ||
      std::ranges::none_of(std::array{"GL_EXT_shader_texture_lod", "GL_EXT_frag_depth", "GL_EXT_draw_buffers"},
                           isAsked)) {
    return written;
  }
  return versionFromEs300(tree);
}

// #extension must precede all code, though browsers take it anywhere. So each moves to the top.
void enableExtensions(Rewrite& rewrite) {
  const Tree& tree = rewrite.tree;
  for (const std::string_view name : tree.source.extensions) {
    if (!isSuppliedByRewriting(name, rewrite)) rewrite.extensions.insert(name);
  }
  if (rewrite.version.isEs100() && usesDerivatives(tree)) rewrite.extensions.insert("GL_OES_standard_derivatives");
  if (rewrite.written.isEs100() && rewrite.isRaised() && indexesSamplers(tree))
    rewrite.extensions.insert("GL_EXT_gpu_shader5");
  // An external sampler would read black from an ordinary texture.
  for (const Declaration& declaration : tree.declarations) {
    if (declaration.type != nullptr && declaration.type->base().name == "samplerExternalOES") {
      rewrite.edits.respell(declaration.baseType.first, "sampler2D");
    }
  }
}

}  // namespace glshot::glsl
