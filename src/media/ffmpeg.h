#pragma once

#include <cstdio>
#include <optional>
#include <string>
#include <vector>

#include "base/child.h"
#include "base/file.h"

// Running ffmpeg and ffprobe. They are programs and not libraries here, so a run with no clip pays nothing for them,
// and a decoder that crashes takes only itself down.
namespace glshot {

using Arguments = std::vector<std::string>;

void append(Arguments& arguments, const Arguments& more);

// The arguments that open `file`, and never take it for an option, an address or a list of other files.
Arguments inputArguments(const Path& file);

struct Pipe {
  Pipe();

  Descriptor reading;
  Descriptor writing;
};

class LineReader {
 public:
  explicit LineReader(Descriptor descriptor);

  // Without its end, and cut short if it is very long. Nothing once the stream has ended.
  std::optional<std::string> next();

 private:
  std::unique_ptr<FILE, int (*)(FILE*)> stream_;
};

// One run of either program. It dies with this object, and with the thread that started it.
class Ffmpeg {
 public:
  struct Descriptors {
    int input = -1;
    int output = -1;
    int third = -1;  // "pipe:3"
  };

  // `name` is the file that it works on, for messages. A program that cannot be run is Status::Environment.
  Ffmpeg(const Arguments& arguments, Descriptors descriptors, Path name);

  Ending wait() { return child_.wait(); }
  // The lines that it has printed so far.
  [[nodiscard]] std::vector<std::string> messages() const;

  // Why a program that reads has ended too early: bad input if it blames the file, else Status::Environment.
  [[nodiscard]] Error failureToRead(const Ending& ending) const;

 private:
  Child start(const Arguments& arguments, Descriptors descriptors);

  std::string program_;
  Path name_;
  Descriptor messages_;
  Child child_;
};

[[nodiscard]] Error cannotReadClip(const Path& name, std::string_view cause);

// Whether the line says that a packet of sound did not decode.
bool isDecodingError(std::string_view line);

// Bad input if ffmpeg's `messages` tell of more such packets than sound files have for harmless reasons, such as a tag
// at the end, or where two were joined.
void requireDecodedSound(std::span<const std::string> messages, const Path& name);

// The end of an error's text: the first few, each on a line of its own.
std::string quotedMessages(std::span<const std::string> messages);

// `line` is one that ffmpeg printed.
[[nodiscard]] Error damagedClip(const Path& name, std::string_view line);

}  // namespace glshot
