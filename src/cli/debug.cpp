#include "verify/debug/debug.h"

#include "base/limits.h"
#include "base/text.h"
#include "cli/run_options.h"
#include "cli/values.h"
#include "glsl/source/token.h"

namespace glshot {
namespace {

Point parsePixel(std::string_view text) try {
  const std::vector<std::string_view> numbers = split(text, ',');
  if (numbers.size() != 2) throw BadValue("");
  return {parseWhole(numbers[0], 0), parseWhole(numbers[1], 0)};
} catch (const BadValue&) {
  throw BadValue("X,Y in pixels from the top left, such as 17,80");
}

void parseLine(const std::string& text, DebugFocus& focus) try {
  const size_t colon = text.rfind(':');
  focus.file = colon == std::string::npos ? "" : text.substr(0, colon);
  focus.line = parseWhole(text.substr(colon + 1), 1);
} catch (const BadValue&) {
  throw BadValue("a line, or a file and a line, such as 41 or noise.glsl:12");
}

OptionGroup debugGroup(DebugOptions& options) {
  using Text = const std::string&;
  const auto setMap = [&](Text path) {
    if (!glsl::isListed(lowerCaseExtension(path), ".png .exr")) throw BadValue("the name of a .png or .exr file");
    options.map = path;
  };
  const auto setVariable = [&](Text name) {
    if (!looksLikeName(name)) throw BadValue("a variable's name, such as color or hit.normal");
    options.focus.variable = name;
  };
  return {"Debugging",
          {action({"--pixel", "X,Y", "Tell this pixel's steps; it counts from the top left",
                   [&](Text text) { options.pixel = parsePixel(text); }}),
           action({"--line", "[FILE:]N", "Only the steps on this line",
                   [&](Text text) { parseLine(text, options.focus); }}),
           action({"--var", "NAME", "Only this variable's steps; with -o, the one to draw", setVariable}),
           action({"--pass", "N", "The pass, from 0 (default: those onto the output)",
                   [&](Text text) { options.pass = parseWhole(text, 0); }}),
           {"--from-target", "NAME", "The last pass onto this target",
            [&](Text name) { options.run.output.fromTarget = name; }},
           action({"-o,--output", "MAP", "Draw --var after --line in every pixel, as .png or .exr", setMap})}};
}

Status runDebug(DebugOptions& options) {
  DebugFocus& focus = options.focus;
  focus.isMap = !options.pixel;
  if (options.pixel ? options.map.has_value() : !options.map || focus.line == 0 || focus.variable.empty()) {
    throw badInput({},
                   "debug takes either --pixel X,Y, or --var NAME --line N -o map.png\nSee \"glshot debug --help\".");
  }
  // It looks at the last frame, so naming a first one alone means that one.
  Overrides& overrides = options.run.overrides;
  if (overrides.firstFrame && !overrides.frames && !overrides.duration) overrides.frames = 1;
  return debugInput(options);
}

}  // namespace

Command debugCommand() {
  const auto options = std::make_shared<DebugOptions>();
  Command command{"debug",
                  "Show the steps of one pixel, or one variable in every pixel",
                  {{"INPUT", "", "A scene, fragment shader or Shadertoy export",
                    [options](const std::string& path) { options->run.inputs = {path}; }}}};
  command.groups = {debugGroup(*options)};
  for (OptionGroup& group : runOptionGroups(options->run)) {
    std::erase_if(group.options,
                  [](const Option& option) { return glsl::isListed(option.longName(), "--match --jobs --shard"); });
    command.groups.push_back(std::move(group));
  }
  command.runOptions = &options->run;
  command.examples = {"glshot debug water.frag --pixel 17,80",
                      "glshot debug water.frag --pixel 17,80 --var glint --time 2.5",
                      "glshot debug water.frag --var glint --line 41 -o glint.png"};
  command.run = [options] { return runDebug(*options); };
  return command;
}

}  // namespace glshot
