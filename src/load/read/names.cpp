#include "load/read/names.h"

#include <algorithm>

#include "base/text.h"

namespace glshot {
namespace {

struct NameKind {
  std::string_view key;
  std::string_view noun;
  std::vector<std::string> ShaderInterface::*declared;
};

constexpr std::array kKinds{NameKind{"uniforms", "uniform", &ShaderInterface::uniforms},
                            NameKind{"textures", "sampler", &ShaderInterface::samplers},
                            NameKind{"storage", "storage block", &ShaderInterface::storageBlocks}};

bool declares(const ShaderSource& shader, const NameKind& kind, const std::string& name) {
  return std::ranges::count(shader.declared.*kind.declared, name) > 0;
}

std::vector<std::string> declaredNames(const ShadersBelow& below, const NameKind& kind) {
  std::set<std::string> names;
  for (const SharedShader& shader : below.shaders) {
    std::ranges::copy_if(shader->declared.*kind.declared, std::inserter(names, names.end()),
                         [](const std::string& name) { return !name.starts_with("glshot_"); });
  }
  if (below.hasBuiltIn && kind.key == "textures") names.insert({"u_tex0", "u_tex1"});
  return {names.begin(), names.end()};
}

void checkName(const Json& given, const NameKind& kind, const ShadersBelow& below) {
  // A sampler array's elements are bound one by one.
  const std::string name = kind.key == "uniforms" ? given.key : given.key.substr(0, given.key.find_first_of("[."));
  const bool isBuiltInSampler = below.hasBuiltIn && kind.key == "textures" && (name == "u_tex0" || name == "u_tex1");
  if (isBuiltInSampler && below.builtInSamplers.contains(given.key)) return;
  const NameKind* otherKind = nullptr;
  for (const SharedShader& shader : below.shaders) {
    if (isBuiltInSampler && shader->isStock) continue;
    if (declares(*shader, kind, name)) return;
    const auto* other = std::ranges::find_if(kKinds, [&](const NameKind& any) { return declares(*shader, any, name); });
    if (other != kKinds.end() && name == given.key) {
      otherKind = other;
    } else if (shader->mayDeclare(name)) {
      return;
    }
  }
  if (otherKind != nullptr) {
    throw badInput(given.keyWhere(), "\"{}\" is a {}; give it in \"{}\"", name, otherKind->noun, otherKind->key);
  }
  if (isBuiltInSampler) {
    throw badInput(given.keyWhere(), R"("{}" is sampled at "a_texcoord", which no draw here has)", name);
  }
  throw badInput(given.keyWhere(), "no shader here declares the {} \"{}\"{}", kind.noun, given.key,
                 suggestion(name, declaredNames(below, kind)));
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
      if (settings.isOwn(named.second)) attempt(mistakes, [&] { checkName(*named.second.value, kind, below); });
    }
  }
}

}  // namespace glshot
