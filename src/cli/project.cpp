#include "cli/project.h"

#include <algorithm>

#include "base/input_files.h"
#include "base/limits.h"
#include "base/text.h"
#include "cli/values.h"
#include "load/json/json.h"
#include "run/plan/options.h"
#include "run/report/json.h"

namespace glshot {
namespace {

using OptionsByKey = std::map<std::string, const Option*>;

// "--first-frame" is "firstFrame".
std::string keyOf(const Option& option) {
  const std::string name = option.longName();
  std::string key;
  for (size_t at = 2; at < name.size(); ++at)
    key += name[at] == '-' ? static_cast<char>(std::toupper(name[++at])) : name[at];
  return key;
}

OptionsByKey optionsOf(std::span<const Command> commands) {
  OptionsByKey options;
  for (const Command& command : commands) {
    for (const OptionGroup& group : command.groups) {
      for (const Option& option : group.options) {
        if (command.runOptions != nullptr) options.try_emplace(keyOf(option), &option);
      }
    }
  }
  return options;
}

// An option's form follows from the name that --help gives its value.
bool takesNames(const Option& option) {
  return option.valueName.starts_with("NAME=") || option.valueName.starts_with("NAME[=");
}
bool takesNumbers(const Option& option) {
  return option.valueName == "WxH" || option.valueName == "COLOUR" || option.valueName.find(',') != std::string::npos;
}
bool takesFalse(const Option& option) { return option.valueName == "CLIP"; }
bool isRepeated(const Option& option) { return option.count == Option::Count::Repeated; }

class ProjectFinder {
 public:
  explicit ProjectFinder(StampedFiles& places) : places_(places) {}

  // Upwards from the path as it was typed, and then from where its links lead.
  std::optional<Path> above(const Path& input) {
    const Path folder = isFolder(input) ? input : input.parent_path();
    const Path real = realPath(folder);
    const Path typed = std::filesystem::absolute(folder / ".").lexically_normal();
    if (auto file = realPath(typed) == real ? search(typed) : std::nullopt) return file;
    if (auto file = search(real)) return file;
    return std::filesystem::is_symlink(std::filesystem::symlink_status(input, ignored_))
               ? search(realPath(input).parent_path())
               : std::nullopt;
  }

 private:
  std::optional<Path> search(const Path& folder) {
    if (const auto known = known_.find(folder); known != known_.end()) return known->second;
    const Path file = folder / kProjectFileName;
    const bool isThere = !isGone(file) && isFolder(folder);
    // Watching a busy folder above the current one, such as /tmp, would cost more than it is worth.
    if (isThere || folder == here_ || !isWithin(here_, folder)) places_.emplace(file, stampOf(file));
    if (isThere) return known_[folder] = realPath(folder) / kProjectFileName;
    return known_[folder] = folder.has_relative_path() ? search(folder.parent_path()) : std::nullopt;
  }

  StampedFiles& places_;
  Path here_ = realPath(".");
  std::map<Path, std::optional<Path>> known_;
  std::error_code ignored_;
};

std::optional<Path> findProject(std::span<const std::string> inputs, StampedFiles& places) {
  ProjectFinder finder(places);
  std::optional<Path> found;
  for (const std::string& input : inputs) {
    const std::optional<Path> file = finder.above(input);
    if (found && file && found != file) {
      throw badInput({}, "the inputs belong to two projects, {} and {}; run each by itself, or give --no-project",
                     found->string(), file->string());
    }
    if (file) found = file;
  }
  if (!found) found = finder.above(".");
  return found ? std::optional(found->lexically_proximate(realPath("."))) : std::nullopt;
}

std::string pathOf(const Json& value) {
  const Path path = readPath(value);
  return path.has_filename() || !path.has_relative_path() ? path : path.parent_path();
}

// As it would be typed after --set.
std::string jsonTextOf(const Json& value) {
  if (value.isString()) return jsonString(value.text);
  if (!value.isList() && !value.isObject()) return value.text;
  std::vector<std::string> parts;
  for (const Json& part : value.isList() ? value.items() : value.members()) {
    parts.push_back((value.isList() ? "" : jsonString(part.key) + ":") + jsonTextOf(part));
  }
  return fmt::format("{}{}{}", value.isList() ? '[' : '{', join(parts, ","), value.isList() ? ']' : '}');
}

// Where a value may be a file or a word, such as a sampler's setting, it is a path only if that leads somewhere.
std::string rebasedIfFile(const Option& option, const Json& value) {
  if (option.valueName.find("FILE") == std::string::npos || value.text.empty()) return value.text;
  const bool isPath = value.text.find_first_of("./\\") != std::string::npos && !typedNumber(value.text);
  return isPath || !isGone(readPath(value)) ? pathOf(value) : value.text;
}

std::string typedForm(const Option& option, const Json& value) {
  if (option.valueName == "DIR") return pathOf(value);
  if (value.isNumber() || (takesFalse(option) && value.isFalse())) return value.text;
  if (value.isList() && takesNumbers(option)) {
    std::vector<std::string> numbers;
    for (const Json& number : value.items()) numbers.push_back(fmt::format("{}", readNumber(number)));
    return join(numbers, option.valueName == "WxH" ? "x" : ",");
  }
  if (!value.isString()) throw wrongValue(value, fmt::format("{}, as {} does", option.valueName, option.longName()));
  const size_t start = takesNames(option) ? value.text.find('=') + 1 : 0;
  return value.text.substr(0, start) + rebasedIfFile(option, value.makeString(value.text.substr(start)));
}

std::string assignmentOf(const Option& option, const Json& member) {
  if (member.isString()) return member.key + "=" + rebasedIfFile(option, member);
  const bool isDefine = option.valueName.starts_with("NAME[");  // the preprocessor has no true
  return member.key + "=" + (isDefine && member.isBool() ? (member.isFalse() ? "0" : "1") : jsonTextOf(member));
}

void setOption(const Option& option, const Json& value) {
  const auto set = [&](const Json& written, const std::string& text) {
    try {
      option.set(text);
    } catch (const BadValue& expected) {
      throw wrongValue(written, expected.what());
    }
  };
  if (option.valueName.empty()) {
    if (readBool(value)) set(value, "");
  } else if (takesNames(option) && value.isObject()) {
    for (const Json& member : value.members()) set(member, assignmentOf(option, member));
  } else if (isRepeated(option) && value.isList() &&
             !(takesNumbers(option) && !value.items().empty() && value.items().front().isNumber())) {
    for (const Json& item : value.items()) set(item, typedForm(option, item));
  } else {
    set(value, typedForm(option, value));
  }
}

// Every key is tried, also those of other commands and those that an option replaces.
void checkKey(const Json& member, const OptionsByKey& known) {
  const auto option = known.find(member.key);
  if (option == known.end()) {
    std::vector<std::string> keys{"inputs"};
    for (const auto& [key, other] : known) {
      if (!other->isAction) keys.push_back(key);
    }
    throw badInput(member.keyWhere(), "unknown key \"{}\"{}", member.key, suggestion(member.key, keys));
  }
  if (option->second->isAction) {
    throw badInput(member.keyWhere(),
                   "\"{}\" acts or writes, so a project cannot ask for it; give {} on the command line", member.key,
                   option->second->longName());
  }
  if (!member.isNull()) setOption(*option->second, member);
}

std::string schemaOf(const Option& option) {
  if (option.valueName.empty()) return R"({"type": "boolean"})";
  std::string one = R"({"type": ["string", "number"]})";
  if (takesNumbers(option)) one = R"({"type": ["string", "array"], "items": {"type": "number"}})";
  if (option.valueName == "DIR" || option.valueName == "FILE" || option.valueName == "PATTERN")
    one = R"({"type": "string"})";
  std::vector<std::string> forms{one};
  if (!option.choices.empty())
    forms.push_back(fmt::format(R"({{"enum": ["{}"]}})", fmt::join(option.choices, R"(", ")")));
  if (isRepeated(option)) forms.push_back(fmt::format(R"({{"type": "array", "items": {}}})", one));
  if (takesFalse(option)) forms.emplace_back(R"({"const": false})");
  if (takesNames(option)) forms.emplace_back(R"({"type": "object"})");
  return join(forms, ", ");
}

}  // namespace

void applyProject(const Command& command, const std::set<std::string>& typedNames) {
  RunOptions& run = *command.runOptions;
  if (run.ignoresProject) return;
  const std::optional<Path> file = findProject(run.inputs, run.projectPlaces);
  if (!file) return;
  InputFiles files;
  ErrorList mistakes;
  const JsonOrigin origin{files.readText(*file, limits::kMebibyte), file->parent_path()};
  const Json root = parseJson(std::make_shared<JsonOrigin>(origin), mistakes);
  Project project{*file, {pathOf(root.makeString("."))}};

  const std::vector<Command> trial = allCommands();
  const OptionsByKey known = optionsOf(trial);
  for (const Json& member : root.members()) {
    if (member.key != "inputs" && member.key != "$schema") mistakes.attempt([&] { checkKey(member, known); });
  }
  if (const Json* inputs = root.find("inputs")) {
    project.inputs.clear();
    mistakes.attempt([&] {
      for (const Json* input : oneOrSeveral(*inputs)) project.inputs.push_back(pathOf(*input));
    });
    project.keys.insert("inputs");
  }
  mistakes.throwIfAny();

  const Json defaults = root.makeObject("golden", root.makeString("golden"));
  for (const auto& [key, option] : optionsOf({&command, 1})) {
    const Json* value = root.find(key);
    if (value == nullptr || (value->isList() && value->items().empty())) value = defaults.find(key);
    if (value == nullptr || typedNames.contains(option->longName())) continue;
    setOption(*option, *value);
    project.keys.insert(key);
    project.optionNames.insert({option->longName(), option->names.substr(0, option->names.find(','))});
  }
  if (run.inputs.empty()) run.inputs = project.inputs;
  run.project = std::move(project);
}

std::string projectSchema() {
  const std::vector<Command> commands = allCommands();
  std::string schema = R"({
  "$schema": "http://json-schema.org/draft-07/schema#",
  "title": "A glshot project",
  "type": "object",
  "additionalProperties": false,
  "properties": {
    "$schema": {"type": "string"},
    "inputs": {"description": "What to run when no input is given; by default this folder",
               "type": ["string", "array", "null"], "minItems": 1, "items": {"type": "string"}})";
  for (const auto& [key, option] : optionsOf(commands)) {
    if (option->isAction) continue;
    schema += fmt::format(",\n    \"{}\": {{\"description\": {}, \"anyOf\": [{}, {{\"type\": \"null\"}}]}}", key,
                          jsonString(option->help), schemaOf(*option));
  }
  return schema + "\n  }\n}\n";
}

}  // namespace glshot
