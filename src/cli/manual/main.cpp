#include <cstdio>

#include "base/atomic_file.h"
#include "cli/manual/manual.h"

// Writes the man page and the shell completions into the current folder.
int main() try {
  using namespace glshot;
  const std::vector<Command> commands = allCommands();
  writeFile("glshot.1", manPage(commands));
  writeFile("glshot.bash", bashCompletion(commands));
  writeFile("_glshot", zshCompletion(commands));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
