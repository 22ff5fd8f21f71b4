#include "glsl/syntax/typing.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "glsl/source/operators.h"
#include "glsl/syntax/built_ins.h"

namespace glshot::glsl {
namespace {

// Whatever the precision of their arguments.
constexpr std::string_view kHighPrecisionResults =
    "floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat packSnorm2x16 packUnorm2x16 packHalf2x16 "
    "packSnorm4x8 packUnorm4x8 unpackSnorm2x16 unpackUnorm2x16 frexp ldexp";

const Type* typeOfLiteral(std::string_view text) {
  if (text == "true" || text == "false") return numericType(Scalar::Bool);
  const char last = static_cast<char>(text.back() | 0x20);
  const bool isHexadecimal = text.size() > 1 && (text[1] | 0x20) == 'x';
  const bool isReal =
      !isHexadecimal && std::ranges::any_of(text, [](char any) { return any == '.' || (any | 0x20) == 'e'; });
  if (!isReal) return integerLiteral(text) ? numericType(last == 'u' ? Scalar::Uint : Scalar::Int) : nullptr;
  return numericType(text.ends_with("lf") || text.ends_with("LF") ? Scalar::Double : Scalar::Float);
}

// As its context receives it.
const Type& valueTypeOf(const Expression& expression) {
  return expression.convertedTo != nullptr ? *expression.convertedTo : *expression.type;
}

const Type* arithmeticResult(std::string_view symbol, const Type& left, const Type& right) {
  if (left.isScalar() || right.isScalar()) return left.isScalar() ? &right : &left;
  if (symbol != "*" || (!left.isMatrix() && !right.isMatrix())) return &left == &right ? &left : nullptr;
  if (!left.isMatrix()) return left.rows == right.rows ? numericType(left.scalar, right.columns) : nullptr;
  return left.columns == right.rows ? numericType(left.scalar, left.rows, right.columns) : nullptr;
}

void markWritten(Expression* target, Access access) {
  for (; target->selectsPart(); target = target->operands[0]) target->access = access;
  target->access = access;
  if (target->kind == Expression::Kind::Name && target->variable != nullptr) ++target->variable->writes;
}

bool isSwizzleOf(std::string_view letters, const Type& type) {
  return type.isNumeric() && !type.isMatrix() && letters.size() <= 4 &&
         std::ranges::all_of(letters, [&](char letter) { return componentNamed(letter) < type.rows; });
}

}  // namespace

void requireShortChain(int length, const Tree& tree, uint32_t token) {
  if (length <= limits::kShaderChain) return;
  tree.source.lines.fail(
      tree.token(token).line,
      fmt::format("the code here chains more than the limit of {} operations", limits::kShaderChain));
}

void Typer::fail(uint32_t token, std::string_view message) {
  if (tree_.failure) return;
  tree_.failure = tree_.source.lines.errorAt(tree_.token(token).line, message);
  tree_.failureToken = token;
}

// It starts as constant and as precise as its operands.
Expression* Typer::add(Expression::Kind kind, uint32_t token, Span span, Operands operands) {
  Expression& made = tree_.expressions.emplace_back();
  std::tie(made.kind, made.span, made.token, made.statement) = std::tie(kind, span, token, statement);
  made.text = tree_.token(token).text();
  made.isConstant = true;
  if (operands.empty()) return &made;
  Expression** kept = std::pmr::polymorphic_allocator<Expression*>(&tree_.operandLists).allocate(operands.size());
  made.operands = {kept, operands.size()};
  for (Expression* operand : operands) {
    *kept++ = operand;
    operand->parent = &made;
    made.isConstant &= operand->isConstant;
    made.precision = std::max(made.precision, operand->precision);
    made.height = std::max(made.height, operand->height + 1);
  }
  requireShortChain(made.height, tree_, token);
  return &made;
}

Expression* Typer::add(Expression::Kind kind, uint32_t token, std::initializer_list<Expression*> operands) {
  const Operands all(operands.begin(), operands.size());
  const Span span{std::min(token, all.front()->span.first), std::max(token + 1, all.back()->span.end)};
  return add(kind, token, span, all);
}

// `type` is null where the operands do not fit.
Expression* Typer::typed(Expression* expression, const Type* type) {
  expression->type = type != nullptr ? type : unknownType();
  if (expression->type->scalar == Scalar::Bool) expression->precision = Precision::None;
  if (expression->type->isKnown()) return expression;
  expression->isConstant = false;
  if (tree_.failure) return expression;
  std::vector<std::string> types;
  for (const Expression* operand : expression->operands) types.push_back(operand->type->describe());
  fail(expression->token,
       fmt::format("\"{}\" is unknown{}{}", expression->text, types.empty() ? "" : " for ", join(types, ", ")));
  return expression;
}

Expression* Typer::literal(uint32_t token) {
  Expression* made = add(Expression::Kind::Literal, token, Span::of(token), {});
  return typed(made, typeOfLiteral(made->text));
}

Expression* Typer::name(uint32_t token, Variable* variable) {
  Expression* made = add(Expression::Kind::Name, token, Span::of(token), {});
  if (variable == nullptr) return typed(made, nullptr);
  if (variable->storage == Storage::BuiltIn) tree_.builtInUses.push_back(made);
  made->variable = variable;
  made->isConstant = variable->isConstant;
  made->precision = variable->precision;
  return typed(made, variable->type);
}

Expression* Typer::unary(uint32_t token, Expression* operand) {
  const bool isPrefix = token < operand->span.first;
  Expression* made = add(isPrefix ? Expression::Kind::Prefix : Expression::Kind::Postfix, token, {operand});
  if (made->text.size() == 2) {
    markWritten(operand, Access::ReadWrite);
    made->isConstant = false;
  }
  const Type& type = *operand->type;
  const bool fits = made->text == "!"   ? &type == numericType(Scalar::Bool)
                    : made->text == "~" ? type.isInteger()
                                        : type.isInteger() || type.isReal();
  return typed(made, fits ? &type : nullptr);
}

std::optional<int> Typer::costOfConverting(const Type& from, const Type& to) const {
  if (isSameType(from, to)) return 0;
  const Dialect& dialect = tree_.dialect;
  if (!dialect.convertsImplicitly || !from.isNumeric() || !to.isNumeric()) return std::nullopt;
  if (from.rows != to.rows || from.columns != to.columns || from.scalar == Scalar::Bool || from.scalar > to.scalar) {
    return std::nullopt;
  }
  if (to.scalar == Scalar::Uint && !dialect.version.isAtLeast(300, 400)) return std::nullopt;
  return from.scalar == Scalar::Float ? 1 : to.scalar == Scalar::Double ? 4 : to.scalar == Scalar::Float ? 3 : 2;
}

bool Typer::tryConverting(Expression* expression, const Type* type) {
  const std::optional<int> cost = costOfConverting(*expression->type, *type);
  if (cost.value_or(0) > 0) expression->convertedTo = type;
  return cost.has_value();
}

void Typer::convert(Expression* expression, const Type* type) {
  if (tryConverting(expression, type)) return;
  expression->isConstant = false;  // so that nothing takes its value for one of `type`
  fail(expression->token, fmt::format("{} stands where {} is needed", expression->type->describe(), type->describe()));
}

bool Typer::unify(Expression* left, Expression* right) {
  if (!left->type->isNumeric() || !right->type->isNumeric()) return isSameType(*left->type, *right->type);
  if (left->type->scalar > right->type->scalar) std::swap(left, right);
  if (left->type->scalar == right->type->scalar) return true;
  return tryConverting(left, numericType(right->type->scalar, left->type->rows, left->type->columns));
}

const Type* Typer::resultOf(std::string_view symbol, Expression* left, Expression* right) {
  if (symbol == "<<" || symbol == ">>") {
    const bool fits = right->type->isScalar() || right->type->rows == left->type->rows;
    return fits && left->type->isInteger() && right->type->isInteger() ? left->type : nullptr;
  }
  if (!unify(left, right)) return nullptr;
  const Type& first = valueTypeOf(*left);
  const Type& second = valueTypeOf(*right);
  if (symbol == "+" || symbol == "*" || symbol == "-" || symbol == "/") {
    return first.isReal() || first.isInteger() ? arithmeticResult(symbol, first, second) : nullptr;
  }
  if (isListed(symbol, "% & | ^")) return first.isInteger() ? arithmeticResult(symbol, first, second) : nullptr;
  const Type* truth = numericType(Scalar::Bool);
  const bool fits =
      isListed(symbol, "== !=") || (first.isScalar() && isListed(symbol, "&& || ^^") == (&first == truth));
  return fits && first.isKnown() && isSameType(first, second) ? truth : nullptr;
}

Expression* Typer::binary(uint32_t token, Expression* left, Expression* right) {
  Expression* made = add(Expression::Kind::Binary, token, {left, right});
  if (made->text == "<<" || made->text == ">>") made->precision = left->precision;
  return typed(made, resultOf(made->text, left, right));
}

Expression* Typer::assignment(uint32_t token, Expression* target, Expression* value) {
  Expression* made = add(Expression::Kind::Assign, token, {target, value});
  made->isConstant = false;
  made->precision = target->precision;
  const std::string_view symbol = made->text.substr(0, made->text.size() - 1);
  markWritten(target, symbol.empty() ? Access::Write : Access::ReadWrite);
  const bool fits =
      symbol.empty() ? tryConverting(value, target->type) : resultOf(symbol, target, value) == target->type;
  return typed(made, fits ? target->type : nullptr);
}

Expression* Typer::sequence(uint32_t token, Expression* first, Expression* second) {
  Expression* made = add(Expression::Kind::Sequence, token, {first, second});
  made->isConstant &= !tree_.dialect.version.isAtLeast(300, 430);
  made->precision = second->precision;
  return typed(made, second->type);
}

Expression* Typer::choice(uint32_t token, Expression* condition, Expression* ifTrue, Expression* ifFalse) {
  Expression* made = add(Expression::Kind::Choice, token, {condition, ifTrue, ifFalse});
  const bool fits = condition->type == numericType(Scalar::Bool) && unify(ifTrue, ifFalse) &&
                    isSameType(valueTypeOf(*ifTrue), valueTypeOf(*ifFalse));
  return typed(made, fits ? &valueTypeOf(*ifTrue) : nullptr);
}

Expression* Typer::selection(uint32_t token, Expression* whole) {
  const Type& type = *whole->type;
  Expression* made = add(type.isNumeric() ? Expression::Kind::Swizzle : Expression::Kind::Member, token, {whole});
  if (isSwizzleOf(made->text, type)) return typed(made, numericType(type.scalar, static_cast<int>(made->text.size())));
  made->variable = type.member(made->text);
  if (made->variable == nullptr) return typed(made, nullptr);
  tree_.references.push_back({token, made->variable});
  made->precision = made->variable->precision;
  return typed(made, made->variable->type);
}

Expression* Typer::index(Span span, Expression* whole, Expression* position) {
  Expression* made = add(Expression::Kind::Index, whole->span.end, span, std::array{whole, position});
  made->precision = whole->precision;
  const Type& type = *whole->type;
  const bool isIndexable = type.isArray() || (type.isNumeric() && !type.isScalar());
  const bool fits = isIndexable && position->type->isInteger() && position->type->isScalar();
  return typed(made, fits ? typeOfPart(type, 0) : nullptr);
}

Expression* Typer::length(Span span, Expression* whole) {
  Expression* made = add(Expression::Kind::Length, whole->span.end + 1, span, {&whole, 1});
  const Type& type = *whole->type;
  made->isConstant = type.indexCount() != Type::kUnsized;
  made->precision = made->isConstant ? Precision::None : Precision::High;
  return typed(made, type.isArray() || type.isNumeric() ? numericType(Scalar::Int) : nullptr);
}

std::optional<int> Typer::costOfCalling(const Function& function, Operands arguments) const {
  if (function.parameters.size() != arguments.size()) return std::nullopt;
  if (function.needsIntegers && !tree_.dialect.version.isAtLeast(300, 130)) return std::nullopt;
  int total = 0;
  for (size_t index = 0; index < arguments.size(); ++index) {
    const auto& [type, direction] = function.parameters[index];
    const Type& given = *arguments[index]->type;
    if (&given == type) continue;
    const std::optional<int> in = direction == Storage::Out ? 0 : costOfConverting(given, *type);
    const std::optional<int> out = direction == Storage::In ? 0 : costOfConverting(*type, given);
    if (!in || !out) return std::nullopt;
    total += *in + *out;
  }
  return total;
}

// In a valid call one overload is at least as good as all others in every argument, so it has the least total cost.
const Function* Typer::resolve(std::string_view name, std::span<const Function* const> own, Operands arguments) {
  const Function* best = nullptr;
  int bestCost = INT32_MAX;
  const auto isExact = [&](const Function& function) {
    if (const int cost = costOfCalling(function, arguments).value_or(INT32_MAX); cost < bestCost) {
      std::tie(best, bestCost) = std::pair(&function, cost);
    }
    return bestCost == 0;
  };
  if (std::ranges::any_of(own, [&](const Function* function) { return isExact(*function); })) return best;
  // Before 1.30, a desktop shader's function hides all the built-in ones of its name.
  if (best != nullptr && !tree_.dialect.version.isAtLeast(100, 130)) return best;
  if (std::ranges::any_of(builtInOverloads(name), isExact) || best != nullptr) return best;

  if (arguments.empty() || arguments[0]->type->kind != Type::Kind::Opaque) return nullptr;
  const Type* result = resultOfOpaqueCall(name, *arguments[0]->type);
  if (result == nullptr) return nullptr;
  Function& sampling = tree_.samplingFunctions.emplace_back(Function{{Symbol::Role::Function, name}, result});
  for (const Expression* argument : arguments) sampling.parameters.push_back({argument->type});
  return &sampling;
}

Expression* Typer::call(Span span, std::span<const Function* const> own, Operands arguments) {
  Expression* made = add(Expression::Kind::Call, span.first, span, arguments);
  const Function* function = made->function = resolve(made->text, own, arguments);
  if (function == nullptr) return typed(made, nullptr);
  made->isConstant &= function->isBuiltIn() && !arguments.empty() && !made->text.starts_with("noise");
  for (size_t index = 0; index < arguments.size(); ++index) {
    const auto& [type, direction] = function->parameters[index];
    if (direction == Storage::In) {
      tryConverting(arguments[index], type);
    } else {
      markWritten(arguments[index], direction == Storage::Out ? Access::Write : Access::ReadWrite);
    }
  }
  if (!function->isBuiltIn()) {
    made->precision = function->precision;
  } else if (!arguments.empty() && arguments[0]->type->kind == Type::Kind::Opaque) {
    made->precision = made->text.ends_with("Size") ? Precision::High : arguments[0]->precision;
  } else if (isListed(made->text, kHighPrecisionResults)) {
    made->precision = Precision::High;
  }
  return typed(made, function->result);
}

const Type* Typer::typeOfPart(const Type& whole, size_t index) {
  if (whole.isArray()) return whole.element;
  if (whole.isNumeric()) return numericType(whole.scalar, whole.isMatrix() ? whole.rows : 1);
  return index < whole.members.size() ? whole.members[index]->type : unknownType();
}

Expression* Typer::construction(Span span, const Type* type, Operands arguments) {
  const bool isList = tree_.token(span.first).is("{");
  Expression* made = add(isList ? Expression::Kind::List : Expression::Kind::Construct, span.first, span, arguments);
  if (arguments.empty()) return typed(made, nullptr);
  if (type->isNumeric() && !isList) {
    const bool fits = std::ranges::all_of(arguments, [](const Expression* part) { return part->type->isNumeric(); });
    return typed(made, fits ? type : nullptr);
  }
  if (type->isArray()) {
    const Type* element =
        type->element->isArray() && arguments[0]->type->isArray() ? arguments[0]->type : type->element;
    const bool isAsWritten = type->length != Type::kUnsized && element == type->element;
    if (!isAsWritten) type = tree_.arrayOf(element, static_cast<int>(arguments.size()));
  }
  bool fits = true;
  for (size_t index = 0; index < arguments.size(); ++index)
    fits &= tryConverting(arguments[index], typeOfPart(*type, index));
  return typed(made, fits ? type : nullptr);
}

}  // namespace glshot::glsl
