#include "render/draw/uniform_set.h"

#include <algorithm>

#include "base/text.h"
#include "gpu/gl/buffers.h"

namespace glshot {
namespace {

const Value& memberOf(const Value& value, std::string_view parent, const std::string& member, const Draw& draw) {
  const auto* members = std::get_if<Value::Members>(&value.content);
  if (!members) throw badInput(value.where, "uniform \"{}\" is a struct; give an object with \"{}\"", parent, member);
  const Value* found = nullptr;
  for (const auto& [name, content] : *members) {
    if (name == member) {
      found = &content;
    } else if (draw.program->timesMentioned(name) == 0) {
      const bool near = nearestName(name, {&member, 1}, 2).has_value();
      throw badInput(content.where, "uniform \"{}\" has no member \"{}\"{}", parent, name,
                     near ? suggestion(name, {&member, 1}) : "");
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

// Follows a name such as "lights[1].color" from the draw's uniform "lights".
std::shared_ptr<const Value> findValue(const std::string& name, const Draw& draw) {
  size_t end = name.find_first_of(".[");
  const auto root = draw.uniforms.find(name.substr(0, end));
  if (root == draw.uniforms.end()) return nullptr;
  const Value* value = root->second.get();
  for (size_t start = end; start != std::string::npos; start = end) {
    end = name.find_first_of(".[", start + 1);
    const std::string step = name.substr(start + 1, end - start - 1);
    const std::string_view parent = std::string_view(name).substr(0, start);
    value = name[start] == '.' ? &memberOf(*value, parent, step, draw) : &elementOf(*value, parent, std::stoul(step));
  }
  return {root->second, value};
}

// Null for one that needs none.
std::shared_ptr<const Value> valueFor(const gl::Uniform& uniform, const Draw& draw) {
  if (uniform.type.kind == gl::Type::Kind::Unsupported) {
    throw badInput(placeOfUniform(draw, uniform.name),
                   "uniform \"{}\" has a type that a scene cannot give: images, atomic counters, and multisample, "
                   "buffer and cube array samplers are not supported",
                   uniform.name);
  }
  if (auto given = findValue(uniform.name, draw)) return given;
  const auto builtIn = builtInNamed(uniform.name);
  if (builtIn && (builtIn->kind != BuiltIn::SamplerResolution || draw.textures.contains(builtIn->sampler))) {
    return std::make_shared<Value>(Value{*builtIn});
  }
  const std::string root = uniform.name.substr(0, uniform.name.find_first_of(".["));
  // The driver keeps every member of a block, padding included.
  if (uniform.block >= 0 && draw.program->timesMentioned(root) == 1) return nullptr;
  const auto near = nearestName(root, builtInNames(), 2);
  throw badInput(
      placeOfUniform(draw, root), "uniform \"{}\" ({}) is used but has no value; {}", uniform.name, uniform.type.name(),
      near ? fmt::format("did you mean \"{}\"? Else give it in \"uniforms\" or with --set {}=VALUE", *near, root)
           : fmt::format("give it in \"uniforms\" or with --set {}=VALUE", root));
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
      entry.value = valueFor(uniform, site.draw);
      if (!entry.value) return;
      entry.changes = changesWithTime(*entry.value, site.draw);
      evaluateUniform(*entry.value, uniform, site, first, entry.words);
      if (uniform.block >= 0) store(uniform, entry);
    });
  }
  errors.throwIfAny();
  for (Block& block : blocks_) {
    block.buffer =
        gl::makeBuffer(4 * block.words.size(), block.words.data(), block.changes ? GL_DYNAMIC_DRAW : GL_STATIC_DRAW);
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
    if (entry.changes) evaluateUniform(*entry.value, uniform, site, moment, entry.words);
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
