#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/geometry.h"
#include "base/location.h"
#include "base/tolerance.h"

// What a run asks to have loaded.
namespace glshot {

// A value, or the name of the sampler whose texture gives it.
template <typename Value>
using OrSampler = std::variant<Value, std::string>;

// What options lay over a scene. Plain data, since it travels to worker processes.
struct Overrides {
  std::vector<OrSampler<Size>> sizes;
  std::optional<double> scale;
  std::optional<Size> fit;
  std::optional<int> samples;
  std::optional<std::string> clear;  // as typed
  bool opaque = false;
  std::optional<OrSampler<int>> frames;
  std::optional<double> duration;
  std::optional<int> firstFrame;
  std::optional<OrSampler<double>> fps;
  std::optional<double> time;
  std::optional<std::string> audio;
  std::optional<std::string> host;
  std::optional<std::string> vertex;  // paths
  std::optional<std::string> mesh;
  std::optional<std::array<double, 2>> view;  // azimuth and elevation
  bool turntable = false;
  std::map<std::string, std::string> meshKeys;  // "environment", "animation" and "up", as typed
  std::map<std::string, std::string> uniforms;  // values as typed: JSON, 1,0,0 or #ff8800
  std::map<std::string, std::string> textures;  // paths of files, or for NAME.SETTING a value as typed
  std::map<std::string, std::string> defines;
  std::vector<std::string> includeFolders;
  std::optional<std::string> glsl;  // as parseGlslVersion takes it
  std::optional<std::string> precision;
  bool portable = false;
  Tolerance tolerance;

  // Of eval, where they stand for the whole input.
  std::vector<std::string> expressions;
  std::vector<std::string> libraries;

  // Of the job's output.
  bool writesFilm = false;  // a video, an animation or a stream
  bool writesSound = false;
};

// What messages call the input of eval.
constexpr std::string_view kExpressionsName = "-e";

// A file, or one line of `glshot batch`.
struct Input {
  std::string path;  // of the file; for a job, the name of its stream
  std::string jobLine;
  int jobLineNumber = 0;
};

// The keys of a job line that say nothing of its picture.
struct JobHeader {
  std::string id;     // as JSON text; empty if there is none
  std::string scene;  // a path; empty for an inline scene
  std::optional<std::string> output;
};

// Fills `header` as far as it can before it throws, so that a bad job's answer still has its id.
void readJobHeader(const Input& job, JobHeader& header);

// Whether the name given to --texture has the form NAME.SETTING.
bool endsInSamplerSetting(std::string_view name);

// What "host" takes.
std::vector<std::string> hostNames();

bool hasShaderExtension(const Path& path);

}  // namespace glshot
