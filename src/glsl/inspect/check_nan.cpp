// Notes a NaN or an infinity in an output. To find where it was made, each variable, result and parameter gets an int:
// 0 while its value is finite, else one more than the site that made it otherwise, or -1 where that line allows it.
#include <algorithm>
#include <set>
#include <unordered_map>

#include "glsl/inspect/instrumenter.h"
#include "glsl/values.h"

namespace glshot::glsl {
namespace {

// An output that is a larger array is not looked at.
constexpr int64_t kMostOutputNumbers = 256;

bool holdsFloats(const Type& type) {
  const Type& base = type.base();
  return base.isReal() || base.kind == Type::Kind::Struct;
}

bool isOutput(const Variable& variable, Stage stage) {
  if (variable.storage == Storage::BuiltIn) return !variable.type->isArray() || variable.name == "gl_FragData";
  // Those of a tessellation control shader are shared by its invocations, and may not be set yet.
  return !variable.isParameter && (variable.storage == Storage::Out || variable.storage == Storage::InOut) &&
         stage != Stage::TessControl && (!variable.type->isArray() || variable.type->length > 0);
}

class NanChecker {
 public:
  explicit NanChecker(Instrumenter& instrumenter)
      : instrumenter_(instrumenter), tree_(instrumenter.tree), follows_(instrumenter.plan.inspection.followsNan) {}

  void run() {
    // By its bits, since a compiler may assume that there are no such numbers.
    instrumenter_.define(
        "bool glshot_isWild(highp float x) { return (floatBitsToUint(x) & 0x7f800000u) == 0x7f800000u; }");
    for (const Expression& expression : tree_.expressions) {
      if (!isReached(expression.statement)) continue;
      if (follows_ && holdsFloats(*expression.type) && mayCallFunctions(expression, tree_)) followSource(expression);
    }
    if (follows_) followValues();
    checkBuffers();
    checkOutputs();
  }

 private:
  const std::string& originOf(const void* holder) {
    std::string& name = origins_[holder];
    if (name.empty()) instrumenter_.define(fmt::format("highp int {} = 0;", name = instrumenter_.newName("origin")));
    return name;
  }

  // The site's number as an origin.
  int siteAt(uint32_t token, bool isRelay = false) {
    if (follows_ && instrumenter_.isUsers(token) && !instrumenter_.checksAt(FindingKind::Nan, token)) return -1;
    return 1 + instrumenter_.addSite({FindingKind::Nan,
                                      isRelay ? "NaN or infinity read here reaches an output"
                                              : "NaN or infinity made here reaches an output",
                                      "Guard the operation; \"glshot debug\" shows a pixel's steps",
                                      "{0}",
                                      {Scalar::Float},
                                      isRelay},
                                     token);
  }

  static std::string isWild(const Type& type) {
    std::vector<std::string> tests;
    tests.reserve(type.components());
    for (int index = 0; index < type.components(); ++index)
      tests.push_back(fmt::format("glshot_isWild(float({}))", componentOf("value", type, index)));
    return fmt::to_string(fmt::join(tests, " || "));
  }

  void gatherOrigins(const Expression& expression, std::set<std::string>& found) {
    if (expression.isConstant || !holdsFloats(*expression.type)) return;
    if (origins_.contains(&expression)) {
      found.insert(originOf(&expression));
    } else if (expression.kind == Expression::Kind::Call && !expression.isBuiltInCall()) {
      found.insert(originOf(expression.function));
    } else if (const Variable* root =
                   (expression.kind == Expression::Kind::Assign ? expression.operand(0) : expression).root()) {
      if (root->storage != Storage::Uniform) found.insert(originOf(root));
    } else {
      for (const Expression* operand : expression.operands) gatherOrigins(*operand, found);
    }
  }

  // The origin of the first value in `expression` that has one.
  std::string inheritedBy(const Expression& expression) {
    std::set<std::string> found;
    if (expression.kind != Expression::Kind::Assign) gatherOrigins(expression, found);
    if (expression.kind == Expression::Kind::Assign) gatherOrigins(expression.operand(1), found);
    if (expression.kind == Expression::Kind::Assign && expression.text != "=")
      gatherOrigins(expression.operand(0), found);
    instrumenter_.define("highp int glshot_either(highp int one, highp int other) { return one != 0 ? one : other; }");
    std::string text = "0";
    for (const std::string& origin : found)
      text = text == "0" ? origin : fmt::format("glshot_either({}, {})", origin, text);
    return text;
  }

  // Returns the name of a function that takes a value and what it inherits.
  std::string defineFollower(const Type& type, Precision precision, const std::string& origin, int site, bool isWhole) {
    std::string name = instrumenter_.newName("follow");
    instrumenter_.define(fmt::format(
        "{0} {1}({0} value, highp int inherited) {{ {2} = {3} ? (inherited != 0 ? inherited : {4}) : {5}; return "
        "value; }}",
        instrumenter_.qualified(type, precision), name, origin, isWild(type), site, isWhole ? "0" : origin));
    return name;
  }

  // `value` goes into `holder`, or into a part of it.
  void follow(const Expression& value, const void* holder, bool isWhole, uint32_t token) {
    if (!holdsFloats(receivedType(value)) || !mayCallFunctions(value, tree_)) return;
    const std::string origin = originOf(holder);
    // No function can be handed a list in braces.
    if (receivedType(value).isReal() && value.kind != Expression::Kind::List) {
      const int site = instrumenter_.isUsers(token) ? siteAt(token) : 0;
      const std::string inherited = inheritedBy(value);
      instrumenter_.edits.wrap(value.span,
                               defineFollower(receivedType(value), value.precision, origin, site, isWhole) + "((",
                               fmt::format("), {})", inherited));
    } else if (value.kind == Expression::Kind::Construct || value.kind == Expression::Kind::List) {
      for (const Expression* part : value.operands) follow(*part, holder, false, part->token);
    } else if (value.kind == Expression::Kind::Assign) {
      follow(value.operand(1), holder, isWhole, token);
    } else {
      passOn(value, origin);
    }
  }

  // A struct or an array is not looked into, and only hands its origin on. One that a function returns has none until
  // the call is over.
  void passOn(const Expression& value, const std::string& origin) {
    const std::string effect = fmt::format("{} = {}", origin, inheritedBy(value));
    const Statement* statement = value.statement;
    if (isPure(value) || statement == nullptr)
      return instrumenter_.edits.wrap(value.span, fmt::format("({},", effect), ")");
    if (statement->kind == Statement::Kind::Return) {
      if (value.parent == nullptr) instrumenter_.afterReturnedValue(*statement, effect);
    } else if (statement->parent->kind == Statement::Kind::Block) {
      instrumenter_.edits.insertAfter(statement->span, effect + ";");
    } else if (statement->kind == Statement::Kind::Expression && statement->parent->start != statement) {
      instrumenter_.edits.wrap(statement->span, "{", effect + "; }");
    }
  }

  // Textures and inputs may bring what an earlier pass or stage made.
  void followSource(const Expression& expression) {
    if (!expression.type->isReal() || !instrumenter_.isUsers(expression.token)) return;
    const bool isRead = expression.isBuiltInCall() && !expression.operands.empty() &&
                        expression.operand(0).type->kind == Type::Kind::Opaque;
    const Variable* root = expression.root();
    const bool isWholeUse = expression.parent == nullptr || !expression.parent->selectsPart();
    const bool isInterpolated = expression.parent != nullptr && expression.parent->text.starts_with("interpolateAt");
    const bool isInput = root != nullptr && !root->isParameter && isWholeUse && expression.access == Access::Read &&
                         (root->storage == Storage::In || root->storage == Storage::Buffer) && !isInterpolated;
    if (!isRead && !isInput) return;
    const std::string follower = defineFollower(*expression.type, expression.precision, originOf(&expression),
                                                siteAt(expression.token, true), true);
    instrumenter_.edits.wrap(expression.span, follower + "(", ", 0)");
  }

  void followCall(const Expression& call) {
    for (size_t index = 0; index < call.operands.size(); ++index) {
      const Expression& argument = call.operand(index);
      const Variable* parameter = call.function->variables.at(index);
      if (!holdsFloats(*parameter->type)) continue;
      if (argument.access == Access::Read) {
        follow(argument, parameter, true, argument.token);
        continue;
      }
      const std::string own = originOf(argument.root());
      const std::string its = originOf(parameter);
      const bool isWhole = argument.kind == Expression::Kind::Name;
      instrumenter_.afterwards(
          call, isWhole ? fmt::format("{} = {}", own, its) : fmt::format("{0} = {1} != 0 ? {1} : {0}", own, its));
      instrumenter_.edits.wrap(call.span, fmt::format("({} = {},", its, argument.access == Access::Write ? "0" : own),
                               ")");
    }
  }

  void followValues() {
    for (const Expression& expression : tree_.expressions) {
      if (!isReached(expression.statement)) continue;
      if (expression.kind == Expression::Kind::Call && expression.function->body != nullptr) followCall(expression);
      if (expression.kind != Expression::Kind::Assign || expression.operand(0).root() == nullptr) continue;
      const Expression& target = expression.operand(0);
      follow(expression, target.root(), target.kind == Expression::Kind::Name, expression.token);
    }
    for (const Variable& variable : tree_.variables) {
      if (variable.initialiser != nullptr) follow(*variable.initialiser, &variable, true, variable.token);
    }
    for (const Statement& statement : tree_.statements) {
      if (statement.kind == Statement::Kind::Return && statement.expression != nullptr)
        follow(*statement.expression, statement.function, true, statement.span.first);
    }
  }

  // Returns the name of a function that takes a value and its origin, if that is known.
  std::string defineCheck(const Type& type, uint32_t token) {
    std::string wild = fmt::format("float({})", componentOf("value", type, 0));
    for (int index = 1; index < type.components(); ++index) {
      wild = fmt::format("glshot_wilder({}, float({}))", wild, componentOf("value", type, index));
    }
    instrumenter_.define(
        "highp float glshot_wilder(highp float a, highp float b) { return glshot_isWild(a) ? a : b; }");
    const int site = siteAt(token);
    std::string name = instrumenter_.newName("checkOutput");
    const std::string note =
        follows_ ? fmt::format(
                       "origin = origin != 0 ? origin : {};\nif (glshot_isWild(wild) && origin > 0) {{ "
                       "glshot_note(origin - 1); glshot_operands[origin - 1].x = floatBitsToUint(wild); }}",
                       site)
                 : instrumenter_.noteIf(site - 1, "glshot_isWild(wild)", "uvec4(floatBitsToUint(wild))");
    // Code that is all allowed has no sites, and so nothing to note them in.
    if (site < 0) instrumenter_.addSite({FindingKind::Nan}, token);
    instrumenter_.define(
        fmt::format("{0} {1}({0} value, highp int origin) {{ highp float wild = {2};\n{3}\nreturn value; }}",
                    instrumenter_.qualified(type), name, wild, note));
    return name;
  }

  // What a compute shader stores is its output.
  void checkBuffers() {
    for (const Expression& store : tree_.expressions) {
      if (store.kind != Expression::Kind::Assign || !store.type->isReal() || !isReached(store.statement)) continue;
      const Variable* root = store.operand(0).root();
      if (root == nullptr || root->storage != Storage::Buffer || !instrumenter_.isUsers(store.token)) continue;
      const std::string origin = follows_ ? originOf(root) : "0";
      instrumenter_.edits.wrap(store.span, defineCheck(*store.type, store.token) + "((", fmt::format("), {})", origin));
    }
  }

  void checkOutputs() {
    std::map<const Variable*, const Expression*> lastWrites;
    std::vector<const Variable*> outputs;
    for (const Expression& name : tree_.expressions) {
      const bool isWritten = name.kind == Expression::Kind::Name && name.access != Access::Read;
      if (!isWritten || !isReached(name.statement) || !isOutput(*name.variable, instrumenter_.rewrite.stage)) continue;
      if (lastWrites.insert_or_assign(name.variable, &name).second) outputs.push_back(name.variable);
    }
    std::string checks;
    for (const Variable* output : outputs) {
      if (output->type->components() > kMostOutputNumbers) continue;
      const uint32_t token = lastWrites.at(output)->token;
      const std::string origin = follows_ ? originOf(output) : "0";
      for (const auto& [text, type] : numericPartsOf(*output->type, fmt::format("{}", Span::of(token)))) {
        if (type->isReal()) checks += fmt::format("{}({}, {}), ", defineCheck(*type, token), text, origin);
      }
    }
    if (checks.empty()) return;
    if (instrumenter_.rewrite.stage != Stage::Geometry) instrumenter_.rewrite.finish += checks + "true;\n";
    for (const Expression& call : tree_.expressions) {
      if (call.isBuiltInCall("EmitVertex")) instrumenter_.edits.wrap(call.span, "(" + checks, ")");
    }
  }

  Instrumenter& instrumenter_;
  const Tree& tree_;
  bool follows_;
  std::unordered_map<const void*, std::string> origins_;  // by variable, function or expression
};

}  // namespace

void checkOutputsForNan(Instrumenter& instrumenter) {
  if (instrumenter.checks(FindingKind::Nan)) NanChecker(instrumenter).run();
}

}  // namespace glshot::glsl
