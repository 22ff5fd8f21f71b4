#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/file.h"
#include "compare/compare.h"
#include "load/load.h"
#include "run/plan/destination.h"
#include "run/plan/findings.h"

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
  std::string id;             // of a batch job, as JSON text
  std::string folder;         // the input folder in which it was found, if any
  std::string imageName;      // the end of `name` that comes from `textures`: "/cat"
  std::string recordedScene;  // of verify: the input as its goldens record it

  [[nodiscard]] std::string sceneName() const { return name.substr(0, name.size() - imageName.size()); }
  // Tells it from the other jobs of a run, also when the inputs are expanded again.
  [[nodiscard]] std::string key() const { return folder + '\0' + label + '\0' + imageName; }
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

  bool operator==(const SizePlan&) const = default;
};

// One variant of a job.
struct VariantPlan {
  size_t index = 0;                              // in Document::variants
  std::string suffix;                            // "_dark"
  std::vector<SizePlan> sizes;                   // one for each of Scene::sizes
  std::optional<std::vector<int>> goldenFrames;  // as in Scene
  bool framesAreIndependent = false;
  bool hasExpectations = false;

  [[nodiscard]] bool hasGolden(int frame) const;
  bool operator==(const VariantPlan&) const = default;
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
  Diagnostics idleKeys;                      // warnings that would only distract from an error
  std::vector<uint64_t> reads;               // the identityOf each file that is read or looked for
  std::vector<uint64_t> inputFolders;        // the identityOf each folder that holds one of them
  std::map<std::string, FileStamp> watched;  // those files, as they were before they were read
};

struct PlannedJob {
  Job job;
  Plan plan;
};

// Whether one of the jobs reads that file, or looks for it.
bool isReadByRun(const Path& file, std::span<const PlannedJob> jobs);

// From best to worst. The names are those of --json.
enum class Outcome { Ok, Missing, Mismatch, Error };

constexpr std::string_view nameOf(Outcome outcome) {
  constexpr std::array kNames{"ok", "missing", "mismatch", "error"};
  return kNames.at(static_cast<size_t>(outcome));
}

// How far --update has come with a picture. A staged one waits for the rest of its scene.
enum class Update { None, Staged, Written };

// A place on a picture that the report's page points out.
struct PixelMark {
  Point pixel;                 // gets a ring, and is a stop of "Go to difference"
  std::vector<Rect> areas;     // get an outline
  std::string text;            // shown with the values of that pixel, and of those in the areas
  std::vector<double> wanted;  // the colour that they should have, if any, in levels of 255
};

// What checking one picture found.
struct Verdict {
  std::string name;               // NAME_dark_0003
  std::string golden;             // its path; empty for a frame that has only expectations
  Outcome outcome = Outcome::Ok;  // Error counts as bad input; throw for a failure of the environment
  std::string message;            // finished text, shown unless it is empty
  Diagnostics errors;             // of the outcome Error; `message` holds their text too
  std::optional<Comparison> comparison;
  std::optional<int> differingFrame;  // the first, where diff compared clips
  bool failedExpectation = false;
  std::vector<PixelMark> marks;
  bool lacksActual = false;  // there is only the golden, or diff's first picture
  Update update = Update::None;
  bool hasReportImages = false;
  uint64_t pixelDigest = 0;  // of a picture whose golden is missing, to find that golden under another name
  std::string movedFrom;     // that golden, once --update has moved it

  void add(Outcome found, std::string_view text);
  void fail(const Error& error);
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
  Inspected inspected;
  bool isUnchanged = false;  // --watch did not draw it again, and this is its earlier result

  [[nodiscard]] Outcome outcome() const;
  [[nodiscard]] Status status() const;
  // The job's own errors, then those of its verdicts.
  [[nodiscard]] Diagnostics allErrors() const;
  [[nodiscard]] size_t outputCount() const;
};

}  // namespace glshot
