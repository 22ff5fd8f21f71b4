#pragma once

#include <string_view>

#include "verify/report/results.h"

// The reports, one file each.
namespace glshot {

// What tells a report that glshot wrote from a file of the user's.
constexpr std::string_view kJunitSignature = R"(<testsuites name="glshot")";
constexpr std::string_view kPageSignature = R"(<meta name="generator" content="glshot">)";
constexpr std::string_view kSummarySignature = "### glshot ";

// For the text and attributes of XML and HTML alike. XML has no way at all to write control characters, U+FFFE or
// U+FFFF.
std::string escapedMarkup(std::string_view raw);

void writeJunit(const Path& file, const Results& results);

// Also deletes the pictures of earlier runs.
void writePage(const Path& index, const Results& results);

// Goes beside that page.
void writeCoveragePage(const Path& path, const Coverage& coverage);

void appendSummary(const Path& file, const Results& results);

}  // namespace glshot
