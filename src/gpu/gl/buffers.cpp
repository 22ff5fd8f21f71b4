#include "gpu/gl/buffers.h"

#include <cstring>

#include "base/error.h"

namespace glshot::gl {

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
  GL(glBindBuffer, GL_COPY_READ_BUFFER, buffer.get());
  const void* mapped = GL(glMapBufferRange, GL_COPY_READ_BUFFER, offset, bytes, GL_MAP_READ_BIT);
  if (mapped) std::memcpy(destination, mapped, bytes);
  // A false result means that the content was damaged while it was mapped.
  const bool intact = mapped && GL(glUnmapBuffer, GL_COPY_READ_BUFFER) == GL_TRUE;
  throwIfError("reading a buffer");
  if (!intact) throw environmentFailure({}, "the driver could not read a buffer back");
}

}  // namespace glshot::gl
