#pragma once

#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "glsl/source/source_file.h"

namespace glshot::glsl {

// Knows which include guards are certainly defined, whichever way each #if goes. Leaving out what they guard keeps a
// library whose files all include each other from growing exponentially.
class Guards {
 public:
  // The macro is defined before the text, so what it guards may never be read.
  void predefine(std::string_view name) { definers_[name] = nullptr; }

  [[nodiscard]] bool isDefined(std::string_view name) const { return defined_.contains(name); }
  // Whether the driver is sure to reach the present line.
  [[nodiscard]] bool isReached() const { return doubtfulScopes_ == 0; }

  [[nodiscard]] size_t openConditionals() const { return scopes_.size(); }

  // Takes every line that is kept, in order.
  void follow(const SourceLine& line);

 private:
  struct Scope {
    bool isDoubtful = false;
    size_t firstName = 0;  // in names_
  };

  void open(const SourceLine& line);
  void close();
  void define(std::string_view name);
  void forgetFrom(size_t firstName);

  std::vector<Scope> scopes_;
  std::vector<std::string_view> names_;  // in the order of their definition
  std::unordered_set<std::string_view> defined_;
  // The only line that defines each macro, or null.
  std::unordered_map<std::string_view, const SourceLine*> definers_;
  int doubtfulScopes_ = 0;
};

}  // namespace glshot::glsl
