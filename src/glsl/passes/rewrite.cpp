#include "glsl/passes/rewrite.h"

#include <cassert>

namespace glshot::glsl {

Rewrite::Rewrite(const Tree& itsTree, const ShaderFacts& itsFacts, GlslVersion driversVersion, bool isHighPrecision)
    : tree(itsTree),
      facts(itsFacts),
      stage(tree.dialect.stage),
      written(tree.dialect.version),
      version(driversVersion),
      highPrecision(isHighPrecision),
      edits(tree) {}

void Rewrite::declare(const std::string& text) {
  if (isNew(text)) prelude_.append(text).append("\n");
}

std::string_view Rewrite::qualifierFor(Precision precision) const {
  if (!version.isEs) return "";
  if (highPrecision) return "highp ";
  return precision == Precision::Low ? "lowp " : precision == Precision::Medium ? "mediump " : "highp ";
}

std::string Rewrite::nameOf(const Type& type) {
  const Type& base = type.base();
  if (base.isBuiltIn()) return std::string(base.name);
  if (!base.name.empty()) return fmt::format("{}", Span::of(base.token));
  std::string name = fmt::format("glshot_struct{}", base.token);
  if (namedStructs_.insert(&base).second) edits.insertBefore(Span::of(base.token), name);
  return name;
}

void Rewrite::allowSeveralStatements(const Statement& statement) {
  const Statement& parent = *statement.parent;
  if (parent.start == &statement) {
    edits.replace(parent.span,
                  fmt::format("{{ {} for (; {} }}", statement.span, Span{statement.span.end, parent.span.end}));
  } else if (parent.kind != Statement::Kind::Block) {
    edits.wrap(statement.span, "{", "}");
  }
}

std::string bracketsOf(const Type& type) {
  if (!type.isArray()) return {};
  return (type.length > 0 ? fmt::format("[{}]", type.length) : fmt::format("[{}]", type.size)) +
         bracketsOf(*type.element);
}

// barrier() may stand only in main itself.
void Rewrite::finishWithinMain(std::string& ending) {
  declare("void glshot_finish();");
  for (const Statement& statement : tree.statements) {
    if (statement.kind == Statement::Kind::Return && statement.function == tree.main)
      edits.wrap(statement.span, "{ glshot_finish();", "}");
  }
  edits.insertBefore(Span::of(tree.main->body->span.last()), "glshot_finish();");
  ending += fmt::format("void glshot_finish() {{\n{}}}\n", finish);
}

DriverText Rewrite::print() {
  assert(tree.main != nullptr || (start.empty() && finish.empty()));
  std::string ending;
  if (!start.empty()) {
    declare("void glshot_start();");
    edits.insertAfter(Span::of(tree.main->body->span.first), "glshot_start();");
    ending += fmt::format("void glshot_start() {{\n{}}}\n", start);
  }
  if (!finish.empty() && stage == Stage::TessControl) {
    finishWithinMain(ending);
  } else if (!finish.empty()) {
    for (const auto& [token, symbol] : tree.references) {
      if (symbol == tree.main) edits.respell(token, renamed("main"));
    }
    ending += fmt::format("void main() {{\n{}();\n{}}}\n", renamed("main"), finish);
  }
  std::string heading = fmt::format("#version {}\n", version.name());
  for (const std::string_view name : extensions) heading += fmt::format("#extension {} : enable\n", name);
  // After ES 1.00 this is an error in a fragment shader.
  const bool mayBeInvariant = stage != Stage::Fragment || !written.isEs100() || !isRaised();
  if (tree.source.isAllInvariant && mayBeInvariant) heading += "#pragma STDGL invariant(all)\n";
  return edits.print(heading + prelude_, ending);
}

}  // namespace glshot::glsl
