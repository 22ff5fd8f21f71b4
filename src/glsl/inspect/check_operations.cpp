// Checks the operands of each operation that the language leaves undefined for some of them. The operation stays as it
// is, and one operand passes through a function that sees them all: pow(x, y) becomes pow(kept = x, check(kept, y)).
#include <algorithm>
#include <cmath>
#include <limits>

#include "glsl/inspect/instrumenter.h"
#include "glsl/syntax/constants.h"
#include "glsl/syntax/loops.h"
#include "glsl/values.h"

namespace glshot::glsl {
namespace {

// On one component of each operand, in the words that C++ and GLSL share.
struct Condition {
  std::string_view text;
  bool (*holds)(double a, double b, double c);
};

#define GLSHOT_WHERE(condition)                                                                             \
  Condition {                                                                                               \
#condition, []([[maybe_unused]] double a, [[maybe_unused]] double b, [[maybe_unused]] double c) -> bool { \
      using std::isnan;                                                                                      \
      return condition;                                                                                      \
    } \
  }

struct Rule {
  FindingKind kind;
  // Built-in functions and operators, or one of the words that operationOf gives.
  std::string_view operations;
  Condition isUndefined;
  std::string_view what;  // after the operation's name
  std::string_view remedy;
};

using enum FindingKind;

constexpr auto kRules = std::to_array<Rule>({
    {Pow, "pow", GLSHOT_WHERE(a < 0.0), "of a negative number", "Clamp the base: max({}, 0.0)"},
    {Pow, "pow", GLSHOT_WHERE(a == 0.0 && b <= 0.0), "of zero to a power that is not positive",
     "Keep the base above zero: max({}, 1e-6)"},
    {Sqrt, "sqrt", GLSHOT_WHERE(a < 0.0), "of a negative number", "Clamp it: max({}, 0.0)"},
    {Sqrt, "inversesqrt", GLSHOT_WHERE(a <= 0.0), "of a number that is not positive",
     "Keep it above zero: max({}, 1e-12)"},
    {Log, "log log2", GLSHOT_WHERE(a <= 0.0), "of a number that is not positive", "Keep it above zero: max({}, 1e-12)"},
    {Asin, "asin acos", GLSHOT_WHERE(a<-1.0 || a> 1.0), "of a number outside -1 to 1",
     "Clamp it: clamp({}, -1.0, 1.0)"},
    {Asin, "acosh", GLSHOT_WHERE(a < 1.0), "of a number below 1", "Clamp it: max({}, 1.0)"},
    {Atan, "atan", GLSHOT_WHERE(a == 0.0 && b == 0.0), "of two zeros", "Choose an angle for the origin yourself"},
    {Atan, "atanh", GLSHOT_WHERE(a <= -1.0 || a >= 1.0), "of a number that is not between -1 and 1",
     "Clamp it: clamp({}, -0.999999, 0.999999)"},
    {Smoothstep, "smoothstep", GLSHOT_WHERE(a >= b), "whose first edge is not below its second",
     "For a falling curve write 1.0 - smoothstep(low, high, x), and for equal edges step(edge, x)"},
    {Clamp, "clamp", GLSHOT_WHERE(b > c), "whose minimum is above its maximum", "Put the lower bound first"},
    {Normalize, "normalize", GLSHOT_WHERE(a == 0.0), "of a vector of no length",
     "Test its length first, and choose a direction for that case"},
    {Divide, "/ % mod", GLSHOT_WHERE(b == 0.0), "by zero", "Test the divisor first, or keep it away from zero"},
    {Divide, "%", GLSHOT_WHERE(a < 0.0 || b < 0.0), "with a negative operand",
     "Add a multiple of the divisor first, or use unsigned integers"},
    {Index, "index", GLSHOT_WHERE(a < 0.0 || a >= b), "out of range", "Clamp the index"},
    {Index, "texelFetch", GLSHOT_WHERE(a < 0.0 || a >= b), "outside its texture",
     "Clamp the coordinates to textureSize() - 1"},
    {Shift, "<< >>", GLSHOT_WHERE(b < 0.0 || b >= 32.0), "by less than 0 or more than 31 bits",
     "Mask the amount with & 31"},
    {Conversion, "int", GLSHOT_WHERE(isnan(a) || a < -2147483648.0 || a >= 2147483648.0),
     "of a float that it cannot hold", "Clamp the float first"},
    {Conversion, "uint", GLSHOT_WHERE(isnan(a) || a < 0.0 || a >= 4294967296.0), "of a float that it cannot hold",
     "Clamp the float first, or convert a negative one through int: uint(int({}))"},
    {Assert, "assert", GLSHOT_WHERE(a == 0.0), "failed", ""},
});

#undef GLSHOT_WHERE

struct Operand {
  const Type* type = nullptr;
  const Expression* expression = nullptr;  // null for one that only the check has
  std::string text;                        // how the check gets it, unless it has to be kept
  std::optional<Values> known;
};

struct Operation {
  std::string_view name;  // as in Rule::operations
  std::string title;      // "division"
  std::string form;       // see FindingSite
  std::vector<Operand> operands;
  int components = 0;  // that are checked; 0 for all
};

// A variable or a part of one, which costs nothing to name twice.
bool isName(const Expression& expression) {
  const bool isNamedPart = expression.kind == Expression::Kind::Member || expression.kind == Expression::Kind::Swizzle;
  return expression.kind == Expression::Kind::Name || (isNamedPart && isName(expression.operand(0)));
}

Operand operandOf(const Expression& expression) {
  const bool isRepeatable = expression.isConstant || isName(expression) || expression.access != Access::Read;
  return {&receivedType(expression), &expression, isRepeatable ? fmt::format("({})", expression.span) : "",
          expression.isConstant ? evaluate(expression) : std::nullopt};
}

Operation callOf(const Expression& call) {
  Operation operation{call.text, std::string(call.text)};
  std::vector<std::string> places;
  for (const Expression* argument : call.operands) {
    places.push_back(fmt::format("{{{}}}", places.size()));
    operation.operands.push_back(operandOf(*argument));
  }
  if (call.text != "assert") operation.form = fmt::format("{}({})", call.text, fmt::join(places, ", "));
  return operation;
}

Operation operatorOf(const Expression& expression) {
  const bool assigns = expression.kind == Expression::Kind::Assign;
  const std::string_view symbol = expression.text.substr(0, expression.text.size() - (assigns ? 1 : 0));
  Operation operation{symbol,
                      symbol == "/"   ? "division"
                      : symbol == "%" ? "remainder"
                                      : "shift",
                      fmt::format("{{0}} {} {{1}}", symbol),
                      {operandOf(expression.operand(0)), operandOf(expression.operand(1))}};
  if (assigns && !isPure(expression.operand(0))) {
    operation.operands[0] = {numericType(Scalar::Int), nullptr, "0", Values{0}};
    operation.form.replace(0, 3, "...");
  }
  return operation;
}

std::vector<Operation> indexingOf(const Expression& selection, Stage stage) {
  const Expression& whole = selection.operand(0);
  const Expression& index = selection.operand(1);
  const int count = whole.type->indexCount();
  const Variable* root = whole.root();
  const bool endsBuffer = count == Type::kUnsized && root != nullptr && root->storage == Storage::Buffer;
  if (index.isConstant ? !endsBuffer : staysWithin(index, count)) return {};
  const Type::Kind kind = whole.type->base().kind;
  // The language allows nothing but gl_InvocationID there.
  const bool isOwnVertex = stage == Stage::TessControl && index.text == "gl_InvocationID";
  if (kind == Type::Kind::Opaque || kind == Type::Kind::Block || isOwnVertex) return {};
  if (count <= 0 && !(endsBuffer && isPure(whole))) return {};
  const Operand length{numericType(Scalar::Int), nullptr,
                       endsBuffer ? fmt::format("{}.length()", whole.span) : std::to_string(count)};
  return {{"index", "index", "element {0} of {1}", {operandOf(index), length}}};
}

std::vector<Operation> fetchOf(const Expression& call, Instrumenter& instrumenter) {
  if (call.operands.size() != 3 || !isPure(call.operand(0)) || !isPure(call.operand(2))) return {};
  const std::string_view sampler = call.operand(0).type->name;
  if (!sampler.ends_with('D') && !sampler.ends_with("DArray")) return {};
  const Type* type = call.operand(1).type;
  instrumenter.define(
      fmt::format("highp {} glshot_sizeOf(highp {} image, highp int level) {{ return textureSize(image, level); }}",
                  type->name, sampler));
  const Operand size{type, nullptr, fmt::format("glshot_sizeOf({}, {})", call.operand(0).span, call.operand(2).span)};
  return {{"texelFetch", "texelFetch", "texel {0} of {1}", {operandOf(call.operand(1)), size}}};
}

std::vector<Operation> conversionsOf(const Expression& construction) {
  std::vector<Operation> operations;
  const std::string_view name = numericType(construction.type->scalar)->name;
  int64_t room = construction.type->components();
  for (const Expression* argument : construction.operands) {
    const int used = static_cast<int>(std::min(room, argument->type->components()));
    if (argument->type->isReal() && used > 0)
      operations.push_back({name, std::string(name), fmt::format("{}({{0}})", name), {operandOf(*argument)}, used});
    room -= used;
  }
  return operations;
}

bool hasRule(std::string_view name) {
  return std::ranges::any_of(kRules, [&](const Rule& rule) { return isListed(name, rule.operations); });
}

std::vector<Operation> operationsOf(const Expression& expression, Instrumenter& instrumenter) {
  using Kind = Expression::Kind;
  if (expression.kind == Kind::Index) return indexingOf(expression, instrumenter.rewrite.stage);
  if (expression.kind == Kind::Construct && expression.type->isInteger()) return conversionsOf(expression);
  if (expression.isBuiltInCall("texelFetch")) return fetchOf(expression, instrumenter);
  if (expression.isBuiltInCall("atan") && expression.operands.size() == 1) return {};
  if (expression.isBuiltInCall() && hasRule(expression.text)) return {callOf(expression)};
  const bool isOperator = expression.kind == Kind::Binary || expression.kind == Kind::Assign;
  if (isOperator && isListed(expression.text, "/ /= % %= << <<= >> >>=")) return {operatorOf(expression)};
  return {};
}

class OperationChecker {
 public:
  OperationChecker(Instrumenter& instrumenter, const Expression& expression, Operation operation, const Rule& rule)
      : instrumenter_(instrumenter), expression_(expression), operation_(std::move(operation)), rule_(rule) {
    if (operation_.components > 0) return;
    for (size_t index = 0; index < operands().size(); ++index) {
      if (decides(index))
        operation_.components = std::max<int>(operation_.components, operands()[index].type->components());
    }
  }

  void run() {
    if (!mayBeUndefined()) return;
    if (mayCallFunctions(expression_, instrumenter_.tree)) return checkInPlace();
    // The compiler works a constant out, whether or not anything runs. This reports it once the shader does.
    const auto isKnown = [](const Operand& operand) {
      return operand.known && std::ranges::all_of(*operand.known, [](double number) { return std::isfinite(number); });
    };
    if (!isReached(expression_.statement) || !std::ranges::all_of(operands(), isKnown)) return;
    std::vector<std::string> values;
    for (const Operand& operand : operands()) values.push_back(glslText(*operand.type, operand.known.value()));
    instrumenter_.rewrite.start += fmt::format("{}({});\n", defineCheck(0), fmt::join(values, ", "));
  }

 private:
  [[nodiscard]] const std::vector<Operand>& operands() const { return operation_.operands; }
  [[nodiscard]] bool isOfLength() const { return rule_.kind == FindingKind::Normalize; }

  // Whether the condition names that operand.
  [[nodiscard]] bool decides(size_t operand) const {
    std::string text(rule_.isUndefined.text);
    std::ranges::replace_if(text, std::not_fn(isNameCharacter), ' ');
    return isListed(std::string(1, static_cast<char>('a' + operand)), text);
  }

  // The conditions only compare, so three values stand for all that an unknown operand can have.
  [[nodiscard]] bool mayBeUndefined() const {
    constexpr double kHuge = std::numeric_limits<double>::infinity();
    bool inAny = false;
    bool inAll = true;
    for (int component = 0; component < operation_.components; ++component) {
      std::array<Values, 3> values{Values{0}, Values{0}, Values{0}};
      for (size_t index = 0; index < operands().size(); ++index) {
        const auto& [type, expression, text, known] = operands()[index];
        const double lowest = type->scalar == Scalar::Uint ? 0 : -kHuge;
        values.at(index) = known ? Values{known->at(component % known->size())} : Values{lowest, 0, kHuge};
      }
      bool holds = false;
      for (const double a : values[0]) {
        for (const double b : values[1]) {
          for (const double c : values[2]) holds = holds || rule_.isUndefined.holds(a, b, c);
        }
      }
      inAny = inAny || holds;
      inAll = inAll && holds;
    }
    return isOfLength() ? inAll : inAny;
  }

  // The last operand that must not be evaluated twice. Failing that, one that is no constant, so that those stay so.
  [[nodiscard]] size_t carrier() const {
    const auto rank = [&](size_t index) {
      const Operand& operand = operands()[index];
      if (operand.expression == nullptr || operand.expression->access != Access::Read) return 0;
      return operand.text.empty() ? 3 : operand.expression->isConstant ? 1 : 2;
    };
    size_t best = 0;
    for (size_t index = 1; index < operands().size(); ++index) best = rank(index) >= rank(best) ? index : best;
    return best;
  }

  void checkInPlace() {
    const size_t carried = carrier();
    std::string before = defineCheck(carried) + "(";
    std::string after = ")";
    for (size_t index = 0; index < operands().size(); ++index) {
      const Operand& operand = operands()[index];
      if (index < carried) before += (operand.text.empty() ? keep(operand) : operand.text) + ", ";
      if (index > carried) after += ", " + operand.text;
    }
    instrumenter_.edits.wrap(operands()[carried].expression->span, before + "(", after + ")");
  }

  std::string keep(const Operand& operand) {
    std::string name = instrumenter_.newName("kept");
    instrumenter_.define(fmt::format("{} {};", declarationOf(operand), name));
    instrumenter_.edits.wrap(operand.expression->span, fmt::format("({} = (", name), "))");
    return name;
  }

  [[nodiscard]] std::string declarationOf(const Operand& operand) const {
    return instrumenter_.qualified(*operand.type,
                                   operand.expression != nullptr ? operand.expression->precision : Precision::High);
  }

  [[nodiscard]] std::string numberOf(size_t operand, int component) const {
    return componentOf(fmt::format("p{}", operand), *operands()[operand].type, component);
  }

  // What the finding shows: one component of each operand, or all of a vector that has no length.
  [[nodiscard]] std::vector<std::pair<Scalar, std::string>> shownNumbers(int component) const {
    std::vector<std::pair<Scalar, std::string>> numbers;
    const size_t count = isOfLength() ? operation_.components : rule_.kind == Assert ? 0 : operands().size();
    for (size_t index = 0; index < count; ++index) {
      const size_t operand = isOfLength() ? 0 : index;
      numbers.emplace_back(std::min(operands()[operand].type->scalar, Scalar::Float),
                           numberOf(operand, isOfLength() ? static_cast<int>(index) : component));
    }
    return numbers;
  }

  int addSite() {
    FindingSite site{rule_.kind, fmt::format("{} {}", operation_.title, rule_.what), "", operation_.form};
    const Expression* first = operands().front().expression;
    const std::string spelling = first != nullptr ? spellingOf(instrumenter_.tree, first->span) : "";
    constexpr size_t kLongestQuoted = 50;
    site.remedy = fmt::format(fmt::runtime(rule_.remedy), spelling.size() <= kLongestQuoted ? spelling : "x");
    for (const auto& [scalar, text] : shownNumbers(0)) site.operands.push_back(scalar);
    if (isOfLength() && operation_.components > 1) {
      site.form = fmt::format("normalize({}({}))", operands().front().type->name,
                              std::string_view("{0}, {1}, {2}, {3}").substr(0, 5 * operation_.components - 2));
    }
    return instrumenter_.addSite(std::move(site), expression_.token);
  }

  // Returns the name of a function that takes all the operands and returns one.
  std::string defineCheck(size_t returned) {
    const int site = addSite();
    std::vector<std::string> parameters;
    for (const Operand& operand : operands())
      parameters.push_back(fmt::format("{} p{}", declarationOf(operand), parameters.size()));

    std::string body = "highp float a, b, c;";
    std::vector<std::string> verdicts;
    std::string shown;
    for (int component = 0; component < (isOfLength() ? 1 : operation_.components); ++component) {
      for (size_t index = 0; index < operands().size(); ++index) {
        if (decides(index))
          body +=
              fmt::format(" {:c} = float({});", 'a' + index, isOfLength() ? "dot(p0, p0)" : numberOf(index, component));
      }
      body +=
          fmt::format(" bool {} = {};", verdicts.emplace_back(fmt::format("bad{}", component)), rule_.isUndefined.text);
      std::vector<std::string> words;
      for (const auto& [scalar, text] : shownNumbers(component)) words.push_back(wordOfNumber(scalar, text));
      if (words.empty()) continue;
      words.resize(4, "0u");
      // Those of the first component at fault.
      body += fmt::format(" highp uvec4 shown{} = uvec4({});", component, fmt::join(words, ", "));
      shown = component == 0 ? "shown0"
                             : fmt::format("{} ? ({}) : shown{}",
                                           fmt::join(verdicts.begin(), verdicts.end() - 1, " || "), shown, component);
    }
    std::string name = instrumenter_.newName("check");
    instrumenter_.define(fmt::format(
        "{} {}({}) {{ {} {} return p{}; }}", declarationOf(operands()[returned]), name, fmt::join(parameters, ", "),
        body, instrumenter_.noteIf(site, fmt::to_string(fmt::join(verdicts, " || ")), shown), returned));
    return name;
  }

  Instrumenter& instrumenter_;
  const Expression& expression_;
  Operation operation_;
  const Rule& rule_;
};

}  // namespace

void checkOperations(Instrumenter& instrumenter) {
  if (instrumenter.plan.inspection.checks.without(FindingKinds::only(Nan)).bits == 0) return;
  for (const Expression& expression : instrumenter.tree.expressions) {
    if (expression.operands.empty() || !isReached(expression.statement) || !instrumenter.isUsers(expression.token))
      continue;
    for (const Operation& operation : operationsOf(expression, instrumenter)) {
      for (const Rule& rule : kRules) {
        if (isListed(operation.name, rule.operations) && instrumenter.checksAt(rule.kind, expression.token))
          OperationChecker(instrumenter, expression, operation, rule).run();
      }
    }
  }
}

// The check, where there is one, lies in the argument.
void dropAsserts(Rewrite& rewrite) {
  if (!rewrite.facts.asserts) return;
  rewrite.declare("void glshot_assert(bool condition) {}");
  for (const Expression& call : rewrite.tree.expressions) {
    if (call.isBuiltInCall("assert")) rewrite.edits.respell(call.token, "glshot_assert");
  }
}

}  // namespace glshot::glsl
