#include "glsl/source/guards.h"

namespace glshot::glsl {

void Guards::follow(const SourceLine& line) {
  switch (line.kind) {
    case LineKind::If:
    case LineKind::Guard: open(line); break;
    case LineKind::Else:
      if (!scopes_.empty()) forgetFrom(scopes_.back().firstName);
      break;
    case LineKind::Endif:
      if (!scopes_.empty()) close();
      break;
    case LineKind::Define:
      if (const SourceLine*& definer = definers_.try_emplace(line.name, &line).first->second; definer != &line) {
        definer = nullptr;
      }
      break;
    case LineKind::Undef:
      defined_.erase(line.name);
      definers_[line.name] = nullptr;
      break;
    default: break;
  }
}

// What a guard holds has been read by its end, now or earlier, unless some other line can define its macro.
void Guards::open(const SourceLine& line) {
  const bool isGuard = line.kind == LineKind::Guard;
  const auto definer = definers_.find(line.name);
  const bool isDoubtful = !isGuard || (definer != definers_.end() && definer->second != &line + 1);
  if (isGuard) define(line.name);
  scopes_.push_back({isDoubtful, names_.size()});
  doubtfulScopes_ += isDoubtful;
}

void Guards::close() {
  if (scopes_.back().isDoubtful) {
    forgetFrom(scopes_.back().firstName);
    --doubtfulScopes_;
  }
  scopes_.pop_back();
}

void Guards::define(std::string_view name) {
  if (defined_.insert(name).second) names_.push_back(name);
}

void Guards::forgetFrom(size_t firstName) {
  for (; names_.size() > firstName; names_.pop_back()) defined_.erase(names_.back());
}

}  // namespace glshot::glsl
