#include <algorithm>

#include "glsl/syntax/constants.h"
#include "glsl/syntax/parser.h"

namespace glshot::glsl {
namespace {

std::optional<Storage> storageNamed(std::string_view word, Stage stage) {
  if (word == "in" || word == "attribute") return Storage::In;
  if (word == "out") return Storage::Out;
  if (word == "inout") return Storage::InOut;
  if (word == "varying") return stage == Stage::Fragment ? Storage::In : Storage::Out;
  if (word == "uniform") return Storage::Uniform;
  if (word == "buffer") return Storage::Buffer;
  if (word == "shared") return Storage::Shared;
  return std::nullopt;
}

Precision precisionNamed(std::string_view word) {
  return word == "highp"     ? Precision::High
         : word == "mediump" ? Precision::Medium
         : word == "lowp"    ? Precision::Low
                             : Precision::None;
}

bool hasUnsizedPart(const Type& type) {
  return type.isArray() && (type.length == Type::kUnsized || hasUnsizedPart(*type.element));
}

bool hasSameParameters(const Function& first, const Function& second) {
  return std::ranges::equal(first.parameters, second.parameters, [](const Parameter& one, const Parameter& other) {
    return isSameType(*one.type, *other.type);
  });
}

}  // namespace

// A type also starts a constructor: "vec2(...)", "float[2](...)".
bool Parser::startsDeclaration() {
  if (keywordHere() != Keyword::None) return keywordHere() != Keyword::Statement;
  if (typeHere() == nullptr) return false;
  uint32_t ahead = 1;
  for (int open = 0; !peek(ahead).isEnd() && (open > 0 || peek(ahead).is("[")); ++ahead) {
    open += peek(ahead).is("[") ? 1 : peek(ahead).is("]") ? -1 : 0;
  }
  return !peek(ahead).is("(");
}

// Null for a function and for a precision statement.
const Declaration* Parser::readDeclaration(Declaration::Place place) {
  if (keywordHere() == Keyword::Precision) {
    readPrecisionStatement();
    return nullptr;
  }
  Declaration& declaration = startDeclaration(place);
  const bool isQualified = !declaration.qualifiers.isEmpty();
  if (isQualified && peek().isName() && peek(1).is("{") && keywordHere() != Keyword::Struct) {
    readBlock(declaration);
  } else if (isQualified && typeHere() == nullptr && keywordHere() != Keyword::Struct) {
    readRequalifiedNames();
  } else {
    readType(declaration);
    if (peek(1).is("(") && place != Declaration::Place::Member) {
      declaration.span.end = at_;
      readFunction(declaration);
      return nullptr;
    }
    if (!peek().is(";") && !peek().is(",")) readVariable(declaration);
    while (accept(",")) readVariable(declaration);
  }
  expect(";");
  declaration.span.end = at_;
  return &declaration;
}

// Reads the qualifiers.
Declaration& Parser::startDeclaration(Declaration::Place place) {
  Declaration& declaration = tree_.declarations.emplace_back();
  declaration.place = place;
  declaration.span.first = at_;
  if (place == Declaration::Place::Local) declaration.statement = typer_.statement;
  if (place == Declaration::Place::Parameter) declaration.storage = Storage::In;
  while (keywordHere() == Keyword::Qualifier) readQualifier(declaration);
  declaration.qualifiers = since(declaration.span.first);
  return declaration;
}

void Parser::readPrecisionStatement() {
  ++at_;
  Declaration& statement = startDeclaration(Declaration::Place::Global);
  readType(statement);
  expect(";");
  statement.span = since(statement.span.first - 1);
  statement.setsDefaultPrecision = true;
  defaultPrecisions_.push_back(&statement);
}

void Parser::readQualifier(Declaration& declaration) {
  const std::string_view word = tree_.token(at_++).text();
  declaration.isConst |= word == "const";
  declaration.storage = storageNamed(word, tree_.dialect.stage).value_or(declaration.storage);
  declaration.precision = std::max(declaration.precision, precisionNamed(word));
  if (word == "layout") readLayout(declaration);
  if (word != "subroutine" || !accept("(")) return;
  do {
    lookUp(expectName());
  } while (accept(","));
  expect(")");
}

void Parser::readLayout(Declaration& declaration) {
  expect("(");
  do {
    const uint32_t name = expectName();
    declaration.layout.push_back({name, accept("=") ? readAssignment() : nullptr});
  } while (accept(","));
  expect(")");
}

// As in "invariant a, b;". There are none in "layout(std140) uniform;".
void Parser::readRequalifiedNames() {
  if (peek().is(";")) return;
  do {
    lookUp(expectName());
  } while (accept(","));
}

void Parser::readType(Declaration& declaration) {
  const uint32_t first = at_;
  const Type* base = typeHere();
  if (base != nullptr) {
    if (!base->isBuiltIn()) lookUp(at_);
    ++at_;
  } else {
    base = readStruct();
  }
  declaration.baseType = since(first);
  declaration.type = readBrackets(base);
  declaration.brackets = since(declaration.baseType.end);
}

const Type* Parser::readStruct() {
  expect("struct");
  Type& type = tree_.types.emplace_back(Type{{.role = Symbol::Role::Type, .token = at_}, Type::Kind::Struct});
  if (peek().isName()) {
    type.name = peek().text();
    tree_.references.push_back({at_++, &type});
  }
  readMembers(type, Storage::Plain);
  if (!type.name.empty()) declare(type);
  return &type;
}

// The members of a block with no instance name are globals.
void Parser::readBlock(Declaration& declaration) {
  Type& block = tree_.types.emplace_back(Type{{Symbol::Role::Type, peek().text(), at_}, Type::Kind::Block});
  tree_.references.push_back({at_++, &block});
  readMembers(block, declaration.storage);
  declaration.baseType = since(block.token);
  declaration.type = &block;
  if (!peek().is(";")) return readVariable(declaration);
  for (Variable* member : block.members) declare(*member);
}

void Parser::readMembers(Type& type, Storage storage) {
  const Nesting nesting(*this);
  expect("{");
  while (!accept("}")) {
    Declaration& line = startDeclaration(Declaration::Place::Member);
    line.storage = storage;
    readType(line);
    do {
      Variable& member = readDeclarator(line);
      if (type.kind == Type::Kind::Block) member.block = &type;
      type.members.push_back(&member);
      type.memberComponents = std::min<int64_t>(type.memberComponents + member.type->components(), INT32_MAX);
      type.nesting = std::max(type.nesting, member.type->nesting + 1);
    } while (accept(","));
    expect(";");
    line.span.end = at_;
  }
  requireShallow(type.nesting);
}

// The first pair of brackets is the outermost array.
const Type* Parser::readBrackets(const Type* element) {
  if (!accept("[")) return element;
  const Nesting nesting(*this);
  int length = Type::kUnsized;
  Span span;
  if (!peek().is("]")) {
    const Expression& size = *readAssignment();
    const double value = size.type->isInteger() ? evaluateScalar(size).value_or(0) : 0;
    length = value > 0 && value <= INT32_MAX ? static_cast<int>(value) : Type::kDriversLength;
    span = size.span;
    if (!size.isConstant) typer_.fail(size.token, "the size of this array is not constant");
  }
  expect("]");
  return tree_.arrayOf(readBrackets(element), length, span);
}

Variable& Parser::readDeclarator(Declaration& declaration) {
  const uint32_t first = at_;
  Variable& variable = tree_.variables.emplace_back();
  variable.token = first;
  variable.isParameter = declaration.place == Declaration::Place::Parameter;
  if (!variable.isParameter || peek().isName()) {
    variable.name = tree_.token(expectName()).text();
    tree_.references.push_back({first, &variable});
  }
  variable.type = readBrackets(declaration.type);
  variable.storage = variable.isBuiltIn() ? Storage::BuiltIn : declaration.storage;
  variable.precision = precisionOf(declaration);
  variable.declaration = &declaration;
  variable.declarator = since(first);
  declaration.variables.push_back(&variable);
  return variable;
}

// A name's scope starts after its initialiser.
void Parser::readVariable(Declaration& declaration) {
  Variable& variable = readDeclarator(declaration);
  if (accept("=")) {
    Expression* value = readInitialiser(variable.type);
    if (hasUnsizedPart(*variable.type) && value->type->isArray() && &value->type->base() == &variable.type->base()) {
      variable.type = value->type;
    }
    requireShallow(variable.type->nesting);
    typer_.convert(value, variable.type);
    variable.initialiser = value;
    variable.isConstant = declaration.isConst && value->isConstant;
    if (variable.isConstant) variable.value = evaluate(*value);
  }
  declare(variable);
}

Expression* Parser::readInitialiser(const Type* type) {
  const uint32_t first = at_;
  if (!accept("{")) return readAssignment();
  const Nesting nesting(*this);
  std::vector<Expression*> parts;
  do {
    parts.push_back(readInitialiser(Typer::typeOfPart(*type, parts.size())));
  } while (accept(",") && !peek().is("}"));
  expect("}");
  return typer_.construction(since(first), type, parts);
}

void Parser::readFunction(const Declaration& heading) {
  const uint32_t name = expectName();
  Function written{{Symbol::Role::Function, tree_.token(name).text(), name}, heading.type};
  written.precision = precisionOf(heading);
  const std::vector<Variable*> parameters = readParameters();
  for (const Variable* parameter : parameters) written.parameters.push_back({parameter->type, parameter->storage});
  const bool isSubroutine = tree_.find(heading.qualifiers, "subroutine").has_value();
  if (isSubroutine && accept(";")) return declareSubroutineType(std::move(written));
  Function& function = declareFunction(std::move(written));
  if (accept(";")) return;
  if (function_ != nullptr) unexpected();
  if (function.body != nullptr) typer_.fail(name, "this function is defined twice");
  if (isSubroutine) tree_.calledOutsideFunctions.push_back(&function);

  const Scope scope(*this);
  for (Variable* parameter : parameters) {
    if (!parameter->name.empty()) declare(*parameter);
  }
  function_ = &function;
  Statement& body = startStatement(nullptr);
  readBlockOf(body);
  body.span.end = at_;
  function_ = nullptr;
  typer_.statement = nullptr;
  function.body = &body;
  function.span = since(heading.span.first);
  function.variables.assign(parameters.begin(), parameters.end());
  if (function.name == "main" && parameters.empty() && function.result->kind == Type::Kind::Void)
    tree_.main = &function;
}

std::vector<Variable*> Parser::readParameters() {
  expect("(");
  std::vector<Variable*> parameters;
  if (peek(1).is(")")) accept("void");
  if (accept(")")) return parameters;
  // A parameter's name hides nothing until the body, or "S S, S other" would not parse.
  do {
    Declaration& parameter = startDeclaration(Declaration::Place::Parameter);
    readType(parameter);
    parameters.push_back(&readDeclarator(parameter));
    parameter.span.end = at_;
  } while (accept(","));
  expect(")");
  return parameters;
}

Function& Parser::declareFunction(Function written) {
  const uint32_t name = written.token;
  std::vector<Function*>& overloads = meaningOf(tree_.token(name)).overloads;
  const auto known =
      std::ranges::find_if(overloads, [&](const Function* other) { return hasSameParameters(*other, written); });
  Function& function =
      known != overloads.end() ? **known : *overloads.emplace_back(&tree_.functions.emplace_back(std::move(written)));
  tree_.references.push_back({name, &function});
  if (depth_ == 0) declare(function);
  return function;
}

// "subroutine vec4 Shade(vec3);" names a type, whose uniforms are called as that function would be.
void Parser::declareSubroutineType(Function signature) {
  Type& type =
      tree_.types.emplace_back(Type{{Symbol::Role::Type, signature.name, signature.token}, Type::Kind::Opaque});
  tree_.references.push_back({type.token, &type});
  declare(type);
  subroutineTypes_[&type] = &tree_.functions.emplace_back(std::move(signature));
}

}  // namespace glshot::glsl
