#pragma once

#include <fmt/format.h>

#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/location.h"

namespace glshot {

// The exit statuses. Where there are several, the highest wins.
enum class Status { Ok = 0, Mismatch = 1, BadInput = 2, Environment = 3 };

// An error or a warning. It stays in parts until it is shown.
struct Diagnostic {
  Status status = Status::BadInput;  // Ok for a warning
  Place place;
  std::string message;
  std::vector<std::string> notes;  // a line each: "included from a.frag:3"

  [[nodiscard]] bool isWarning() const { return status == Status::Ok; }
  [[nodiscard]] std::string_view severity() const { return isWarning() ? "warning" : "error"; }
  auto operator<=>(const Diagnostic&) const = default;
};

using Diagnostics = std::vector<Diagnostic>;

// "file:line:column: LABEL message", the excerpt and the notes. No final newline.
std::string textOf(const Diagnostic& diagnostic, std::string_view label);
// Each with "error:" or "warning:" as its label.
std::string textOf(std::span<const Diagnostic> diagnostics);

Status highestStatus(std::span<const Diagnostic> diagnostics);

// One or more diagnostics, thrown. what() is their text.
class Error : public std::runtime_error {
 public:
  explicit Error(Diagnostics diagnostics);

  [[nodiscard]] const Diagnostics& diagnostics() const { return *diagnostics_; }
  [[nodiscard]] Status status() const { return highestStatus(*diagnostics_); }

 private:
  std::shared_ptr<const Diagnostics> diagnostics_;  // shared, since copying an exception must not throw
};

// The driver has reset. Everything on the context is gone, but a new one may work.
class ContextLost : public Error {
 public:
  ContextLost() : Error({{Status::Environment, {}, "the GL context was lost"}}) {}
};

template <typename... Args>
[[nodiscard]] Error badInput(const Location& where, fmt::format_string<Args...> message, Args&&... args) {
  return Error({{Status::BadInput, where.place(), fmt::format(message, std::forward<Args>(args)...)}});
}

template <typename... Args>
[[nodiscard]] Error environmentFailure(const Location& where, fmt::format_string<Args...> message, Args&&... args) {
  return Error({{Status::Environment, where.place(), fmt::format(message, std::forward<Args>(args)...)}});
}

template <typename... Args>
[[nodiscard]] Diagnostic warning(const Location& where, fmt::format_string<Args...> message, Args&&... args) {
  return {Status::Ok, where.place(), fmt::format(message, std::forward<Args>(args)...)};
}

// Gathers independent mistakes, so that one run reports them all. A repeated one is kept once.
class ErrorList {
 public:
  // Throws what it holds once the list is too long to be read, or the same mistakes keep coming.
  void add(const Error& error);

  // Runs `step` and keeps its Error. Returns whether it succeeded.
  template <typename Step>
  bool attempt(Step&& step) {
    try {
      step();
      return true;
    } catch (const ContextLost&) {
      throw;
    } catch (const Error& error) {
      add(error);
      return false;
    }
  }

  [[nodiscard]] bool empty() const { return diagnostics_.empty(); }
  void throwIfAny() const;

 private:
  Diagnostics diagnostics_;
  size_t repeats_ = 0;
};

}  // namespace glshot
