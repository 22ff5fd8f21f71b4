#include <cstdio>

#include "base/atomic_file.h"
#include "cli/manual/manual.h"
#include "cli/project.h"

// Writes the man page, the shell completions and the schema of glshot.json into the current folder.
int main() try {
  using namespace glshot;
  const std::vector<Command> commands = allCommands();
  writeFile("glshot.1", manPage(commands));
  writeFile("glshot.bash", bashCompletion(commands));
  writeFile("_glshot", zshCompletion(commands));
  writeFile("glshot.schema.json", projectSchema());
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
