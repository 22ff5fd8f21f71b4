#include <algorithm>
#include <set>

#include "glsl/passes/rewrite.h"

namespace glshot::glsl {
namespace {

// WebGL 1 has these, and ES 3.00 has their features built in.
constexpr std::string_view kWebGlExtensions =
    "GL_OES_standard_derivatives GL_EXT_shader_texture_lod GL_EXT_frag_depth GL_EXT_draw_buffers";
// An external sampler would read black from an ordinary texture, so it becomes a sampler2D.
constexpr std::string_view kExternalImageExtensions = "GL_OES_EGL_image_external GL_OES_EGL_image_external_essl3";
constexpr std::string_view kOtherPromotedExtensions = "GL_OES_texture_3D GL_EXT_shadow_samplers";

// The macros that tell a shader of its extensions must read as they do in a browser, whatever the driver defines.
void rewriteExtensionMacros(Rewrite& rewrite) {
  const auto setMacros = [&](std::string_view names, bool isDefined) {
    for (const std::string_view name : split(names, ' ')) {
      if (!rewrite.code.mentions(name)) continue;
      const std::string renamed = fmt::format("{}{}", kRenamePrefix, name);
      rewrite.edits.replaceWord(name, renamed);
      if (isDefined) rewrite.prelude += fmt::format("#define {} 1\n", renamed);
    }
  };
  setMacros(kWebGlExtensions, rewrite.writtenVersion == 100);
  setMacros(kExternalImageExtensions, true);
  if (rewrite.isRaisedFrom100()) setMacros(kOtherPromotedExtensions, true);
}

// Mesa's glsl_zero_init also wipes an output that fetches the framebuffer, unless that is an array.
void keepFetchedOutputs(Rewrite& rewrite) {
  for (const Declaration& declaration : rewrite.globals) {
    if (!declaration.mayBe(rewrite.code, "inout")) continue;
    for (const Declarator& output : declaration.declarators) {
      if (!output.dimensions.empty()) continue;
      rewrite.edits.replace(output.name, fmt::format("glshot_fetched_{}[1]", output.name->text));
      rewrite.prelude += fmt::format("#define {0} glshot_fetched_{0}[0]\n", output.name->text);
    }
  }
}

// Shaders written on a desktop use these without asking for the extension.
bool usesDerivatives(const Code& code) {
  const auto isUsers = [&](std::string_view name) { return code.declaresFunction(name); };
  return code.mentionsAnyOf(kDerivatives) && std::ranges::none_of(split(kDerivatives, ' '), isUsers);
}

bool isSuppliedByRewriting(const Rewrite& rewrite, std::string_view name) {
  if (isListed(name, kExternalImageExtensions)) return true;
  return rewrite.version > 100 && (isListed(name, kWebGlExtensions) || isListed(name, kOtherPromotedExtensions));
}

}  // namespace

bool needsVersion300(const Code& code) {
  return code.mentionsAnyOf("GL_EXT_shader_texture_lod GL_EXT_frag_depth GL_EXT_draw_buffers gl_FragData");
}

// #extension must precede all code, the prelude too, though browsers take it anywhere. So each moves to the top.
void rewriteExtensions(Rewrite& rewrite) {
  rewriteExtensionMacros(rewrite);
  rewrite.edits.replaceWord("samplerExternalOES", "sampler2D");
  keepFetchedOutputs(rewrite);

  std::set<std::string_view> enabled;
  if (rewrite.version == 100 && usesDerivatives(rewrite.code)) enabled.insert("GL_OES_standard_derivatives");
  for (const Token* word : rewrite.code.uses("extension")) {
    if (word->place != Place::Directive || word[-1].kind != TokenKind::Hash) continue;
    const Token* end = endOfDirective(word);
    if (end - word != 4 || !word[2].is(':') || !isListed(word[3].text, "require enable warn disable")) continue;
    const std::string_view name = word[1].text;
    const bool isDrivers = name != "all" && !word[3].is("disable") && !isSuppliedByRewriting(rewrite, name);
    rewrite.edits.erase(word - 1, end);
    if (isDrivers) enabled.insert(name);
    if (isDrivers && word[3].is("require")) {
      rewrite.edits.insertBefore(end, fmt::format("#ifndef {0}\n#error {1}{0}\n#endif", name, kMissingExtensionMarker));
    }
  }
  for (const std::string_view name : enabled) {
    rewrite.extensions += fmt::format("#ifdef {0}\n#extension {0} : enable\n#endif\n", name);
  }
}

}  // namespace glshot::glsl
