#pragma once

#include <string_view>

#include "scene/scene.h"

// What a frame inherits from the frames before it.
namespace glshot {

// Whether a frame's picture needs the earlier frames to be drawn first. The picture is the output's, or that of the
// target `fromTarget`. With `probed`, what the scene's expectations look at counts too.
bool dependsOnEarlierFrames(const Scene& scene, std::string_view fromTarget, bool probed);

// The same for any surface or buffer, shown or not.
bool carriesAnythingOver(const Scene& scene);

// Whether a pass replaces every channel of every sample in every frame, so that what its surface held does not matter.
// This alone lets a clear or a replay be skipped, so it is true only where the facts prove it.
bool overwritesColor(const Scene& scene, const Pass& pass);

// A buffer that a draw on the output writes and that anything reads, if there is one. A part of such a picture cannot
// be drawn by itself.
const StorageBinding* storageSharedBetweenPixels(const Scene& scene);

}  // namespace glshot
