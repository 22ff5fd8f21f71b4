#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/error.h"

// Commands are described as data, so that only app.cpp has to compile CLI11.
namespace glshot {

struct RunOptions;

struct Option {
  enum class Count { Once, Repeated };  // given twice, the last value of a Once option wins

  std::string names;      // "-o,--output", or "INPUT" for an argument
  std::string valueName;  // "WxH"; empty for a flag or an argument
  std::string help;
  // Called with each value. Throws BadValue (cli/values.h) for a wrong one. A flag's value is empty.
  std::function<void(const std::string&)> set;
  Count count = Count::Once;
  std::vector<std::string> choices;  // for shell completion
  bool isAction = false;             // it acts or writes, which a project file must not ask for

  [[nodiscard]] std::string longName() const { return names.substr(names.rfind(',') + 1); }
};

struct OptionGroup {
  std::string title;
  std::vector<Option> options;
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<Option> arguments;
  bool argumentsAreOptional = false;
  std::vector<OptionGroup> groups;
  std::vector<std::string> examples;
  // Owns, through a shared_ptr, whatever the options' setters refer to.
  std::function<Status()> run;
  std::function<void()> refused = [] {};  // in place of `run` after wrong usage, with the options that were understood
  // For each option on the command line, after its setter.
  std::function<void(const Option&, const std::string& value)> typed = [](const Option&, const std::string&) {};
  // Of a command that reads glshot.json.
  RunOptions* runOptions = nullptr;
};

inline Option flag(std::string names, std::string help, bool& value) {
  return {std::move(names), "", std::move(help), [&value](const std::string&) { value = true; }};
}

inline Option action(Option option) {
  option.isAction = true;
  return option;
}

// One file each. commands.cpp lists them.
Command renderCommand();
Command verifyCommand();
Command diffCommand();
Command checkCommand();
Command evalCommand();
Command debugCommand();
Command batchCommand();
Command infoCommand();
Command initCommand();

std::vector<Command> allCommands();

}  // namespace glshot
