#pragma once

#include <string>
#include <vector>

#include "load/json/json.h"

namespace glshot {

// Every combination that a scene's `variants` gives. The last group changes fastest.
class Variants {
 public:
  // Null gives the one combination of nothing.
  explicit Variants(const Json* variants = nullptr);

  // "_dark_cat" and so on.
  [[nodiscard]] std::vector<std::string> suffixes() const;
  // The objects to lay over the scene, one from each group.
  [[nodiscard]] std::vector<const Json*> chosen(size_t combination) const;

 private:
  std::vector<const Json*> groups_;
  size_t count_ = 1;
};

}  // namespace glshot
