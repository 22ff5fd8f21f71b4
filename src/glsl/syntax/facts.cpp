#include "glsl/syntax/facts.h"

#include <algorithm>
#include <climits>
#include <unordered_map>
#include <unordered_set>

#include "glsl/syntax/constants.h"

namespace glshot {
namespace glsl {
namespace {

// Far more than any driver has.
constexpr int kMostLocations = 1024;

struct Usage {
  bool isRead = false;
  bool isWritten = false;
  int length = 0;
};

int lengthNeededBy(const Expression& array) {
  const Expression* parent = array.parent;
  if (parent == nullptr || parent->kind != Expression::Kind::Index || parent->operands[0] != &array) return INT_MAX;
  return static_cast<int>(std::clamp<double>(evaluateScalar(parent->operand(1)).value_or(INT_MAX) + 1, 0, INT_MAX));
}

class FactGatherer {
 public:
  explicit FactGatherer(const Tree& tree) : tree_(tree) {}

  ShaderFacts run() && {
    facts_.failure = tree_.failure;
    facts_.isParsed = tree_.isParsed;
    facts_.hasMain = std::ranges::any_of(tree_.functions, [](const Function& any) { return any.name == "main"; });
    if (tree_.isParsed) followCode();
    for (const Declaration* global : tree_.globals) noteInvariants(*global);
    for (const Declaration* global : tree_.globals) addDeclaration(*global);
    for (const Declaration* global : tree_.globals) notePrimitive(*global);
    facts_.writesPointSize |= !tree_.isParsed;
    return std::move(facts_);
  }

 private:
  void followCode() {
    for (const Expression& expression : tree_.expressions) {
      const Variable* variable = expression.variable;
      if (variable != nullptr && variable->storage != Storage::Plain && !variable->isParameter) noteUse(expression);
      facts_.asserts |= expression.isBuiltInCall("assert");
      if (expression.kind != Expression::Kind::Call || !isReached(expression.statement)) continue;
      const std::string_view name = expression.text;
      facts_.writesMemory |=
          name == "imageStore" || name.starts_with("imageAtomic") || name.starts_with("atomicCounter");
    }
    facts_.discards = std::ranges::any_of(tree_.statements, [](const Statement& statement) {
      return statement.kind == Statement::Kind::Discard && isReached(&statement);
    });
  }

  void noteUse(const Expression& use) {
    const Variable& variable = *use.variable;
    const auto [entry, isFirst] = usage_.try_emplace(&variable);
    // These count wherever they stand, as they do for the driver.
    if (isFirst && variable.storage == Storage::BuiltIn && tree_.dialect.stage == Stage::Fragment)
      noteBuiltIn(variable);
    if (!isReached(use.statement)) return;
    if (use.access != Access::Read) noteWrite(use);
    Usage& usage = entry->second;
    usage.isRead |= use.access != Access::Write;
    usage.isWritten |= use.access != Access::Read;
    if (variable.type->isArray()) usage.length = std::max(usage.length, lengthNeededBy(use));
    facts_.writesMemory |= usage.isWritten && variable.storage == Storage::Buffer;
  }

  void noteWrite(const Expression& use) {
    facts_.writesPointSize |= use.variable->name == "gl_PointSize";
    if (use.variable->name != "gl_ClipDistance") return;
    const int needed = lengthNeededBy(use);
    facts_.clipDistances = std::max(facts_.clipDistances, needed < INT_MAX ? needed : use.variable->type->length);
  }

  void notePrimitive(const Declaration& global) {
    if (global.storage != Storage::In || global.type != nullptr) return;
    for (const LayoutQualifier& qualifier : global.layout) {
      const std::string_view word = tree_.token(qualifier.token).text();
      if (word == "point_mode") facts_.primitive = "points";
      if (isListed(word, "points lines triangles lines_adjacency triangles_adjacency quads isolines") &&
          facts_.primitive.empty())
        facts_.primitive = word == "quads" ? "triangles" : word == "isolines" ? "lines" : word;
    }
  }

  void noteBuiltIn(const Variable& variable) {
    facts_.writesDepth |= variable.name.starts_with("gl_FragDepth");
    facts_.writesSampleMask |= variable.name == "gl_SampleMask";
    facts_.fetchesFramebuffer |= variable.name.starts_with("gl_LastFrag");
    if (variable.name != "gl_FragColor" && variable.name != "gl_FragData") return;
    // With several targets, gl_FragColor goes to all of them.
    const Type* type = numericType(Scalar::Float, 4);
    static const Type kAllTargets{.kind = Type::Kind::Array, .element = type, .length = Type::kDriversLength};
    const bool hasSeveral = !tree_.dialect.version.isEs || tree_.source.asksFor("GL_EXT_draw_buffers");
    facts_.outputs.push_back({std::string(variable.name), hasSeveral ? &kAllTargets : type});
  }

  void noteInvariants(const Declaration& global) {
    if (!tree_.find(global.qualifiers, "invariant")) return;
    for (uint32_t index = global.qualifiers.end; index < global.span.end; ++index)
      invariants_.insert(tree_.token(index).text());
  }

  DeclaredName describe(const Symbol& symbol, const Type* type) {
    const bool isUsers = tree_.token(symbol.token).line != kOwnLine;
    return {std::string(symbol.name), type, isUsers ? tree_.locate(symbol.token) : Location{}};
  }

  DeclaredName describe(const Variable& variable) {
    DeclaredName declared = describe(variable, variable.type);
    declared.hasInitialiser = variable.initialiser != nullptr;
    const Usage usage = tree_.failure ? Usage{true, true, INT_MAX} : usage_[&variable];
    std::tie(declared.isRead, declared.isWritten, declared.usedLength) =
        std::tie(usage.isRead, usage.isWritten, usage.length);
    return declared;
  }

  void addDeclaration(const Declaration& global) {
    const bool isBlock = global.type != nullptr && global.type->kind == Type::Kind::Block;
    if (isBlock && global.storage == Storage::Buffer) return addStorageBlock(*global.type);
    if (isBlock && global.storage == Storage::Uniform) return addUniformBlock(global);
    for (const Variable* variable : global.variables) {
      if (variable->isReplaced) continue;
      if (variable->storage == Storage::Uniform) {
        (variable->type->base().kind == Type::Kind::Opaque ? facts_.samplers : facts_.uniforms)
            .push_back(describe(*variable));
      } else if (variable->storage == Storage::In) {
        facts_.inputs.emplace_back(describe(*variable)).qualifiers = qualifiersToRepeat(*variable);
      } else if (variable->storage == Storage::Out || variable->storage == Storage::InOut) {
        addOutput(*variable);
        facts_.fetchesFramebuffer |= variable->storage == Storage::InOut;
      }
    }
  }

  // Desktop GLSL leaves the places of outputs that state none to the program. Here they follow one another.
  void addOutput(const Variable& variable) {
    int next = 0;
    if (!tree_.dialect.version.isEs && !facts_.outputs.empty())
      next = facts_.outputs.back().location + std::clamp(facts_.outputs.back().type->length, 1, kMostLocations);
    facts_.outputs.emplace_back(describe(variable)).location = locationIn(*variable.declaration).value_or(next);
  }

  void addStorageBlock(const Type& block) {
    DeclaredName& declared = facts_.storageBlocks.emplace_back(describe(block, &block));
    for (const Variable* member : block.members) {
      const DeclaredName part = describe(*member);
      declared.isRead |= part.isRead;
      declared.isWritten |= part.isWritten;
    }
  }

  void addUniformBlock(const Declaration& block) {
    for (const Variable* member : block.type->members) {
      DeclaredName& declared = facts_.uniforms.emplace_back(describe(*member));
      declared.block = block.type->name;
      declared.blockType = block.type;
      if (!block.variables.empty()) declared.instance = block.variables.front()->name;
    }
  }

  [[nodiscard]] std::optional<int> locationIn(const Declaration& declaration) const {
    std::optional<int> location;
    for (const auto& [token, value] : declaration.layout) {
      if (value == nullptr || !tree_.token(token).is("location")) continue;
      location = static_cast<int>(std::clamp<double>(evaluateScalar(*value).value_or(0), 0, kMostLocations));
    }
    return location;
  }

  [[nodiscard]] std::string qualifiersToRepeat(const Variable& input) const {
    const Declaration& declaration = *input.declaration;
    std::string qualifiers;
    if (const std::optional<int> location = locationIn(declaration))
      qualifiers = fmt::format("layout(location = {}) ", *location);
    if (!tree_.dialect.version.isAtLeast(300, 420) && invariants_.contains(input.name)) qualifiers += "invariant ";
    for (const std::string_view word : {"flat", "smooth", "noperspective", "centroid"}) {
      if (tree_.find(declaration.qualifiers, word)) qualifiers.append(word).append(" ");
    }
    return qualifiers;
  }

  const Tree& tree_;
  ShaderFacts facts_;
  std::unordered_map<const Variable*, Usage> usage_;
  std::unordered_set<std::string_view> invariants_;
};

}  // namespace

ShaderFacts gatherFacts(const Tree& tree) { return FactGatherer(tree).run(); }

}  // namespace glsl

const DeclaredName* findDeclared(const DeclaredNames& names, std::string_view name) {
  const auto found = std::ranges::find(names, name.substr(0, name.find_first_of(".[")), &DeclaredName::name);
  return found == names.end() ? nullptr : &*found;
}

const glsl::Type* typeOfPath(const DeclaredName& variable, std::string_view path) {
  const glsl::Type* type = variable.type;
  for (size_t at = path.find_first_of(".["), end = 0; at != std::string_view::npos && type != nullptr; at = end) {
    end = path.find_first_of(".[", at + 1);
    if (path[at] == '[') {
      type = type->element;
    } else {
      const glsl::Variable* member = type->member(path.substr(at + 1, end - at - 1));
      type = member != nullptr ? member->type : nullptr;
    }
  }
  return type;
}

const DeclaredName* ShaderFacts::outputAt(int location) const {
  const auto found = std::ranges::find_if(outputs, [&](const DeclaredName& output) {
    const int count = !output.type->isArray() ? 1 : output.type->length > 0 ? output.type->length : INT_MAX;
    return location >= output.location && location - output.location < count;
  });
  return found == outputs.end() ? nullptr : &*found;
}

}  // namespace glshot
