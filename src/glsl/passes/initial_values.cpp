#include <algorithm>
#include <unordered_set>

#include "glsl/passes/rewrite.h"
#include "glsl/passes/zeros.h"

// Gives variables the values that they start with in a browser. Mesa's glsl_zero_init is only a net under this: it
// misses structs, arrays and `out` parameters, and sets a variable of a loop's body once rather than on every turn.
namespace glshot::glsl {
namespace {

class Initialiser {
 public:
  explicit Initialiser(Rewrite& rewrite)
      : rewrite_(rewrite),
        code_(rewrite.code),
        edits_(rewrite.edits),
        locals_(localDeclarations(code_)),
        zeros_(rewrite, locals_) {}

  void run() {
    initialiseOutParameters();
    for (const Declaration& local : locals_) initialiseLocal(local);
    for (const Declaration& global : rewrite_.globals) initialiseGlobal(global);
  }

 private:
  [[nodiscard]] bool isPlainVariable(const Declaration& declaration) const {
    const auto saysMoreThanPrecision = [&](const Token& part) {
      return !isListed(part.text, "lowp mediump highp struct") && !code_.isMacro(part.text);
    };
    return std::ranges::none_of(declaration.qualifiers,
                                [&](const Token* word) { return code_.mayExpandTo(*word, saysMoreThanPrecision); });
  }

  // Gives simple variables an initialiser, if they may have one. Returns statements that zero the rest.
  std::string zeroUnset(const Declaration& declaration, bool mayHaveInitialiser) {
    std::string statements;
    for (const Declarator& declarator : declaration.declarators) {
      if (declarator.equals || code_.isMacro(declarator.name->text)) continue;
      const TypeKind kind = zeros_.kindOf(declaration.type);
      if (kind == TypeKind::Unknown || declarator.name->arm != declaration.type->arm) continue;
      if (mayHaveInitialiser && kind == TypeKind::Numeric && declarator.dimensions.empty()) {
        edits_.insertAfter(declarator.name, fmt::format(" = {}(0)", edits_.spelling(declaration.type)));
      } else if (declaration.first->arm == declaration.end->arm) {
        statements += zeros_.statements(declaration.type, declarator);
      }
    }
    return statements;
  }

  void initialiseLocal(const Declaration& local) {
    if (!isPlainVariable(local)) return;
    const std::string statements = zeroUnset(local, true);
    if (!statements.empty() && !local.first->inParentheses) edits_.insertAfter(local.end, statements);
  }

  // Returns `code` under a condition that holds if the preprocessor kept `token`.
  std::string ifKept(const Token* token, const std::string& code) {
    const std::string marker = fmt::format("glshot_kept_{}", ++serial_);
    edits_.insertAfter(token, fmt::format("\n#define {}\n", marker));
    return fmt::format("\n#ifdef {}\n{}\n#endif\n", marker, code);
  }

  // Turns what follows `open` into a function that runs before the user's main. It stays in its place, where its
  // macros have their meaning and errors their line.
  std::string openStartFunction() { return fmt::format(" void glshot_start_{}() {{", ++serial_); }
  void callStartFunction(const Token* end) {
    const std::string call = fmt::format("glshot_start_{}();\n", serial_);
    rewrite_.start += end->arm == 0 ? call : ifKept(end, call);
  }

  void initialiseGlobal(const Declaration& global) {
    if (!global.mayBe(code_, "const")) {
      for (const Declarator& declarator : global.declarators) variables_.insert(declarator.name->text);
    }
    const bool isPlain = isPlainVariable(global);
    if (isPlain && needsDeferring(global)) return defer(global);
    if (!isPlain && !isOutput(global)) return;
    const std::string statements = zeroUnset(global, isPlain);
    if (statements.empty()) return;
    edits_.insertAfter(global.end, openStartFunction() + statements + " }");
    callStartFunction(global.end);
  }

  [[nodiscard]] bool isOutput(const Declaration& global) const {
    if (global.body || global.mayBe(code_, "in") || global.mayBe(code_, "uniform")) return false;
    return global.mayBe(code_, "out") || (rewrite_.stage == Stage::Vertex && global.mayBe(code_, "varying"));
  }

  [[nodiscard]] bool isNotConstant(const Token& token) const {
    if (!token.isWord() || token.previous()->is('.')) return false;
    if (variables_.contains(token.text)) return true;
    if (token.text.starts_with("gl_")) return !token.text.starts_with("gl_Max");
    return token.next()->is('(') && !isNumericType(token.text) && code_.declaresFunction(token.text);
  }

  // WebGL 1 lets a global be initialised from a uniform or another global. Mesa does not.
  [[nodiscard]] bool needsDeferring(const Declaration& global) const {
    if (global.first->arm != global.end->arm) return false;
    bool isNeeded = false;
    for (const Declarator& declarator : global.declarators) {
      if (declarator.name->arm != global.first->arm) return false;
      if (!declarator.dimensions.empty() && declarator.dimensions[0]->next()->is(']')) return false;
      for (const Token* token = declarator.equals; token && token != declarator.end && !isNeeded; ++token) {
        isNeeded = token->isCode() && code_.mayExpandTo(*token, [&](const Token& part) { return isNotConstant(part); });
      }
    }
    return isNeeded;
  }

  // "float a = b, c;" becomes "float a, c; void start() { c = float(0); a = b, c; }".
  void defer(const Declaration& global) {
    std::string names;
    std::string statements;
    for (const Declarator& declarator : global.declarators) {
      const Token* end = declarator.equals ? declarator.equals : declarator.end;
      names += (names.empty() ? "" : ", ") + edits_.spelling(declarator.name, end);
      if (!declarator.equals) statements += zeros_.statements(global.type, declarator);
      edits_.erase(declarator.name->next(), end);
    }
    edits_.insertBefore(global.declarators[0].name, names + ";" + openStartFunction() + statements + " ");
    edits_.replace(global.end, "; }");  // before anything that was put after the declaration
    callStartFunction(global.end);
  }

  void initialiseOutParameters() {
    std::vector<const Token*> starts = code_.uses("out");
    for (const Token* use : code_.uses("out")) {
      // A macro that stands for the qualifier, unless under some #if it stands for one that passes a value in.
      if (use->place != Place::Macro || use->inParentheses) continue;
      const Token* name = code_.enclosingMacro(use).name;
      if (code_.mayMean(*name, "inout") || code_.mayMean(*name, "in")) continue;
      for (const Token* macroUse : code_.uses(name->text)) starts.push_back(macroUse);
    }
    for (const Token*& start : starts) {
      while (start->previous()->isWord()) start = start->previous();
    }
    std::ranges::sort(starts);
    starts.erase(std::unique(starts.begin(), starts.end()), starts.end());
    for (const Token* start : starts) {
      if (!start->inParentheses || code_.mayMean(*start, "inout")) continue;
      if (const auto parameter = parseParameter(code_, start)) initialiseParameter(*parameter);
    }
  }

  void initialiseParameter(const Declaration& parameter) {
    const Token* after = parameter.end;
    while (after->inParentheses && !after->isEnd()) after = after->next();
    const Declarator& declarator = parameter.declarators[0];
    const std::string statements = zeros_.statements(parameter.type, declarator);
    if (after->is('{')) {
      const Token* last = declarator.end->previous();
      edits_.insertAfter(after, after->arm == parameter.first->arm ? statements : ifKept(last, statements));
    } else if (after->isEnd() && parameter.first->place == Place::Macro) {
      initialiseAfterMacro(code_.enclosingMacro(parameter.first), after, statements);
    }
  }

  // The macro is a function's heading, and the body follows where it is used. The statements may name the macro's
  // parameters, so they become a macro that is given the same arguments.
  void initialiseAfterMacro(const Macro& macro, const Token* end, const std::string& statements) {
    if (code_.definitions(macro.name->text).size() > 1) return;
    const std::string name = fmt::format("glshot_zeroing_{}", ++serial_);
    const std::string parameters = edits_.spelling(macro.name + 1, macro.body.data());
    edits_.insertBefore(end, fmt::format("\n#define {}{}{}", name, parameters, statements));
    for (const Token* use : code_.uses(macro.name->text)) {
      if (!use->isCode() || (macro.hasParameters && !use->next()->is('('))) continue;
      const Token* body = macro.hasParameters ? closingBracket(use->next())->next() : use->next();
      if (!body->is('{')) continue;
      edits_.insertAfter(body, fmt::format("\n#ifdef {0}\n{0}{1}\n#endif\n", name, edits_.spelling(use->next(), body)));
    }
  }

  Rewrite& rewrite_;
  const Code& code_;
  Edits& edits_;
  std::vector<Declaration> locals_;
  Zeros zeros_;
  std::unordered_set<std::string_view> variables_;  // the globals so far that are not constant
  int serial_ = 0;
};

}  // namespace

void setInitialValues(Rewrite& rewrite) { Initialiser(rewrite).run(); }

}  // namespace glshot::glsl
