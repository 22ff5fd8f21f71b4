#include <algorithm>
#include <cmath>

#include "glsl/passes/rewrite.h"
#include "glsl/syntax/constants.h"

// Computes mediump and lowp floats as a phone may, on a driver that gives every float 32 bits. Such "narrow" values are
// rounded to 16 bits where they are made, stored or first read, so that any narrow expression that is not a constant
// can be taken as rounded. A constant must stay one, so it is rounded where other code uses it.
namespace glshot::glsl {
namespace {

constexpr std::string_view kRounding =
#include "embedded/half.glsl.inc"
    ;

constexpr double kSmallestHalf = 0x1p-24;

bool isNarrow(Precision precision) { return precision == Precision::Low || precision == Precision::Medium; }

// Short of the largest and the subnormal ones, which need no short cut.
bool isExactHalf(double number) {
  int exponent = 0;
  const double steps = std::ldexp(std::frexp(number, &exponent), 11);
  return steps == std::trunc(steps) && std::abs(exponent) < 14;
}

bool hasSideEffects(const Expression& expression) {
  const bool isOwnCall = expression.kind == Expression::Kind::Call && !expression.isBuiltInCall();
  return isOwnCall || std::ranges::any_of(expression.operands, [&](const Expression* operand) {
           return (operand->access != Access::Read && !expression.selectsPart()) || hasSideEffects(*operand);
         });
}

// "x += y" and "++x" can be followed by "x = half(x)", if naming x again does nothing more.
bool canRoundAfter(const Expression& update) {
  if (update.kind == Expression::Kind::Call || hasSideEffects(update.operand(0))) return false;
  if (update.kind != Expression::Kind::Postfix) return true;
  // "x++" gives the old value, which must not be wanted.
  const Statement* statement = update.parent == nullptr ? update.statement : nullptr;
  return statement != nullptr && (statement->kind == Statement::Kind::Expression || statement->step == &update);
}

// The precision that an operation takes one of its operands in.
Precision precisionTaken(const Expression& operation, size_t index) {
  if (operation.kind == Expression::Kind::Call && !operation.isBuiltInCall()) {
    const std::vector<const Variable*>& parameters = operation.function->variables;
    return index < parameters.size() ? parameters[index]->precision : Precision::None;
  }
  if (operation.text == "=") return operation.precision;
  // A sampler's precision is that of its result, and a struct's members are rounded when they are read.
  if (!operation.type->isNumeric() || operation.operand(0).type->kind == Type::Kind::Opaque) return Precision::None;
  Precision highest = Precision::None;
  for (const Expression* operand : operation.operands) highest = std::max(highest, operand->precision);
  return highest;
}

// These name a variable, and do not read it.
bool isOnlyNamed(const Expression& use) {
  const Expression* whole = &use;
  while (whole->parent != nullptr && whole->parent->selectsPart()) whole = whole->parent;
  const Expression* user = whole->parent;
  return user != nullptr && (user->kind == Expression::Kind::Length ||
                             (user->text.starts_with("interpolateAt") && user->operands[0] == whole));
}

class HalfRounder {
 public:
  explicit HalfRounder(Rewrite& rewrite) : rewrite_(rewrite), tree_(rewrite.tree) {
    for (const Expression& writer : tree_.expressions) {
      if (writer.selectsPart() || writer.text == "=") continue;
      for (const Expression* operand : writer.operands) {
        if (operand->access != Access::Read && !canRoundAfter(writer)) writtenUnrounded_.insert(operand->root());
      }
    }
  }

  void run() {
    for (const Expression& expression : tree_.expressions) {
      if (expression.isConstant || !expression.type->isKnown()) continue;
      for (size_t index = 0; index < expression.operands.size(); ++index)
        convert(expression.operand(index), precisionTaken(expression, index));
      if (expression.type->isReal() && isNarrow(expression.precision)) roundResult(expression);
    }
    for (const Statement& statement : tree_.statements) {
      if (statement.kind == Statement::Kind::Return && statement.expression != nullptr)
        convert(*statement.expression, statement.function->precision);
    }
    for (const Variable& variable : tree_.variables) {
      const Expression* value = variable.initialiser;
      if (value != nullptr && value->statement != nullptr && !variable.isConstant) convert(*value, variable.precision);
    }
  }

 private:
  void declare(const Type& type) {
    if (!rewrite_.isNew(fmt::format("half {}", type.name))) return;
    if (type.isMatrix()) {
      declare(*numericType(Scalar::Float, type.rows));
      std::string columns = "glshot_half(x[0])";
      for (int column = 1; column < type.columns; ++column) columns += fmt::format(", glshot_half(x[{}])", column);
      rewrite_.declare(fmt::format("highp {0} glshot_half(highp {0} x) {{ return {0}({1}); }}", type.name, columns));
      return;
    }
    rewrite_.declare(fmt::format(
        "#define FLOATS {}\n#define UINTS {}\n#define OVERFLOWS {}\n{}#undef FLOATS\n#undef UINTS\n#undef OVERFLOWS",
        type.name, numericType(Scalar::Uint, type.rows)->name,
        type.isScalar() ? "abs(x) >= 65520.0" : "greaterThanEqual(abs(x), FLOATS(65520.0))", kRounding));
  }

  void round(const Expression& value) {
    declare(*value.type);
    rewrite_.edits.wrap(value.span, "glshot_half(", ")");
  }

  void roundConstant(const Expression& constant) {
    const std::optional<Values> numbers = evaluate(constant);
    if (numbers && std::ranges::all_of(*numbers, isExactHalf)) return;
    round(constant);
    const auto vanishes = [](double number) { return number != 0 && std::abs(number) < kSmallestHalf; };
    if (!numbers || std::ranges::none_of(*numbers, vanishes)) return;
    // It may be a divisor, which must not fold to zero: see hideZeroDivisors.
    rewrite_.declare(fmt::format("uniform bool {};", kNeverUniform));
    rewrite_.edits.wrap(constant.span, "(", fmt::format("+ float({}))", kNeverUniform));
  }

  // For a value that is given to something of that precision.
  void convert(const Expression& value, Precision precision) {
    if (!value.type->isReal() || value.access != Access::Read) return;
    if (value.isConstant) {
      if (isNarrow(precision) || isNarrow(value.precision)) roundConstant(value);
    } else if (isNarrow(precision) && !isNarrow(value.precision)) {
      round(value);
    }
  }

  // Whether every value that it can hold was rounded when it was stored.
  [[nodiscard]] bool holdsRounded(const Variable& variable) const {
    if (variable.declaration == nullptr || writtenUnrounded_.contains(&variable)) return false;
    if (variable.isParameter) return variable.storage != Storage::InOut;
    const bool isLocal = variable.declaration->place == Declaration::Place::Local;
    return isLocal || (variable.storage == Storage::Plain && variable.initialiser == nullptr);
  }

  [[nodiscard]] bool mayBeUnrounded(const Expression& value) const {
    using enum Expression::Kind;
    const auto isReal = [](const Expression* operand) { return operand->type->isReal(); };
    switch (value.kind) {
      case Name: return !holdsRounded(*value.variable) && !isOnlyNamed(value);
      case Member: return !isOnlyNamed(value);
      case Index: return value.operand(0).type->isArray() && !isOnlyNamed(value);
      case Call: return value.isBuiltInCall() && !isListed(value.text, "abs sign floor ceil min max clamp step");
      case Construct: return !std::ranges::all_of(value.operands, isReal);
      case Binary: return true;
      default: return false;
    }
  }

  void roundResult(const Expression& value) {
    const bool isUpdate = !value.selectsPart() && value.kind != Expression::Kind::Call && value.text != "=" &&
                          !value.operands.empty() && value.operand(0).access == Access::ReadWrite;
    if (isUpdate && canRoundAfter(value)) {
      declare(*value.type);
      rewrite_.edits.wrap(value.span, "(", fmt::format(", {0} = glshot_half({0}))", value.operand(0).span));
    } else if (isUpdate || (value.access == Access::Read && mayBeUnrounded(value))) {
      round(value);
    }
  }

  Rewrite& rewrite_;
  const Tree& tree_;
  std::unordered_set<const Variable*> writtenUnrounded_;
};

}  // namespace

void roundNarrowFloats(Rewrite& rewrite) { HalfRounder(rewrite).run(); }

}  // namespace glshot::glsl
