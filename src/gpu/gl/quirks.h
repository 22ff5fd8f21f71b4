#pragma once

#include <string_view>
#include <vector>

// Every way in which glshot treats one driver differently from the others. No other code looks at a driver's name.
namespace glshot::gl {

enum class Quirk {
  LoopBudget,
  DivisionByConstantZero,
  StoreBeforeDiscard,
  MappingSkipsWait,
  RecompilesVertexStage,
  RecompilesWithoutBlending,
  DefaultPointSize,
  CubeResolveShifts,
  SlowLinearFilter,
};

// GL_RENDERER and GL_VERSION.
struct DriverName {
  std::string_view renderer;
  std::string_view version;
};

struct QuirkEntry {
  Quirk quirk;
  std::string_view name;
  std::string_view symptom;
  std::string_view cause;
  std::string_view versions;
  bool (*affects)(const DriverName&);
};

std::vector<QuirkEntry> quirksOf(const DriverName& driver);

// Whether it draws on the CPU, under however many layers.
bool isSoftwareRenderer(std::string_view renderer);

}  // namespace glshot::gl
