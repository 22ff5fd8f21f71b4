#include "glsl/syntax/loops.h"

#include <cmath>
#include <unordered_map>

#include "glsl/syntax/constants.h"

namespace glshot::glsl {
namespace {

constexpr int kDeepestCalls = 200;
// Stands for any more. Infinity would not do, since it may be multiplied by zero.
constexpr double kCountless = 1e12;

// What one turn adds to `counter`.
std::optional<double> strideOf(const Expression& step, const Variable& counter) {
  if (step.operands.empty() || step.operand(0).kind != Expression::Kind::Name || step.operand(0).variable != &counter) {
    return std::nullopt;
  }
  if (step.text == "++" || step.text == "--") return step.text == "++" ? 1 : -1;
  if (step.text != "+=" && step.text != "-=") return std::nullopt;
  const std::optional<double> amount = evaluateScalar(step.operand(1));
  return amount && step.text == "-=" ? -*amount : amount;
}

// The counter of a loop's condition, if the loop declares it and has one place that changes it.
const Variable* counterOf(const Statement& loop) {
  if (loop.kind != Statement::Kind::For || loop.expression == nullptr || loop.step == nullptr) return nullptr;
  const Expression& condition = *loop.expression;
  if (condition.kind != Expression::Kind::Binary || !isListed(condition.text, "< <= > >=")) return nullptr;
  const Expression& name = condition.operand(0);
  const Variable* counter = name.kind == Expression::Kind::Name ? name.variable : nullptr;
  if (counter == nullptr || counter->initialiser == nullptr || name.convertedTo != nullptr) return nullptr;
  return counter->declaration->statement == loop.start && counter->writes == 1 ? counter : nullptr;
}

class TurnCounter {
 public:
  explicit TurnCounter(const Tree& tree) : tree_(tree) {
    for (const Statement& statement : tree.statements) {
      if (!statement.function->isReached) continue;
      // A loop's heading is counted with its body, which errs on the safe side.
      double& times = times_[&statement] = statement.parent != nullptr ? times_.at(statement.parent) : 1;
      if (statement.isLoop()) {
        times =
            std::min(kCountless, times * (countLoop(statement).value_or(CountedLoop{.turns = kCountless}).turns + 1));
      }
      // Drivers make a loop of a switch.
      if (statement.isLoop() || statement.kind == Statement::Kind::Switch) own_[statement.function] += times;
      if (statement.declaration != nullptr)
        own_[statement.function] += times * turnsToSet(statement.declaration->variables);
    }
  }

  double total() {
    double turns = tree_.main != nullptr ? ofCall(*tree_.main, 0) : 0;
    for (const Declaration* global : tree_.globals) {
      if (global->storage != Storage::Uniform && global->storage != Storage::Buffer)
        turns += turnsToSet(global->variables);
    }
    for (const Function* function : tree_.calledOutsideFunctions) turns += ofCall(*function, 0);
    return turns;
  }

 private:
  static double turnsToSet(std::span<const Variable* const> variables) {
    double turns = 0;
    for (const Variable* variable : variables) {
      const int64_t components = variable->type->components();
      if (variable->initialiser == nullptr && components > kMostComponentsWithoutLoop)
        turns += static_cast<double>(components);
    }
    return turns;
  }

  double ofCall(const Function& function, int depth) {
    // A function that is met again before its count is known is recursive.
    const auto [known, isNew] = whole_.try_emplace(&function, kCountless);
    if (!isNew || depth > kDeepestCalls) return known->second;
    double turns = own_[&function] + turnsToSet(function.variables);
    for (const Expression* call : function.calls) {
      turns += times_.at(call->statement) * ofCall(*call->function, depth + 1);
    }
    return whole_[&function] = std::min(turns, kCountless);
  }

  const Tree& tree_;
  std::unordered_map<const Statement*, double> times_;  // that each can run in one call of its function
  std::unordered_map<const Function*, double> own_;
  std::unordered_map<const Function*, double> whole_;  // with those of the functions that it calls
};

}  // namespace

std::optional<CountedLoop> countLoop(const Statement& loop) {
  const Variable* counter = counterOf(loop);
  if (counter == nullptr) return std::nullopt;
  const std::string_view comparison = loop.expression->text;
  const std::optional<double> first = evaluateScalar(*counter->initialiser);
  const std::optional<double> bound = evaluateScalar(loop.expression->operand(1));
  const std::optional<double> stride = strideOf(*loop.step, *counter);
  if (!first || !bound || !stride || (comparison[0] == '<' ? *stride <= 0 : *stride >= 0)) return std::nullopt;

  // An integer must not wrap round, and a float's stride must not be lost in rounding.
  const Type& type = *counter->type;
  const double last = type.isInteger() && comparison.size() == 1 ? *bound - std::copysign(1.0, *stride) : *bound;
  const double largest = std::max(std::abs(*first), std::abs(last + *stride));
  if (largest > (type.isReal() ? 1e5 * std::abs(*stride) : INT32_MAX)) return std::nullopt;
  if (type.scalar == Scalar::Uint && last + *stride < 0) return std::nullopt;
  return CountedLoop{std::min(*first, last), std::max(*first, last), std::max(0.0, (last - *first) / *stride) + 1};
}

bool staysWithin(const Expression& index, int count) {
  const Variable* counter = index.kind == Expression::Kind::Name ? index.variable : nullptr;
  const Statement* start =
      counter != nullptr && counter->declaration != nullptr ? counter->declaration->statement : nullptr;
  if (start == nullptr || counterOf(*start->parent) != counter || index.token < start->parent->body->span.first)
    return false;
  const std::optional<CountedLoop> loop = countLoop(*start->parent);
  return loop && loop->lowest >= 0 && loop->highest < count;
}

double mostTurns(const Tree& tree) { return TurnCounter(tree).total(); }

}  // namespace glshot::glsl
