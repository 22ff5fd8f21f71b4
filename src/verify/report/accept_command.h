#pragma once

#include <string>

#include "run/plan/job.h"
#include "verify/verify.h"

namespace glshot {

// Adds an option and its value to a command line, so that a value such as "-1" is not taken for an option.
void appendOption(std::vector<std::string>& words, const std::string& name, const std::string& value);

// A POSIX shell command that, run from the same folder, rewrites this verdict's golden and no other.
std::string acceptCommand(const VerifyOptions& options, const Job& job, const Verdict& verdict);

}  // namespace glshot
