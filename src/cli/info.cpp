#include <cmath>
#include <memory>

#include "base/text.h"
#include "cli/run_options.h"
#include "load/models/mesh.h"
#include "load/read/fields.h"
#include "render/engine.h"
#include "run/report/json.h"
#include "run/report/terminal.h"

namespace glshot {
namespace {

void printText(const DriverInfo& driver, std::optional<int> desktopGlsl) {
  printResult("Devices (* is in use):");
  for (int number = 0; number < std::ssize(driver.devices); ++number) {
    printResult(fmt::format("{} {}  {}", number == driver.device ? '*' : ' ', number, driver.devices[number]));
  }
  printResult(
      fmt::format("\nRenderer: {}\nKind:     {}\nVendor:   {}\nVersion:  {}\nShading:  {}\nDesktop:  {}\n\nLimits:",
                  driver.renderer, driver.isSoftware ? "software" : "GPU", driver.vendor, driver.version,
                  driver.shadingLanguage, desktopGlsl ? fmt::format("GLSL up to #version {}", *desktopGlsl) : "none"));
  for (const auto& [name, value] : driver.limits) printResult(fmt::format("  {:<40} {}", name, value));
  if (!driver.quirks.empty()) printResult("\nQuirks that glshot allows for:");
  for (const gl::QuirkEntry& quirk : driver.quirks)
    printResult(fmt::format("  {} ({})\n    {}.\n    {}.", quirk.name, quirk.versions, quirk.symptom, quirk.cause));
}

std::string listOf(std::vector<std::string> names) {
  for (std::string& name : names) name = jsonString(name);
  return join(names, ", ");
}

void printJson(const DriverInfo& driver, std::optional<int> desktopGlsl) {
  std::vector<std::string> limits;
  for (const auto& [name, value] : driver.limits) limits.push_back(fmt::format("{}: {}", jsonString(name), value));
  printResult(fmt::format(R"({{"devices": [{}], "device": {}, "renderer": {}, "vendor": {}, "version": {}, )"
                          R"("shadingLanguage": {}, "desktopGlsl": {}, "software": {}, "limits": {{{}}}, )"
                          R"("quirks": [{}], "extensions": [{}]}})",
                          listOf(driver.devices), driver.device, jsonString(driver.renderer), jsonString(driver.vendor),
                          jsonString(driver.version), jsonString(driver.shadingLanguage),
                          desktopGlsl ? std::to_string(*desktopGlsl) : "null", driver.isSoftware, join(limits, ", "),
                          listOf(namesOf(driver.quirks)), listOf(driver.extensions)));
}

size_t trianglesOf(const Model& model) {
  size_t triangles = 0;
  for (const Placement& placement : model.placements) {
    if (placement.primitive->kind != Primitive::Triangles) continue;
    triangles += placement.primitive->cornerCount() / 3 * placement.instances.size();
  }
  return triangles;
}

// To the precision of the floats that the model is made of, however far away it stands.
std::string coordinatesOf(const glm::dvec3& corner, const Box& box) {
  const double size = glm::distance(box.lowest, box.highest);
  const int digits = size > 0 ? 7 + static_cast<int>(std::log10(std::max(glm::length(corner) / size, 1.0))) : 7;
  return fmt::format("{1:.{0}g}, {2:.{0}g}, {3:.{0}g}", std::min(digits, 17), corner.x, corner.y, corner.z);
}

void printText(const Model& model) {
  const Box box = boxOf(model);
  printResult(fmt::format("Bounds:     from ({}) to ({})\nTriangles:  {}", coordinatesOf(box.lowest, box),
                          coordinatesOf(box.highest, box), trianglesOf(model)));
  const auto printList = [](std::string_view title, const auto& items, const auto& describe) {
    printResult(fmt::format("{:<11} {}", title, items.size()));
    for (size_t index = 0; index < items.size(); ++index)
      printResult(fmt::format("  {:>3}  {}", index, describe(items[index])));
  };
  const auto nameOf = [](const auto& item) { return jsonString(item.name); };
  printList("Materials:", model.materials, nameOf);
  printList("Animations:", model.clips,
            [&](const Clip& clip) { return fmt::format("{}, {:g} s", nameOf(clip), clip.seconds); });
  printList("Cameras:", model.cameras, nameOf);
  printResult("Extensions: " + (model.extensions.empty() ? "none" : join(model.extensions, ", ")));
}

void printJson(const Model& model) {
  std::vector<std::string> clips;
  clips.reserve(model.clips.size());
  for (const Clip& clip : model.clips)
    clips.push_back(
        fmt::format(R"({{"name": {}, "seconds": {}}})", jsonString(clip.name), static_cast<float>(clip.seconds)));
  const Box box = boxOf(model);
  printResult(fmt::format(R"({{"bounds": {{"min": [{}], "max": [{}]}}, "triangles": {}, "materials": [{}], )"
                          R"("animations": [{}], "cameras": [{}], "extensions": [{}]}})",
                          coordinatesOf(box.lowest, box), coordinatesOf(box.highest, box), trianglesOf(model),
                          listOf(namesOf(model.materials)), join(clips, ", "), listOf(namesOf(model.cameras)),
                          listOf(model.extensions)));
}

void describeDriver(const std::string& device, bool asJson) {
  Engine engine({device});
  const DriverInfo& driver = engine.driver();
  asJson ? printJson(driver, engine.desktopGlsl()) : printText(driver, engine.desktopGlsl());
}

void describeModel(const Path& path, bool asJson) {
  InputFiles files;
  Diagnostics warnings;
  const Model model = loadModel(path, {}, files, warnings);
  printDiagnostics(warnings);
  asJson ? printJson(model) : printText(model);
}

}  // namespace

Command infoCommand() {
  const auto options = std::make_shared<RunOptions>();
  Command command{"info", "List the EGL devices and the limits of the one in use, or describe a model"};
  command.arguments = {
      {"MODEL", "", "A model file", [options](const std::string& path) { options->inputs.push_back(path); }}};
  command.argumentsAreOptional = true;
  command.groups = {{"Options", {deviceOption(options->device), jsonOption(options->json)}}};
  command.examples = {"glshot info", "glshot info --device gpu --json", "glshot info duck.glb"};
  command.run = [options] {
    options->inputs.empty() ? describeDriver(options->device, options->json)
                            : describeModel(options->inputs.back(), options->json);
    return Status::Ok;
  };
  return command;
}

}  // namespace glshot
