// Prints the median milliseconds that glshot takes to read a fragment shader and rewrite it for the driver.
#include <algorithm>
#include <chrono>
#include <vector>

#include "glsl/program.h"
#include "glsl/shadertoy.h"
#include "glsl/stock.h"

namespace glshot {
namespace {

double millisecondsToRewrite(const Path& path) {
  const auto start = std::chrono::steady_clock::now();
  InputFiles files;
  const SharedShader fragment = readFragmentShader(ShaderText::ofFile(path, files), {}, {}, files);
  prepareProgram({.stages = {fullScreenVertexShader(*fragment), fragment}, .fullScreen = true},
                 {.probeLoops = true, .hideZeroDivisors = true});
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace
}  // namespace glshot

int main(int argc, char** argv) try {
  if (argc != 2) throw glshot::badInput({}, "usage: rewrite_time SHADER");
  std::vector<double> times(101);
  for (double& time : times) time = glshot::millisecondsToRewrite(argv[1]);
  std::ranges::sort(times);
  fmt::print("{:.3f}\n", times[times.size() / 2]);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  std::fputs("\n", stderr);
  return 2;
}
