#include <array>
#include <memory>

#include "base/atomic_file.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/project.h"
#include "run/plan/options.h"
#include "run/report/terminal.h"

namespace glshot {
namespace {

struct StarterFile {
  std::string_view name;
  std::string text;
};

std::vector<StarterFile> starterFiles() {
  return {
      {kProjectFileName,
       "{\n  \"$schema\": \"glshot.schema.json\",\n  \"inputs\": [\".\"],\n  \"golden\": \"golden\"\n}\n"},
      {"glshot.schema.json", projectSchema()},
      StarterFile{
          "scene.json",
#include "embedded/scene.json.inc"
      },
      StarterFile{
          "picture.vert",
#include "embedded/picture.vert.inc"
      },
      StarterFile{
          "picture.frag",
#include "embedded/picture.frag.inc"
      },
      StarterFile{
          "scene.schema.json",
#include "embedded/scene.schema.json.inc"
      },
  };
}

Status writeStarter(const Path& folder) {
  const std::vector<StarterFile> files = starterFiles();
  ErrorList errors;
  for (const StarterFile& file : files) {
    if (isGone(folder / file.name)) continue;
    errors.add(badInput(Location::ofFile(folder / file.name), "it already exists; choose another folder"));
  }
  errors.throwIfAny();
  for (const StarterFile& file : files) writeFile(folder / file.name, file.text);
  printResult(
      fmt::format("Wrote a scene, its shaders and a project file to {}. Draw it with:\n  glshot render {} -o {}",
                  folder.string(), shellQuoted(notAnOption((folder / "scene.json").string())),
                  shellQuoted(notAnOption((folder / "scene.png").string()))));
  return Status::Ok;
}

}  // namespace

Command initCommand() {
  const auto folder = std::make_shared<Path>();
  Command command{"init", "Write a small working project to start from"};
  command.arguments = {{"DIR", "", "The folder to write it to. No file is overwritten",
                        [folder](const std::string& text) { *folder = text; }}};
  command.examples = {"glshot init demo"};
  command.run = [folder] { return writeStarter(*folder); };
  return command;
}

}  // namespace glshot
