#include <memory>

#include "base/text.h"
#include "cli/run_options.h"
#include "render/engine.h"
#include "run/report/json.h"
#include "run/report/terminal.h"

namespace glshot {
namespace {

void printText(const DriverInfo& driver) {
  printResult("Devices (* is in use):");
  for (int number = 0; number < std::ssize(driver.devices); ++number) {
    printResult(fmt::format("{} {}  {}", number == driver.device ? '*' : ' ', number, driver.devices[number]));
  }
  printResult(fmt::format("\nRenderer: {}\nVendor:   {}\nVersion:  {}\nShading:  {}\n\nLimits:", driver.renderer,
                          driver.vendor, driver.version, driver.shadingLanguage));
  for (const auto& [name, value] : driver.limits) printResult(fmt::format("  {:<40} {}", name, value));
}

void printJson(const DriverInfo& driver) {
  std::vector<std::string> devices;
  std::vector<std::string> limits;
  for (const std::string& device : driver.devices) devices.push_back(jsonString(device));
  for (const auto& [name, value] : driver.limits) limits.push_back(fmt::format("{}: {}", jsonString(name), value));
  printResult(fmt::format(R"({{"devices": [{}], "device": {}, "renderer": {}, "vendor": {}, "version": {}, )"
                          R"("shadingLanguage": {}, "limits": {{{}}}}})",
                          join(devices, ", "), driver.device, jsonString(driver.renderer), jsonString(driver.vendor),
                          jsonString(driver.version), jsonString(driver.shadingLanguage), join(limits, ", ")));
}

}  // namespace

Command infoCommand() {
  const auto options = std::make_shared<RunOptions>();
  Command command{"info", "List the EGL devices, the one in use and its limits"};
  command.groups = {{"Options", {deviceOption(options->device), jsonOption(options->json)}}};
  command.examples = {"glshot info", "glshot info --device gpu --json"};
  command.run = [options] {
    Engine engine({options->device});
    (options->json ? printJson : printText)(engine.driver());
    return Status::Ok;
  };
  return command;
}

}  // namespace glshot
