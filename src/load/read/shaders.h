#pragma once

#include <tuple>

#include "glsl/shadertoy.h"
#include "load/read/mistakes.h"
#include "load/read/settings.h"

namespace glshot {

// Reads the values of `shaders`. Each is preprocessed and parsed once for each set of defines.
class ShaderReader {
 public:
  // `imported` holds the texts that Json::Kind::Imported values stand for.
  ShaderReader(ErrorList& mistakes, InputFiles& inputs, std::span<const std::string> includeFolders,
               const DriverMacros& driverMacros, const std::vector<ShaderText>& imported)
      : mistakes_(mistakes),
        inputs_(inputs),
        includeFolders_(includeFolders.begin(), includeFolders.end()),
        driverMacros_(driverMacros),
        imported_(imported) {}

  // `setting` matters only to a fragment shader that turns out to be for Shadertoy.
  SharedShader read(const Json& value, Stage stage, const Settings& settings, ShadertoySetting setting = {});
  // Whether the scene's own fragment shader is one. False if it has a mistake, which `read` will report.
  bool isShadertoy(const Settings& settings);

 private:
  using Defines = std::map<std::string, std::string>;
  using Key = std::tuple<const ShaderText*, Stage, Defines, GlslVersion>;

  const ShaderText& textOf(const Json& value);
  Defines definesOf(const Settings& settings);
  GlslVersion versionOf(const Settings& settings);
  SharedShader analyse(const Key& key, const ShadertoySetting& setting);

  ErrorList& mistakes_;
  InputFiles& inputs_;
  std::vector<Path> includeFolders_;
  const DriverMacros& driverMacros_;
  const std::vector<ShaderText>& imported_;
  Memo<Path, ShaderText> files_;
  Memo<const Json*, ShaderText> written_;
  Memo<const Json*, std::string> defines_;
  Memo<const Json*, GlslVersion> versions_;
  Memo<std::pair<Key, ShadertoySetting>, SharedShader> shaders_;
  std::map<Key, SharedShader> plain_;  // those that no ShadertoySetting changes
};

}  // namespace glshot
