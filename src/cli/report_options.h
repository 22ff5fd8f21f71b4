#pragma once

#include "cli/command.h"
#include "verify/report/reports.h"

namespace glshot {

// --report, --junit and --summary, of verify and diff.
OptionGroup reportOptionGroup(ReportOptions& options);

// --sanitize, --allow and --coverage.
OptionGroup inspectOptionGroup(InspectOptions& options, bool hasCoverage = true);

}  // namespace glshot
