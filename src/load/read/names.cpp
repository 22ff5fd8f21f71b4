#include "load/read/names.h"

#include <algorithm>

#include "base/text.h"

namespace glshot {
namespace {

struct NameKind {
  std::string_view key;
  std::string_view noun;
  DeclaredNames ShaderFacts::*declared;
};

constexpr std::array kKinds{NameKind{"uniforms", "uniform", &ShaderFacts::uniforms},
                            NameKind{"textures", "sampler", &ShaderFacts::samplers},
                            NameKind{"storage", "storage block", &ShaderFacts::storageBlocks}};

// Whether each step of "lights[1].color" is a member, or an element within the array's length.
bool leadsToPart(std::string_view path, const DeclaredName& variable) {
  if (typeOfPath(variable, path) == nullptr) return false;
  for (size_t at = path.find('['); at != std::string_view::npos; at = path.find('[', at + 1)) {
    const std::string step(path.substr(at, path.find_first_of(".[", at + 1) - at));
    const long index = std::strtol(&step[1], nullptr, 10);
    const int length = typeOfPath(variable, path.substr(0, at))->length;
    if (step != fmt::format("[{}]", index) || index < 0 || index >= (length > 0 ? length : INT_MAX)) return false;
  }
  return true;
}

// Whether `key` names a uniform or a part of one, such as "weights[2]", or a block's member through the block or its
// instance: "key.color", "lights[1].color", or "key" for an object of members.
bool namesUniform(std::string_view key, const DeclaredName& uniform) {
  if (key.substr(0, key.find_first_of(".[")) == uniform.name && leadsToPart(key, uniform)) return true;
  const size_t dot = key.find('.');
  const std::string_view owner = key.substr(0, std::min(dot, key.find('[')));
  if (uniform.block.empty() || owner.empty() || (owner != uniform.block && owner != uniform.instance)) return false;
  return dot == std::string_view::npos || key.substr(dot + 1) == uniform.name;
}

bool declares(const ShaderFacts& facts, const NameKind& kind, std::string_view key) {
  if (kind.key == "uniforms") {
    return std::ranges::any_of(facts.uniforms, [&](const DeclaredName& uniform) { return namesUniform(key, uniform); });
  }
  // An array's elements are bound one by one, as are the samplers in a struct.
  const DeclaredName* holder = kind.key == "textures" ? findDeclared(facts.uniforms, key) : nullptr;
  const glsl::Type* part = holder != nullptr ? typeOfPath(*holder, key) : nullptr;
  return findDeclared(facts.*kind.declared, key) != nullptr ||
         (part != nullptr && part->base().kind == glsl::Type::Kind::Opaque);
}

std::vector<std::string> declaredNames(const ShadersBelow& below, const NameKind& kind) {
  std::set<std::string> names;
  for (const SharedShader& shader : below.shaders) {
    for (const DeclaredName& declared : shader->facts.*kind.declared) {
      if (!declared.name.starts_with("glshot_")) names.insert(declared.name);
      if (!declared.instance.empty()) names.insert(declared.instance + "." + declared.name);
    }
  }
  if (below.hasBuiltIn && kind.key == "textures") names.insert({"u_tex0", "u_tex1"});
  return {names.begin(), names.end()};
}

void checkName(const Json& given, const NameKind& kind, const ShadersBelow& below, bool hasVariants) {
  const std::string& name = given.key;
  const bool isBuiltInSampler = below.hasBuiltIn && kind.key == "textures" && (name == "u_tex0" || name == "u_tex1");
  if (isBuiltInSampler && below.builtInSamplers.contains(name)) return;
  const auto isDeclaredAs = [&](const NameKind& any) {
    return std::ranges::any_of(below.shaders, [&](const SharedShader& shader) {
      return !(isBuiltInSampler && shader->isStock) && (shader->facts.failure || declares(shader->facts, any, name));
    });
  };
  if (isDeclaredAs(kind)) return;
  if (const auto* other = std::ranges::find_if(kKinds, isDeclaredAs); other != kKinds.end()) {
    throw badInput(given.keyWhere(), "\"{}\" is a {}; give it in \"{}\"", name, other->noun, other->key);
  }
  // A scene may serve several sets of defines. An option with no variants under it is for this set alone.
  const bool isSwitchedOff =
      std::ranges::any_of(below.shaders, [&](const SharedShader& shader) { return shader->hasSwitchedOff(name); });
  if (isSwitchedOff && (hasVariants || given.keyOffset != Json::kNowhere)) return;
  if (isSwitchedOff) {
    throw badInput(given.keyWhere(),
                   R"(no shader here declares the {} "{}", which stands only in code that an #if switches off)",
                   kind.noun, name);
  }
  if (isBuiltInSampler) {
    throw badInput(given.keyWhere(), R"("{}" is sampled at "a_texcoord", which no draw here has)", name);
  }
  throw badInput(
      given.keyWhere(), "no shader here declares the {} \"{}\"{}", kind.noun, name,
      suggestion(kind.key == "uniforms" ? name : name.substr(0, name.find_first_of("[.")), declaredNames(below, kind)));
}

}  // namespace

void ShadersBelow::add(const ShadersBelow& inner) {
  shaders.insert(inner.shaders.begin(), inner.shaders.end());
  hasBuiltIn |= inner.hasBuiltIn;
  builtInSamplers.insert(inner.builtInSamplers.begin(), inner.builtInSamplers.end());
  isIncomplete |= inner.isIncomplete;
}

void checkNamesMeet(const Settings& settings, const ShadersBelow& below, ErrorList& mistakes) {
  // With no shaders at all, the earlier mistake is likely to be why.
  if (below.isIncomplete || (below.shaders.empty() && !mistakes.empty())) return;
  for (const NameKind& kind : kKinds) {
    for (const auto& named : settings.names(kind.key)) {
      if (!settings.isOwn(named.second) || named.second.value->origin->isOfHost) continue;
      attempt(mistakes, [&] { checkName(*named.second.value, kind, below, settings.find("variants") != nullptr); });
    }
  }
}

}  // namespace glshot
