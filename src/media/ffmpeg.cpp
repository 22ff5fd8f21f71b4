#include "media/ffmpeg.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <system_error>

#include "base/limits.h"
#include "base/text.h"

namespace glshot {

void append(Arguments& arguments, const Arguments& more) {
  arguments.insert(arguments.end(), more.begin(), more.end());
}

Arguments inputArguments(const Path& file) {
  // A WAV file that does not know its length seems to end in a broken packet. The probe refuses all other files that
  // do.
  return {"-fflags",
          "+discardcorrupt",
          "-protocol_whitelist",
          "file",
          "-format_whitelist",
          "mov,matroska,avi,ogg,mpeg,mpegts,flv,asf,ivf,yuv4mpegpipe,h264,hevc,wav,aiff,caf,mp3,aac,flac",
          "-i",
          "file:" + file.string()};
}

Pipe::Pipe() {
  std::array<int, 2> ends{};
  checked(pipe2(ends.data(), O_CLOEXEC), "pipe");
  reading = Descriptor(ends[0]);
  writing = Descriptor(ends[1]);
  fcntl(ends[1], F_SETPIPE_SZ, static_cast<int>(limits::kMebibyte));  // fewer waits; the default works too
}

LineReader::LineReader(Descriptor descriptor) : stream_(fdopen(descriptor.get(), "r"), std::fclose) {
  if (!stream_) throw std::bad_alloc();
  descriptor.release();
}

std::optional<std::string> LineReader::next() {
  std::array<char, 4096> line{};
  if (std::fgets(line.data(), line.size(), stream_.get()) == nullptr) return std::nullopt;
  return std::string(line.data(), std::strcspn(line.data(), "\n"));
}

Ffmpeg::Ffmpeg(const Arguments& arguments, Descriptors descriptors, Path name)
    : program_(arguments.front()),
      name_(std::move(name)),
      messages_(checked(memfd_create("ffmpeg", MFD_CLOEXEC), "memfd_create")),
      child_(start(arguments, descriptors)) {}

Child Ffmpeg::start(const Arguments& arguments, Descriptors descriptors) try {
  const Descriptor nothing(checked(open("/dev/null", O_RDWR | O_CLOEXEC), "open"));
  const auto orNothing = [&](int descriptor) { return descriptor < 0 ? nothing.get() : descriptor; };
  return Child::run(arguments, {orNothing(descriptors.input), orNothing(descriptors.output), messages_.get(),
                                orNothing(descriptors.third)});
} catch (const std::system_error& error) {
  throw environmentFailure(Location::ofFile(name_),
                           "cannot run {}, which \"{}\" needs: {}; install it (apt install ffmpeg)", program_,
                           name_.string(), error.code().message());
}

std::vector<std::string> Ffmpeg::messages() const {
  std::string text(std::clamp<off_t>(lseek(messages_.get(), 0, SEEK_END), 0, 16 * limits::kMebibyte), '\0');
  text.resize(std::max<ssize_t>(pread(messages_.get(), text.data(), text.size(), 0), 0));
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n')) {
    if (!line.empty()) lines.emplace_back(line);
  }
  return lines;
}

Error Ffmpeg::failureToRead(const Ending& ending) const {
  constexpr int kInterrupted = 255;
  constexpr int kCannotStart = 127;
  const std::vector<std::string> said = messages();
  if (ending.signal == 0 && ending.status != kInterrupted && ending.status != kCannotStart && !said.empty())
    return damagedClip(name_, said.front());
  // With -xerror, this is all that some versions say of a packet that does not decode.
  if (ending.status == 1) return cannotReadClip(name_, fmt::format("{} gave up on it; it may be damaged", program_));
  return environmentFailure(Location::ofFile(name_), "{} did not read all of \"{}\": it {}{}", program_, name_.string(),
                            ending.describe(), quotedMessages(said));
}

bool isDecodingError(std::string_view line) {
  const std::string words = lowerCase(line);
  return words.find("error") != std::string::npos && words.find("decod") != std::string::npos;
}

void requireDecodedSound(std::span<const std::string> messages, const Path& name) {
  constexpr int kHarmless = 2;
  if (std::ranges::count_if(messages, isDecodingError) > kHarmless) throw damagedClip(name, messages.front());
}

std::string quotedMessages(std::span<const std::string> messages) {
  constexpr size_t kMostLines = 12;
  return messages.empty() ? "" : "\n" + join(messages.first(std::min(messages.size(), kMostLines)), "\n");
}

Error cannotReadClip(const Path& name, std::string_view cause) {
  return badInput(Location::ofFile(name), "cannot read \"{}\": {}", name.string(), cause);
}

Error damagedClip(const Path& name, std::string_view line) {
  // What comes first is "[h264 @ 0x55d0]", "[error]" or the file's name.
  while (line.starts_with('[') && line.find("] ") != std::string_view::npos) line.remove_prefix(line.find("] ") + 2);
  if (line.starts_with("file:")) line.remove_prefix(std::min(line.rfind(": ") + 2, line.size()));
  return cannotReadClip(name, fmt::format("the file is cut short or damaged (ffmpeg says: {})", line));
}

}  // namespace glshot
