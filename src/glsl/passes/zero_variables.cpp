#include <algorithm>

#include "base/limits.h"
#include "glsl/passes/rewrite.h"
#include "glsl/syntax/loops.h"

// Gives variables the zeros that they start with in a browser. Mesa's glsl_zero_init is only a net under this: it
// misses structs, arrays and `out` parameters, and sets a variable of a loop's body once rather than on every turn.
namespace glshot::glsl {
namespace {

// Several elements a turn, so that most such loops are unrolled and the rest spend little of the loop budget.
constexpr int kElementsPerTurn = 8;

class Zeroer {
 public:
  explicit Zeroer(Rewrite& rewrite) : rewrite_(rewrite), tree_(rewrite.tree), edits_(rewrite.edits) {}

  void run() {
    for (const Declaration* global : tree_.globals) zeroGlobals(*global);
    if (!shared_.empty()) {
      rewrite_.declare("void glshot_waitForZeros() { memoryBarrierShared(); barrier(); }");
      rewrite_.start += fmt::format("if (gl_LocalInvocationIndex == 0u) {{ {} }}\nglshot_waitForZeros();\n", shared_);
    }
    for (const Statement& statement : tree_.statements) {
      if (statement.kind == Statement::Kind::Declaration) zeroLocals(statement);
      if (statement.kind == Statement::Kind::Return) returning_.insert(statement.function);
    }
    for (const Function& function : tree_.functions) {
      if (function.body == nullptr) continue;
      for (const Variable* parameter : function.variables) prepareParameter(function, *parameter);
      returnZeroAtEnd(function);
    }
  }

 private:
  // Statements that set `target`. They go number by number, since ES 1.00 cannot assign what holds an array.
  std::string zero(const Type& type, const std::string& target, int loops = 0) {
    spentBytes_ += target.size() + type.name.size() + 8;
    if (spentBytes_ > limits::kDriverShaderBytes) failAsTooLarge(tree_, line_);
    if (type.isNumeric()) return fmt::format("{} = {}(0); ", target, type.name);
    if (type.isArray()) return zeroArray(type, target, loops);
    std::string statements;
    for (const Variable* member : type.members) {
      if (!member->isBuiltIn())
        statements += zero(*member->type, fmt::format("{}.{}", target, Span::of(member->token)), loops);
    }
    return statements;
  }

  std::string zeroArray(const Type& type, const std::string& target, int loops) {
    if (type.length == Type::kUnsized) return {};
    const bool isKnown = type.length != Type::kDriversLength;
    const int stride = isKnown && type.element->isNumeric() ? kElementsPerTurn : 1;
    const int looped = !isKnown || type.components() <= kMostComponentsWithoutLoop ? 0 : type.length / stride * stride;
    const auto element = [&](const auto& index) {
      return zero(*type.element, fmt::format("{}[{}]", target, index), loops + 1);
    };
    std::string statements;
    if (!isKnown || looped > 0) {
      const std::string counter = fmt::format("glshot_i{}", loops);
      statements =
          fmt::format("for ({0}int {1} = 0; {1} < {2}; {1} += {3}) {{ ", rewrite_.qualifierFor(Precision::High),
                      counter, isKnown ? std::to_string(looped) : lengthOf(type, target), stride);
      for (int offset = 0; offset < stride; ++offset) statements += element(fmt::format("{} + {}", counter, offset));
      statements += "} ";
    }
    for (int index = looped; index < type.length; ++index) statements += element(index);
    return statements;
  }

  // Repeating the size is the last resort, since one of its names may be hidden by now.
  [[nodiscard]] std::string lengthOf(const Type& array, const std::string& target) const {
    if (rewrite_.version.isAtLeast(300, 120)) return target + ".length()";
    return array.size.isEmpty() ? "0" : fmt::format("int({})", array.size);
  }

  std::string zero(const Variable& variable) {
    line_ = tree_.token(variable.token).line;
    return zero(*variable.type, nameOf(variable));
  }

  static std::string nameOf(const Variable& variable) {
    return variable.name.empty() ? fmt::format("glshot_unnamed{}", variable.token)
                                 : fmt::format("{}", Span::of(variable.token));
  }

  static bool isUnset(const Variable& variable) {
    return variable.initialiser == nullptr && !variable.declaration->isConst && !variable.isReplaced;
  }

  bool tryInitialiser(const Variable& variable) {
    if (variable.type->isNumeric())
      edits_.insertBefore(Span::of(variable.declarator.end), fmt::format("= {}(0)", variable.type->name));
    return variable.type->isNumeric();
  }

  void zeroGlobals(const Declaration& global) {
    const bool isBareBlock =
        global.variables.empty() && global.type != nullptr && global.type->kind == Type::Kind::Block;
    if (isBareBlock) {
      for (const Variable* member : global.type->members) zeroGlobal(*member);
    }
    for (const Variable* variable : global.variables) zeroGlobal(*variable);
  }

  void zeroGlobal(const Variable& variable) {
    if (!isUnset(variable)) return;
    if (variable.storage == Storage::Plain && !tryInitialiser(variable)) rewrite_.start += zero(variable) + "\n";
    if (variable.storage == Storage::Shared && rewrite_.stage == Stage::Compute) shared_ += zero(variable);
    // The invocations of a tessellation control shader share their outputs.
    if (variable.storage != Storage::Out || rewrite_.stage == Stage::TessControl) return;
    const Type& type = *variable.type;
    if (rewrite_.stage == Stage::Fragment && type.isArray() && type.element->isNumeric()) {
      const std::string name = nameOf(variable);
      const std::string length = type.length > 0 ? std::to_string(type.length) : lengthOf(type, name);
      rewrite_.start += assignToEachTarget(name, length, fmt::format("{}(0)", type.element->name));
    } else {
      rewrite_.start += zero(variable) + "\n";
    }
  }

  // "S a, b = a;" becomes "S a; a.x = float(0); S b = a;".
  void zeroLocals(const Statement& statement) {
    const Declaration& local = *statement.declaration;
    bool addsStatements = false;
    for (const Variable* variable : local.variables) {
      if (variable->storage != Storage::Plain || !isUnset(*variable) || tryInitialiser(*variable)) continue;
      std::string text = "; " + zero(*variable);
      if (variable != local.variables.back()) {
        text += fmt::format("{} {} {}", local.qualifiers, rewrite_.nameOf(*local.type), local.brackets);
      }
      edits_.replace(Span::of(variable->declarator.end), std::move(text));
      addsStatements = true;
    }
    if (addsStatements) rewrite_.allowSeveralStatements(statement);
  }

  // Browsers let a definition leave out a parameter's name, and Mesa does not.
  void prepareParameter(const Function& function, const Variable& parameter) {
    if (parameter.name.empty())
      edits_.insertAfter({parameter.declaration->span.first, parameter.token}, nameOf(parameter));
    if (parameter.storage == Storage::Out) edits_.insertAfter(Span::of(function.body->span.first), zero(parameter));
  }

  // Mesa gives a function that runs off its end the value of one of its other returns. One with none stays an error.
  void returnZeroAtEnd(const Function& function) {
    const Type& type = *function.result;
    if (type.kind == Type::Kind::Void || !returning_.contains(&function)) return;
    if (function.body->children.back()->kind == Statement::Kind::Return) return;
    line_ = tree_.token(function.token).line;
    edits_.insertBefore(Span::of(function.body->span.last()),
                        fmt::format("{} glshot_result{}; {}return glshot_result;", rewrite_.nameOf(type),
                                    bracketsOf(type), zero(type, "glshot_result")));
  }

  Rewrite& rewrite_;
  const Tree& tree_;
  Edits& edits_;
  std::string shared_;
  std::unordered_set<const Function*> returning_;
  size_t spentBytes_ = 0;
  uint32_t line_ = kOwnLine;
};

}  // namespace

void zeroVariables(Rewrite& rewrite) { Zeroer(rewrite).run(); }

}  // namespace glshot::glsl
