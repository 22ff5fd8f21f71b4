#include "render/draw/uniform_set.h"

#include <algorithm>

#include "base/text.h"
#include "gpu/gl/buffers.h"

namespace glshot {
namespace {

// `type` is that of the struct, where it is known.
const Value& memberOf(const Value& value, std::string_view parent, const std::string& member, const glsl::Type* type) {
  const auto* members = std::get_if<Value::Members>(&value.content);
  if (!members) throw badInput(value.where, "uniform \"{}\" is a struct; give an object with \"{}\"", parent, member);
  const Value* found = nullptr;
  for (const auto& [name, content] : *members) {
    if (name == member) {
      found = &content;
    } else if (type != nullptr && type->member(name) == nullptr) {
      throw badInput(content.where, "uniform \"{}\" has no member \"{}\"{}", parent, name,
                     didYouMean(name, {&member, 1}));
    }
  }
  if (!found) throw badInput(value.where, "uniform \"{}\" has no value for its member \"{}\"", parent, member);
  return *found;
}

const Value& elementOf(const Value& value, std::string_view parent, size_t index) {
  const auto* items = std::get_if<Value::List>(&value.content);
  if (!items || index >= items->size()) {
    throw badInput(value.where, "uniform \"{}\" is an array; give a list of at least {}", parent,
                   counted(index + 1, "item"));
  }
  return (*items)[index];
}

// Follows a path such as "lights[1].color" from the draw's uniform whose name is its first `end` characters. `typeOf`
// gives the type of a path's beginning, or null.
template <typename TypeOf>
std::shared_ptr<const Value> follow(const std::string& path, size_t end, const Draw& draw, TypeOf typeOf) {
  const auto root = draw.uniforms.find(path.substr(0, end));
  if (root == draw.uniforms.end()) return nullptr;
  const Value* value = root->second.get();
  for (size_t start = end; start < path.size(); start = end) {
    end = path.find_first_of(".[", start + 1);
    const std::string step = path.substr(start + 1, end - start - 1);
    const std::string_view parent = std::string_view(path).substr(0, start);
    value = path[start] == '.' ? &memberOf(*value, parent, step, typeOf(parent))
                               : &elementOf(*value, parent, std::stoul(step));
  }
  return {root->second, value};
}

// A member's value under "key.color" or "Key.color", or in an object under "key" or "Key". `block` may have an index.
std::shared_ptr<const Value> findThroughBlock(const std::string& name, const DeclaredName& member,
                                              const std::string& block, const Draw& draw) {
  const std::string index = block.substr(member.block.size());
  for (const std::string& owner : {member.instance, member.block}) {
    const std::string path = fmt::format("{}{}.{}", owner, index, name);
    const size_t start = path.size() - name.size();
    const auto typeOf = [&](std::string_view part) {
      return part.size() < start ? member.blockType : typeOfPath(member, part.substr(start));
    };
    if (auto value = follow(path, start + member.name.size(), draw, typeOf)) return value;
    // An object need not have the members that nothing reads.
    if (auto value = member.isRead ? follow(path, owner.size(), draw, typeOf) : nullptr) return value;
  }
  return nullptr;
}

// Null for one that needs none. `block` is empty for a uniform outside any.
std::shared_ptr<const Value> valueFor(const gl::Uniform& uniform, const std::string& block, bool isOptional,
                                      const Draw& draw) {
  const auto declaration = [&] { return declarationOf(draw, &ShaderFacts::uniforms, uniform.name, block); };
  if (uniform.type.kind == gl::Type::Kind::Unsupported) {
    throw errorAtDeclaration(draw, declarationOf(draw, &ShaderFacts::samplers, uniform.name),
                             fmt::format("uniform \"{}\" has a type that a scene cannot give: doubles, images, atomic "
                                         "counters, subroutines, and 1D, rectangle, multisample, "
                                         "buffer and cube array samplers are not supported",
                                         uniform.name));
  }
  const std::optional<DeclaredName> member = block.empty() ? std::nullopt : declaration();
  if (auto given = member ? findThroughBlock(uniform.name, *member, block, draw) : nullptr) return given;
  const std::string root = uniform.name.substr(0, uniform.name.find_first_of(".["));
  const auto typeOf = [&](std::string_view part) {
    const std::optional<DeclaredName> declared = declaration();
    return declared ? typeOfPath(*declared, part) : nullptr;
  };
  // "lights[1].color" wins over "lights[1]", and that over "lights".
  for (size_t end = uniform.name.size(); end != std::string::npos; end = uniform.name.find_last_of(".[", end - 1)) {
    if (auto given = follow(uniform.name, end, draw, typeOf)) return given;
  }
  const auto builtIn = builtInNamed(uniform.name);
  if (builtIn && (builtIn->kind != BuiltIn::SamplerResolution || draw.textures.contains(builtIn->sampler))) {
    return std::make_shared<Value>(Value{*builtIn});
  }
  if (isOptional) return nullptr;
  // The driver keeps every member of a block, padding included.
  if (member && !member->isRead) return nullptr;
  const auto near = nearestName(root, builtInNames(), 2);
  throw errorAtDeclaration(
      draw, declaration(),
      fmt::format(R"(uniform "{}" ({}) is used but has no value; {} it in "uniforms" or with --set {}=VALUE)",
                  uniform.name, uniform.type.name(),
                  near ? fmt::format("did you mean \"{}\"? Else give", *near) : "give", root));
}

// Those of an array that are given as "NAME[2]".
std::map<int, std::shared_ptr<const Value>> givenElements(const gl::Uniform& uniform, const Draw& draw) {
  std::map<int, std::shared_ptr<const Value>> elements;
  const std::string start = uniform.name + "[";
  for (auto given = draw.uniforms.lower_bound(start); given != draw.uniforms.end() && given->first.starts_with(start);
       ++given) {
    const int index = std::atoi(&given->first[start.size()]);
    if (uniform.isArray && index < uniform.elements) elements[index] = given->second;
  }
  return elements;
}

// For an array that has no value as a whole.
void requireUsedElements(const gl::Uniform& uniform, const std::string& block,
                         const std::map<int, std::shared_ptr<const Value>>& given, const Draw& draw) {
  const std::optional<DeclaredName> declared = declarationOf(draw, &ShaderFacts::uniforms, uniform.name, block);
  const int used = declared && declared->name == uniform.name ? declared->usedLength : INT_MAX;
  for (int index = 0; index < std::min(used, uniform.elements); ++index) {
    if (given.contains(index)) continue;
    throw errorAtDeclaration(
        draw, declared,
        fmt::format(R"(uniform "{0}[{1}]" has no value; give it too, or all of "{0}")", uniform.name, index));
  }
}

const std::string& blockOf(const gl::Uniform& uniform, const Program& program) {
  static const std::string kNone;
  return uniform.block < 0 ? kNone : program.uniformBlocks[uniform.block].name;
}

}  // namespace

UniformSet::UniformSet(Program& program, const DrawSite& site) : program_(&program), entries_(program.uniforms.size()) {
  for (const gl::Block& block : program.uniformBlocks)
    blocks_.push_back({std::vector<uint32_t>((block.bytes + 3) / 4)});
  const Timeline& timeline = site.workspace.scene.timeline;
  const Moment first{timeline.firstFrame, timeline.secondsAt(timeline.firstFrame)};
  ErrorList errors;
  for (size_t index = 0; index < entries_.size(); ++index) {
    errors.attempt([&] {
      const gl::Uniform& uniform = program.uniforms[index];
      Entry& entry = entries_[index];
      entry.words = program.initial[index];
      entry.elements = givenElements(uniform, site.draw);
      const std::string& block = blockOf(uniform, program);
      entry.value = valueFor(uniform, block, !entry.words.empty() || !entry.elements.empty(), site.draw);
      if (!entry.value && entry.elements.empty()) return;
      if (!entry.value && entry.words.empty()) requireUsedElements(uniform, block, entry.elements, site.draw);
      entry.changes = entry.value && changesWithTime(*entry.value, site.draw);
      for (const auto& element : entry.elements) entry.changes |= changesWithTime(*element.second, site.draw);
      evaluate(uniform, entry, site, first);
      if (uniform.block >= 0) store(uniform, entry);
    });
  }
  errors.throwIfAny();
  for (Block& block : blocks_) {
    block.buffer =
        gl::makeBuffer(4 * block.words.size(), block.words.data(), block.changes ? GL_DYNAMIC_DRAW : GL_STATIC_DRAW);
  }
}

void UniformSet::evaluate(const gl::Uniform& uniform, Entry& entry, const DrawSite& site, const Moment& moment) {
  const std::string& block = blockOf(uniform, *program_);
  if (entry.value) evaluateUniform(*entry.value, uniform, block, site, moment, entry.words);
  const ptrdiff_t each = uniform.type.components();
  entry.words.resize(each * uniform.elements);
  std::vector<uint32_t> words;
  for (const auto& [index, value] : entry.elements) {
    evaluateUniform(*value, {fmt::format("{}[{}]", uniform.name, index), uniform.type}, block, site, moment, words);
    std::ranges::copy(words, entry.words.begin() + index * each);
  }
}

void UniformSet::store(const gl::Uniform& uniform, const Entry& entry) {
  Block& block = blocks_[uniform.block];
  block.changes |= entry.changes;
  const uint32_t* word = entry.words.data();
  for (int element = 0; element < uniform.elements; ++element) {
    for (int column = 0; column < uniform.type.columns; ++column) {
      for (int row = 0; row < uniform.type.rows; ++row) {
        const int within =
            uniform.rowMajor ? row * uniform.matrixStride + 4 * column : column * uniform.matrixStride + 4 * row;
        block.words.at((uniform.offset + element * uniform.arrayStride + within) / 4) = *word++;
      }
    }
  }
}

void UniformSet::apply(const DrawSite& site, const Moment& moment) {
  for (size_t index = 0; index < entries_.size(); ++index) {
    const gl::Uniform& uniform = program_->uniforms[index];
    Entry& entry = entries_[index];
    if (entry.changes) evaluate(uniform, entry, site, moment);
    if (uniform.block >= 0) {
      if (entry.changes) store(uniform, entry);
    } else if (program_->uploaded[index] != entry.words) {
      gl::setUniform(uniform.location, uniform.type, uniform.elements, entry.words.data());
      program_->uploaded[index] = entry.words;
    }
  }
  for (GLuint binding = 0; const Block& block : blocks_) {
    if (block.changes) gl::writeBuffer(block.buffer, 4 * block.words.size(), block.words.data());
    GL(glBindBufferBase, GL_UNIFORM_BUFFER, binding++, block.buffer.get());
  }
}

}  // namespace glshot
