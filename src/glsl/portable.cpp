#include "glsl/portable.h"

#include <algorithm>
#include <unordered_set>

#include "glsl/syntax/constants.h"
#include "glsl/syntax/tree.h"

namespace glshot {
namespace glsl {
namespace {

constexpr int kMostStructLevels = 4;
constexpr size_t kLongestName = 1024;

bool holdsArray(const Type& type) {
  return type.isArray() ||
         std::ranges::any_of(type.members, [](const Variable* part) { return holdsArray(*part->type); });
}

bool isReserved(std::string_view name, const GlslVersion& version) {
  if (name.starts_with("webgl_") || name.starts_with("_webgl_") || name.find("__") != std::string_view::npos)
    return true;
  if (version.isEs100()) return name == "packed";
  return version.number == 300 && isListed(name, "image1DShadow image2DShadow image1DArrayShadow image2DArrayShadow");
}

int structLevels(const Type& type) {
  int inner = 0;
  for (const Variable* member : type.base().members) inner = std::max(inner, structLevels(*member->type));
  return inner + (type.base().kind == Type::Kind::Struct ? 1 : 0);
}

// Empty for what ES 1.00 has by itself.
std::string_view extensionNeededBy(const Expression& use) {
  if (use.isBuiltInCall() && isListed(use.text, "dFdx dFdy fwidth")) return "GL_OES_standard_derivatives";
  if (use.isBuiltInCall() && use.text.starts_with("texture") && use.text.ends_with("EXT"))
    return "GL_EXT_shader_texture_lod";
  if (use.kind == Expression::Kind::Name && use.text == "gl_FragDepthEXT") return "GL_EXT_frag_depth";
  const bool choosesOutput = use.kind == Expression::Kind::Index && use.operand(0).text == "gl_FragData";
  return choosesOutput && evaluateScalar(use.operand(1)) != 0 ? "GL_EXT_draw_buffers" : "";
}

class PortabilityCheck {
 public:
  explicit PortabilityCheck(const Tree& tree) : tree_(tree), isEs100_(tree.dialect.version.isEs100()) {}

  void run() {
    checkNames();
    checkGlobals();
    for (const Expression& operation : tree_.expressions) checkOperation(operation);
    if (isEs100_) {
      checkExtensions();
      checkOutputs();
      for (const Statement& statement : tree_.statements) {
        if (statement.isLoop()) checkLoop(statement);
      }
      checkIndices();
    }
    mistakes_.throwIfAny();
  }

 private:
  void refuse(uint32_t index, std::string_view message) {
    const Token& token = tree_.token(index);
    if (token.line != kOwnLine) mistakes_.add(Error({tree_.source.lines.errorAt(token.line, message, token.text())}));
  }

  void checkNames() {
    for (const auto& [token, symbol] : tree_.references) {
      if (token != symbol->token) continue;
      const std::string_view name = symbol->name;
      if (isReserved(name, tree_.dialect.version)) refuse(token, fmt::format("the name \"{}\" is reserved", name));
      if (name.size() > kLongestName)
        refuse(token, fmt::format("WebGL takes no name longer than {} letters", kLongestName));
    }
    for (const Type& type : tree_.types) {
      if (type.kind == Type::Kind::Struct && structLevels(type) > kMostStructLevels) {
        refuse(type.token, fmt::format("WebGL lets structs nest {} deep, and no more", kMostStructLevels));
        return;  // those that hold it would only repeat that
      }
    }
  }

  void checkGlobals() {
    for (const Declaration* global : tree_.globals) {
      for (const LayoutQualifier& qualifier : global->layout) {
        if (isListed(tree_.token(qualifier.token).text(), "shared packed"))
          refuse(qualifier.token, "WebGL has no layout of blocks but std140");
      }
      for (const Variable* variable : global->variables) {
        if (variable->initialiser == nullptr || variable->initialiser->isConstant) continue;
        refuse(variable->token,
               fmt::format("the global \"{}\" must start as a constant; assign to it in main instead", variable->name));
      }
    }
  }

  void checkOperation(const Expression& operation) {
    const Type& type = *operation.type;
    if (operation.kind == Expression::Kind::Choice && !type.isNumeric())
      refuse(operation.token, "in WebGL, \"?:\" chooses only among numbers, vectors and matrices; use \"if\"");
    const auto hasOperand = [&](const auto& holds) {
      return std::ranges::any_of(operation.operands, [&](const Expression* operand) { return holds(*operand->type); });
    };
    if (isEs100_) {
      if (isListed(operation.text, "= == !=") && hasOperand(holdsArray))
        refuse(operation.token, "ES 1.00 can neither assign nor compare what holds an array");
    } else if (operation.kind == Expression::Kind::Sequence &&
               hasOperand([](const Type& one) { return holdsArray(one) || one.kind == Type::Kind::Void; })) {
      refuse(operation.token, "in WebGL 2, a comma cannot join void calls, or what holds an array; use \";\"");
    }
  }

  void checkExtensions() {
    std::set<std::string_view> known = tree_.source.extensions;
    for (const Expression& use : tree_.expressions) {
      const std::string_view extension = extensionNeededBy(use);
      if (extension.empty() || !known.insert(extension).second) continue;
      refuse(use.token, fmt::format("in ES 1.00 this needs \"#extension {} : enable\"", extension));
    }
  }

  void checkOutputs() {
    const auto color = std::ranges::find(tree_.builtInUses, "gl_FragColor", &Expression::text);
    const auto data = std::ranges::find(tree_.builtInUses, "gl_FragData", &Expression::text);
    if (color != tree_.builtInUses.end() && data != tree_.builtInUses.end())
      refuse((*std::max(color, data))->token, "a shader may use gl_FragColor or gl_FragData, but not both");
  }

  // WebGL 1 allows only the loops and indices that Appendix A of the ES 1.00 specification requires.
  void checkLoop(const Statement& loop) {
    const auto refuseLoop = [&](uint32_t token, std::string_view rule) {
      refuse(token, fmt::format("in WebGL 1, {}, as in \"for (int i = 0; i < 8; i++)\"", rule));
    };
    if (loop.kind != Statement::Kind::For) return refuseLoop(loop.span.first, "every loop is a counted \"for\"");
    const Declaration* start = loop.start->declaration;
    const Variable* counter = start != nullptr && start->variables.size() == 1 ? start->variables.front() : nullptr;
    if (counter == nullptr || !counter->type->isScalar() || counter->type->scalar == Scalar::Bool ||
        counter->initialiser == nullptr || !counter->initialiser->isConstant) {
      return refuseLoop(loop.span.first, "a loop declares one int or float, which starts at a constant");
    }
    counters_.insert(counter);
    const auto appliesToCounter = [&](const Expression* operation, std::string_view operators) {
      return operation != nullptr && isListed(operation->text, operators) &&
             operation->operand(0).variable == counter &&
             (operation->operands.size() == 1 || operation->operand(1).isConstant);
    };
    if (!appliesToCounter(loop.expression, "< <= > >= == !=")) {
      refuseLoop(loop.expression != nullptr ? loop.expression->token : loop.span.first,
                 "a loop compares its counter with a constant");
    } else if (!appliesToCounter(loop.step, "++ -- += -=")) {
      refuseLoop(loop.span.first, "a loop moves its counter by a constant");
    } else if (counter->writes > 1) {
      refuseLoop(counter->token, "only a loop's heading changes its counter");
    }
  }

  [[nodiscard]] bool isCountedIndex(const Expression& index) const {
    if (index.isConstant) return true;
    if (index.kind == Expression::Kind::Name) return counters_.contains(index.variable);
    return (index.kind != Expression::Kind::Call || index.isBuiltInCall()) &&
           std::ranges::all_of(index.operands, [&](const Expression* operand) { return isCountedIndex(*operand); });
  }

  void checkIndices() {
    for (const Expression& selection : tree_.expressions) {
      if (selection.kind != Expression::Kind::Index || isCountedIndex(selection.operand(1))) continue;
      const Variable* root = selection.root();
      const bool takesAny = tree_.dialect.stage == Stage::Vertex && root != nullptr &&
                            root->storage == Storage::Uniform && selection.type->kind != Type::Kind::Opaque;
      if (!takesAny)
        refuse(selection.token, "in WebGL 1, this index may hold only constants and the counters of loops");
    }
  }

  const Tree& tree_;
  const bool isEs100_;
  std::unordered_set<const Variable*> counters_;
  ErrorList mistakes_;
};

}  // namespace
}  // namespace glsl

void requirePortable(const ShaderSource& shader) {
  const glsl::Preprocessed& source = shader.tree->source;
  if (!shader.version.isEs) {
    source.lines.fail(
        source.versionLine.value_or(glsl::kOwnLine),
        fmt::format("version {} is desktop GLSL, which neither WebGL nor a phone runs", shader.version.name()));
  }
  if (source.leniency && !source.followsOwnText()) throw Error({*source.leniency});
  if (!shader.facts.failure) glsl::PortabilityCheck(*shader.tree).run();
}

}  // namespace glshot
