#include "base/error.h"

#include <algorithm>
#include <cassert>

namespace glshot {
namespace {

constexpr size_t kMostErrors = 50;
// Every draw meets an inherited mistake again, and reading on would find nothing new.
constexpr size_t kMostRepeats = 100;

}  // namespace

std::string textOf(const Diagnostic& diagnostic, std::string_view label) {
  std::string text = fmt::format("{}: {} {}", diagnostic.place.describe(), label, diagnostic.message);
  if (!diagnostic.place.excerpt.empty()) text += "\n" + diagnostic.place.excerpt;
  for (const std::string& note : diagnostic.notes) text += "\n  " + note;
  return text;
}

std::string textOf(std::span<const Diagnostic> diagnostics) {
  std::string text;
  for (const Diagnostic& one : diagnostics)
    text += (text.empty() ? "" : "\n") + textOf(one, fmt::format("{}:", one.severity()));
  return text;
}

Status highestStatus(std::span<const Diagnostic> diagnostics) {
  Status status = Status::Ok;
  for (const Diagnostic& one : diagnostics) status = std::max(status, one.status);
  return status;
}

Error::Error(Diagnostics diagnostics)
    : std::runtime_error(textOf(diagnostics)), diagnostics_(std::make_shared<Diagnostics>(std::move(diagnostics))) {
  assert(status() != Status::Ok);
}

void ErrorList::add(const Error& error) {
  const auto isFull = [&] { return diagnostics_.size() == kMostErrors || repeats_ == kMostRepeats; };
  for (const Diagnostic& one : error.diagnostics()) {
    if (isFull()) break;
    if (std::ranges::find(diagnostics_, one) == diagnostics_.end()) {
      diagnostics_.push_back(one);
    } else {
      ++repeats_;
    }
  }
  if (isFull()) throwIfAny();
}

void ErrorList::throwIfAny() const {
  if (!empty()) throw Error(diagnostics_);
}

}  // namespace glshot
