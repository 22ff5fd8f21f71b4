#pragma once

#include <memory>
#include <string_view>

#include "run/report/reporter.h"
#include "verify/verify.h"

// The reporters of verify. Each refers to its arguments, which must outlive it.
namespace glshot {

// A line for each failure or update, and the summary.
std::unique_ptr<Reporter> makeVerdictPrinter(const VerifyOptions& options);

// What tells a report that glshot wrote from a file of the user's.
constexpr std::string_view kJunitSignature = R"(<testsuites name="glshot")";
constexpr std::string_view kPageSignature = R"(<meta name="generator" content="glshot">)";

std::unique_ptr<Reporter> makeJunitReporter(const Path& file);

std::unique_ptr<Reporter> makePageReporter(const VerifyOptions& options);

}  // namespace glshot
