#include "render/draw/vertex_input.h"

#include <cmath>
#include <cstring>

#include "base/text.h"
#include "render/resources/gl_enums.h"
#include "scene/scalars.h"

namespace glshot {
namespace {

Error unfed(const gl::Variable& input, const DrawSite& site) {
  std::vector<std::string> given;
  for (const auto& [name, attribute] : site.draw.geometry->attributes) given.push_back(name);
  const auto near = nearestName(input.name, given, std::max<size_t>(2, input.name.size() / 3));
  return badInput(near ? site.draw.geometry->attributes.at(*near).where : site.draw.where,
                  "the vertex shader reads attribute \"{}\" ({}), which has no data; {}", input.name, input.type.name(),
                  near ? fmt::format("is \"{}\" meant to be it?", *near) : "give it in \"layout\" or \"attributes\"");
}

// A tightly packed copy of the attribute's numbers, each put in its place by store(source, destination).
template <typename Store>
void repack(Attribute& attribute, ScalarType type, const Store& store) {
  const std::string& data = *attribute.data;
  const size_t width = bytesOf(attribute.type);
  std::string packed;
  for (size_t row = attribute.offset; row + width * attribute.size <= data.size(); row += attribute.stride) {
    for (int component = 0; component < attribute.size; ++component) {
      packed.resize(packed.size() + bytesOf(type));
      store(&data[row + width * component], &packed[packed.size() - bytesOf(type)]);
    }
  }
  attribute.data = std::make_shared<std::string>(std::move(packed));
  attribute.type = type;
  attribute.offset = 0;
  attribute.stride = bytesOf(type) * attribute.size;
}

// GL leaves an integer input undefined unless it gets integers of its own sign, and "type" defaults to float.
void matchIntegerInput(const gl::Variable& input, Attribute& attribute) {
  const ScalarType given = attribute.type;
  const bool isFloat = given == ScalarType::Float || given == ScalarType::Half;
  const bool isSigned = given == ScalarType::Byte || given == ScalarType::Short || given == ScalarType::Int;
  const bool wantsSigned = input.type.scalar == gl::Scalar::Int;
  if (!isFloat && !attribute.normalized && isSigned == wantsSigned) return;
  if (!attribute.data || (attribute.normalized && !isFloat)) {
    throw badInput(attribute.where,
                   R"(attribute "{}" is declared as {}, so its data needs {} integer "type" that is not "normalized")",
                   input.name, input.type.name(), wantsSigned ? "a signed" : "an unsigned");
  }
  const double exactBelow = given == ScalarType::Half ? 0x1p11 : isFloat ? 0x1p24 : 0x1p31;
  repack(attribute, wantsSigned ? ScalarType::Int : ScalarType::UInt, [&](const char* source, char* destination) {
    const double number = loadNumber(source, given);
    const bool whole = number == std::trunc(number) && (number >= 0 || wantsSigned);
    if (!whole || std::abs(number) >= exactBelow) {
      throw badInput(attribute.where, "attribute \"{}\" is declared as {}, and is given {}{}", input.name,
                     input.type.name(),
                     isFloat ? fmt::format("the float {}", static_cast<float>(number)) : fmt::format("{}", number),
                     whole && isFloat ? R"(, which may have been rounded; set its "type" to "int" or "uint")" : "");
    }
    const auto integer = static_cast<int32_t>(number);
    std::memcpy(destination, &integer, sizeof integer);
  });
}

// GL needs each number to start at a multiple of its size, and a file's need not.
void align(const gl::Variable& input, Attribute& attribute) {
  const size_t width = bytesOf(attribute.type);
  if (attribute.offset % width == 0 && attribute.stride % width == 0) return;
  if (!attribute.data) {
    throw badInput(attribute.where,
                   R"(attribute "{}" comes from a buffer, so its "offset" and "stride" must be multiples of {})",
                   input.name, width);
  }
  repack(attribute, attribute.type,
         [&](const char* source, char* destination) { std::memcpy(destination, source, width); });
}

void feed(const gl::Variable& input, Attribute attribute, Workspace& workspace) {
  const bool wantsIntegers = input.type.scalar != gl::Scalar::Float;
  if (wantsIntegers) matchIntegerInput(input, attribute);
  align(input, attribute);
  const int columns = input.type.columns;
  if (columns > 1 ? attribute.size != input.type.components() : attribute.size > 4) {
    throw badInput(attribute.where, "attribute \"{}\" is declared as {}, and is given {} a vertex", input.name,
                   input.type.name(), counted(attribute.size, "number"));
  }
  GL(glBindBuffer, GL_ARRAY_BUFFER,
     attribute.buffer ? workspace.buffers[*attribute.buffer].get() : workspace.shared.bufferOf(attribute.data));
  const int rows = attribute.size / columns;
  for (int column = 0; column < columns; ++column) {
    const GLuint location = input.location + column;
    const void* start = gl::bufferOffset(attribute.offset + bytesOf(attribute.type) * rows * column);
    GL(glEnableVertexAttribArray, location);
    wantsIntegers ? GL(glVertexAttribIPointer, location, rows, toGl(attribute.type), attribute.stride, start)
                  : GL(glVertexAttribPointer, location, rows, toGl(attribute.type), attribute.normalized,
                       attribute.stride, start);
    if (attribute.divisor != 0) GL(glVertexAttribDivisor, location, attribute.divisor);
  }
}

// Past the driver's limit, which may be as low as 2^24 - 1, an index draws anything.
void checkIndices(const Indices& indices, const DrawSite& site) {
  const gl::Capabilities& driver = site.workspace.context.driver;
  if (indices.type != ScalarType::UInt || driver.largestIndex >= UINT32_MAX) return;
  for (size_t at = 0; at < indices.data->size(); at += sizeof(uint32_t)) {
    driver.requireAtMost(std::llround(loadNumber(&(*indices.data)[at], indices.type)), driver.largestIndex, "an index",
                         site.draw.where);
  }
}

}  // namespace

gl::VertexArray makeVertexArray(const Program& program, const DrawSite& site) {
  const Geometry& geometry = *site.draw.geometry;
  gl::VertexArray array = gl::VertexArray::create();
  site.workspace.context.state.bindVertexArray(array.get());
  ErrorList errors;
  for (const gl::Variable& input : program.attributes) {
    errors.attempt([&] {
      const auto found = geometry.attributes.find(input.name);
      if (found == geometry.attributes.end()) throw unfed(input, site);
      if (!found->second.constant) feed(input, found->second, site.workspace);
    });
  }
  if (geometry.indices) {
    errors.attempt([&] { checkIndices(*geometry.indices, site); });
    GL(glBindBuffer, GL_ELEMENT_ARRAY_BUFFER, site.workspace.shared.bufferOf(geometry.indices->data));
  }
  site.workspace.context.state.bindVertexArray(0);
  errors.throwIfAny();
  return array;
}

std::string vertexArrayKey(const Program& program, const Geometry& geometry) {
  std::string key;
  const auto add = [&]<typename... Values>(Values... values) {
    (key.append(reinterpret_cast<const char*>(&values), sizeof(Values)), ...);
  };
  const auto address = [](const void* object) { return object; };
  add(address(&program), address(geometry.indices ? geometry.indices->data.get() : nullptr));
  for (const gl::Variable& input : program.attributes) {
    const auto found = geometry.attributes.find(input.name);
    add(found == geometry.attributes.end());
    if (found == geometry.attributes.end() || found->second.constant) {
      add(size_t{0});
    } else {
      const Attribute& data = found->second;
      add(data.stride, address(data.data.get()), data.buffer.value_or(0), data.type, data.size, data.normalized,
          data.offset, data.divisor);
    }
  }
  return key;
}

ConstantAttributes::ConstantAttributes(const Program& program, const DrawSite& site) {
  for (const gl::Variable& input : program.attributes) {
    const auto found = site.draw.geometry->attributes.find(input.name);
    if (found == site.draw.geometry->attributes.end() || !found->second.constant) continue;
    const Value& value = *found->second.constant;
    constants_.push_back(
        {&input, &value, changesWithTime(value, site.draw), evaluateAttribute(value, input, site, {})});
  }
}

void ConstantAttributes::apply(const DrawSite& site, const Moment& moment) {
  for (Constant& constant : constants_) {
    const gl::Variable& input = *constant.attribute;
    if (constant.changes) constant.words = evaluateAttribute(*constant.value, input, site, moment);
    for (int column = 0; column < input.type.columns; ++column) {
      const uint32_t* words = &constant.words[size_t{4} * column];
      switch (input.type.scalar) {
        case gl::Scalar::Int: GL(glVertexAttribI4iv, input.location, reinterpret_cast<const GLint*>(words)); break;
        case gl::Scalar::UInt: GL(glVertexAttribI4uiv, input.location, words); break;
        default: GL(glVertexAttrib4fv, input.location + column, reinterpret_cast<const GLfloat*>(words));
      }
    }
  }
}

}  // namespace glshot
