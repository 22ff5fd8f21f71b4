#include <algorithm>
#include <array>

#include "glsl/passes/rewrite.h"

// Makes ES 1.00 code mean in a later version what it meant in its own.
namespace glshot::glsl {
namespace {

struct Successor {
  std::string_view name;
  std::string_view oldNames;
};

constexpr auto kSuccessors = std::to_array<Successor>({
    {"texture", "texture2D textureCube texture3D shadow2DEXT"},
    {"textureProj", "texture2DProj texture3DProj shadow2DProjEXT"},
    {"textureLod", "texture2DLod textureCubeLod texture3DLod texture2DLodEXT textureCubeLodEXT"},
    {"textureProjLod", "texture2DProjLod texture3DProjLod texture2DProjLodEXT"},
    {"textureGrad", "texture2DGradEXT textureCubeGradEXT"},
    {"textureProjGrad", "texture2DProjGradEXT"},
    {"gl_FragDepth", "gl_FragDepthEXT"},
    {"gl_MaxFragmentInputVectors", "gl_MaxVaryingVectors"},
});

void renameBuiltIns(Rewrite& rewrite) {
  const auto rename = [&](const Expression& use) {
    for (const auto& [name, oldNames] : kSuccessors) {
      if (isListed(use.text, oldNames)) rewrite.edits.respell(use.token, name);
    }
  };
  for (const Expression& call : rewrite.tree.expressions) {
    if (call.isBuiltInCall() && !call.operands.empty() && call.operand(0).type->kind == Type::Kind::Opaque)
      rename(call);
  }
  if (!rewrite.written.isEs100()) return;
  for (const Expression* use : rewrite.tree.builtInUses) rename(*use);
}

void translateQualifiers(Rewrite& rewrite, const Declaration& global) {
  const Tree& tree = rewrite.tree;
  for (const std::string_view word : {"attribute", "varying"}) {
    if (const auto token = tree.find(global.qualifiers, word))
      rewrite.edits.respell(*token, global.storage == Storage::In ? "in" : "out");
  }
  // A fragment shader's inputs can no longer be invariant, and need not be.
  const auto invariant = tree.find(global.qualifiers, "invariant");
  if (invariant && rewrite.stage == Stage::Fragment)
    rewrite.edits.erase(global.type == nullptr ? global.span : Span::of(*invariant));
}

// "(a, b)" is no longer a constant expression.
void dropConstantSequences(Rewrite& rewrite) {
  for (const Expression& sequence : rewrite.tree.expressions) {
    if (sequence.kind != Expression::Kind::Sequence || !sequence.isConstant) continue;
    rewrite.edits.replace(sequence.span, fmt::format("({})", sequence.operand(1).span));
  }
}

// Drivers lack WebGL's extensions, yet one must say whether the rest of the shader is valid ES 1.00. This text is
// never drawn with.
void standInForExtensions(Rewrite& rewrite) {
  const Tree& tree = rewrite.tree;
  for (const Expression& call : tree.expressions) {
    const bool isOfExtension = call.isBuiltInCall() && call.text.starts_with("texture") && call.text.ends_with("EXT");
    if (!isOfExtension || !tree.source.asksFor("GL_EXT_shader_texture_lod")) continue;
    std::string parameters;
    for (const Expression* argument : call.operands) {
      const std::string_view type = argument->type->name == "samplerExternalOES" ? "sampler2D" : argument->type->name;
      parameters += fmt::format("{}mediump {} p{}", parameters.empty() ? "" : ", ", type, parameters.size());
    }
    rewrite.declare(fmt::format("mediump vec4 {}({}) {{ return vec4(0.0); }}", renamed(call.text), parameters));
    rewrite.edits.respell(call.token, renamed(call.text));
  }
  for (const Expression* use : tree.builtInUses) {
    if (use->text != "gl_FragDepthEXT" || !tree.source.asksFor("GL_EXT_frag_depth")) continue;
    rewrite.declare(fmt::format("mediump float {};", renamed(use->text)));
    rewrite.edits.respell(use->token, renamed(use->text));
  }
}

}  // namespace

void translateEs100(Rewrite& rewrite) {
  if (rewrite.tree.dialect.mayBeWebGl1) renameBuiltIns(rewrite);
  if (!rewrite.written.isEs100()) return;
  if (!rewrite.isRaised()) {
    if (rewrite.stage == Stage::Fragment) standInForExtensions(rewrite);
    return;
  }
  renameBuiltIns(rewrite);
  for (const Declaration* global : rewrite.tree.globals) translateQualifiers(rewrite, *global);
  dropConstantSequences(rewrite);
}

}  // namespace glshot::glsl
