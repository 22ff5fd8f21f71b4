// Records each step of a fragment, for "glshot debug --pixel".
#include <algorithm>

#include "glsl/inspect/instrumenter.h"
#include "glsl/values.h"

namespace glshot::glsl {
namespace {

constexpr std::string_view kTraceCode =
#include "embedded/trace.glsl.inc"
    ;

// llvmpipe compiles each store to a loop, and takes quadratic time over those: minutes for a long ray marcher.
constexpr double kMostDirectStores = 150;
// Even counting more steps than these takes the driver many seconds to compile.
constexpr double kMostStores = 1500;
constexpr size_t kGroups = 16;

// A larger value is recorded without its numbers.
constexpr int64_t kMostTracedNumbers = 64;

bool isRecordable(const Type& type) { return isPlainData(type) && type.components() <= kMostTracedNumbers; }

// Of `function`, in one inlined call of `caller`.
double countCopies(const Function& function, const Function& caller, std::map<const Function*, double>& known) {
  const auto [entry, isNew] = known.try_emplace(&caller, &caller == &function ? 1 : 0);
  for (const Expression* call : isNew ? caller.calls : std::vector<const Expression*>{})
    entry->second += countCopies(function, *call->function, known);
  return entry->second;
}

class Tracer {
 public:
  Tracer(Instrumenter& instrumenter, std::set<const Function*> leftOut)
      : instrumenter_(instrumenter),
        tree_(instrumenter.tree),
        edits_(instrumenter.edits),
        focus_(instrumenter.plan.inspection.debug.value()),
        leftOut_(std::move(leftOut)) {}

  void addSteps() {
    for (const Expression& expression : tree_.expressions) {
      using enum Expression::Kind;
      const bool counts =
          (expression.kind == Prefix || expression.kind == Postfix) && isListed(expression.text, "++ --");
      if ((counts || expression.kind == Assign) && isTraced(expression.statement)) traceAssignment(expression);
    }
    for (const Variable& variable : tree_.variables) {
      if (variable.initialiser != nullptr && isTraced(variable.initialiser->statement)) traceInitialiser(variable);
    }
    for (const Statement& statement : tree_.statements) {
      if (isReached(&statement) && instrumenter_.isUsers(statement.span.first)) traceStatement(statement);
    }
    if (!isNarrowed()) traceCalls();
  }

  // Those that the steps of each function compile to, once every call is inlined.
  [[nodiscard]] std::map<const Function*, double> countStores() const {
    std::map<const Function*, double> stores;
    for (const Function& function : tree_.functions) {
      const auto isInside = [&](uint32_t token) { return function.span.first <= token && token < function.span.end; };
      std::map<const Function*, double> known;
      if (const auto own = std::ranges::count_if(storeTokens_, isInside); own > 0)
        stores[&function] = own * countCopies(function, *tree_.main, known);
    }
    return stores;
  }

  // Defines glshot_put for each group of steps. A small shader stores each step at once. A large one only counts them,
  // and keeps the Nth of each group in round N.
  void defineRecording(bool isDirect) {
    ChannelPlan& plan = instrumenter_.plan;
    plan.allocate(3 - (plan.words + 3) % 4);
    plan.firstTraceWord = plan.allocate(size_t{channel::kTracedFragments} * channel::kTraceWords);
    instrumenter_.define(fmt::format(
        "layout(std430, binding = {}) buffer {}InFours {{ highp uvec4 glshot_fours[]; }};\nuniform highp ivec3 {};\n"
        "const highp int glshot_firstFour = {}, glshot_foursOfRecord = {}, glshot_recordsKept = {}, "
        "glshot_fragmentCountWord = {}, "
        "glshot_repeatCountWord = {}, glshot_roundsWord = {}, glshot_mostStepsWord = {};\n{}",
        kChannelBinding, kChannelBlock, kRoundUniform, plan.firstTraceWord / 4, channel::kTraceWords / 4,
        channel::kTracedFragments, channel::kFragmentCountWord, channel::kRepeatCountWord, channel::kRoundsWord,
        channel::kMostStepsWord, kTraceCode));
    instrumenter_.rewrite.start.insert(0, "glshot_depth = gl_FragCoord.z;\nglshot_openRecord();\n");

    instrumenter_.sending += "highp int rounds = 1;\n";
    for (size_t group = 0; group < std::min(kGroups, plan.steps.size()); ++group) {
      if (isDirect) {
        instrumenter_.define(
            fmt::format("void glshot_put{}(highp uvec4 words) {{ glshot_store(glshot_recorded++, words); }}", group));
        continue;
      }
      instrumenter_.define(
          fmt::format("highp int glshot_met{0} = 0, glshot_heldAt{0} = 0; highp uvec4 glshot_held{0};\n"
                      "void glshot_put{0}(highp uvec4 words) {{ bool isKept = glshot_met{0}++ == {1}.x; glshot_held{0} "
                      "= isKept ? words : glshot_held{0}; "
                      "glshot_heldAt{0} = isKept ? glshot_recorded : glshot_heldAt{0}; glshot_recorded++; }}",
                      group, kRoundUniform));
      instrumenter_.sending +=
          fmt::format("glshot_store(glshot_heldAt{0}, glshot_held{0}); rounds = max(rounds, glshot_met{0});\n", group);
    }
    instrumenter_.sending += "glshot_closeRecord(rounds);\n";
  }

 private:
  [[nodiscard]] bool isTraced(const Statement* statement) const {
    return isReached(statement) && (statement == nullptr || !leftOut_.contains(statement->function));
  }

  [[nodiscard]] bool isNarrowed() const { return focus_.line != 0 || !focus_.variable.empty(); }

  // "color" takes in "color.rgb" too.
  [[nodiscard]] bool isWanted(std::string_view name, uint32_t token) const {
    const std::string& wanted = focus_.variable;
    const bool isNamed =
        wanted.empty() || name == wanted || name.starts_with(wanted + ".") || name.starts_with(wanted + "[");
    return isNamed && instrumenter_.isInFocus(token);
  }

  // A call that records the step, and then `value` if the step has a type, or the arguments of a function.
  std::string recording(StepSite step, uint32_t token, const std::string& value = {}) {
    if (step.type != nullptr && !isRecordable(*step.type)) step.type = nullptr;
    step.where = instrumenter_.lineOf(token);
    std::vector<NumericPart> parts =
        step.type != nullptr ? numericPartsOf(*step.type, value) : std::vector<NumericPart>{};
    for (const Variable* parameter : step.parameters)
      parts.push_back({fmt::format("{}", Span::of(parameter->token)), parameter->type});

    std::string parameters = "highp uint site";
    std::string arguments = fmt::format("{}u", instrumenter_.plan.steps.size());
    std::vector<std::string> words{"site"};
    for (const auto& [text, type] : parts) {
      const std::string name = fmt::format("p{}", words.size());
      parameters += fmt::format(", {} {}", instrumenter_.qualified(*type), name);
      arguments += ", " + text;
      for (int index = 0; index < type->components(); ++index)
        words.push_back(wordOfNumber(type->scalar, componentOf(name, *type, index)));
    }
    words.resize((words.size() + 3) / 4 * 4, "0u");
    std::string body;
    const size_t group = instrumenter_.plan.steps.size() % kGroups;
    for (size_t first = 0; first < words.size(); first += 4) {
      body += fmt::format("glshot_put{}(uvec4({})); ", group, fmt::join(std::span(words).subspan(first, 4), ", "));
      storeTokens_.push_back(token);
    }
    instrumenter_.define(fmt::format("void glshot_put{}(highp uvec4 words);", group));
    instrumenter_.define(fmt::format("void glshot_putStep{}({}) {{ {}}}", group, parameters, body));
    instrumenter_.plan.steps.push_back(std::move(step));
    return fmt::format("glshot_putStep{}({})", group, arguments);
  }

  // Records a number as it passes through a function.
  void recordInPassing(const Expression& value, StepSite step, uint32_t token, const std::string& shown = "value") {
    const std::string type = instrumenter_.qualified(*step.type, value.precision);
    const std::string body = recording(std::move(step), token, shown);
    const std::string name = instrumenter_.newName("step");
    instrumenter_.define(fmt::format("{0} {1}({0} value) {{ {2}; return value; }}", type, name, body));
    edits_.wrap(value.span, name + "((", "))");
  }

  void traceAssignment(const Expression& assignment) {
    const Expression& target = assignment.operand(0);
    StepSite step{StepSite::Kind::Assignment, {}, spellingOf(tree_, target.span), target.type};
    if (!isWanted(step.name, assignment.token) || !mayCallFunctions(assignment, tree_)) return;
    if (target.type->isNumeric()) {
      const bool givesOldValue = assignment.kind == Expression::Kind::Postfix;
      return recordInPassing(
          assignment, std::move(step), assignment.token,
          givesOldValue ? fmt::format("(value {} {}(1))", assignment.text[0], numericType(target.type->scalar)->name)
                        : "value");
    }
    if (!isPure(target)) step.type = nullptr;
    instrumenter_.afterwards(assignment, recording(std::move(step), assignment.token, fmt::format("{}", target.span)));
  }

  void traceInitialiser(const Variable& variable) {
    if (!isWanted(variable.name, variable.token)) return;
    const Expression& value = *variable.initialiser;
    StepSite step{StepSite::Kind::Assignment, {}, std::string(variable.name), variable.type};
    const Statement* statement = value.statement;
    if (variable.type->isNumeric() && value.kind != Expression::Kind::List && mayCallFunctions(value, tree_)) {
      recordInPassing(value, std::move(step), variable.token);
    } else if (statement != nullptr && statement->kind == Statement::Kind::Declaration &&
               statement->parent->kind == Statement::Kind::Block) {
      edits_.insertAfter(statement->span,
                         recording(std::move(step), variable.token, fmt::format("{}", Span::of(variable.token))) + ";");
    }
  }

  void traceStatement(const Statement& statement) {
    const uint32_t token = statement.span.first;
    if (statement.kind == Statement::Kind::Discard)
      instrumenter_.beforeDiscard[&statement] += "glshot_isDiscarding = true;";
    if (statement.kind == Statement::Kind::Discard && isWanted("discard", token))
      instrumenter_.beforeDiscard[&statement] += recording({StepSite::Kind::Discard, {}, "discard"}, token) + ";";
    if (statement.isLoop() && statement.expression != nullptr) {
      // So that the compiler does not unroll it, and all its stores.
      instrumenter_.rewrite.declare(fmt::format("uniform bool {};", kNeverUniform));
      edits_.wrap(statement.expression->span, "((", fmt::format(") != {})", kNeverUniform));
    }
    if (!isTraced(&statement)) return;
    if (statement.kind == Statement::Kind::Return && isWanted("return", token)) traceReturn(statement);
    if (!statement.isLoop() || isNarrowed()) return;
    const auto event = [&](StepSite::Kind kind) { return recording({kind, {}, "", nullptr, &statement}, token); };
    edits_.wrap(statement.body->span, fmt::format("{{ {};", event(StepSite::Kind::Turn)), "}");
    edits_.wrap(statement.span, "{", event(StepSite::Kind::LoopEnd) + "; }");
  }

  void traceReturn(const Statement& statement) {
    const uint32_t token = statement.span.first;
    const Type& type = *statement.function->result;
    StepSite step{StepSite::Kind::Return, {}, "return", &type, statement.function};
    if (type.isNumeric()) return recordInPassing(*statement.expression, std::move(step), token);
    if (type.kind == Type::Kind::Void)
      return edits_.wrap(statement.span, fmt::format("{{ {};", recording(std::move(step), token)), "}");
    instrumenter_.afterReturnedValue(statement, recording(std::move(step), token, std::string(kReturnedValue)));
  }

  // Of the functions that the user's own code calls.
  void traceCalls() {
    std::unordered_set<const Function*> called;
    for (const Expression& call : tree_.expressions) {
      if (call.kind == Expression::Kind::Call && instrumenter_.isUsers(call.token)) called.insert(call.function);
    }
    for (const Function& function : tree_.functions) {
      if (function.body == nullptr || !isTraced(function.body) || !called.contains(&function)) continue;
      const uint32_t token = function.body->span.first;
      if (!instrumenter_.isUsers(token) || function.body->children.empty()) continue;
      const uint32_t heading = std::max(function.token, function.span.first);
      StepSite entry{StepSite::Kind::Enter, {}, std::string(function.name), nullptr, &function};
      std::ranges::copy_if(function.variables, std::back_inserter(entry.parameters), [](const Variable* parameter) {
        return parameter->storage != Storage::Out && !parameter->name.empty() && parameter->type->isNumeric();
      });
      edits_.insertAfter(Span::of(token), recording(std::move(entry), heading) + ";");
      const Statement& last = *function.body->children.back();
      if (last.kind != Statement::Kind::Return)
        edits_.insertAfter(last.span, recording({StepSite::Kind::Leave, {}, "", nullptr, &function}, token) + ";");
    }
  }

  Instrumenter& instrumenter_;
  const Tree& tree_;
  Edits& edits_;
  const DebugFocus& focus_;
  std::set<const Function*> leftOut_;
  std::vector<uint32_t> storeTokens_;
};

}  // namespace

void traceSteps(Instrumenter& instrumenter) {
  Rewrite draft = instrumenter.rewrite;
  ChannelPlan draftPlan{instrumenter.plan.inspection};
  Instrumenter trial(draft, draftPlan);
  Tracer whole(trial, {});
  whole.addSteps();

  std::map<const Function*, double> stores = whole.countStores();
  double total = 0;
  for (const auto& [function, count] : stores) total += count;
  std::set<const Function*> leftOut;
  while (total > kMostStores && stores.size() > 1) {
    const auto costliest = std::ranges::max_element(
        stores, {}, [](const auto& entry) { return std::pair(entry.second, entry.first->token); });
    leftOut.insert(costliest->first);
    instrumenter.plan.untraced.emplace_back(costliest->first->name);
    total -= costliest->second;
    stores.erase(costliest);
  }
  Tracer tracer(instrumenter, std::move(leftOut));
  tracer.addSteps();
  // What writes to memory cannot be drawn again.
  tracer.defineRecording(total <= kMostDirectStores || instrumenter.rewrite.facts.writesMemory);
}

}  // namespace glshot::glsl
