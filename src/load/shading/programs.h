#pragma once

#include <memory>
#include <string>

#include "scene/scene.h"

// The programs of shaders/models/. Each is put together once in a process.
namespace glshot {

enum class ToneMap { Neutral, Aces, None };

// Names that more than one file gives or looks for.
constexpr std::string_view kExposureUniform = "glshot_exposure";
constexpr std::string_view kKeepsLightUniform = "glshot_keepsLight";
constexpr std::string_view kTransmissionUniform = "glshot_transmissionFactor";

// `settings` is GLSL that comes before both stages, and `declarations` before one.
struct MaterialProgramText {
  std::string settings;
  std::string vertexDeclarations;
  std::string fragmentDeclarations;
  bool isLit = true;
};

std::shared_ptr<const ProgramSource> materialProgram(const MaterialProgramText& text, ToneMap toneMap);

// These cover the viewport.
Draw skyDraw(ToneMap toneMap);
Draw backdropDraw();

}  // namespace glshot
