#include "cli/command.h"

namespace glshot {

std::vector<Command> allCommands() {
  return {renderCommand(), verifyCommand(), diffCommand(), checkCommand(), debugCommand(),
          evalCommand(),   batchCommand(),  infoCommand(), initCommand()};
}

}  // namespace glshot
