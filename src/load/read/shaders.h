#pragma once

#include <tuple>
#include <variant>

#include "glsl/shadertoy.h"
#include "glsl/wrapper.h"
#include "load/read/mistakes.h"
#include "load/read/settings.h"

namespace glshot {

// A pass of a Shadertoy export, or a shader of glshot's own that a host adds.
using ImportedShader = std::variant<ShaderText, SharedShader>;

// Reads the values of `shaders`. Each is preprocessed and parsed once for each set of defines.
class ShaderReader {
 public:
  // `imported` holds what Json::Kind::Imported values stand for.
  ShaderReader(ErrorList& mistakes, InputFiles& inputs, std::span<const std::string> includeFolders,
               const DriverMacros& driverMacros, const std::vector<ImportedShader>& imported)
      : mistakes_(mistakes),
        inputs_(inputs),
        includeFolders_(includeFolders.begin(), includeFolders.end()),
        driverMacros_(driverMacros),
        imported_(imported) {}

  // `setting` matters only to a fragment shader that turns out to be for Shadertoy.
  SharedShader read(const Json& value, Stage stage, const Settings& settings, ShadertoySetting setting = {});
  // The scene's own fragment shader, before it has a host. Null if it has a mistake, which `read` will report.
  SharedShader preview(const Settings& settings);
  const ShaderText& textOf(const Json& value);
  // For all that `read` gives from here on.
  void wrapIn(std::map<Stage, Wrapper> wrappers) { wrappers_ = std::move(wrappers); }

  // Those of a library of functions, whose usual version is ES 3.00.
  ShaderSettings librarySettings(const Settings& settings);

 private:
  using Defines = std::map<std::string, std::string>;
  using Key = std::tuple<const ShaderText*, Stage, Defines, GlslVersion>;

  Defines definesOf(const Settings& settings);
  GlslVersion versionOf(const Settings& settings);
  [[nodiscard]] ShaderSettings settingsOf(const Key& key) const;
  SharedShader analyse(const Key& key, const ShadertoySetting& setting);

  ErrorList& mistakes_;
  InputFiles& inputs_;
  std::vector<Path> includeFolders_;
  const DriverMacros& driverMacros_;
  const std::vector<ImportedShader>& imported_;
  Memo<Path, ShaderText> files_;
  Memo<const Json*, ShaderText> written_;
  Memo<const Json*, std::string> defines_;
  Memo<const Json*, GlslVersion> versions_;
  Memo<std::pair<Key, ShadertoySetting>, SharedShader> shaders_;
  std::map<Stage, Wrapper> wrappers_;
  Memo<Key, SharedShader> wrapped_;
  std::map<Key, SharedShader> plain_;  // those that no ShadertoySetting changes
};

}  // namespace glshot
