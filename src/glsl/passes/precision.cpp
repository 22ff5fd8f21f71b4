#include <algorithm>
#include <array>

#include "glsl/passes/rewrite.h"

// Desktop browsers compute everything in 32 bits. Mesa gives mediump and lowp 16, wherever they come from: the
// user's qualifiers, the defaults of int and samplers, and built-in variables and functions.
namespace glshot::glsl {
namespace {

struct Availability {
  std::string_view part;  // of the type's name; the first that matches counts
  int version;
  std::string_view extension;  // part of the name of one that brings it earlier
};

constexpr auto kOpaqueTypes = std::to_array<Availability>({
    {"CubeArray", 320, "texture_cube_map_array"},
    {"Buffer", 320, "texture_buffer"},
    {"MSArray", 320, "multisample_2d_array"},
    {"MS", 310, ""},
    {"image", 310, ""},
    {"sampler3D", 300, "texture_3D"},
    {"", 300, ""},
});

// Only a type that exists may be given a default, and the one mentioned may lie under a false #if.
std::string defaultPrecision(const Rewrite& rewrite, std::string_view type) {
  const auto holds = [](std::string_view text, std::string_view part) { return text.find(part) != text.npos; };
  const auto& needs = *std::ranges::find_if(kOpaqueTypes, [&](const auto& entry) { return holds(type, entry.part); });
  std::string statement = fmt::format("precision highp {};\n", type);
  if (rewrite.version >= needs.version) return statement;
  for (const Token* word : rewrite.code.uses("extension")) {
    const std::string_view name = word->next()->text;
    if (!needs.extension.empty() && holds(name, needs.extension))
      return fmt::format("#ifdef {}\n{}#endif\n", name, statement);
  }
  return {};
}

void promoteQualifiers(Rewrite& rewrite) {
  for (const std::string_view qualifier : {"lowp", "mediump"}) {
    for (const Token* use : rewrite.code.uses(qualifier)) {
      if (use->place != Place::Directive) rewrite.edits.replace(use, "highp");
    }
  }
}

void promoteFunctionResults(Rewrite& rewrite) {
  bool isNeeded = false;
  const std::string_view narrow = rewrite.writtenVersion >= 310
                                      ? "unpackHalf2x16 unpackUnorm4x8 unpackSnorm4x8 bitCount findLSB findMSB"
                                  : rewrite.writtenVersion == 300 ? "unpackHalf2x16"
                                                                  : "";
  for (const std::string_view function : split(narrow, ' ')) {
    for (const Token* use : rewrite.code.uses(function)) {
      if (use->place == Place::Global || !use->next()->is('(') || isInConstantDeclaration(use)) continue;
      const Token* close = closingBracket(use->next());
      if (use->place == Place::Directive || close->isEnd()) continue;
      rewrite.edits.insertBefore(use, "glshot_high(");
      rewrite.edits.insertAfter(close, ")");
      isNeeded = true;
    }
  }
  if (!isNeeded) return;
  for (const std::string_view type : {"vec2", "vec4", "int", "ivec2", "ivec3", "ivec4"}) {
    rewrite.prelude += fmt::format("{0} glshot_high({0} value) {{ return value; }}\n", type);
  }
}

// Reading through a function gives the value the function's precision.
void routeInput(Rewrite& rewrite, std::string_view type, std::string_view name, std::string_view addition) {
  if (!rewrite.code.mentions(name)) return;
  rewrite.prelude +=
      fmt::format("{0} glshot_user_{1}() {{ {0} value = {1}; return value{2}; }}\n", type, name, addition);
  for (const Token* use : rewrite.code.uses(name)) {
    if (!use->previous()->is("invariant")) rewrite.edits.replace(use, fmt::format("glshot_user_{}()", name));
  }
}

}  // namespace

void setPrecision(Rewrite& rewrite, bool high) {
  rewrite.prelude += "precision highp float;\n";
  if (high) rewrite.prelude += "precision highp int;\nprecision highp sampler2D;\nprecision highp samplerCube;\n";
  for (const std::string_view type : rewrite.code.wordsThat(isOpaqueType)) {
    if (!isListed(type, "sampler2D samplerCube samplerExternalOES")) rewrite.prelude += defaultPrecision(rewrite, type);
  }
  if (!high) return;
  promoteQualifiers(rewrite);
  promoteFunctionResults(rewrite);
}

void routeFragmentInputs(Rewrite& rewrite, bool high, bool tiled) {
  if (tiled) {
    rewrite.prelude += fmt::format("uniform vec2 {};\n", kTileOffsetUniform);
    routeInput(rewrite, "vec4", "gl_FragCoord", fmt::format(" + vec4({}, 0.0, 0.0)", kTileOffsetUniform));
  } else if (high && rewrite.version == 100) {
    routeInput(rewrite, "vec4", "gl_FragCoord", "");
  }
  if (high) routeInput(rewrite, "vec2", "gl_PointCoord", "");
}

// ES 1.00's outputs are mediump, start undefined, and are gone from later versions. The user writes a variable instead.
void routeFragmentColor(Rewrite& rewrite) {
  const Code& code = rewrite.code;
  if (rewrite.writtenVersion != 100 || !code.mentionsAnyOf("gl_FragColor gl_FragData")) return;
  const bool hasSeveral = code.mentions("GL_EXT_draw_buffers");
  const std::string_view count = hasSeveral ? "gl_MaxDrawBuffers" : "1";
  if (code.mentions("gl_FragData")) {
    rewrite.prelude += fmt::format(
        "layout(location = 0) out vec4 glshot_user_gl_FragData[{0}];\n"
        "void glshot_clearColors() {{ for (int i = 0; i < {0}; i++) glshot_user_gl_FragData[i] = vec4(0.0); }}\n",
        count);
    rewrite.start += "glshot_clearColors();\n";
    rewrite.edits.replaceWord("gl_FragData", "glshot_user_gl_FragData");
    rewrite.edits.replaceWord("gl_FragColor", "glshot_user_gl_FragData[0]");
    return;
  }
  rewrite.edits.replaceWord("gl_FragColor", "glshot_user_gl_FragColor");
  rewrite.prelude += "vec4 glshot_user_gl_FragColor = vec4(0.0);\n";
  if (rewrite.version == 100) {
    rewrite.finish += "gl_FragColor = glshot_user_gl_FragColor;\n";
    return;
  }
  rewrite.prelude += fmt::format(
      "layout(location = 0) out vec4 glshot_colors[{0}];\n"
      "void glshot_writeColors() {{ for (int i = 0; i < {0}; i++) glshot_colors[i] = glshot_user_gl_FragColor; }}\n",
      count);
  rewrite.finish += "glshot_writeColors();\n";
}

}  // namespace glshot::glsl
