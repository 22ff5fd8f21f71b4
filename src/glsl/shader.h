#pragma once

#include <map>
#include <memory>

#include "glsl/source/preprocessor.h"
#include "glsl/syntax/facts.h"

namespace glshot {

// All that decides what a shader's text means, beside the text.
struct ShaderSettings {
  std::map<std::string, std::string> defines;
  std::vector<Path> includeFolders;
  DriverMacros driverMacros;  // without it, the driver is taken to have no extensions
  GlslVersion version;        // of a shader with no #version
};

// One stage, preprocessed and parsed once. Immutable once made.
struct ShaderSource {
  Stage stage = Stage::Fragment;
  GlslVersion version;
  Location where;  // the user's shader as a whole
  ShaderFacts facts;
  std::shared_ptr<const glsl::Tree> tree;
  bool isStock = false;
  bool isShadertoy = false;

  // Its #version line, or else the whole shader.
  [[nodiscard]] Location placeOfVersion() const;
  // Whether other defines might make it declare that name, which stands in code that these switch off.
  [[nodiscard]] bool hasSwitchedOff(std::string_view name) const;
  // Roughly, the memory that its tree takes.
  [[nodiscard]] size_t bytes() const;
  // Of its tokens and defines, so comments and the names of files do not count.
  [[nodiscard]] uint64_t digest() const;
};

using SharedShader = std::shared_ptr<const ShaderSource>;

// Throws the mistakes that the preprocessor finds. Those of syntax and types are left for the driver to name.
SharedShader readShader(const ShaderText& text, Stage stage, const ShaderSettings& settings, InputFiles& files);

// One of glshot's own.
SharedShader readStockShader(std::string_view name, Stage stage, GlslVersion version, std::string_view text);

namespace glsl {

// The steps of readShader, for a host that adds text of its own between them.
void applyDefines(Preprocessor& preprocessor, const ShaderSettings& settings);
Preprocessed preprocess(SourceFiles& files, const ShaderSettings& settings, Stage stage = Stage::Fragment);
ShaderSource analyse(Preprocessed preprocessed, Stage stage, bool mayBeWebGl1 = false, bool convertsImplicitly = false);

}  // namespace glsl
}  // namespace glshot
