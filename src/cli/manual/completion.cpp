#include "base/text.h"
#include "cli/manual/manual.h"

namespace glshot {
namespace {

constexpr std::string_view kBashScript = R"sh(# bash completion for glshot, written by its build.
_glshot() {{
  local current=$2 previous=$3 words=
  if ((COMP_CWORD == 1)); then
    words='{} --help --version'
  else
    # bash makes a word of the = in --format=png.
    [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD - 2]}}
    case ${{COMP_WORDS[1]}} in
{}    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -o default -F _glshot glshot
)sh";

constexpr std::string_view kZshScript = R"sh(#compdef glshot
# zsh completion for glshot, written by its build.
local curcontext=$curcontext state state_descr line
local -A opt_args
local -a commands=(
{})
_arguments -C '(- *)--help[Show the help]' '(- *)--version[Show the version]' '1: :->command' '*:: :->rest' && return
[[ $state == command ]] && {{ _describe command commands; return }}
case $line[1] in
{}esac
)sh";

std::vector<Option> optionsOf(const Command& command) {
  std::vector<Option> options{{"--help", "", "Show the help"}};
  for (const OptionGroup& group : command.groups) {
    options.insert(options.end(), group.options.begin(), group.options.end());
  }
  return options;
}

bool takesPath(const Option& option) {
  const std::string& value = option.valueName;
  return value == "DIR" || value == "OUT" || value == "PATH" || value.ends_with("FILE");
}

// Where there are no words to offer, bash offers files.
std::string bashCase(const Command& command) {
  std::string text = fmt::format("      {})\n        case $previous in\n", command.name);
  std::vector<std::string> names;
  for (const Option& option : optionsOf(command)) {
    const std::vector<std::string> spellings = spellingsOf(option);
    names.push_back(join(spellings, " "));
    if (option.valueName.empty()) continue;
    text += fmt::format("          {}) words={} ;;\n", join(spellings, " | "), shellQuoted(join(option.choices, " ")));
  }
  return text + fmt::format("          *) [[ $current == -* ]] && words='{}' ;;\n        esac\n        ;;\n",
                            join(names, " "));
}

std::string zshValue(const Option& option) {
  std::string action = " ";
  if (!option.choices.empty()) action = "(" + join(option.choices, " ") + ")";
  if (takesPath(option)) action = option.valueName == "DIR" ? "_files -/" : "_files";
  if (option.valueName == "NAME=FILE") action = R"({compset -P "*=" && _files})";
  return fmt::format(":{}:{}", backslashed(option.valueName, ":"), action);
}

std::string zshCase(const Command& command) {
  std::vector<std::string> specs;
  for (const Option& option : optionsOf(command)) {
    const bool takesValue = !option.valueName.empty();
    for (const std::string& name : spellingsOf(option)) {
      const char* const joined = name.starts_with("--") ? "=" : "+";
      specs.push_back(fmt::format("{}{}{}[{}]{}", option.count == Option::Count::Repeated ? "*" : "", name,
                                  takesValue ? joined : "", backslashed(option.help, "[]\\"),
                                  takesValue ? zshValue(option) : ""));
    }
  }
  for (const Option& argument : command.arguments) {
    specs.push_back(fmt::format("{}:{}:_files", argument.count == Option::Count::Repeated ? "*" : "", argument.names));
  }
  for (std::string& spec : specs) spec = shellQuoted(spec);
  return fmt::format("  {})\n    _arguments -S \\\n      {}\n    ;;\n", command.name, join(specs, " \\\n      "));
}

}  // namespace

std::string bashCompletion(std::span<const Command> commands) {
  std::vector<std::string> names;
  std::string cases;
  for (const Command& command : commands) {
    names.push_back(command.name);
    cases += bashCase(command);
  }
  return fmt::format(kBashScript, join(names, " "), cases);
}

std::string zshCompletion(std::span<const Command> commands) {
  std::string summaries;
  std::string cases;
  for (const Command& command : commands) {
    summaries += fmt::format("  {}\n", shellQuoted(command.name + ":" + command.summary));
    cases += zshCase(command);
  }
  return fmt::format(kZshScript, summaries, cases);
}

}  // namespace glshot
