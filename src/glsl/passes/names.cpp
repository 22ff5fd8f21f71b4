#include <algorithm>

#include "glsl/passes/rewrite.h"
#include "glsl/syntax/built_ins.h"

// Gives another name to whatever the driver would mistake for something else.
namespace glshot {
namespace glsl {
namespace {

constexpr std::string_view kOwnPrefix = "glshot_";
// No keyword is longer, and a longer name might pass the language's limit.
constexpr size_t kLongestRenamed = 64;

// Browsers do not reserve these.
constexpr std::string_view kReservedByMesa =
    "packed dmat2 dmat3 dmat4 dmat2x2 dmat2x3 dmat2x4 dmat3x2 dmat3x3 dmat3x4 dmat4x2 dmat4x3 dmat4x4";
constexpr std::string_view kReservedIn300 =
    "coherent restrict readonly writeonly resource atomic_uint noperspective patch sample subroutine common partition "
    "active filter image1D image2D image3D imageCube imageBuffer samplerBuffer";

bool wordClashes(std::string_view name, const Rewrite& rewrite) {
  if (rewrite.written.isEs && isListed(name, kReservedByMesa)) return true;
  return rewrite.tree.dialect.mayBeWebGl1 && (isListed(name, kReservedIn300) || namesBuiltInFunction(name));
}

// ES 1.00 lets a shader overload a built-in function, but Mesa takes "int abs(int)" for a later version's.
bool overloadsForIntegers(const Symbol& symbol) {
  const auto takesInteger = [](const Parameter& parameter) { return parameter.type->isInteger(); };
  return symbol.role == Symbol::Role::Function && namesBuiltInFunction(symbol.name) &&
         std::ranges::any_of(static_cast<const Function&>(symbol).parameters, takesInteger);
}

}  // namespace

std::string renamed(std::string_view name, uint32_t number) {
  return std::string(kOwnPrefix).append(std::to_string(number)).append("x").append(name);
}

// A later version has more keywords and functions, and stricter scopes. So raised code gets all new names, and its
// locals each get their own.
void renameClashes(Rewrite& rewrite, bool renamesAll) {
  const Tree& tree = rewrite.tree;
  // A host's uniform gives way to the shader's own declaration of that name.
  for (const Declaration* global : tree.globals) {
    if (!global->variables.empty() && global->variables.front()->isReplaced) rewrite.edits.erase(global->span);
  }
  std::vector<std::optional<bool>> clashes(tree.source.words->size());
  for (const auto& [token, symbol] : tree.references) {
    const std::string_view name = symbol->name;
    std::optional<bool>& isClash = clashes[tree.token(token).word->index];
    if (!isClash) isClash = renamesAll || wordClashes(name, rewrite);
    if (!*isClash && !symbol->hidesType && !(rewrite.written.isEs100() && overloadsForIntegers(*symbol))) continue;
    if (symbol->isBuiltIn() || symbol == tree.main || name.starts_with(kOwnPrefix)) continue;
    if (name.size() <= kLongestRenamed)
      rewrite.edits.respell(token, renamed(name, symbol->depth > 0 ? symbol->token : 0));
  }
}

}  // namespace glsl

std::string userName(std::string_view driverName) {
  std::string name(driverName);
  for (size_t at = 0; (at = name.find(glsl::kOwnPrefix, at)) != std::string::npos;) {
    const size_t digits = at + glsl::kOwnPrefix.size();
    const size_t end = name.find_first_not_of("0123456789", digits);
    if (end > digits && end != std::string::npos && name[end] == 'x') {
      name.erase(at, end + 1 - at);
    } else {
      at = digits;
    }
  }
  return name;
}

}  // namespace glshot
