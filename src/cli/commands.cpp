#include "cli/command.h"

namespace glshot {

std::vector<Command> allCommands() {
  return {renderCommand(), verifyCommand(), diffCommand(), checkCommand(),
          evalCommand(),   batchCommand(),  infoCommand(), initCommand()};
}

}  // namespace glshot
