#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "glsl/syntax/types.h"

// What the rest of glshot needs to know of a shader. It is true of the code that the preprocessor keeps.
namespace glshot {

// A uniform, a sampler, an input, an output or a storage block.
struct DeclaredName {
  std::string name;
  const glsl::Type* type = nullptr;  // lives as long as the shader
  Location where;                    // nowhere if glshot declared it

  // By code that main can reach.
  bool isRead = false;
  bool isWritten = false;
  int usedLength = 0;  // of an array: up to its highest constant index, or INT_MAX

  bool hasInitialiser = false;  // of a uniform

  // Of a member of a uniform block.
  std::string block;
  std::string instance;
  const glsl::Type* blockType = nullptr;

  int location = 0;        // of a fragment shader's output
  std::string qualifiers;  // of an input: those that the stage before must repeat

  [[nodiscard]] bool isUsed() const { return isRead || isWritten; }
};

using DeclaredNames = std::vector<DeclaredName>;

// Null if there is none. `name` may go on to a part, as in "lights[1].color".
const DeclaredName* findDeclared(const DeclaredNames& names, std::string_view name);

// The type of the part that `path` leads to from the variable that it starts with. Null if there is no such part.
const glsl::Type* typeOfPath(const DeclaredName& variable, std::string_view path);

struct ShaderFacts {
  // Why the facts may be incomplete. The shader may then declare, read or write anything.
  std::optional<Diagnostic> failure;
  bool isParsed = false;  // the failure, if any, is not one of syntax
  bool hasMain = false;

  DeclaredNames uniforms;  // block members among them; no samplers
  DeclaredNames samplers;
  DeclaredNames storageBlocks;
  DeclaredNames inputs;
  DeclaredNames outputs;  // gl_FragColor and gl_FragData among them, where they are used

  bool discards = false;
  bool asserts = false;  // anywhere, reached or not
  bool writesDepth = false;
  bool writesSampleMask = false;
  bool fetchesFramebuffer = false;
  bool writesMemory = false;  // storage, images or atomic counters
  bool writesPointSize = false;
  int clipDistances = 0;  // how many elements of gl_ClipDistance it writes

  // As a layout qualifier names it: what a geometry shader takes, or what a tessellation evaluation shader makes.
  std::string primitive;

  // The output of a fragment shader that goes to a pass's target of that index, if any.
  [[nodiscard]] const DeclaredName* outputAt(int location) const;
};

namespace glsl {
struct Tree;
ShaderFacts gatherFacts(const Tree& tree);
}  // namespace glsl

}  // namespace glshot
