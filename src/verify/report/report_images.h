#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/tolerance.h"
#include "image/image.h"

// The files that a report holds for one failure: STEM.actual.png, STEM.expected.png, STEM.diff.png and STEM.pixels.js.
namespace glshot {

constexpr std::string_view kReportImageFolder = "images";

// From a verdict's name. It needs no escaping in a URL, and no two names share one.
std::string reportStem(std::string_view name);

// The names of those that writeReportImages leaves in the image folder.
std::vector<std::string> reportFilesOf(const std::string& stem, bool hasExpected);

// Whether a file is named like these. Nothing else in a report's folder is ever deleted.
bool isReportFile(const Path& file);

void writeReportImages(const Path& reportFolder, std::string_view name, const Image& actual,
                       const std::optional<Image>& expected, const Tolerance& tolerance, int threads);

}  // namespace glshot
