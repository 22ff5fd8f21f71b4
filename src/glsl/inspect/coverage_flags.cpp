// Sets a bit wherever control can part, so that each run of statements and each arm of a choice has one.
#include <unordered_map>

#include "glsl/inspect/instrumenter.h"

namespace glshot::glsl {
namespace {

// Nothing in code that nothing calls.
using Flag = std::optional<uint32_t>;

bool isJump(const Statement& statement) {
  using enum Statement::Kind;
  return statement.kind == Break || statement.kind == Continue || statement.kind == Return || statement.kind == Discard;
}

std::string signatureOf(const Function& function) {
  std::vector<std::string> types;
  types.reserve(function.parameters.size());
  for (const Parameter& parameter : function.parameters) types.push_back(parameter.type->describe());
  // lcov's fields end at a comma.
  return fmt::format("{}({})", function.name, fmt::join(types, ";"));
}

class Flagger {
 public:
  explicit Flagger(Instrumenter& instrumenter)
      : instrumenter_(instrumenter),
        tree_(instrumenter.tree),
        edits_(instrumenter.edits),
        plan_(instrumenter.plan),
        firstWord_(plan_.allocate(0)) {}

  void run() {
    findExits();
    for (const Function& function : tree_.functions) {
      if (function.body == nullptr || !instrumenter_.isUsers(function.body->span.first)) continue;
      const Flag entered = newFlag(function.isReached);
      if (entered) edits_.insertAfter(Span::of(function.body->span.first), setting(*entered));
      const uint32_t heading = std::max(function.token, function.span.first);
      add({CoveredPart::Kind::Function, {}, entered, signatureOf(function)}, heading);
      add({CoveredPart::Kind::Line, {}, entered}, heading);
      flags_[function.body] = entered;
    }
    for (const Statement& statement : tree_.statements) {
      if (flags_.contains(&statement)) visit(statement);
    }
    for (const Expression& expression : tree_.expressions) {
      const bool isLogical = expression.kind == Expression::Kind::Binary && isListed(expression.text, "&& ||");
      if (!flags_.contains(expression.statement) || (!isLogical && expression.kind != Expression::Kind::Choice))
        continue;
      if (!expression.operand(0).isConstant) addChoice(expression.operand(0), expression.token);
    }
    send();
  }

 private:
  // Marks each statement that control may leave other than at its end.
  void findExits() {
    const auto mark = [&](const Statement* statement) {
      while (statement != nullptr && mayExit_.insert(statement).second) statement = statement->parent;
    };
    for (const Statement& statement : tree_.statements) {
      if (isJump(statement)) mark(&statement);
    }
    // Any function may end in a discard, if the shader has one.
    for (const Expression& call : tree_.expressions) {
      if (instrumenter_.rewrite.facts.discards && call.kind == Expression::Kind::Call && !call.isBuiltInCall())
        mark(call.statement);
    }
  }

  Flag newFlag(bool isReached) { return isReached ? Flag(firstWord_ * 32 + count_++) : std::nullopt; }

  [[nodiscard]] std::string wordOf(uint32_t flag) const { return fmt::format("glshot_ran{}", flag / 32 - firstWord_); }
  [[nodiscard]] std::string setting(uint32_t flag, std::string_view condition = "true") const {
    return fmt::format("{} |= {} ? {}u : 0u;", wordOf(flag), condition, 1U << (flag % 32));
  }

  void add(CoveredPart part, uint32_t token) {
    if (!instrumenter_.isUsers(token)) return;
    part.where = instrumenter_.lineOf(token);
    if (part.where.line() > 0) plan_.parts.push_back(std::move(part));
  }

  // Returns the flags of its being true and false.
  std::array<Flag, 2> addChoice(const Expression& condition, uint32_t token) {
    const bool runs = mayCallFunctions(condition, tree_);
    const std::array arms{newFlag(runs), newFlag(runs)};
    const int choice = static_cast<int>(plan_.parts.size());
    for (int arm = 0; arm < 2; ++arm) add({CoveredPart::Kind::Arm, {}, arms.at(arm), "", choice, arm}, token);
    if (!arms[0] || !arms[1]) return arms;
    const std::string name = instrumenter_.newName("choose");
    functions_ += fmt::format("bool {}(bool holds) {{ {} {} return holds; }}\n", name, setting(*arms[0], "holds"),
                              setting(*arms[1], "!holds"));
    edits_.wrap(condition.span, name + "((", "))");
    return arms;
  }

  void visit(const Statement& statement) {
    using Kind = Statement::Kind;
    const Flag flag = flags_.at(&statement);
    if (statement.kind == Kind::Block) return visitBlock(statement, flag);
    const auto hasValue = [](const Variable* variable) { return variable->initialiser != nullptr; };
    const bool isIdle =
        statement.kind == Kind::Empty ||
        (statement.kind == Kind::Declaration && std::ranges::none_of(statement.declaration->variables, hasValue));
    if (!isIdle) add({CoveredPart::Kind::Line, {}, flag}, statement.span.first);
    if (statement.body == nullptr) return;

    // "while (true)" and "do ... while (false)" choose nothing. A constant "if" still leaves an arm untested.
    const Expression* condition = statement.expression;
    const bool chooses =
        statement.kind == Kind::If || (statement.isLoop() && condition != nullptr && !condition->isConstant);
    const std::array<Flag, 2> arms = chooses ? addChoice(*condition, condition->span.first) : std::array{flag, flag};
    flags_[statement.body] = statement.kind == Kind::Do ? flag : arms[0];
    if (statement.otherwise != nullptr) flags_[statement.otherwise] = arms[1];
  }

  void visitBlock(const Statement& block, Flag flag) {
    const int choice = static_cast<int>(plan_.parts.size());
    int arm = 0;
    const Statement* previous = nullptr;
    for (const Statement* child : block.children) {
      const bool isLabel = child->kind == Statement::Kind::Case;
      if (isLabel || mayExit_.contains(previous)) {
        flag = newFlag(isReached(child));
        if (flag && isLabel) edits_.insertAfter(child->span, setting(*flag));
        if (flag && child->kind == Statement::Kind::Discard) instrumenter_.beforeDiscard[child] += setting(*flag);
        if (flag && !isLabel && child->kind != Statement::Kind::Discard)
          edits_.insertBefore(child->span, setting(*flag));
      }
      if (isLabel) add({CoveredPart::Kind::Arm, {}, flag, "", choice, arm++}, block.parent->span.first);
      flags_[child] = flag;
      previous = child;
    }
  }

  void send() {
    const uint32_t words = (count_ + 31) / 32;
    plan_.allocate(words);
    for (uint32_t word = 0; word < words; ++word) {
      instrumenter_.define(fmt::format("highp uint glshot_ran{} = 0u;", word));
      // Nearly every invocation has nothing new to tell, and a read is cheaper than an atomic.
      instrumenter_.sending +=
          fmt::format("if ((glshot_ran{0} & ~glshot_words[{1}]) != 0u) atomicOr(glshot_words[{1}], glshot_ran{0});\n",
                      word, firstWord_ + word);
    }
    if (!functions_.empty()) instrumenter_.define(functions_);
  }

  Instrumenter& instrumenter_;
  const Tree& tree_;
  Edits& edits_;
  ChannelPlan& plan_;
  uint32_t firstWord_;
  uint32_t count_ = 0;
  std::string functions_;
  std::unordered_set<const Statement*> mayExit_;
  std::unordered_map<const Statement*, Flag> flags_;  // that tells whether each has run
};

}  // namespace

void flagWhatRuns(Instrumenter& instrumenter) { Flagger(instrumenter).run(); }

}  // namespace glshot::glsl
