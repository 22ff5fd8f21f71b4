#include "run/report/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "base/error.h"
#include "base/file.h"
#include "base/interruption.h"
#include "run/plan/options.h"

namespace glshot {
namespace {

bool progressIsShown = false;

bool takesColour(int descriptor) {
  const char* refusal = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  return isatty(descriptor) == 1 && (!refusal || *refusal == '\0') && (!terminal || std::strcmp(terminal, "dumb") != 0);
}

std::string withTint(std::string_view text, Tint tint) {
  return fmt::format("\033[1;{}m{}\033[0m", static_cast<int>(tint), text);
}

// There is nowhere left to say that standard error has failed.
void writeToStandardError(std::string_view text) { static_cast<void>(writeAll(STDERR_FILENO, text)); }

size_t terminalColumns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

void printResult(std::string_view line) {
  showProgress("");
  const std::string whole = fmt::format("{}\n", line);
  // Unlike writeAll, this gives way to Ctrl-C while the reader is stalled.
  for (std::string_view rest = whole; !rest.empty(); throwIfInterrupted()) {
    const ssize_t written = write(STDOUT_FILENO, rest.data(), rest.size());
    if (written >= 0) {
      rest.remove_prefix(written);
    } else if (errno == EPIPE) {
      throw Interrupted{SIGPIPE};
    } else if (errno != EINTR) {
      throw environmentFailure({}, "cannot write to standard output: {}", std::strerror(errno));
    }
  }
}

void printNotice(std::string_view line) {
  showProgress("");
  writeToStandardError(fmt::format("{}\n", line));
}

void printDiagnostics(const Diagnostics& diagnostics) {
  const bool isColoured = takesColour(STDERR_FILENO);
  for (const Diagnostic& one : diagnostics) {
    const std::string label = fmt::format("{}:", one.severity());
    printNotice(textOf(one, isColoured ? withTint(label, one.isWarning() ? Tint::Yellow : Tint::Red) : label));
  }
}

void printWaitNotice(std::string_view input, std::string_view awaited, std::optional<double> timeoutSeconds) {
  const std::string limit = !timeoutSeconds       ? "--timeout does not count this"
                            : *timeoutSeconds > 0 ? fmt::format("--timeout ends the wait at {} s", *timeoutSeconds)
                                                  : "nothing ends the wait unless --timeout is given";
  printNotice(
      fmt::format("{}: note: still waiting after {} s for {}; {}", input, kSecondsBeforeNotice, awaited, limit));
}

std::string tinted(std::string_view text, Tint tint) {
  return takesColour(STDOUT_FILENO) ? withTint(text, tint) : std::string(text);
}

bool canShowProgress() { return isatty(STDERR_FILENO) == 1; }

void showProgress(std::string_view text) {
  if (text.empty() && !progressIsShown) return;
  // A line that wrapped could not be replaced. Spaces wipe it on any terminal, where an escape sequence would not.
  const size_t width = terminalColumns() - 1;
  writeToStandardError(fmt::format("\r{:<{}}\r", text.substr(0, width), width));
  progressIsShown = !text.empty();
}

}  // namespace glshot
