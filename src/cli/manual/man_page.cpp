#include <map>

#include "base/text.h"
#include "cli/manual/manual.h"

namespace glshot {
namespace {

constexpr std::string_view kOpening = R"(.TH GLSHOT 1 "" "glshot )" GLSHOT_VERSION R"("
.\" Quotes are left straight, so that examples can be pasted.
.tr '\(aq
.nh
.ad l
.SH NAME
glshot \- )" GLSHOT_DESCRIPTION R"(
.SH SYNOPSIS
.B glshot
.I COMMAND
[\fIOPTION\fR]...
.br
.B glshot
[\fICOMMAND\fR]
.B \-\-help
.br
.B glshot \-\-version
.SH DESCRIPTION
glshot draws JSON scenes, fragment shaders, Shadertoy exports and meshes with OpenGL ES, and writes images or video,
or compares the pictures with golden images. It needs no display and no GPU.
)";

constexpr std::string_view kClosing = R"(.SH EXIT STATUS
One bad input never stops the others, and the highest status wins.
.IP 0
All was done, and all matched.
.IP 1
A mismatch, a failed expectation or a missing golden.
.IP 2
Bad input or usage, or nothing to do.
.IP 3
The environment failed: the driver, a write, a crash or a time-out.
.SH FILES
Below the installation's prefix:
.TP
.I share/doc/glshot/
The manual. Start with tutorial.md; scenes.md has every key of a scene.
.TP
.I share/glshot/scene.schema.json
The JSON Schema of scenes, for editors.
)";

// A zero-width character goes first, so that a leading dot or quote is no request.
std::string roff(std::string_view text) { return "\\&" + backslashed(text, "\\-"); }

std::string entry(const Option& option) {
  const std::string value = option.valueName.empty() ? "" : fmt::format(" \\fI{}\\fR", roff(option.valueName));
  return fmt::format(".TP\n\\fB{}\\fR{}\n{}\n", roff(join(spellingsOf(option), ", ")), value, roff(option.help));
}

std::string usage(const Command& command) {
  std::string text = "glshot " + command.name;
  for (const Option& argument : command.arguments) {
    const std::string name = argument.names + (argument.count == Option::Count::Repeated ? "..." : "");
    text += command.argumentsAreOptional ? " [" + name + "]" : " " + name;
  }
  return text;
}

// `describedUnder` maps the text of each group so far to its command. A group that comes again is only referred to.
std::string section(const Command& command, std::map<std::string, std::string>& describedUnder) {
  std::string text = fmt::format(".SH \"{}\"\n{}.\n", roff(usage(command)), roff(command.summary));
  for (const Option& argument : command.arguments) text += entry(argument);
  for (const OptionGroup& group : command.groups) {
    std::string entries;
    for (const Option& option : group.options) entries += entry(option);
    const auto [first, isNew] = describedUnder.try_emplace(entries, command.name);
    text += fmt::format(".SS \"{}\"\n", roff(group.title));
    text += isNew ? entries : fmt::format("As for \\fBglshot {}\\fR.\n", first->second);
  }
  text += ".SS Examples\n.EX\n";
  for (const std::string& example : command.examples) text += roff(example) + "\n";
  return text + ".EE\n";
}

}  // namespace

std::string manPage(std::span<const Command> commands) {
  std::string page(kOpening);
  std::map<std::string, std::string> describedUnder;
  for (const Command& command : commands) page += section(command, describedUnder);
  return page.append(kClosing);
}

}  // namespace glshot
