#pragma once

#include "media/clip.h"

// Sound as a texture.
namespace glshot {

constexpr Size kSoundTextureSize{512, 2};

// Decodes all of the clip's sound. Bad input if it is damaged.
SoundSamples decodeSound(const MediaClip& clip, double statedSeconds);

// Gives Shadertoy's texture as a grey picture: the waveform, and below it the spectrum. Both are what Web Audio's
// AnalyserNode gives with its default settings, asked 60 times a second.
std::unique_ptr<FrameReader> makeSoundReader(const Playback& playback);

}  // namespace glshot
