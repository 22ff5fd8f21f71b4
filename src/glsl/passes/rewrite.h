#pragma once

#include <set>
#include <string>
#include <unordered_set>

#include "glsl/inspect/channel.h"
#include "glsl/passes/added_names.h"
#include "glsl/passes/edits.h"
#include "glsl/syntax/facts.h"

// The passes that turn one stage into the driver's text. program.cpp runs them.
namespace glshot::glsl {

// One stage while it is rewritten. The driver's text is: #version, `extensions`, what was given to `declare`, and the
// user's code with `edits`.
//
// Code that goes among the user's must not name a built-in function, which a variable there may hide. It calls a
// function that was given to `declare` instead. The names of types are always safe.
class Rewrite {
 public:
  Rewrite(const Tree& itsTree, const ShaderFacts& itsFacts, GlslVersion driversVersion, bool isHighPrecision);

  [[nodiscard]] bool isRaised() const { return version != written; }

  // Puts a declaration or a function before the user's code, once however often it is given.
  void declare(const std::string& text);
  // True the first time that it is given `key`, to spare making a text for `declare` again.
  bool isNew(const std::string& key) { return declared_.insert(key).second; }
  // "highp " and so on, for generated code that must compute as an expression of that precision does.
  [[nodiscard]] std::string_view qualifierFor(Precision precision) const;
  // A type as it can be written anywhere in its scope, without any array's brackets.
  std::string nameOf(const Type& type);
  // Adds the braces that several statements need where there was one.
  void allowSeveralStatements(const Statement& statement);

  // Uses the edits up.
  DriverText print();

  const Tree& tree;
  const ShaderFacts& facts;
  const Stage stage;
  const GlslVersion written;
  const GlslVersion version;  // what the driver is told
  const bool highPrecision;

  Edits edits;
  std::set<std::string_view> extensions;
  // Statements that run before and after the user's main. They may name any global.
  std::string start;
  std::string finish;

 private:
  void finishWithinMain(std::string& ending);

  std::string prelude_;
  std::unordered_set<std::string> declared_;
  std::unordered_set<const Type*> namedStructs_;
};

// The binding of each storage block of a program, which its stages must agree on.
struct StorageBindings {
  std::map<std::string_view, int> byBlock;
  int next = 0;
};

inline bool emitsVertex(const Expression& call) {
  return call.isBuiltInCall("EmitVertex") || call.isBuiltInCall("EmitStreamVertex");
}

// The "[2][3]" of an array.
std::string bracketsOf(const Type& type);

// ES 1.00 code that uses a WebGL extension is given to the driver in a later version, where that is built in.
GlslVersion versionForExtensions(const Tree& tree);
// The first version from ES 3.00 on that can hold the code.
GlslVersion versionFromEs300(const Tree& tree);

// The name that a pass gives to one of the user's. `userName` undoes it.
std::string renamed(std::string_view name, uint32_t number = 0);

// These are safe on a shader that could not be parsed.
void enableExtensions(Rewrite& rewrite);
void setPrecision(Rewrite& rewrite);
// `renamesAll`: some stage of the program is raised.
void renameClashes(Rewrite& rewrite, bool renamesAll);

// These need the whole tree.
void spellOutConversions(Rewrite& rewrite);
void turnUpsideDown(Rewrite& rewrite, bool feedsRasteriser);
void promoteNarrowResults(Rewrite& rewrite);
void routeFragmentInputs(Rewrite& rewrite, bool tiled);
void routeFragmentColor(Rewrite& rewrite);
void placeOutputs(Rewrite& rewrite);
void keepFetchedOutputs(Rewrite& rewrite);
void translateEs100(Rewrite& rewrite);
void layOutBlocks(Rewrite& rewrite, StorageBindings& bindings);
void zeroVariables(Rewrite& rewrite);
void setBuiltInOutputs(Rewrite& rewrite, bool setsPointSize);
void deferGlobalInitialisers(Rewrite& rewrite);
void settleUndefinedCalls(Rewrite& rewrite);
void clampIndices(Rewrite& rewrite);
void hideZeroDivisors(Rewrite& rewrite);
void roundNarrowFloats(Rewrite& rewrite);
void keepStoresBeforeDiscard(Rewrite& rewrite);
void clampOutput(Rewrite& rewrite);
void emitToOwnLayer(Rewrite& rewrite);
void applyAlphaMask(Rewrite& rewrite);
void moveIntoTile(Rewrite& rewrite);
void probeLoops(Rewrite& rewrite);
void dropAsserts(Rewrite& rewrite);
// Makes the stage report all that `plan.inspection` asks for, and adds to `plan` what it will write. `hasBudget`:
// probeLoops will follow.
void inspect(Rewrite& rewrite, ChannelPlan& plan, bool hasBudget, bool testsEarly);

void declareChannel(Rewrite& rewrite);

// Whether llvmpipe's budget for loops could run out.
bool needsLoopProbe(const Tree& tree, bool highPrecision);

// Statements that give `value` to each element of a fragment shader's output array, which takes only constant indices.
// `value` has "#" for the index.
std::string assignToEachTarget(std::string_view array, std::string_view length, std::string_view value);

}  // namespace glshot::glsl
