#pragma once

#include "glsl/syntax/typing.h"

// The parser's three parts are in parse_declarations.cpp, parse_statements.cpp and
// parse_expressions.cpp, and parser.cpp has what they share.
namespace glshot::glsl {

// Throws only where a limit is passed. Any other trouble is the tree's `failure`.
std::unique_ptr<const Tree> parse(Preprocessed preprocessed, const Dialect& dialect);

// It takes the syntax of all versions at once. A keyword counts as one only where the shader has not declared that
// name, so `float sample;` parses, and the driver says whether the shader's version allows it.
class Parser {
 public:
  explicit Parser(Tree& tree);

  void run();

 private:
  enum class Keyword : uint8_t { None, Qualifier, Struct, Precision, Statement };

  // What one word stands for at the present point.
  struct Meaning {
    Symbol* symbol = nullptr;
    std::vector<Function*> overloads;
    const Type* builtInType = nullptr;
    Keyword keyword = Keyword::None;
    uint8_t precedence = 0;
    bool isLookedUp = false;
  };

  struct SyntaxFailure {};

  // While it lives, what is declared goes into a scope of its own.
  class Scope {
   public:
    explicit Scope(Parser& parser);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    Parser& parser_;
    size_t hidden_;
    size_t defaultPrecisions_;
  };

  // Counts one level of recursion, and refuses too many.
  class Nesting {
   public:
    explicit Nesting(Parser& parser);
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { --parser_.nesting_; }

   private:
    Parser& parser_;
  };

  // parser.cpp
  [[nodiscard]] const Token& peek(uint32_t ahead = 0) const { return tree_.token(std::min(at_ + ahead, last_)); }
  [[nodiscard]] Span since(uint32_t first) const { return {first, at_}; }
  bool accept(std::string_view text) {
    const bool isThere = peek().is(text);
    at_ += isThere ? 1 : 0;
    return isThere;
  }
  void expect(std::string_view text);
  uint32_t expectName();
  [[noreturn]] void unexpected();
  void requireShallow(int nesting) const;
  Meaning& meaningOf(const Token& token);
  Keyword keywordHere();
  const Type* typeHere();
  void declare(Symbol& symbol);
  Symbol* lookUp(uint32_t token);
  [[nodiscard]] Precision precisionOf(const Declaration& declaration) const;
  void markReachedFunctions();

  // parse_declarations.cpp
  bool startsDeclaration();
  const Declaration* readDeclaration(Declaration::Place place);
  Declaration& startDeclaration(Declaration::Place place);
  void readPrecisionStatement();
  void readQualifier(Declaration& declaration);
  void readLayout(Declaration& declaration);
  void readRequalifiedNames();
  void readType(Declaration& declaration);
  const Type* readStruct();
  void readBlock(Declaration& declaration);
  void readMembers(Type& type, Storage storage);
  const Type* readBrackets(const Type* element);
  Variable& readDeclarator(Declaration& declaration);
  void readVariable(Declaration& declaration);
  Expression* readInitialiser(const Type* type);
  void readFunction(const Declaration& heading);
  std::vector<Variable*> readParameters();
  Function& declareFunction(Function written);
  void declareSubroutineType(Function signature);

  // parse_statements.cpp
  Statement& readStatement(const Statement* parent);
  const Statement* readScopedStatement(const Statement* parent);
  void readBlockOf(Statement& block);
  void readKeywordStatement(Statement& statement);
  void readIf(Statement& first);
  void readFor(Statement& loop);
  void readCondition(Statement& loop);
  void readReturn(Statement& statement);
  Statement& startStatement(const Statement* parent);

  // parse_expressions.cpp
  Expression* readExpression();
  Expression* readAssignment();
  Expression* readBinary(int lowestPrecedence);
  Expression* readUnary();
  Expression* readPostfix(Expression* whole);
  Expression* readPrimary();
  Expression* readCall();
  std::vector<Expression*> readArguments();
  Expression* readParenthesised();

  Tree& tree_;
  Typer typer_;
  uint32_t at_ = 0;
  uint32_t last_;  // the End
  int nesting_ = 0;
  int depth_ = 0;                                     // of the present scope
  std::vector<Meaning> meanings_;                     // by Word::index
  std::vector<std::pair<Meaning*, Symbol*>> hidden_;  // what each local declaration took the place of
  std::vector<const Declaration*> defaultPrecisions_;
  std::unordered_map<const Type*, const Function*> subroutineTypes_;
  Function* function_ = nullptr;  // the one that is being read
};

}  // namespace glshot::glsl
