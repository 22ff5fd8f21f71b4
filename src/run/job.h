#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "load/load.h"
#include "run/plan/destination.h"
#include "run/verdict.h"

// What worker processes are asked and what they answer: plain data.
namespace glshot {

// One input, or one input over one image of a --texture folder. Each gets one JobResult.
struct Job {
  uint64_t serial = 0;  // never used twice in a process
  Input input;
  std::string label;                            // the input as results name it
  std::string name;                             // NAME
  std::map<std::string, std::string> textures;  // its images from --texture folders, by sampler
  Destination destination;
  std::string id;      // of a batch job, as JSON text
  std::string folder;  // the input folder in which it was found, if any
};

struct FrameRange {
  int first = 0;
  int count = 0;

  [[nodiscard]] int end() const { return first + count; }
  bool operator==(const FrameRange&) const = default;
};

// The pictures of one variant at one size.
struct SizePlan {
  Size size;
  Numbered name;  // NAME_dark_64x64_0003
  Numbered path;  // of the output, or of the golden
  FrameRange frames;
};

// One variant of a job.
struct VariantPlan {
  size_t index = 0;
  std::string suffix;                            // "_dark"
  std::vector<SizePlan> sizes;                   // one for each of Scene::sizes
  std::optional<std::vector<int>> goldenFrames;  // as in Scene
  bool framesAreIndependent = false;
  bool hasExpectations = false;
};

// A job's diagnostics, each kept once however many variants meet it.
class DistinctDiagnostics {
 public:
  // `variantName` is empty where the job has no variants.
  void add(const Diagnostics& found, std::string_view variantName = {});
  [[nodiscard]] const Diagnostics& all() const { return all_; }

 private:
  std::set<Diagnostic> seen_;
  Diagnostics all_;
};

// What a job would do, known before anything is drawn.
struct Plan {
  std::vector<VariantPlan> variants;  // those that loaded
  Diagnostics errors;
  Diagnostics warnings;
  std::vector<uint64_t> reads;     // the identityOf each file that is read or looked for
  std::vector<std::string> files;  // their paths, with --watch only
};

struct PlannedJob {
  Job job;
  Plan plan;
};

// What a sink did with one frame.
struct PictureResult {
  size_t sizeIndex = 0;
  int frame = 0;
  bool isOutput = false;  // the file at its SizePlan::path is complete, and belongs in the job's outputs
  bool wasKept = false;   // by --resume
  Diagnostics warnings;
  std::optional<Verdict> verdict;
};

// Consecutive files, so that a million frames take no more room than one.
struct OutputRun {
  Numbered path;
  FrameRange frames;
};

struct JobResult {
  Job job;
  Diagnostics errors;
  Diagnostics warnings;
  std::vector<OutputRun> outputs;
  std::vector<Verdict> verdicts;  // by variant, size and frame
  size_t kept = 0;                // outputs that --resume found finished
  double seconds = 0;             // that workers spent on it
  bool calledOff = false;         // the failure is the whole run's, and another result has already shown it

  [[nodiscard]] Outcome outcome() const;
  [[nodiscard]] Status status() const;
  // The job's own errors, then those of its verdicts.
  [[nodiscard]] Diagnostics allErrors() const;
  [[nodiscard]] size_t outputCount() const;
};

}  // namespace glshot
