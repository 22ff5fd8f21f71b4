#include "media/soundtrack.h"

#include <cmath>

namespace glshot {

Soundtrack soundtrackOf(const Playback& playback, double sceneSeconds) {
  const MediaClip& clip = *playback.clip;
  const auto* video = std::get_if<VideoStream>(&clip.content);
  return {clip.files.front(),
          clip.name,
          clip.soundStream.value(),
          video != nullptr ? std::optional(video->firstSeconds) : std::nullopt,
          clip.times.seconds,
          playback.loop,
          playback.secondsAt(sceneSeconds)};
}

Arguments soundtrackArguments(const Soundtrack& track, double seconds) {
  constexpr int kRate = 48000;  // which both AAC and Opus take
  const auto samplesIn = [](double time) { return std::llround(time * kRate); };
  const double from = std::max(track.from, -seconds);
  // Gaps in the sound, and one between the picture's start and its own, are filled with silence.
  std::string filters = fmt::format(
      "[1:{}]asetpts=PTS-{},aresample={}:async=1:first_pts=0,aformat=channel_layouts=mono|stereo,apad,atrim=end_sample="
      "{}",
      track.stream, track.origin ? fmt::format("({:.6f})/TB", *track.origin) : "STARTPTS", kRate,
      samplesIn(track.length));
  // This holds one turn in memory, so it is left out where it would do nothing.
  if (track.loops && samplesIn(from + seconds) > samplesIn(track.length) + 1)
    filters += fmt::format(",aloop=-1:size={}", samplesIn(track.length));
  if (from < 0) filters += fmt::format(",adelay={}S:all=1", samplesIn(-from));
  const int64_t first = samplesIn(std::max(from, 0.0));
  filters += fmt::format(",apad,atrim=start_sample={}:end_sample={},asetpts=N/SR/TB[sound]", first,
                         first + samplesIn(seconds));

  Arguments arguments{"-copyts"};
  append(arguments, inputArguments(track.file));
  // A clip's place and date are not the new video's.
  append(arguments,
         {"-filter_complex", filters, "-map", "0:v", "-map", "[sound]", "-map_metadata", "-1", "-map_chapters", "-1"});
  return arguments;
}

}  // namespace glshot
