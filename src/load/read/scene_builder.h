#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "load/load.h"
#include "load/read/fields.h"
#include "load/read/settings.h"

namespace glshot {

// Where a name of `targets` or `buffers` leads. No index: its definition had a mistake.
using NameIndex = std::map<std::string, std::optional<size_t>>;

// What the parts of the reader share while one Scene is made.
struct SceneBuilder {
  const Overrides& overrides;
  ErrorList& mistakes;
  InputFiles& files;

  Scene scene;
  std::optional<size_t> onlySize;  // in Overrides::sizes, where each has a Scene of its own
  double pixelScale = 1;           // from the pixels that the scene counts in to those drawn
  bool highPrecision = true;
  NameIndex targets;
  NameIndex buffers;
  std::vector<ScalarType> bufferTypes;
  Memo<Path, SharedBytes> binaries;

  SharedBytes binaryFile(const Json& value);
  // The index of the one that `name` names.
  [[nodiscard]] size_t target(const Json& name) const;
  [[nodiscard]] size_t buffer(const Json& name) const;

  // If the key is given: into = reader(value, arguments...), keeping any mistake.
  template <typename Into, typename Reader, typename... Arguments>
  void read(const Json* value, Into& into, Reader&& reader, const Arguments&... arguments) {
    if (value != nullptr) attempt(mistakes, [&] { into = reader(*value, arguments...); });
  }
};

}  // namespace glshot
