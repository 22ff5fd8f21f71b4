#include "base/interruption.h"

#include <sys/eventfd.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "base/child.h"

namespace glshot {
namespace {

constexpr std::array kSignals{SIGINT, SIGTERM, SIGHUP};

volatile std::sig_atomic_t noted = 0;
int wakeUp = -1;

void note(int signal) {
  noted = signal;
  eventfd_write(wakeUp, 1);
}

void handleSignals(void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESETHAND;  // and no SA_RESTART: a write to a stalled pipe must return
  for (const int signal : kSignals) {
    struct sigaction before {};
    sigaction(signal, nullptr, &before);
    if (before.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);  // nohup asks for that
  }
}

}  // namespace

InterruptionGuard::InterruptionGuard() {
  wakeUp = checked(eventfd(0, EFD_CLOEXEC), "eventfd");
  handleSignals(note);
}

InterruptionGuard::~InterruptionGuard() {
  restoreSignals();
  close(wakeUp);
}

int InterruptionGuard::descriptor() { return wakeUp; }

void InterruptionGuard::restoreSignals() { handleSignals(SIG_DFL); }

void throwIfInterrupted() {
  if (noted != 0) throw Interrupted{noted};
}

}  // namespace glshot
