#include "gpu/gl/buffers.h"

#include <cstring>

#include "base/error.h"

namespace glshot::gl {
namespace {

void withMapped(const Buffer& buffer, size_t offset, size_t bytes, GLbitfield access,
                const std::function<void(void*)>& use) {
  GL(glBindBuffer, GL_COPY_READ_BUFFER, buffer.get());
  void* mapped = GL(glMapBufferRange, GL_COPY_READ_BUFFER, offset, bytes, access);
  if (mapped) use(mapped);
  // A false result means that the content was damaged while it was mapped.
  const bool intact = mapped && GL(glUnmapBuffer, GL_COPY_READ_BUFFER) == GL_TRUE;
  throwIfError("reading a buffer");
  if (!intact) throw environmentFailure({}, "the driver could not read a buffer back");
}

}  // namespace

Buffer makeBuffer(size_t bytes, const void* content, GLenum usage) {
  Buffer buffer = Buffer::create();
  GL(glBindBuffer, GL_COPY_WRITE_BUFFER, buffer.get());
  GL(glBufferData, GL_COPY_WRITE_BUFFER, bytes, content, usage);
  return buffer;
}

void writeBuffer(const Buffer& buffer, size_t bytes, const void* content) {
  GL(glBindBuffer, GL_COPY_WRITE_BUFFER, buffer.get());
  GL(glBufferSubData, GL_COPY_WRITE_BUFFER, 0, bytes, content);
}

void readBuffer(const Buffer& buffer, size_t offset, size_t bytes, void* destination) {
  withMapped(buffer, offset, bytes, GL_MAP_READ_BIT, [&](void* content) { std::memcpy(destination, content, bytes); });
}

void editBuffer(const Buffer& buffer, size_t bytes, const std::function<void(void*)>& edit) {
  withMapped(buffer, 0, bytes, GL_MAP_READ_BIT | GL_MAP_WRITE_BIT, edit);
}

}  // namespace glshot::gl
