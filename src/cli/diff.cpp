#include "verify/diff.h"

#include "cli/report_options.h"
#include "cli/run_options.h"
#include "cli/tolerance_options.h"

namespace glshot {

Command diffCommand() {
  using Text = const std::string&;
  const auto owner = std::make_shared<DiffOptions>();
  DiffOptions& options = *owner;
  return {.name = "diff",
          .summary = "Compare two images, videos or animations, or two folders of them",
          .arguments = {{"A", "", "The expected image or folder", [&](Text path) { options.expected = path; }},
                        {"B", "", "The actual image or folder", [&](Text path) { options.actual = path; }}},
          .groups = {toleranceOptionGroup(options.tolerance),
                     {"Results",
                      {{"-o,--output", "PATH", "Write a picture of the difference; for folders, a folder of them",
                        [&](Text path) { options.output = path; }},
                       jsonOption(options.json)}},
                     reportOptionGroup(options.reports)},
          .examples = {"glshot diff before.png after.png -o diff.png",
                       "glshot diff golden/ out/ --tolerance 2 --max-pixels 0.1%",
                       "glshot diff base/golden golden --report report --summary summary.md"},
          .run = [owner] { return diffInputs(*owner); },
          .refused = [owner] { removeEarlierReports(owner->reports); }};
}

}  // namespace glshot
