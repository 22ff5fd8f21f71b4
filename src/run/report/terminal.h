#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/error.h"

// All that the program prints. Both streams are flushed at once, and the progress bar is wiped first.
namespace glshot {

enum class Tint { Red = 31, Green = 32, Yellow = 33 };

// A line on standard output. Throws when it cannot be written.
void printResult(std::string_view line);

// These go to standard error.
void printNotice(std::string_view line);
void printDiagnostics(const Diagnostics& diagnostics);

// That `input` has made no progress. `timeoutSeconds` is nothing where --timeout does not count the wait.
void printWaitNotice(std::string_view input, std::string_view awaited, std::optional<double> timeoutSeconds);

// Coloured for standard output, if that is a terminal and NO_COLOR is not set.
std::string tinted(std::string_view text, Tint tint);

bool canShowProgress();

// Replaces the last line of standard error. Empty text wipes it.
void showProgress(std::string_view text);

}  // namespace glshot
