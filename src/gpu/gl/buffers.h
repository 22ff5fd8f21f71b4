#pragma once

#include <functional>

#include <cstddef>

#include "gpu/gl/handle.h"

// These leave alone the binding points that drawing uses.
namespace glshot::gl {

// `content` may be null.
Buffer makeBuffer(size_t bytes, const void* content, GLenum usage);

void writeBuffer(const Buffer& buffer, size_t bytes, const void* content);

// Waits for whatever writes the buffer.
void readBuffer(const Buffer& buffer, size_t offset, size_t bytes, void* destination);

// Waits too, and lets `edit` read and change the first `bytes`.
void editBuffer(const Buffer& buffer, size_t bytes, const std::function<void(void*)>& edit);

}  // namespace glshot::gl
