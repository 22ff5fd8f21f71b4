#include <algorithm>
#include <functional>

#include "glsl/passes/rewrite.h"
#include "glsl/syntax/constants.h"
#include "glsl/syntax/loops.h"

// Gives one result to operations that the language leaves undefined, and that real shaders run all the same. Defined
// results stay the same to the bit: each guard only chooses, and folds away when its operands are constants.
namespace glshot::glsl {
namespace {

// Declares an overload of a function that returns `type`, and returns its name. Its parameters are a, b and c, and
// `component` makes each component of the result from theirs, which it calls {0}, {1} and {2}.
std::string declareGuard(Rewrite& rewrite, std::string_view purpose, Precision precision, const Type& type,
                         std::span<const Parameter> parameters, std::string_view component) {
  const std::string_view qualifier = rewrite.qualifierFor(precision);
  std::string name = fmt::format("glshot_{}{}", purpose, qualifier.substr(0, 1));
  std::string heading;
  for (char letter = 'a'; const Parameter& parameter : parameters) {
    heading += fmt::format("{}{}{} {}", heading.empty() ? "" : ", ", qualifier, parameter.type->name, letter++);
  }
  if (rewrite.isNew(name + heading)) {
    std::string components;
    for (int index = 0; index < type.components(); ++index) {
      const std::string part =
          type.isMatrix() ? fmt::format("[{}][{}]", index / type.rows, index % type.rows) : fmt::format("[{}]", index);
      const auto of = [&](size_t which) {
        return std::string(1, static_cast<char>('a' + which)) +
               (which < parameters.size() && !parameters[which].type->isScalar() ? part : "");
      };
      components += (index > 0 ? ", " : "") + fmt::format(fmt::runtime(component), of(0), of(1), of(2));
    }
    rewrite.declare(
        fmt::format("{0}{1} {2}({3}) {{ return {1}({4}); }}", qualifier, type.name, name, heading, components));
  }
  return name;
}

void guardCall(Rewrite& rewrite, const Expression& call, std::string_view component) {
  rewrite.edits.respell(
      call.token, declareGuard(rewrite, call.text, call.precision, *call.type, call.function->parameters, component));
}

// Whether the first two arguments are constants, of which no pair of components `isUndefined`.
template <typename Condition>
bool isKnownToBeDefined(const Expression& call, Condition isUndefined) {
  if (!call.operand(0).isConstant || !call.operand(1).isConstant) return false;
  const std::optional<Values> first = evaluate(call.operand(0));
  const std::optional<Values> second = evaluate(call.operand(1));
  return first && second && std::ranges::equal(*first, *second, std::not_fn(isUndefined));
}

// A constant expression cannot call a guard, so a scalar one has its value written out.
template <typename Condition>
bool isUndefinedConstant(const Expression& call, Condition isUndefined) {
  if (!call.isConstant || !call.type->isScalar()) return false;
  const std::optional<double> first = evaluateScalar(call.operand(0));
  const std::optional<double> second = evaluateScalar(call.operand(1));
  return first && second && isUndefined(*first, *second);
}

// The choice lies inside the specification's formula. Around it, it would keep Mesa from regrouping the last product
// with the user's, and so change the rounding.
void settleSmoothstep(Rewrite& rewrite, const Expression& call) {
  if (isUndefinedConstant(call, std::equal_to<>())) {
    rewrite.edits.replace(call.span, fmt::format("float(({}) >= ({}))", call.operand(2).span, call.operand(0).span));
  }
  if (call.isConstant || isKnownToBeDefined(call, std::equal_to<>())) return;
  const Type* scalar = numericType(call.type->scalar);
  const std::string curve = declareGuard(rewrite, "curve", call.precision, *scalar, std::array{Parameter{scalar}},
                                         "{0} * ({0} * (3.0 - 2.0 * {0}))");
  guardCall(rewrite, call, curve + "({0} == {1} ? step({0}, {2}) : clamp(({2} - {0}) / ({1} - {0}), 0.0, 1.0))");
}

void settleAtan(Rewrite& rewrite, const Expression& call) {
  const auto isOrigin = [](double y, double x) { return y == 0 && x == 0; };
  if (isUndefinedConstant(call, isOrigin)) rewrite.edits.replace(call.span, "0.0");
  if (call.isConstant || isKnownToBeDefined(call, isOrigin)) return;
  guardCall(rewrite, call, "{0} == 0.0 && {1} == 0.0 ? 0.0 : atan({0}, {1})");
}

// The language lets nothing but a constant choose from samplers, blocks and a fragment shader's outputs. A buffer has
// the driver's own bounds, and the arrays between the middle stages have their rules.
bool takesAnyIndex(const Expression& whole, Stage stage) {
  const Type& part = whole.type->base();
  if (part.kind == Type::Kind::Opaque || part.kind == Type::Kind::Block) return false;
  const Variable* root = whole.root();
  if (root == nullptr || root->isParameter) return true;
  return root->storage != Storage::Buffer &&
         (!whole.type->isArray() || root->storage != Storage::Out || stage == Stage::Vertex);
}

// Whether no amount of inlining and folding can make a constant zero of it.
bool cannotFoldToZero(const Expression& divisor) {
  if (divisor.isConstant) {
    const std::optional<Values> values = evaluate(divisor);
    return values && std::ranges::count(*values, 0.0) == 0;
  }
  const Variable* root = divisor.root();
  return root != nullptr && (root->storage == Storage::Uniform || root->storage == Storage::Buffer);
}

void guardDivisor(Rewrite& rewrite, const Expression& divisor) {
  if (cannotFoldToZero(divisor)) return;
  const Type* type = divisor.convertedTo != nullptr ? divisor.convertedTo : divisor.type;
  rewrite.declare(fmt::format("uniform bool {};", kNeverUniform));
  const std::string guard =
      declareGuard(rewrite, "divisor", std::max(divisor.precision, Precision::Low), *type, std::array{Parameter{type}},
                   fmt::format("{{0}} == 0.0 && {} ? 1.0 : {{0}}", kNeverUniform));
  rewrite.edits.wrap(divisor.span, guard + "(", ")");
}

void guardInverse(Rewrite& rewrite, const Expression& call) {
  const std::string_view qualifier = rewrite.qualifierFor(call.precision);
  const std::string guard = fmt::format("glshot_inverse{}", qualifier.substr(0, 1));
  rewrite.declare(fmt::format("uniform bool {};", kNeverUniform));
  rewrite.declare(fmt::format("{0}{1} {2}({0}{1} a) {{ return inverse(determinant(a) == 0.0 && {3} ? {1}(1) : a); }}",
                              qualifier, call.type->name, guard, kNeverUniform));
  rewrite.edits.respell(call.token, guard);
}

}  // namespace

// smoothstep with equal edges gives the step, and atan(0, 0) gives 0.
void settleUndefinedCalls(Rewrite& rewrite) {
  for (const Expression& call : rewrite.tree.expressions) {
    if (call.isBuiltInCall("smoothstep")) settleSmoothstep(rewrite, call);
    if (call.isBuiltInCall("atan") && call.operands.size() == 2) settleAtan(rewrite, call);
  }
}

// As in WebGL, an index outside an array, a vector or a matrix gives the nearest element.
void clampIndices(Rewrite& rewrite) {
  for (const Expression& selection : rewrite.tree.expressions) {
    if (selection.kind != Expression::Kind::Index || !selection.type->isKnown()) continue;
    const Expression& whole = selection.operand(0);
    const Expression& index = selection.operand(1);
    const int count = whole.type->indexCount();
    if (index.isConstant || count <= 0 || !takesAnyIndex(whole, rewrite.stage) || staysWithin(index, count)) continue;
    const std::string_view clamped =
        rewrite.version.isAtLeast(300, 130) ? "clamp({0}, {0} - {0}, {1})" : "{0} < 0 ? 0 : {0} > {1} ? {1} : {0}";
    const std::string guard = declareGuard(rewrite, "index", Precision::High, *index.type,
                                           std::array{Parameter{index.type}, Parameter{index.type}}, clamped);
    rewrite.edits.wrap(index.span, guard + "((",
                       fmt::format("), {}{})", count - 1, index.type->scalar == Scalar::Uint ? "u" : ""));
  }
}

// llvmpipe compiles a division by a constant zero to nothing at all, so the result is whatever an earlier shader left.
// The zero may appear only after inlining. A uniform that is never set makes it a zero like any other. mod(x, 0.0) is
// left alone: it folds to x, which shaders rely on to leave one axis unrepeated.
void hideZeroDivisors(Rewrite& rewrite) {
  // Mesa works out a division of two constants itself, unless one becomes a constant only in llvmpipe.
  const bool hasLateConstants = std::ranges::any_of(
      rewrite.tree.builtInUses, [](const Expression* use) { return use->text.starts_with("gl_Sample"); });
  for (const Expression& operation : rewrite.tree.expressions) {
    if (operation.operands.empty() || !operation.type->isReal()) continue;
    if (operation.operand(0).isConstant && (operation.isConstant || !hasLateConstants)) continue;
    if (operation.text == "/" || operation.text == "/=") guardDivisor(rewrite, operation.operand(1));
    if (operation.isBuiltInCall("inverse") && rewrite.version.isAtLeast(300, 140)) guardInverse(rewrite, operation);
  }
}

}  // namespace glshot::glsl
