#pragma once

#include <deque>
#include <memory_resource>
#include <optional>
#include <span>

#include "glsl/source/preprocessor.h"
#include "glsl/syntax/types.h"

// A parsed shader. Every name is resolved, every expression has its type, and every node knows its tokens. Nodes lie in
// flat lists, so a pass is a loop over one of those, and looks at a node's parent or operands where it needs to.
namespace glshot::glsl {

struct Function;
struct Statement;

enum class Access : uint8_t { Read, Write, ReadWrite };

struct LayoutQualifier {
  uint32_t token = 0;
  const Expression* value = nullptr;
};

// Qualifiers, a type and any number of variables: a statement, a global, a parameter, a function's result, or a
// line of a struct or a block.
struct Declaration {
  enum class Place : uint8_t { Global, Local, Parameter, Member };

  Place place = Place::Global;
  Span span;  // with any ';'
  Span qualifiers;
  Span baseType;  // a name, or the whole definition of a struct or a block
  Span brackets;  // those after the type, as in "float[2] a"

  Storage storage = Storage::Plain;
  Precision precision = Precision::None;  // where one is written
  bool isConst = false;
  bool setsDefaultPrecision = false;  // "precision highp float;"
  std::vector<LayoutQualifier> layout;
  const Type* type = nullptr;  // null where there are only qualifiers: "invariant v;", "layout(std140) uniform;"
  std::vector<const Variable*> variables;
  const Statement* statement = nullptr;  // of a local
};

struct Parameter {
  const Type* type = nullptr;
  Storage direction = Storage::In;
};

// One overload. Its prototypes and its definition are the same Function.
struct Function : Symbol {
  const Type* result = nullptr;
  std::vector<Parameter> parameters;
  Precision precision = Precision::None;  // of the result, for the shader's own
  bool needsIntegers = false;             // a built-in overload that came with ES 3.00 and 1.30

  // Of the definition.
  Span span;
  const Statement* body = nullptr;
  std::vector<const Variable*> variables;  // one for each parameter

  std::vector<const Expression*> calls;  // those in it, of the shader's own functions
  bool isReached = false;                // from main, or from a global's initialiser
};

struct Expression {
  enum class Kind : uint8_t {
    Literal,
    Name,
    Prefix,    // -a, !a, ++a
    Postfix,   // a++
    Binary,    // a + b, a < b, a && b
    Assign,    // a = b, a += b
    Choice,    // a ? b : c
    Sequence,  // a, b
    Call,
    Construct,  // vec2(a, b), Light(a), float[](a, b)
    List,       // {a, b}
    Index,      // a[b]
    Member,     // a.color
    Swizzle,    // a.xy
    Length,     // a.length()
  };

  Kind kind = Kind::Literal;
  Access access = Access::Read;  // what is written is an lvalue, and so are the operands that it is a part of
  Precision precision = Precision::None;
  bool isConstant = false;  // by the language's rules, so it may stand where only a constant may
  int height = 1;           // of the tree below it
  Span span;                // with any parentheses around it
  uint32_t token = 0;       // its operator, literal or name
  std::string_view text;    // of that token

  const Type* type = nullptr;
  const Type* convertedTo = nullptr;  // where its context converts it implicitly
  std::span<Expression* const> operands;
  Variable* variable = nullptr;        // of a Name or a Member
  const Function* function = nullptr;  // of a Call

  const Expression* parent = nullptr;
  const Statement* statement = nullptr;  // null outside functions

  [[nodiscard]] const Expression& operand(size_t index) const { return *operands[index]; }
  [[nodiscard]] bool selectsPart() const {
    return kind == Kind::Index || kind == Kind::Member || kind == Kind::Swizzle;
  }
  // The variable that this is, or is a part of. Null for any other value.
  [[nodiscard]] const Variable* root() const;
  [[nodiscard]] bool isBuiltInCall() const { return function != nullptr && function->isBuiltIn(); }
  [[nodiscard]] bool isBuiltInCall(std::string_view name) const { return isBuiltInCall() && text == name; }
};

struct Statement {
  enum class Kind : uint8_t {
    Empty,  // also a precision statement or a prototype
    Expression,
    Declaration,
    Block,
    If,
    Switch,
    Case,  // also default
    For,
    While,
    Do,
    Break,
    Continue,
    Return,
    Discard,
  };

  Kind kind = Kind::Empty;
  Span span;
  const Expression* expression = nullptr;    // its value, condition or label, if any
  const Declaration* declaration = nullptr;  // also of a loop's condition that declares a variable
  const Statement* start = nullptr;          // of a for
  const Expression* step = nullptr;
  const Statement* body = nullptr;         // of a loop, a switch or an if
  const Statement* otherwise = nullptr;    // of an if
  std::vector<const Statement*> children;  // of a block

  const Statement* parent = nullptr;
  const Function* function = nullptr;

  [[nodiscard]] bool isLoop() const { return kind == Kind::For || kind == Kind::While || kind == Kind::Do; }
};

// A token that declares or names one of the shader's own symbols, or a built-in variable.
struct Reference {
  uint32_t token = 0;
  const Symbol* symbol = nullptr;
};

// What decides the meaning of a shader's text.
struct Dialect {
  Stage stage = Stage::Fragment;
  GlslVersion version;
  // int to float and so on, as on the desktop. A host may allow it in GLSL ES, and a pass then spells it out.
  bool convertsImplicitly = false;
  // A Shadertoy shader with no #version, which may date from before the site had ES 3.00.
  bool mayBeWebGl1 = false;
};

struct Tree {
  Tree(Preprocessed preprocessed, const Dialect& itsDialect) : source(std::move(preprocessed)), dialect(itsDialect) {}

  const Preprocessed source;
  const Dialect dialect;

  std::deque<Expression> expressions;  // each after its operands
  std::deque<Statement> statements;    // each before those inside it
  std::deque<Declaration> declarations;
  std::deque<Function> functions;  // the shader's own
  std::vector<Reference> references;
  std::vector<const Declaration*> globals;
  std::vector<const Expression*> builtInUses;           // the Names of built-in variables
  const Function* main = nullptr;                       // where it is defined
  std::vector<const Function*> calledOutsideFunctions;  // by a global's initialiser, or through a subroutine uniform

  // The first thing that could not be analysed. The driver decides whether it is a mistake.
  std::optional<Diagnostic> failure;
  uint32_t failureToken = kNoToken;
  // False after a failure of syntax. Then `references` and `globals` hold what came before it, and no other list
  // counts.
  bool isParsed = false;

  // What the nodes point to.
  std::deque<Variable> variables;
  std::deque<Type> types;
  std::deque<Function> samplingFunctions;
  std::pmr::monotonic_buffer_resource operandLists;

  [[nodiscard]] const Token& token(uint32_t index) const { return source.tokens[index]; }
  // The first token of `span` that is `word`.
  [[nodiscard]] std::optional<uint32_t> find(Span span, std::string_view word) const;
  [[nodiscard]] Location locate(uint32_t index) const {
    return source.lines.locate(token(index).line, token(index).text());
  }
  const Type* arrayOf(const Type* element, int length, Span size = {});
};

// Whether it can run at all, as far as calls tell.
inline bool isReached(const Statement* statement) { return statement == nullptr || statement->function->isReached; }

}  // namespace glshot::glsl
