#include "glsl/inspect/instrumenter.h"

#include <algorithm>
#include <cassert>

namespace glshot::glsl {
namespace {

constexpr std::string_view kFindingsCode =
#include "embedded/findings.glsl.inc"
    ;

bool isUnused(const Expression& expression) {
  if (const Expression* parent = expression.parent)
    return parent->kind == Expression::Kind::Sequence && (parent->operands[0] == &expression || isUnused(*parent));
  const Statement* statement = expression.statement;
  return statement != nullptr && (statement->kind == Statement::Kind::Expression || statement->step == &expression);
}

bool initialisesVariable(const Expression& value, const Declaration* declaration) {
  return declaration != nullptr && !declaration->isConst && declaration->storage == Storage::Plain &&
         std::ranges::count(declaration->variables, &value, &Variable::initialiser) > 0;
}

}  // namespace

Instrumenter::Instrumenter(Rewrite& itsRewrite, ChannelPlan& itsPlan)
    : rewrite(itsRewrite), tree(rewrite.tree), edits(rewrite.edits), plan(itsPlan), firstSite_(plan.findings.size()) {
  if (plan.inspection.checks.bits != 0) readAllowances();
}

void Instrumenter::readAllowances() {
  for (const auto& [text, line] : tree.source.comments) {
    std::string_view rest = text.substr(2, text.starts_with("/*") ? text.size() - 4 : text.size());
    const auto nextWord = [&] {
      constexpr std::string_view kBetween = " \t\r\n,";
      rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(kBetween)));
      const std::string_view word = rest.substr(0, rest.find_first_of(kBetween));
      rest.remove_prefix(word.size());
      return word;
    };
    if (nextWord() != "glshot:" || nextWord() != "allow") continue;
    const Location where = tree.source.lines.locate(line);
    // A comma leads to another kind. Any other text after a kind is the user's reason.
    for (bool mustBeKind = true;; mustBeKind = rest.starts_with(',')) {
      std::string_view word = nextWord();
      word = word.substr(0, word.find_first_of(":;."));
      const std::optional<FindingKind> kind = findingKindNamed(word);
      if (!kind && mustBeKind) tree.source.lines.fail(line, describeUnknownKind(word), word);
      if (!kind) break;
      allowed_[{where.file.get(), where.offset}].add(FindingKinds::only(*kind));
    }
  }
}

bool Instrumenter::checksAt(FindingKind kind, uint32_t token) const {
  if (!checks(kind) || !isUsers(token)) return false;
  if (allowed_.empty()) return true;
  const Location where = lineOf(token);
  const auto found = allowed_.find({where.file.get(), where.offset});
  return found == allowed_.end() || !found->second.has(kind);
}

// With no file given, a line is one of the shader's own and not of an include.
bool Instrumenter::isInFocus(uint32_t token) const {
  const DebugFocus& focus = plan.inspection.debug.value();
  if (!isUsers(token) || focus.line == 0) return isUsers(token);
  const Location where = lineOf(token);
  if (where.line() != focus.line) return false;
  if (focus.file.empty()) return where.file->name == tree.source.lines.whole().file->name;
  const std::string name = "/" + Path(where.file->name).lexically_normal().string();
  return name.ends_with("/" + Path(focus.file).lexically_normal().string()) || name.ends_with("(" + focus.file + ")");
}

int Instrumenter::addSite(FindingSite site, uint32_t token) {
  std::string key = site.what + site.form;
  for (const Scalar scalar : site.operands) key += static_cast<char>(scalar);
  const auto [entry, isNew] = sites_.try_emplace({tree.token(token).line, std::move(key)}, sites_.size());
  if (isNew) {
    site.stage = rewrite.stage;
    site.where = lineOf(token);
    plan.findings.push_back(std::move(site));
  }
  return entry->second;
}

std::string Instrumenter::noteIf(int site, std::string_view condition, std::string_view operands) {
  const uint32_t bit = 1U << (site % 32U);
  if (operands.empty()) return fmt::format("glshot_noted{} |= {} ? {}u : 0u;", site / 32, condition, bit);
  // With no branch and no array: drivers take quadratic time over those, where a function is inlined many times.
  const std::string kept = fmt::format("glshot_operands{}", site);
  if (rewrite.isNew(kept)) {
    define(fmt::format("highp uvec4 {} = uvec4(0u);", kept));
    sending += fmt::format("glshot_operands[{}] = {};\n", site, kept);
  }
  return fmt::format(
      "{{ bool isFirst = ({2}) && (glshot_noted{0} & {1}u) == 0u; glshot_noted{0} |= isFirst ? {1}u : 0u; "
      "highp uvec4 operands = {4}; {3} = isFirst ? operands : {3}; }}",
      site / 32, bit, condition, kept, operands);
}

void Instrumenter::define(const std::string& text) {
  if (rewrite.isNew(text)) definitions_.append(text).append("\n");
}

std::string Instrumenter::newName(std::string_view purpose) { return fmt::format("glshot_{}{}", purpose, names_++); }

std::string Instrumenter::qualified(const Type& type, Precision precision) const {
  assert(type.isNumeric());
  return fmt::format("{}{}", type.scalar == Scalar::Bool ? "" : rewrite.qualifierFor(precision), type.name);
}

bool Instrumenter::afterwards(const Expression& expression, const std::string& effect) {
  if (isUnused(expression) || expression.type->kind == Type::Kind::Void) {
    edits.wrap(expression.span, "(", fmt::format(", {})", effect));
    return true;
  }
  const Type& type = receivedType(expression);
  if (!type.isNumeric()) return false;
  // Arguments are evaluated from left to right.
  const std::string name = fmt::format("glshot_then{}", rewrite.qualifierFor(expression.precision).substr(0, 1));
  define(
      fmt::format("{0} {1}({0} value, bool effect) {{ return value; }}", qualified(type, expression.precision), name));
  edits.wrap(expression.span, name + "((", fmt::format("), ({}, true))", effect));
  return true;
}

void Instrumenter::afterReturnedValue(const Statement& statement, const std::string& effect) {
  const Type& type = *statement.function->result;
  edits.replace(statement.span, fmt::format("{{ {0} {1}{2} = {3}; {4}; return {1}; }}", rewrite.nameOf(type),
                                            kReturnedValue, bracketsOf(type), statement.expression->span, effect));
}

// The key orders invocations. A fragment's is in reading order.
void Instrumenter::locateInvocation() {
  std::string code;
  switch (rewrite.stage) {
    case Stage::Fragment:
      code = fmt::format(
          "glshot_where = ivec3(int(gl_FragCoord.x) + {0}.x, {0}.y - int(gl_FragCoord.y), {1}.y);\n"
          "glshot_key = uint(glshot_where.y) << 16 | uint(glshot_where.x);\n",
          kViewUniform, kDrawUniform);
      break;
    case Stage::Vertex:
      code =
          "glshot_where = ivec3(gl_VertexID, gl_InstanceID, 0);\n"
          "glshot_key = uint(gl_VertexID);\n";
      break;
    case Stage::Compute:
      code =
          "glshot_where = ivec3(gl_GlobalInvocationID);\nhighp uvec3 glshot_size = gl_NumWorkGroups * "
          "gl_WorkGroupSize;\n"
          "glshot_key = (gl_GlobalInvocationID.z * glshot_size.y + gl_GlobalInvocationID.y) * glshot_size.x + "
          "gl_GlobalInvocationID.x;\n";
      break;
    default:
      code = fmt::format("glshot_where = ivec3(gl_PrimitiveID{}, 0, 0);\nglshot_key = uint(glshot_where.x);\n",
                         rewrite.stage == Stage::Geometry ? "In" : "");
  }
  rewrite.declare(
      fmt::format("uniform highp ivec4 {};\nuniform highp ivec4 {};\nhighp ivec3 glshot_where;\n"
                  "highp uint glshot_key;\nbool glshot_isLive;",
                  kViewUniform, kDrawUniform));
  rewrite.start.insert(0, code + fmt::format("glshot_isLive = ({}.x & {}) != 0;\n", kDrawUniform,
                                             1U << static_cast<unsigned>(rewrite.stage)));
}

void Instrumenter::declareFindings(uint32_t offset) {
  for (size_t site = 0; site < sites_.size(); ++site)
    plan.findings[firstSite_ + site].offset = offset + site * channel::kFindingWords;

  std::string note;
  std::string take;
  for (size_t word = 0; word * 32 < sites_.size(); ++word) {
    rewrite.declare(fmt::format("highp uint glshot_noted{} = 0u;", word));
    note += fmt::format("glshot_noted{0} |= site >> 5 == {0} ? 1u << (site & 31) : 0u;\n", word);
    take += fmt::format(
        "if (site < 0 && glshot_noted{0} != 0u) {{ site = {1} + findLSB(glshot_noted{0}); glshot_noted{0} &= "
        "glshot_noted{0} - 1u; }}\n",
        word, word * 32);
  }
  const bool marks = plan.inspection.marksPixels && rewrite.stage == Stage::Fragment;
  rewrite.declare(fmt::format(
      "const highp int glshot_sites = {}, glshot_firstSite = {}, glshot_firstFinding = {}, glshot_findingWords = {}, "
      "glshot_recordWords = {}, glshot_records = {};\nconst bool glshot_marksPixels = {};\n"
      "void glshot_note(highp int site) {{\n{}}}\nhighp int glshot_takeNoted() {{\nhighp int site = -1;\n{}return "
      "site;\n}}\n{}",
      sites_.size(), firstSite_, offset, channel::kFindingWords, channel::kRecordWords, channel::kRecordsOfFinding,
      marks, note, take, kFindingsCode));
  sending += "glshot_sendFindings();\n";
}

void Instrumenter::finish(bool testsEarly) {
  if (sites_.empty() && definitions_.empty()) return;
  declareChannel(rewrite);
  const uint32_t offset = plan.allocate(sites_.size() * channel::kFindingWords);
  // No stage comes after the one that has pixels.
  rewrite.declare(fmt::format("const highp int glshot_firstPixelWord = {};", plan.words));
  locateInvocation();
  // A store to memory makes the driver shade fragments that the depth and stencil tests would have spared.
  if (rewrite.stage == Stage::Fragment && testsEarly) rewrite.declare("layout(early_fragment_tests) in;");
  if (!sites_.empty()) declareFindings(offset);
  // A discard that is put off, as the loop probe does, lets code run that must not count.
  rewrite.declare(fmt::format("{}void glshot_send() {{\n{}if (glshot_isLive) {{\n{}}}\nglshot_isLive = false;\n}}",
                              definitions_, beforeSending, sending));
  for (const Statement& statement : tree.statements) {
    if (statement.kind == Statement::Kind::Discard)
      edits.wrap(statement.span, fmt::format("{{ {}glshot_send();", beforeDiscard[&statement]), "}");
  }
  rewrite.finish += "glshot_send();\n";
}

bool mayCallFunctions(const Expression& expression, const Tree& tree) {
  if (!isReached(expression.statement)) return false;
  const Expression* top = &expression;
  for (; top->parent != nullptr; top = top->parent) {
    // The offset of a texture function, or an index that chooses a sampler or a block.
    const Type& first = top->parent->operand(0).type->base();
    if (top->isConstant && (first.kind == Type::Kind::Opaque || first.kind == Type::Kind::Block)) return false;
  }
  const Statement* statement = top->statement;
  if (statement == nullptr) {
    return !top->isConstant && top->kind != Expression::Kind::List &&
           std::ranges::any_of(tree.globals, [&](const Declaration* one) { return initialisesVariable(*top, one); });
  }
  if (statement->kind == Statement::Kind::Case) return false;
  return statement->expression == top || statement->step == top || initialisesVariable(*top, statement->declaration);
}

bool isPure(const Expression& expression) {
  const bool mayWrite = expression.kind == Expression::Kind::Call &&
                        (!expression.isBuiltInCall() || expression.text.find("tomic") != std::string_view::npos);
  const auto isPureOperand = [&](const Expression* operand) {
    return (expression.selectsPart() || operand->access == Access::Read) && isPure(*operand);
  };
  return !mayWrite && std::ranges::all_of(expression.operands, isPureOperand);
}

std::string componentOf(std::string_view name, const Type& type, int index) {
  if (type.isScalar()) return std::string(name);
  return type.isMatrix() ? fmt::format("{}[{}][{}]", name, index / type.rows, index % type.rows)
                         : fmt::format("{}[{}]", name, index);
}

std::vector<NumericPart> numericPartsOf(const Type& type, const std::string& whole) {
  if (type.isNumeric()) return {{whole, &type}};
  std::vector<NumericPart> parts;
  const auto add = [&](const Type& inner, const std::string& text) {
    std::ranges::move(numericPartsOf(inner, text), std::back_inserter(parts));
  };
  for (int index = 0; type.isArray() && index < std::max(type.length, 1); ++index)
    add(*type.element, fmt::format("{}[{}]", whole, index));
  for (const Variable* member : type.members) {
    add(*member->type, member->isBuiltIn() ? fmt::format("{}.{}", whole, member->name)
                                           : fmt::format("{}.{}", whole, Span::of(member->token)));
  }
  return parts;
}

std::string wordOfNumber(Scalar scalar, std::string_view number) {
  return scalar >= Scalar::Float ? fmt::format("floatBitsToUint(float({}))", number) : fmt::format("uint({})", number);
}

std::string spellingOf(const Tree& tree, Span span) {
  std::string text;
  for (uint32_t index = span.first; index < span.end; ++index)
    text.append(index > span.first && tree.token(index).followsSpace ? " " : "").append(tree.token(index).text());
  return text;
}

void inspect(Rewrite& rewrite, ChannelPlan& plan, bool hasBudget, bool testsEarly) {
  Instrumenter instrumenter(rewrite, plan);
  checkLoops(instrumenter, hasBudget);
  checkOperations(instrumenter);
  checkInitialisation(instrumenter);
  checkOutputsForNan(instrumenter);
  if (plan.inspection.covers) flagWhatRuns(instrumenter);
  if (const auto& focus = plan.inspection.debug; focus && rewrite.stage == Stage::Fragment)
    focus->isMap ? mapVariable(instrumenter, *focus) : traceSteps(instrumenter);
  instrumenter.finish(testsEarly);
}

}  // namespace glshot::glsl
