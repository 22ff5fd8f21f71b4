#pragma once

#include <sys/types.h>

#include <array>
#include <functional>
#include <span>
#include <string>
#include <utility>

namespace glshot {

// How a child process ended.
struct Ending {
  int status = 0;
  int signal = 0;  // that killed it; 0 if it exited

  [[nodiscard]] bool succeeded() const { return status == 0 && signal == 0; }
  // "exited with status 1", "was killed by signal 9 (Killed)".
  [[nodiscard]] std::string describe() const;
};

// Owns a child process. It is killed with its owner, and also when the thread that started it ends, however that is.
class Child {
 public:
  // A copy of this process, which must have no other thread. It exits with what `body` returns.
  static Child fork(const std::function<int()>& body);

  // The program arguments[0], found on PATH, with no shell between. `descriptors` become its own 0 to 3.
  // Throws std::system_error if it cannot be started.
  static Child run(std::span<const std::string> arguments, std::array<int, 4> descriptors);

  Child(Child&& other) noexcept : id_(std::exchange(other.id_, 0)) {}
  Child& operator=(Child&&) = delete;
  ~Child();

  void kill() const;
  Ending wait();

 private:
  explicit Child(pid_t id) : id_(id) {}

  pid_t id_;
};

// Returns the result of a system call, or throws std::system_error if that is negative.
int checked(int result, const char* call);

}  // namespace glshot
