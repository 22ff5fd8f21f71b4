#include <algorithm>

#include "glsl/passes/rewrite.h"

// Puts variables of glshot's own in the place of built-in inputs and outputs, and gives outputs a first value.
namespace glshot::glsl {
namespace {

// More than any driver has.
constexpr int kMostTargets = 16;

// Returns whether the shader uses it.
bool route(Rewrite& rewrite, std::string_view name, std::string_view standIn, bool onlyReads = false) {
  bool isUsed = false;
  for (const Expression* use : rewrite.tree.builtInUses) {
    if (use->text != name || (onlyReads && use->access != Access::Read)) continue;
    rewrite.edits.respell(use->token, standIn);
    isUsed = true;
  }
  return isUsed;
}

void routeInput(Rewrite& rewrite, std::string_view type, std::string_view name, std::string_view addition = "") {
  if (!route(rewrite, name, renamed(name), true)) return;
  rewrite.declare(fmt::format("{} {};", type, renamed(name)));
  rewrite.start += fmt::format("{0} = {1};\n", renamed(name), name);
  if (!addition.empty()) rewrite.start += fmt::format("{}{};\n", renamed(name), addition);
}

// A token that spells the variable, if the shader writes it.
std::optional<Span> writtenBuiltIn(const Tree& tree, std::string_view name) {
  const auto found = std::ranges::find_if(
      tree.builtInUses, [&](const Expression* use) { return use->text == name && use->access != Access::Read; });
  return found == tree.builtInUses.end() ? std::nullopt : std::optional(Span::of((*found)->token));
}

// Takes away a redeclaration that has gl_FragCoord count from the top, since the driver would count from the top of a
// tile, and for glshot's own code too. Returns the statements that do its work.
std::string takeOverOrigin(Rewrite& rewrite) {
  for (const Declaration* global : rewrite.tree.globals) {
    if (!rewrite.tree.find(global->qualifiers, "origin_upper_left")) continue;
    rewrite.edits.erase(global->span);
    const bool isWhole = rewrite.tree.find(global->qualifiers, "pixel_center_integer").has_value();
    return fmt::format("; {0}.y = {1}.z - {0}.y; {0}.xy -= {2}", renamed("gl_FragCoord"), kTileOffsetUniform,
                       isWhole ? "0.5" : "0.0");
  }
  return "";
}

}  // namespace

std::string assignToEachTarget(std::string_view array, std::string_view length, std::string_view value) {
  std::string statements;
  for (int target = 0; target < (length == "1" ? 1 : kMostTargets); ++target) {
    const std::string index = fmt::format("{0} < {1} ? {0} : 0", target, length);
    std::string element(value);
    if (const size_t mark = element.find('#'); mark != std::string::npos) element.replace(mark, 1, index);
    statements += fmt::format("{}[{}] = {};\n", array, index, element);
  }
  return statements;
}

// ES 1.00's gl_FragCoord and every version's gl_PointCoord are mediump. In a tile, gl_FragCoord starts at the tile.
void routeFragmentInputs(Rewrite& rewrite, bool tiled) {
  const bool promotes = rewrite.highPrecision && rewrite.version.isEs;
  const std::string fromTop = rewrite.version.isEs ? "" : takeOverOrigin(rewrite);
  if (tiled || !fromTop.empty()) {
    rewrite.declare(fmt::format("uniform vec3 {};", kTileOffsetUniform));
    routeInput(rewrite, "vec4", "gl_FragCoord", fmt::format(".xy += {}.xy{}", kTileOffsetUniform, fromTop));
  } else if (promotes && rewrite.version.isEs100()) {
    routeInput(rewrite, "vec4", "gl_FragCoord");
  }
  if (promotes) routeInput(rewrite, "vec2", "gl_PointCoord");
}

// ES 1.00's outputs are mediump, start undefined, and are gone from later versions. The user writes a variable instead.
void routeFragmentColor(Rewrite& rewrite) {
  if (!rewrite.written.isEs100() || rewrite.facts.outputs.empty()) return;
  const std::string_view count = rewrite.tree.source.asksFor("GL_EXT_draw_buffers") ? "gl_MaxDrawBuffers" : "1";
  const std::string data = renamed("gl_FragData");
  const bool isArray = route(rewrite, "gl_FragData", data);
  const std::string color = isArray ? data + "[0]" : renamed("gl_FragColor");
  route(rewrite, "gl_FragColor", color);
  if (isArray) {
    rewrite.declare(fmt::format("vec4 {}[{}];", data, count));
    rewrite.start += assignToEachTarget(data, count, "vec4(0.0)");
  } else {
    rewrite.declare(fmt::format("vec4 {} = vec4(0.0);", color));
  }
  if (!rewrite.isRaised()) {
    rewrite.finish += fmt::format("gl_FragColor = {};\n", color);
    return;
  }
  const bool fetches = route(rewrite, "gl_LastFragData", "glshot_colors");
  rewrite.declare(fmt::format("layout(location = 0) {} vec4 glshot_colors[{}];", fetches ? "inout" : "out", count));
  rewrite.finish += assignToEachTarget("glshot_colors", count, isArray ? data + "[#]" : color);
}

// Gives desktop outputs the locations that the facts have for them. "out vec4 a, b;" becomes two declarations.
void placeOutputs(Rewrite& rewrite) {
  if (rewrite.version.isEs) return;
  for (const Declaration* global : rewrite.tree.globals) {
    if (global->storage != Storage::Out || rewrite.tree.find(global->qualifiers, "location")) continue;
    for (const Variable* output : global->variables) {
      const DeclaredName* declared = findDeclared(rewrite.facts.outputs, output->name);
      if (declared == nullptr || output->isBuiltIn()) continue;
      if (rewrite.version.number < 330) rewrite.extensions.insert("GL_ARB_explicit_attrib_location");
      const std::string layout = fmt::format("layout(location = {})", declared->location);
      if (output == global->variables.front()) {
        rewrite.edits.insertBefore(global->span, layout);
      } else {
        rewrite.edits.replace(Span::of(output->token - 1), fmt::format("; {} {} {} {}", layout, global->qualifiers,
                                                                       global->baseType, global->brackets));
      }
    }
  }
}

// Mesa's glsl_zero_init also wipes an output that fetches the framebuffer, unless that is an array.
void keepFetchedOutputs(Rewrite& rewrite) {
  if (!rewrite.facts.fetchesFramebuffer) return;
  const auto isFetched = [](const Variable* variable) {
    return variable != nullptr && variable->storage == Storage::InOut && !variable->isParameter &&
           !variable->type->isArray();
  };
  for (const Variable& variable : rewrite.tree.variables) {
    if (isFetched(&variable)) rewrite.edits.insertBefore(Span::of(variable.declarator.end), "[1]");
  }
  for (const Expression& use : rewrite.tree.expressions) {
    if (isFetched(use.variable)) rewrite.edits.insertAfter(Span::of(use.token), "[0]");
  }
}

// One that is written on some paths alone would hold whatever the driver last left there.
void setBuiltInOutputs(Rewrite& rewrite, bool setsPointSize) {
  const auto setIfWritten = [&](std::string_view name, std::string_view assignment) {
    if (const auto spelling = writtenBuiltIn(rewrite.tree, name))
      rewrite.start += fmt::format("{}{};\n", *spelling, assignment);
  };
  if (rewrite.stage == Stage::Vertex) {
    // A shader that declares gl_PerVertex itself has only the members that it lists.
    const Words& words = *rewrite.tree.source.words;
    const auto exists = [&](std::string_view name) { return !words.contains("gl_PerVertex") || words.contains(name); };
    if (exists("gl_Position")) rewrite.start += "gl_Position = vec4(0.0);\n";
    if (rewrite.facts.writesPointSize || (setsPointSize && exists("gl_PointSize")))
      rewrite.start += "gl_PointSize = 1.0;\n";
  }
  setIfWritten("gl_FragDepth", " = gl_FragCoord.z");
  setIfWritten("gl_FragDepthEXT", " = gl_FragCoord.z");
  setIfWritten("gl_SampleMask", "[0] = -1");
  if (!rewrite.written.isEs) setIfWritten("gl_FragColor", " = vec4(0.0)");
}

void moveIntoTile(Rewrite& rewrite) {
  rewrite.declare(fmt::format("uniform vec4 {};", kTileTransformUniform));
  const std::string move =
      fmt::format("gl_Position.xy = gl_Position.xy * {0}.xy + gl_Position.w * {0}.zw", kTileTransformUniform);
  if (rewrite.stage != Stage::Geometry) {
    rewrite.finish += move + ";\n";
    return;
  }
  // The position is put back, since shaders count on it to outlast the call.
  rewrite.declare("vec4 glshot_unmoved;");
  for (const Expression& call : rewrite.tree.expressions) {
    if (emitsVertex(call)) {
      rewrite.edits.wrap(call.span, fmt::format("(glshot_unmoved = gl_Position, {},", move),
                         ", gl_Position = glshot_unmoved)");
    }
  }
}

}  // namespace glshot::glsl
