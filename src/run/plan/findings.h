#pragma once

#include <compare>

#include "base/error.h"
#include "glsl/inspect/observations.h"

namespace glshot {

// A finding over the pictures of a job. All but the counts are of the first picture that has it.
struct JobFinding {
  Finding finding;
  size_t variant = 0;
  size_t sizeIndex = 0;
  int frame = 0;
  int64_t pictures = 1;
  std::string picture;  // NAME_dark_0003
  bool isOnlyPicture = true;
  std::string target;  // that its pixel belongs to; empty for the output
  bool hasReportImages = false;

  [[nodiscard]] bool hasPixel() const;
  [[nodiscard]] Point pixel() const { return {finding.first[0], finding.first[1]}; }

  // "pow of a negative number in 312 pixels, first at (17, 80): pow(-0.03, 2.5)"
  [[nodiscard]] std::string message() const;
  [[nodiscard]] std::string advice() const;
  // The place and the message, the line of source, and the advice. No final newline.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] Diagnostic asWarning() const;
  // What reports list it as.
  [[nodiscard]] std::string name() const;
};

// Keeps one finding for each place, which is the same in whatever order they come.
class FindingSet {
 public:
  // Returns the one that is kept.
  JobFinding& add(const JobFinding& found);

  // By file and line. A NaN that a place only received is left out if the place that made one is known.
  [[nodiscard]] std::vector<JobFinding> all() const;

 private:
  std::map<std::tuple<std::string, int, FindingKind, std::string, Stage>, JobFinding> byPlace_;
};

// What a worker's share of a job told about its shaders.
struct Inspected {
  bool isSanitized = false;
  std::vector<JobFinding> findings;
  std::vector<JobFinding> warnings;  // found in the goldens that --update writes
  Coverage coverage;
};

}  // namespace glshot
