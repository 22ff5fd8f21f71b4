#include "glsl/inspect/inspection.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "base/text.h"

namespace glshot {

std::optional<FindingKind> findingKindNamed(std::string_view name) {
  const auto* found = std::ranges::find(kFindingKindNames, name);
  if (found == kFindingKindNames.end()) return std::nullopt;
  return static_cast<FindingKind>(found - kFindingKindNames.begin());
}

std::string describeUnknownKind(std::string_view name) {
  const std::vector<std::string> known(kFindingKindNames.begin(), kFindingKindNames.end());
  const std::string near = didYouMean(name, known);
  return fmt::format("there is no kind of finding \"{}\"{}", name,
                     near.empty() ? "; the kinds are " + join(known, ", ") : near);
}

}  // namespace glshot
