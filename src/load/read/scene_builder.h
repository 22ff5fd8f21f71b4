#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "load/input.h"
#include "load/read/fields.h"
#include "load/read/settings.h"
#include "load/read/shaders.h"
#include "scene/scene.h"

namespace glshot {

// Where a name of `targets` or `buffers` leads. No index: its definition had a mistake.
using NameIndex = std::map<std::string, std::optional<size_t>>;

using SharedBinding = std::shared_ptr<const TextureBinding>;

// What an importer builds, and puts into its scene as Json::Kind::Imported.
struct Imports {
  struct Texture {
    SharedBinding binding;
    ChannelType type = ChannelType::Flat;
  };

  std::vector<ImportedShader> shaders;
  std::vector<Texture> textures;
};

class KeyUses;
struct Model;

// What the parts of the reader share while one Scene is made.
struct SceneBuilder {
  const Overrides& overrides;
  ErrorList& mistakes;
  InputFiles& files;
  const DriverMacros& driverMacros;
  KeyUses& keyUses;

  Scene scene;
  std::optional<size_t> onlySize;  // in Overrides::sizes, where each has a Scene of its own
  double pixelScale = 1;           // from the pixels that the scene counts in to those drawn
  PrecisionMode precision = PrecisionMode::High;
  bool isSoundPass = false;
  NameIndex targets;
  NameIndex buffers;
  std::vector<ScalarType> bufferTypes;
  Memo<Path, SharedBytes> binaries;
  Memo<Path, std::shared_ptr<const Model>> models;
  Imports imports;
  ShaderReader shaders{mistakes, files, overrides.includeFolders, driverMacros, imports.shaders};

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
