#include "glsl/passes/rewrite.h"

// Desktop browsers compute everything in 32 bits. Mesa gives mediump and lowp 16, wherever they come from: the
// user's qualifiers, the defaults of int and samplers, and built-in variables and functions.
namespace glshot::glsl {
namespace {

void promoteQualifier(Rewrite& rewrite, const Declaration& declaration) {
  for (const std::string_view word : {"lowp", "mediump"}) {
    if (const auto token = rewrite.tree.find(declaration.qualifiers, word)) rewrite.edits.respell(*token, "highp");
  }
}

}  // namespace

// No shader needs a precision line, even where the precisions that it does declare are kept.
void setPrecision(Rewrite& rewrite) {
  if (!rewrite.version.isEs) return;
  rewrite.declare("precision highp float;");
  if (rewrite.highPrecision)
    rewrite.declare("precision highp int; precision highp sampler2D; precision highp samplerCube;");
  std::unordered_set<const Type*> hasDefault{builtInType("sampler2D"), builtInType("samplerCube"),
                                             builtInType("samplerExternalOES")};
  for (const Declaration& declaration : rewrite.tree.declarations) {
    if (declaration.setsDefaultPrecision) hasDefault.insert(declaration.type);
    if (declaration.precision != Precision::None) {
      if (rewrite.highPrecision) promoteQualifier(rewrite, declaration);
    } else if (declaration.type != nullptr && declaration.type->base().kind == Type::Kind::Opaque &&
               !hasDefault.contains(&declaration.type->base())) {
      rewrite.edits.insertBefore(declaration.baseType, "highp");
    }
  }
}

// Passing through a function gives a value the function's precision.
void promoteNarrowResults(Rewrite& rewrite) {
  if (!rewrite.highPrecision || !rewrite.version.isEs) return;
  for (const Expression& call : rewrite.tree.expressions) {
    if (!call.isBuiltInCall() || call.isConstant) continue;
    if (!isListed(call.text, "unpackHalf2x16 unpackUnorm4x8 unpackSnorm4x8 bitCount findLSB findMSB")) continue;
    rewrite.declare(fmt::format("{0} glshot_high({0} value) {{ return value; }}", call.type->name));
    rewrite.edits.wrap(call.span, "glshot_high(", ")");
  }
}

}  // namespace glshot::glsl
