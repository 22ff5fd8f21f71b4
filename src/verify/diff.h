#pragma once

#include <optional>

#include "base/error.h"
#include "base/tolerance.h"
#include "verify/report/reports.h"

namespace glshot {

struct DiffOptions {
  Path expected;  // both files, or both folders
  Path actual;
  std::optional<Path> output;  // a file for files, a folder for folders
  Tolerance tolerance;
  ReportOptions reports;
  bool json = false;
};

Status diffInputs(const DiffOptions& options);

}  // namespace glshot
