#include <algorithm>

#include "glsl/passes/rewrite.h"

namespace glshot::glsl {
namespace {

// Scenes bind by name, and OpenGL ES cannot change a block's binding after linking. Left alone, all the blocks that
// state none would share binding 0. Of several bindings in one declaration, the last counts.
void bindStorage(Rewrite& rewrite, const Declaration& block, StorageBindings& bindings) {
  const Type& instance = block.variables.empty() ? *block.type : *block.variables.front()->type;
  constexpr int kMoreThanAnyDriverHas = 1024;
  const auto [entry, isNew] = bindings.byBlock.try_emplace(block.type->name, bindings.next);
  if (isNew) bindings.next += instance.isArray() ? std::clamp(instance.length, 1, kMoreThanAnyDriverHas) : 1;
  const uint32_t keyword = rewrite.tree.find(block.qualifiers, "buffer").value_or(block.span.first);
  rewrite.edits.insertBefore(Span::of(keyword), fmt::format("layout(binding = {})", entry->second));
}

}  // namespace

// The layouts "shared", which is the default, and "packed" are each driver's own. WebGL makes uniform blocks std140,
// and a buffer's bytes must mean the same everywhere.
void layOutBlocks(Rewrite& rewrite, StorageBindings& bindings) {
  std::set<Storage> hasDefault;
  for (const Declaration* global : rewrite.tree.globals) {
    const bool isBlock = global->type != nullptr && global->type->kind == Type::Kind::Block;
    const bool isBuffer = global->storage == Storage::Buffer;
    if ((!isBlock && global->type != nullptr) || (!isBuffer && global->storage != Storage::Uniform)) continue;
    const std::string_view layout = isBuffer ? "std430" : "std140";
    if (hasDefault.insert(global->storage).second) {
      rewrite.edits.insertBefore(global->span, fmt::format("layout({}) {};", layout, isBuffer ? "buffer" : "uniform"));
    }
    for (const LayoutQualifier& qualifier : global->layout) {
      if (isListed(rewrite.tree.token(qualifier.token).text(), "shared packed"))
        rewrite.edits.respell(qualifier.token, layout);
    }
    if (isBlock && isBuffer) bindStorage(rewrite, *global, bindings);
  }
}

// Mesa drops a store that a later one would replace, even where a discard comes between. It keeps those before a
// barrier.
void keepStoresBeforeDiscard(Rewrite& rewrite) {
  if (!rewrite.facts.writesMemory || !rewrite.facts.discards || !rewrite.version.isAtLeast(310, 420)) return;
  rewrite.declare("void glshot_keepStores() { memoryBarrier(); }");
  for (const Statement& statement : rewrite.tree.statements) {
    if (statement.kind == Statement::Kind::Discard) rewrite.edits.wrap(statement.span, "{ glshot_keepStores();", "}");
  }
}

}  // namespace glshot::glsl
