#pragma once

#include <map>
#include <vector>

#include "base/geometry.h"
#include "base/location.h"
#include "glsl/inspect/inspection.h"
#include "glsl/source/version.h"

// What inspected programs told. Plain data, which can travel between processes.
namespace glshot {

// An undefined operation or a failed assert at one place.
struct Finding {
  FindingKind kind = FindingKind::Pow;
  Stage stage = Stage::Fragment;
  Place place;
  std::string what;  // "pow of a negative number"
  std::string remedy;
  bool isRelayed = false;  // a NaN that this place only received, from a texture or an earlier stage
  int64_t count = 0;       // of invocations

  // Of the first of them. For a fragment: its pixel from the top left, and its pass. For a vertex: its number and its
  // instance. For a compute shader: gl_GlobalInvocationID. Else the primitive.
  std::array<int, 3> first{};
  std::vector<double> operands;
  std::string operation;  // "pow(-0.03, 2.5)"

  std::vector<Rect> areas;  // of the output, from the top left, with Inspection::marksPixels
};

// How often the parts of one file ran. A count is of frames.
struct FileCoverage {
  std::string text;
  std::map<int, int64_t> lines;
  std::map<std::pair<int, std::string>, int64_t> functions;  // by line and signature
  std::map<std::array<int, 3>, int64_t> branches;            // by line, choice on that line, and arm
};

struct Coverage {
  std::map<std::string, FileCoverage> files;  // by the name that messages use

  void add(const Coverage& other);
};

}  // namespace glshot
