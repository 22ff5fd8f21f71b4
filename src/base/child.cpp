#include "base/child.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>
#include <vector>

#include "base/file.h"

namespace glshot {

int checked(int result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return result;
}

std::string Ending::describe() const {
  if (signal == 0) return fmt::format("exited with status {}", status);
  return fmt::format("was killed by signal {} ({})", signal, strsignal(signal));
}

Child Child::fork(const std::function<int()>& body) {
  const pid_t parent = getpid();
  if (const pid_t id = checked(::fork(), "fork")) return Child(id);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);  // it died before the line above
  // An exception must not unwind into the parent's code.
  _exit([&]() noexcept { return body(); }());
}

Child Child::run(std::span<const std::string> arguments, std::array<int, 4> descriptors) {
  std::vector<char*> pointers;
  for (const std::string& argument : arguments) pointers.push_back(const_cast<char*>(argument.c_str()));
  pointers.push_back(nullptr);

  // A successful exec closes this pipe; a failed one sends its errno through it.
  std::array<int, 2> ends{};
  checked(pipe2(ends.data(), O_CLOEXEC), "pipe");
  const Descriptor failures(ends[0]);
  Descriptor reporter(ends[1]);
  // Other threads may be running, so the copy makes system calls only.
  Child child = fork([&] {
    // Any of them may have a number that another is about to get.
    const auto outOfTheWay = [&](int descriptor) { return fcntl(descriptor, F_DUPFD_CLOEXEC, descriptors.size()); };
    const int report = outOfTheWay(reporter.get());
    std::ranges::transform(descriptors, descriptors.begin(), outOfTheWay);
    for (int number = 0; const int descriptor : descriptors) dup2(descriptor, number++);
    execvp(pointers[0], pointers.data());
    const int number = errno;
    return write(report, &number, sizeof number) < 0 ? 126 : 127;
  });
  reporter = Descriptor();
  int number = 0;
  if (TEMP_FAILURE_RETRY(read(failures.get(), &number, sizeof number)) > 0) {
    throw std::system_error(number, std::generic_category());
  }
  return child;
}

Child::~Child() {
  kill();
  wait();
}

void Child::kill() const {
  if (id_ != 0) ::kill(id_, SIGKILL);
}

Ending Child::wait() {
  int status = 0;
  if (id_ != 0) TEMP_FAILURE_RETRY(waitpid(id_, &status, 0));
  id_ = 0;
  return WIFSIGNALED(status) ? Ending{0, WTERMSIG(status)} : Ending{WEXITSTATUS(status), 0};
}

}  // namespace glshot
