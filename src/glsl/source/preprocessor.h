#pragma once

#include <functional>
#include <set>
#include <unordered_set>

#include "glsl/source/condition.h"
#include "glsl/source/includes.h"
#include "glsl/source/version.h"

namespace glshot {

// Whether the driver defines a macro, such as that of an extension, in a shader of that version. It is asked only
// about names that start with "GL_" and that a shader tests, so most shaders are read without a driver.
using DriverMacros = std::function<bool(const GlslVersion&, std::string_view name)>;

namespace glsl {

// WebGL 1 has these, and ES 3.00 has their features built in.
constexpr std::string_view kWebGlExtensions =
    "GL_OES_standard_derivatives GL_EXT_shader_texture_lod GL_EXT_frag_depth GL_EXT_draw_buffers";
// ES 3.00 has these built in too, but under ES 1.00 they are the driver's.
constexpr std::string_view kPromotedExtensions = "GL_OES_texture_3D GL_EXT_shadow_samplers";
// glshot makes a sampler2D of samplerExternalOES, so every driver has these.
constexpr std::string_view kExternalImageExtensions = "GL_OES_EGL_image_external GL_OES_EGL_image_external_essl3";

// A shader with its directives carried out and its macros expanded. The driver is given these tokens too, so its own
// preprocessor decides nothing.
struct Preprocessed {
  std::shared_ptr<const Words> words;
  LineMap lines;
  std::vector<Token> tokens;  // the last is an End
  GlslVersion version;
  std::optional<uint32_t> versionLine;    // of its #version
  bool isAllInvariant = false;            // #pragma STDGL invariant(all)
  std::set<std::string_view> extensions;  // those that it turns on, wherever it does
  std::string defines;                    // the lines that were put before it
  // The names in the arms that were never live, but that other defines might make so.
  std::unordered_set<std::string_view> switchedOffNames;
  std::optional<Diagnostic> leniency;  // the first directive that a strict driver refuses
  // For hosts that take settings from them.
  std::vector<Comment> comments;
  std::set<std::string_view> testedMacros;  // the names in its conditionals, live or not

  // Whether a host's text comes first, as on Shadertoy. The user's is then no whole shader.
  [[nodiscard]] bool followsOwnText() const { return tokens.front().line == kOwnLine; }
  // Whether it turns the extension on, or at least tests for it.
  [[nodiscard]] bool asksFor(std::string_view extension) const {
    return extensions.contains(extension) || testedMacros.contains(extension);
  }
};

// Reads texts in turn, each with the macros that those before it left. Throws a shader's mistakes at their lines.
class Preprocessor {
 public:
  // `version` holds until a #version is met.
  Preprocessor(SourceFiles& files, GlslVersion version, DriverMacros driverMacros);
  Preprocessor(const Preprocessor&) = delete;
  Preprocessor& operator=(const Preprocessor&) = delete;

  // `name` may have parameters: "SQUARE(x)".
  void define(std::string_view name, std::string_view value, Macro::Origin origin = Macro::Origin::User);
  [[nodiscard]] const Macro* macro(std::string_view literalName) const;

  // These return the tokens that they add, which last until the next call.
  std::span<Token> readShader();
  std::span<Token> read(const SourceFile& file);
  // Text that glshot adds. All of it is on kOwnLine.
  void readOwn(std::string_view text);

  Preprocessed finish();

 private:
  struct OpenFile {
    const SourceFile* file = nullptr;
    uint32_t firstLine = kOwnLine;
    size_t position = 0;    // in its code
    size_t directive = 0;   // the next one
    int64_t lineShift = 0;  // what #line adds to __LINE__
    int64_t fileNumber = 0;

    [[nodiscard]] Token placed(Token token) const;
  };

  void defineVersionMacros();
  void enter(const SourceFile& file, uint32_t firstLine);
  void readOpenFile();
  Token nextInFiles();
  std::vector<Token> take(size_t directive);
  void spend(const Token& token);

  void carryOut(size_t directive);
  void chooseArm(size_t directive);
  void noteSwitchedOffNames(const SourceFile& file);
  bool holds(std::span<const Token> tokens);
  bool isDefined(const Token& name);
  ConditionReader expressionsOf(std::span<const Token> tokens);

  void readDefine(std::span<const Token> tokens, Macro::Origin origin);
  void readUndef(std::span<const Token> tokens);
  void readInclude(const Directive& directive, uint32_t line);
  [[noreturn]] void failAtIncludeDepth(uint32_t line) const;
  void readVersion(std::span<const Token> tokens);
  void readExtension(std::span<const Token> tokens);
  void noteLeniency(uint32_t line, std::string_view rule);
  void readLine(std::span<const Token> tokens);

  SourceFiles& files_;
  DriverMacros driverMacros_;
  Preprocessed result_;
  Macros macros_;
  std::vector<OpenFile> open_;
  std::unordered_set<const SourceFile*> entered_;
  std::unordered_set<const Directive*> liveArms_;
  size_t spentBytes_ = 0;
  uint32_t lastLine_ = kOwnLine;  // of the last token that was read
};

}  // namespace glsl
}  // namespace glshot
