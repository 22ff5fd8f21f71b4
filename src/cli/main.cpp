#include <fcntl.h>
#include <unistd.h>

#include <csignal>

#include "base/heap.h"
#include "base/interruption.h"
#include "cli/app.h"
#include "run/report/terminal.h"

namespace {

void prepareProcess() {
  // These would kill the process in place of a failed write.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // A caller that ignores this signal would hide how the workers end.
  std::signal(SIGCHLD, SIG_DFL);
  glshot::tuneHeap();
  // The first file opened must not take the number of a stream that the caller closed.
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; ++stream) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
}

int fail(const glshot::Error& error) {
  glshot::printDiagnostics(error.diagnostics());
  return static_cast<int>(error.status());
}

}  // namespace

int main(int argumentCount, char** arguments) {
  prepareProcess();
  try {
    return static_cast<int>(glshot::runCommandLine(argumentCount, arguments));
  } catch (const glshot::Interrupted& interrupted) {
    glshot::showProgress("");
    // A shell stops its script only for a child that died of the signal. Process 1 of a container survives it.
    std::signal(interrupted.signal, SIG_DFL);
    std::raise(interrupted.signal);
    return 128 + interrupted.signal;
  } catch (const glshot::Error& error) {
    return fail(error);
  } catch (const std::exception& error) {
    return fail(glshot::environmentFailure({}, "{}", error.what()));
  }
}
