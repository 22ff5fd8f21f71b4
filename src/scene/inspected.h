#pragma once

#include "scene/scene.h"

// Copies of a scene whose programs report what they do.
namespace glshot {

// Whether a shader calls glshot's assert.
bool hasAsserts(const Scene& scene);

// Each program that holds code of the user's gets `inspection`.
Scene inspected(const Scene& scene, const Inspection& inspection);

// Draws as little as leads to `passes` in `frame`, and inspects those then. With `pixel`, which counts from the bottom
// left, they draw nothing else.
Scene inspectedAt(const Scene& scene, const Inspection& inspection, std::span<const size_t> passes, int frame,
                  std::optional<Rect> pixel);

}  // namespace glshot
