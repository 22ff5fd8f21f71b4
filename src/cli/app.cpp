#include "cli/app.h"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "base/file.h"
#include "base/text.h"
#include "cli/project.h"
#include "cli/values.h"
#include "run/report/terminal.h"
#include "run/runner.h"
#include "run/watch.h"

namespace glshot {
namespace {

constexpr size_t kHelpColumn = 30;

// Shows an option as "-o, --output OUT", without CLI11's notes on types and counts.
class HelpFormatter : public CLI::Formatter {
 public:
  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_type_name().empty() ? "" : " " + option->get_type_name();
  }
};

CLI::Option* addOption(CLI::App& app, const Command& command, const Option& option) {
  const bool isArgument = !option.names.starts_with('-');
  if (!isArgument && option.valueName.empty()) {
    return app.add_flag_callback(
        option.names,
        [&] {
          option.set("");
          command.typed(option, "");
        },
        option.help);
  }
  const auto setAll = [&](const CLI::results_t& values) {
    for (const std::string& value : values) {
      try {
        option.set(value);
        command.typed(option, value);
      } catch (const BadValue& expected) {
        throw badInput({}, "{} \"{}\": expected {}", option.longName(), value, expected.what());
      }
    }
    return true;
  };
  CLI::Option* added = app.add_option(option.names, setAll, option.help)->type_name(option.valueName);
  // An option takes one value each time that it is given, so an input may follow it.
  if (!isArgument) return added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  return option.count == Option::Count::Repeated ? added->expected(1, -1)->allow_extra_args() : added;
}

void addCommand(CLI::App& app, const Command& command) {
  CLI::App& added = *app.add_subcommand(command.name, command.summary)->group("Commands");
  for (const Option& argument : command.arguments)
    addOption(added, command, argument)->required(!command.argumentsAreOptional);
  for (const OptionGroup& group : command.groups) {
    for (const Option& option : group.options) addOption(added, command, option)->group(group.title);
  }
  added.footer("Examples:\n  " + join(command.examples, "\n  "));
}

// CLI11 says only that something was not expected, or that what it displaced is missing.
std::string explainUsage(const CLI::App& app, const CLI::ParseError& error) {
  const std::vector<std::string> left = app.remaining(true);
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  std::vector<std::string> known;
  if (chosen.empty()) {
    for (const CLI::App* command : app.get_subcommands(nullptr)) known.push_back(command->get_name());
    if (left.empty()) return "a command is needed: " + join(known, ", ") + "\nSee \"glshot --help\".";
    return fmt::format("unknown command \"{}\"{}\nSee \"glshot --help\".", left[0], suggestion(left[0], known));
  }
  std::string cause = error.what();
  const auto unknown = std::ranges::find_if(left, [](const std::string& word) { return word.starts_with('-'); });
  if (unknown != left.end() && *unknown != "--") {
    for (const CLI::Option* option : chosen[0]->get_options())
      known.insert(known.end(), option->get_lnames().begin(), option->get_lnames().end());
    const std::string name = unknown->substr(0, unknown->find('='));
    const auto near = nearestName(name.substr(std::min(name.find_first_not_of('-'), name.size())), known);
    cause = fmt::format("{} has no option {}{}", chosen[0]->get_name(), name,
                        near ? fmt::format("; did you mean \"--{}\"?", *near) : "");
  }
  return fmt::format("{}\nSee \"glshot {} --help\".", cause, chosen[0]->get_name());
}

// Last first, as CLI11 takes them. It would read a folder called "[old]" as a list that holds "old".
std::vector<std::string> wordsToParse(int argumentCount, const char* const* arguments) {
  std::vector<std::string> words;
  for (int index = argumentCount - 1; index > 0; --index) {
    std::string& word = words.emplace_back(arguments[index]);
    if (word.starts_with('[') && word.ends_with(']') && stampOf(word) != FileStamp{}) word.insert(0, "./");
  }
  return words;
}

void completeFromProject(const Command& command, const CLI::App& parsed) {
  if (command.runOptions == nullptr) return;
  std::set<std::string> typedNames;
  for (const CLI::Option* option : parsed.parse_order()) typedNames.insert(option->get_name());
  applyProject(command, typedNames);
  if (command.runOptions->inputs.empty())
    throw CLI::RequiredError(fmt::format("INPUT is required, as there is no {} here or above", kProjectFileName),
                             CLI::ExitCodes::RequiredError);
}

Status runOneOf(const std::vector<Command>& commands, std::vector<std::string> words) {
  const std::unique_ptr<CLI::App> app = buildApp(commands);
  const auto commandOf = [&](const CLI::App* chosen) {
    return std::ranges::find(commands, chosen->get_name(), &Command::name);
  };
  const auto refuse = [&](const Error& error) {
    for (const CLI::App* chosen : app->get_subcommands()) commandOf(chosen)->refused();
    return error;
  };
  try {
    app->parse(std::move(words));
    completeFromProject(*commandOf(app->get_subcommands()[0]), *app->get_subcommands()[0]);
  } catch (const CLI::CallForVersion& version) {
    printResult(version.what());
    return Status::Ok;
  } catch (const CLI::CallForHelp&) {
    const std::string help = app->help();
    printResult(help.substr(0, help.find_last_not_of('\n') + 1));
    return Status::Ok;
  } catch (const CLI::ParseError& error) {
    throw refuse(badInput({}, "{}", explainUsage(*app, error)));
  } catch (const Error& badValue) {
    throw refuse(badValue);
  }
  return commandOf(app->get_subcommands()[0])->run();
}

}  // namespace

std::unique_ptr<CLI::App> buildApp(std::span<const Command> commands) {
  auto app = std::make_unique<CLI::App>("Render OpenGL ES with no display, and check the pictures", "glshot");
  app->formatter(std::make_shared<HelpFormatter>());
  app->get_formatter()->column_width(kHelpColumn);
  app->get_formatter()->label("SUBCOMMAND", "COMMAND");
  app->get_formatter()->label("Positionals", "Arguments");
  app->set_help_flag("-h,--help", "Show this help");
  app->set_version_flag("--version", "glshot " GLSHOT_VERSION, "Show the version");
  app->require_subcommand(1);
  for (const Command& command : commands) addCommand(*app, command);
  app->footer(
      "Exit status: 0 all done and matched, 1 a mismatch, 2 bad input, 3 the environment failed.\n\n"
      "Examples:\n  glshot init demo\n  glshot render demo/scene.json -o demo.png\n  glshot verify --help");
  return app;
}

Status runCommandLine(int argumentCount, const char* const* arguments) {
  for (bool isWatching = false;; isWatching = true) {
    const std::vector<Command> commands = allCommands();
    try {
      return runOneOf(commands, wordsToParse(argumentCount, arguments));
    } catch (const ProjectChanged&) {
      continue;
    } catch (const Error& error) {
      if (!isWatching || error.status() != Status::BadInput) throw;
      // As after a mistake in a scene, the watch goes on.
      printDiagnostics(error.diagnostics());
      for (const Command& command : commands) {
        const RunOptions* options = command.runOptions;
        if (options != nullptr && options->watch) awaitChangeOf(options->projectPlaces);
      }
    }
  }
}

}  // namespace glshot
