// Notes each read of a variable that has not been set. Beside each such variable is a uint with a bit for each of its
// numbers, or for each group of them where there are more than 32. GLSL has no recursion, so that uint can be a global.
#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "glsl/inspect/instrumenter.h"
#include "glsl/syntax/constants.h"

namespace glshot::glsl {
namespace {

constexpr std::string_view kAllSet = "0xffffffffu";

struct Shadow {
  std::string name;
  // From this token on it is certainly set.
  uint32_t settledAt = kNoToken;
};

// The numbers of a variable that an expression selects.
struct Selection {
  const Expression* whole = nullptr;  // the outermost part of the expression that only selects
  int64_t offset = 0;
  std::string moreOffset;  // " + int(i) * 3"
  int64_t count = 0;
  std::vector<int> components;  // after a swizzle
  bool isVague = false;         // it is only known to lie among those
};

void selectMember(Selection& selection, const Type& owner, const Variable* wanted) {
  for (const Variable* member : owner.members) {
    if (member == wanted) return;
    selection.offset += member->type->components();
  }
}

void selectComponents(Selection& selection, std::span<const int> chosen) {
  std::vector<int> components;
  for (const int one : chosen) components.push_back(selection.components.empty() ? one : selection.components.at(one));
  selection.components = std::move(components);
}

void select(Selection& selection, const Expression& part) {
  const Type& owner = *part.operand(0).type;
  if (part.kind == Expression::Kind::Swizzle) {
    std::vector<int> chosen;
    for (const char letter : part.text) chosen.push_back(std::min(componentNamed(letter), owner.rows - 1));
    return selectComponents(selection, chosen);
  }
  if (part.kind == Expression::Kind::Member) {
    selectMember(selection, owner, owner.member(part.text));
  } else if (const std::optional<double> known = evaluateScalar(part.operand(1))) {
    const int index = static_cast<int>(std::clamp<double>(*known, 0, std::max(owner.indexCount(), 1) - 1));
    if (!selection.components.empty()) return selectComponents(selection, std::array{index});
    selection.offset += index * part.type->components();
  } else if (selection.components.empty() && isPure(part.operand(1))) {
    selection.moreOffset += fmt::format(" + int({}) * {}", part.operand(1).span, part.type->components());
  } else {
    selection.isVague = true;
    return;
  }
  selection.count = part.type->components();
}

Selection selectionFrom(const Expression& name) {
  Selection selection{&name, 0, "", name.type->components()};
  for (const Expression* part = name.parent;
       part != nullptr && part->selectsPart() && part->operands[0] == selection.whole; part = part->parent) {
    if (!selection.isVague) select(selection, *part);
    selection.whole = part;
  }
  return selection;
}

// The parameter of one of the shader's own functions that `argument` is written through.
const Variable* parameterFor(const Expression& argument) {
  const Expression* call = argument.parent;
  if (argument.access == Access::Read || call->kind != Expression::Kind::Call || call->function->body == nullptr)
    return nullptr;
  return call->function->variables.at(std::ranges::find(call->operands, &argument) - call->operands.begin());
}

class InitialisationChecker {
 public:
  explicit InitialisationChecker(Instrumenter& instrumenter)
      : instrumenter_(instrumenter), tree_(instrumenter.tree), edits_(instrumenter.edits) {}

  void run() {
    for (const Expression& name : tree_.expressions) {
      const Variable* parameter = name.kind == Expression::Kind::Name ? parameterFor(name) : nullptr;
      if (parameter != nullptr && parameter->storage == Storage::Out) passedAsOut_.insert(name.variable);
    }
    for (const Declaration* global : tree_.globals) followGlobals(*global);
    for (const Function& function : tree_.functions) {
      if (function.body != nullptr && function.isReached) followFunction(function);
    }
    for (const Statement& statement : tree_.statements) {
      if (statement.kind == Statement::Kind::Declaration && isReached(&statement)) followLocals(statement);
    }
    for (const Expression* use : tree_.builtInUses) {
      if (use->text == "gl_FragColor" && !shadows_.contains(use->variable)) followOutput(*use->variable);
    }
    for (const Expression& name : tree_.expressions) {
      if (name.kind == Expression::Kind::Name && isReached(name.statement)) followUse(name);
    }
  }

 private:
  // Null for a variable whose size only the driver knows.
  Shadow* follow(const Variable& variable, std::string_view firstValue = "0u") {
    if (variable.type->isArray() && variable.type->length <= 0) return nullptr;
    Shadow& shadow = shadows_[&variable] = {instrumenter_.newName("set")};
    instrumenter_.define(fmt::format("highp uint {} = {};", shadow.name, firstValue));
    return &shadow;
  }

  // One that is set at first loses its value to an "out" parameter that the function leaves alone.
  [[nodiscard]] bool mayBeUnset(const Variable& variable) const {
    return variable.storage == Storage::Plain && !variable.declaration->isConst &&
           instrumenter_.isUsers(variable.token) &&
           (variable.initialiser == nullptr || passedAsOut_.contains(&variable));
  }

  static std::string_view firstValueOf(const Variable& variable) {
    return variable.initialiser == nullptr ? "0u" : kAllSet;
  }

  void followGlobals(const Declaration& global) {
    for (const Variable* variable : global.variables) {
      if (!instrumenter_.isUsers(variable->token)) continue;
      if (mayBeUnset(*variable)) follow(*variable, firstValueOf(*variable));
      if (variable->storage == Storage::Out && instrumenter_.rewrite.stage == Stage::Fragment) followOutput(*variable);
    }
  }

  void followOutput(const Variable& output) {
    const Shadow* shadow = follow(output);
    if (shadow == nullptr || output.writes == 0) return;
    const std::string check = checkOfOutput(output, *tree_.main, *shadow);
    if (!check.empty()) instrumenter_.rewrite.finish += check + ";\n";
  }

  std::string checkOfOutput(const Variable& output, const Function& function, const Shadow& shadow) {
    return checkAt(function.body->span.last(), fmt::format("{} ended without setting {}", function.name, output.name),
                   "Set it on every path", shadow.name + " == 0u");
  }

  void followFunction(const Function& function) {
    for (const Variable* parameter : function.variables) {
      Shadow* shadow = parameter->storage == Storage::In ? nullptr : follow(*parameter);
      if (shadow == nullptr) continue;
      settle(*parameter, *function.body, *shadow);
      // A caller that knows better leaves that in the second variable.
      if (parameter->storage == Storage::InOut)
        instrumenter_.define(fmt::format("highp uint {}Given = {};", shadow->name, kAllSet));
      edits_.insertAfter(Span::of(function.body->span.first),
                         parameter->storage == Storage::Out
                             ? shadow->name + " = 0u;"
                             : fmt::format("{0} = {0}Given; {0}Given = {1};", shadow->name, kAllSet));
    }
    const std::vector<const Statement*>& body = function.body->children;
    if (function.result->kind == Type::Kind::Void || body.empty() || body.back()->kind == Statement::Kind::Return)
      return;
    const std::string check =
        checkAt(function.body->span.last(), fmt::format("{} ended without a return", function.name),
                "Return a value on every path", "true");
    if (!check.empty()) edits_.insertAfter(body.back()->span, check + ";");
  }

  void followLocals(const Statement& statement) {
    const Statement& parent = *statement.parent;
    if (parent.kind != Statement::Kind::Block && parent.start != &statement) return;
    for (const Variable* variable : statement.declaration->variables) {
      Shadow* shadow = mayBeUnset(*variable) ? follow(*variable) : nullptr;
      if (shadow == nullptr) continue;
      const std::string reset = fmt::format("{} = {};", shadow->name, firstValueOf(*variable));
      parent.isLoop() ? edits_.wrap(parent.span, "{ " + reset, "}") : edits_.insertBefore(statement.span, reset);
      settle(*variable, parent, *shadow);
    }
  }

  // Most variables are assigned whole, in the block that declares them. Nothing after that needs a check.
  void settle(const Variable& variable, const Statement& block, Shadow& shadow) const {
    if (passedAsOut_.contains(&variable)) return;
    for (const Statement* statement : block.children) {
      if (statement->kind == Statement::Kind::Case) return;
      const Expression* assignment = statement->kind == Statement::Kind::Expression ? statement->expression : nullptr;
      if (assignment == nullptr || assignment->text != "=" || assignment->operand(0).variable != &variable) continue;
      shadow.settledAt = statement->span.end;
      return;
    }
  }

  void followUse(const Expression& name) {
    const Variable* parameter = parameterFor(name);
    const auto through = shadows_.find(parameter);
    const auto found = shadows_.find(name.variable);
    if (found == shadows_.end()) {
      // A host's main hands its output to the user's function.
      if (through == shadows_.end() || instrumenter_.isUsers(name.token) || parameter->storage != Storage::Out) return;
      const std::string check = checkOfOutput(*parameter, *name.parent->function, through->second);
      if (!check.empty()) instrumenter_.afterwards(*name.parent, check);
      return;
    }
    const Shadow& shadow = found->second;
    if (name.token >= shadow.settledAt) return;
    if (through != shadows_.end() &&
        instrumenter_.afterwards(*name.parent, fmt::format("{} = {}", shadow.name, through->second.name))) {
      if (parameter->storage == Storage::InOut)
        edits_.wrap(name.parent->span, fmt::format("({}Given = {},", through->second.name, shadow.name), ")");
      return;
    }
    followAccess(name, shadow);
  }

  void followAccess(const Expression& name, const Shadow& shadow) {
    const Selection selection = selectionFrom(name);
    const Expression& use = *selection.whole;
    if (use.parent != nullptr && use.parent->kind == Expression::Kind::Length) return;
    const int64_t group = (name.type->components() + 31) / 32;
    const std::string bits = bitsOf(selection, group);
    const Expression& site = use.access == Access::Read ? use : *use.parent;
    if (use.access != Access::Read) {
      const std::string mark = fmt::format("{} |= {}", shadow.name, bits);
      if (!instrumenter_.afterwards(site, mark)) edits_.wrap(site.span, fmt::format("({},", mark), ")");
      // A function may only write what it is handed.
      if (use.access == Access::Write || site.kind == Expression::Kind::Call) return;
    }
    // Copying a struct or an array of which only a part is set does no harm by itself.
    const bool needsAll = use.type->isNumeric() && group == 1 && !selection.isVague;
    const std::string check =
        checkAt(name.token, fmt::format("read of {} before it is set", name.text), "Give it a value first",
                fmt::format(fmt::runtime(needsAll ? "(~{} & {}) != 0u" : "({} & {}) == 0u"), shadow.name, bits));
    if (!check.empty() && mayCallFunctions(site, tree_)) edits_.wrap(site.span, fmt::format("({},", check), ")");
  }

  std::string bitsOf(const Selection& selection, int64_t group) {
    const std::string first = fmt::format("{}{}", selection.offset, selection.moreOffset);
    if (group > 1) {
      instrumenter_.define(
          "highp uint glshot_bits(highp int low, highp int high) { return (0xffffffffu << low) & (0xffffffffu >> (31 - "
          "high)); }");
      return fmt::format("glshot_bits(({0}) / {1}, ({0} + {2}) / {1})", first, group, selection.count - 1);
    }
    uint64_t bits = selection.components.empty() ? (uint64_t{1} << selection.count) - 1 : 0;
    for (const int component : selection.components) bits |= uint64_t{1} << component;
    instrumenter_.define("highp uint glshot_shifted(highp uint bits, highp int by) { return bits << by; }");
    return selection.moreOffset.empty() ? fmt::format("{}u", bits << selection.offset)
                                        : fmt::format("glshot_shifted({}u, {})", bits, first);
  }

  // An expression, or nothing where the line allows it.
  std::string checkAt(uint32_t token, std::string what, std::string remedy, const std::string& isUnset) {
    if (!instrumenter_.checksAt(FindingKind::Uninitialized, token)) return {};
    const int site = instrumenter_.addSite({FindingKind::Uninitialized, std::move(what), std::move(remedy)}, token);
    instrumenter_.define(fmt::format("bool glshot_checkSet{}(bool isUnset) {{ {} return isUnset; }}", site,
                                     instrumenter_.noteIf(site, "isUnset")));
    return fmt::format("glshot_checkSet{}({})", site, isUnset);
  }

  Instrumenter& instrumenter_;
  const Tree& tree_;
  Edits& edits_;
  std::unordered_map<const Variable*, Shadow> shadows_;
  std::unordered_set<const Variable*> passedAsOut_;
};

}  // namespace

void checkInitialisation(Instrumenter& instrumenter) {
  if (instrumenter.checks(FindingKind::Uninitialized)) InitialisationChecker(instrumenter).run();
}

}  // namespace glshot::glsl
