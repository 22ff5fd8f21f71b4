#include "gpu/gl/quirks.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <climits>

#include "base/text.h"

namespace glshot::gl {
namespace {

bool isLlvmpipe(const DriverName& driver) { return driver.renderer.starts_with("llvmpipe"); }

// lavapipe, which zink may draw on, shares llvmpipe's compiler and goes by its name.
bool compilesAsLlvmpipe(const DriverName& driver) { return driver.renderer.find("llvmpipe") != std::string_view::npos; }

bool isMesaBefore(int major, const DriverName& driver) {
  constexpr std::string_view kMark = "Mesa ";
  const size_t mark = driver.version.find(kMark);
  if (mark == std::string_view::npos) return false;
  const std::string_view number = driver.version.substr(mark + kMark.size());
  int found = 0;
  std::from_chars(number.data(), number.data() + number.size(), found);
  return found < major;
}

constexpr auto kQuirks = std::to_array<QuirkEntry>({
    {.quirk = Quirk::LoopBudget,
     .name = "loop-budget",
     .symptom = "After 65,535 iterations in one invocation, each loop runs once, and there is no error",
     .cause = "The compiler guards against endless loops",
     .versions = "llvmpipe before Mesa 25",
     .affects = [](const DriverName& driver) { return compilesAsLlvmpipe(driver) && isMesaBefore(25, driver); }},
    {.quirk = Quirk::DivisionByConstantZero,
     .name = "division-by-constant-zero",
     .symptom = "A pixel that divides by a constant zero keeps what the memory held",
     .cause = "The compiler takes the result to be undefined, and leaves its store out",
     .versions = "llvmpipe",
     .affects = compilesAsLlvmpipe},
    {.quirk = Quirk::StoreBeforeDiscard,
     .name = "store-before-discard",
     .symptom = "A store is lost if a discard follows it, and another store to the same place follows that",
     .cause = "The compiler seems to take the first store for one that nothing can see",
     .versions = "Mesa; seen in 22.3 and 25.0",
     .affects = [](const DriverName& driver) { return isMesaBefore(INT_MAX, driver); }},
    {.quirk = Quirk::MappingSkipsWait,
     .name = "mapping-skips-wait",
     .symptom = "A buffer that is read back lacks what a fragment shader has just stored",
     .cause = "Mapping a buffer does not wait for the threads that draw",
     .versions = "llvmpipe",
     .affects = isLlvmpipe},
    {.quirk = Quirk::RecompilesVertexStage,
     .name = "recompiles-vertex-stage",
     .symptom = "Each new fragment shader also pays for compiling the same vertex shader",
     .cause = "Machine code is kept for each linked program",
     .versions = "llvmpipe",
     .affects = isLlvmpipe},
    {.quirk = Quirk::RecompilesWithoutBlending,
     .name = "recompiles-without-blending",
     .symptom = "A fragment shader takes twice as long to compile when blending is off",
     .cause = "A second version is made for blocks of pixels that are wholly covered",
     .versions = "llvmpipe",
     .affects = isLlvmpipe},
    {.quirk = Quirk::DefaultPointSize,
     .name = "default-point-size",
     .symptom = "A point is one pixel wide when no shader writes gl_PointSize, so none need be made to",
     .cause = "OpenGL ES leaves that size undefined, and this driver takes 1",
     .versions = "llvmpipe",
     .affects = isLlvmpipe},
    {.quirk = Quirk::CubeResolveShifts,
     .name = "cube-resolve-shifts",
     .symptom = "Each face of a multisampled cube loses a row of texels",
     .cause = "Not known for sure; the resolve seems to overlook the border that the driver keeps around a face",
     .versions = "SwiftShader 5",
     .affects = [](const DriverName& driver) { return driver.renderer.find("SwiftShader") != std::string_view::npos; }},
    {.quirk = Quirk::SlowLinearFilter,
     .name = "slow-linear-filter",
     .symptom = "A colour filter is slower with linear filtering, though it reads only the centres of texels",
     .cause = "Four texels are fetched and weighted, even where three of the weights are 0",
     .versions = "llvmpipe",
     .affects = isLlvmpipe},
});

}  // namespace

std::vector<QuirkEntry> quirksOf(const DriverName& driver) {
  std::vector<QuirkEntry> found;
  std::ranges::copy_if(kQuirks, std::back_inserter(found),
                       [&](const QuirkEntry& entry) { return entry.affects(driver); });
  return found;
}

bool isSoftwareRenderer(std::string_view renderer) {
  const std::string name = lowerCase(renderer);
  return std::ranges::any_of(
      std::array{"llvmpipe", "lavapipe", "softpipe", "swrast", "swiftshader", "software", "basic render driver"},
      [&](const char* part) { return name.find(part) != std::string::npos; });
}

}  // namespace glshot::gl
