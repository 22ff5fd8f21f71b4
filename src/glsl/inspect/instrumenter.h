#pragma once

#include <map>

#include "glsl/inspect/channel.h"
#include "glsl/passes/rewrite.h"

// The passes that make one stage report to the channel. Each keeps what it learns in variables, and an invocation
// sends them once, at its end: a store to a buffer is slow even where it is masked off.
namespace glshot::glsl {

constexpr std::string_view kReturnedValue = "glshot_returned";

class Instrumenter {
 public:
  Instrumenter(Rewrite& itsRewrite, ChannelPlan& itsPlan);

  [[nodiscard]] bool checks(FindingKind kind) const { return plan.inspection.checks.has(kind); }
  [[nodiscard]] bool isUsers(uint32_t token) const { return tree.token(token).line != kOwnLine; }
  [[nodiscard]] Location lineOf(uint32_t token) const { return tree.source.lines.locate(tree.token(token).line); }

  // Whether that kind is checked there: in the user's code, on a line that does not allow it.
  [[nodiscard]] bool checksAt(FindingKind kind, uint32_t token) const;
  // Whether the token lies on the line that "glshot debug" asks for.
  [[nodiscard]] bool isInFocus(uint32_t token) const;
  // The number of a finding within this stage. Those of one line that read the same are one.
  int addSite(FindingSite site, uint32_t token);
  // A statement that notes the site if `condition` holds. `operands` is a uvec4, and is kept the first time.
  std::string noteIf(int site, std::string_view condition, std::string_view operands = {});

  // Puts a declaration or a function before the user's code, where it may use the channel.
  void define(const std::string& text);
  std::string newName(std::string_view purpose);
  // "highp vec3", for a number.
  [[nodiscard]] std::string qualified(const Type& type, Precision precision = Precision::High) const;

  // Has `effect`, an expression, run after `expression`, whose value stays. Where that cannot be, returns false.
  bool afterwards(const Expression& expression, const std::string& effect);

  // The same for the value of a return statement, which `effect` may name as kReturnedValue.
  void afterReturnedValue(const Statement& statement, const std::string& effect);

  // Writes the code that sends all this, before each discard and after main.
  void finish(bool testsEarly);

  Rewrite& rewrite;
  const Tree& tree;
  Edits& edits;
  ChannelPlan& plan;
  // Statements of the function that sends: those that may still note a site, and those for a live invocation.
  std::string beforeSending;
  std::string sending;
  // What else goes before a discard must come through here, to run before it is too late to send.
  std::map<const Statement*, std::string> beforeDiscard;

 private:
  void readAllowances();
  void declareFindings(uint32_t offset);
  void locateInvocation();

  size_t firstSite_;
  std::map<std::pair<uint32_t, std::string>, int> sites_;
  std::map<std::pair<const TextFile*, size_t>, FindingKinds> allowed_;  // by the start of a line
  std::string definitions_;
  int names_ = 0;
};

// The type that its context receives.
inline const Type& receivedType(const Expression& expression) {
  return expression.convertedTo != nullptr ? *expression.convertedTo : *expression.type;
}

// Whether it runs, and may be other than a constant.
bool mayCallFunctions(const Expression& expression, const Tree& tree);

// Whether evaluating it again would change nothing.
bool isPure(const Expression& expression);

// "a", "a[2]" or "a[1][0]": a number of a scalar, a vector or a matrix. A scalar stands for all of them.
std::string componentOf(std::string_view name, const Type& type, int index);

// A scalar, a vector or a matrix within a value.
struct NumericPart {
  std::string text;
  const Type* type = nullptr;
};

// Of an array whose length only the driver knows, there is only the first element.
std::vector<NumericPart> numericPartsOf(const Type& type, const std::string& whole);

// An expression of the uint that numberOfWord reads.
std::string wordOfNumber(Scalar scalar, std::string_view number);

// As the user would recognise it, though with its macros expanded.
std::string spellingOf(const Tree& tree, Span span);

// The checks of --sanitize. Loops come first, since once the driver's budget is spent only the first site is sent.
// `hasBudget`: see ProgramOptions::probeLoops.
void checkLoops(Instrumenter& instrumenter, bool hasBudget);
void checkOperations(Instrumenter& instrumenter);
void checkInitialisation(Instrumenter& instrumenter);
void checkOutputsForNan(Instrumenter& instrumenter);

void flagWhatRuns(Instrumenter& instrumenter);
void traceSteps(Instrumenter& instrumenter);
void mapVariable(Instrumenter& instrumenter, const DebugFocus& focus);

}  // namespace glshot::glsl
