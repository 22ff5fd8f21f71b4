#include "glsl/syntax/interface.h"

#include <algorithm>
#include <set>

#include "glsl/syntax/syntax.h"

namespace glshot::glsl {
namespace {

// Both arms of an #if may declare a name.
void removeRepeats(std::vector<std::string>& names) {
  std::set<std::string> seen;
  std::erase_if(names, [&](const std::string& name) { return !seen.insert(name).second; });
}

void addUniforms(const Code& code, const Declaration& declaration, ShaderInterface& declared) {
  const bool isSampler = code.mayExpandTo(*declaration.type, [](const Token& part) { return isOpaqueType(part.text); });
  for (const Declarator& declarator : declaration.declarators) {
    (isSampler ? declared.samplers : declared.uniforms).emplace_back(declarator.name->text);
    declared.macrosMayDeclare |= code.isMacro(declarator.name->text);
  }
  if (declaration.mayBe(code, "struct")) return;
  for (const Declaration& member : declaration.members) addUniforms(code, member, declared);
}

void addStorageBlock(const Code& code, const Declaration& block, ShaderInterface& declared) {
  const auto isReadOnly = [](const Declaration& declaration) {
    return std::ranges::any_of(declaration.qualifiers, [](const Token* word) { return word->is("readonly"); });
  };
  declared.storageBlocks.emplace_back(block.type->text);
  declared.macrosMayDeclare |= code.isMacro(block.type->text);
  if (block.first->arm == 0 && (isReadOnly(block) || std::ranges::all_of(block.members, isReadOnly))) {
    declared.readOnlyStorageBlocks.emplace_back(block.type->text);
  }
}

void addInputs(const Code& code, const Declaration& declaration, ShaderInterface& declared) {
  StageInput input{.type = std::string(declaration.type->text), .arm = declaration.first->arm};
  std::ignore = code.mayExpandTo(*declaration.type, [&](const Token& part) {
    input.type = part.text;
    return isNumericType(part.text);
  });
  for (const Token* word : declaration.qualifiers) {
    if (!word->is("layout")) continue;
    for (const Token* token = word; !token->isEnd() && token != closingBracket(word->next())->next();
         token = token->next()) {
      input.qualifiers.append(token->text).append(" ");
    }
  }
  for (const std::string_view qualifier : split(declared.version == 100 ? "invariant" : "flat smooth centroid", ' ')) {
    if (declaration.mayBe(code, qualifier)) input.qualifiers.append(qualifier).append(" ");
  }
  for (const Declarator& declarator : declaration.declarators) {
    input.name = declarator.name->text;
    input.isUsed = std::ranges::any_of(code.uses(input.name), [](const Token* use) {
      return use->place != Place::Global || use->inParentheses || !use->previous()->isWord();
    });
    declared.inputs.push_back(input.name);
    if (declarator.dimensions.empty()) declared.inputDeclarations.push_back(input);
  }
}

// Each place where main may be defined, in a macro too.
std::vector<const Token*> mainHeadings(const Code& code) {
  if (code.isMacro("main")) return {};
  std::vector<const Token*> found = code.uses("main");
  std::erase_if(found, [](const Token* use) { return !use->previous()->isWord() || !use->next()->is('('); });
  return found;
}

// Shaders that serve several hosts keep a main under an #if. One that leaves the site's uniforms to its host is meant
// to run without it.
bool reliesOnShadertoy(const Code& code, const std::vector<Declaration>& globals) {
  const auto isLeftToHost = [&](std::string_view name) {
    return code.mentions(name) && !code.isMacro(name) && std::ranges::none_of(globals, [&](const Declaration& global) {
             return global.first->arm == 0 && global.declares(name);
           });
  };
  return isLeftToHost("iResolution") || isLeftToHost("iTime");
}

void findEntries(const Code& code, const std::vector<Declaration>& globals, ShaderInterface& declared) {
  const std::vector<const Token*> mains = mainHeadings(code);
  const bool isOptional = std::ranges::all_of(mains, [](const Token* main) { return main->arm != 0; });
  declared.hasMainImage = code.mentions("mainImage");
  declared.hasMain = !mains.empty() && !(declared.hasMainImage && isOptional && reliesOnShadertoy(code, globals));
}

}  // namespace

SharedShader withInterface(ShaderSource source) {
  source.syntax = std::make_shared<const Syntax>(source.text);
  const auto& [text, code, globals] = *source.syntax;
  ShaderInterface& declared = source.declared = {source.declared.version};

  for (const Declaration& declaration : globals) {
    if (declaration.mayBe(code, "uniform")) {
      addUniforms(code, declaration, declared);
    } else if (declaration.body && declaration.mayBe(code, "buffer")) {
      addStorageBlock(code, declaration, declared);
    } else if (declaration.mayBe(code, "in") || declaration.mayBe(code, "varying") ||
               declaration.mayBe(code, "attribute")) {
      addInputs(code, declaration, declared);
    }
  }
  for (auto* names : {&declared.uniforms, &declared.samplers, &declared.storageBlocks, &declared.inputs}) {
    removeRepeats(*names);
  }
  for (const std::string_view keyword : {"uniform", "buffer"}) {
    for (const Token* use : code.uses(keyword)) declared.macrosMayDeclare |= use->place == Place::Macro;
  }
  findEntries(code, globals, declared);
  return std::make_shared<const ShaderSource>(std::move(source));
}

}  // namespace glshot::glsl
