#include "run/plan/destination.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <cstring>

#include "base/file.h"
#include "base/text.h"
#include "image/encode.h"

namespace glshot {
namespace {

constexpr int kFrameDigits = 4;
constexpr size_t kMostWidthLetters = 3;

bool isFormat(std::string_view format) { return isVideoFormat(format) || imageFormatNamed(format); }

// Finds %d, %03d or ffmpeg's %3d in the file's name. Any other % is text: "100%.png", "50%done.png", "a%20d.png".
Numbered splitAtFrameNumber(const std::string& stem) {
  for (size_t at = stem.find('%', stem.rfind('/') + 1); at != std::string::npos; at = stem.find('%', at + 1)) {
    const size_t width = std::strspn(&stem[at + 1], "0123456789");
    const char* const rest = &stem[at + 1 + width];
    if (width > kMostWidthLetters || *rest != 'd') continue;
    if (stem[at + 1] != '0' && (width > 1 || std::isalpha(static_cast<unsigned char>(rest[1])) != 0)) continue;
    return {stem.substr(0, at), std::max(1, std::atoi(&stem[at + 1])), rest + 1};
  }
  return {stem};
}

Destination fileNamed(const std::string& output, const std::string& extension, const std::string& format) {
  const std::string stem = output.substr(0, output.size() - extension.size());
  return {Destination::Kind::File, isVideoFormat(format) ? Numbered{stem} : splitAtFrameNumber(stem), extension,
          format};
}

}  // namespace

std::string Numbered::at(int frame) const {
  return digits == 0 ? before + after : fmt::format("{}{:0{}}{}", before, frame, digits, after);
}

Numbered numberedName(std::string name, bool isSequence) {
  if (!isSequence) return {std::move(name)};
  return {std::move(name) + "_", kFrameDigits};
}

bool isVideoFormat(std::string_view format) {
  return format == "mp4" || format == "webm" || format == "mov" || format == "gif";
}

bool Destination::isVideo() const { return isVideoFormat(format); }

Numbered Destination::pathOf(std::string_view name, std::string_view suffix, bool isSequence) const {
  if (kind == Kind::Stream) return stem;
  if (stem.digits != 0) return {stem.before, stem.digits, fmt::format("{}{}{}", stem.after, suffix, extension)};
  Numbered path = numberedName(fmt::format("{}{}{}", stem.before, kind == Kind::Folder ? name : "", suffix),
                               isSequence && !isVideo());
  path.after = extension;
  return path;
}

bool Destination::spellsOut(const Numbered& path) const {
  return kind != Kind::Folder && path == Numbered{stem.before, stem.digits, stem.after + extension};
}

void requireFolderName(const Path& folder, std::string_view why, const Location& namedAt) {
  const std::string extension = lowerCaseExtension(folder);
  if (extension.empty() || !isFormat(extension.substr(1)) || isFolder(folder)) return;
  throw badInput(namedAt, "\"{}\" is named like a file, but {}; name a folder", folder.string(), why);
}

Destination chooseDestination(const std::optional<std::string>& output, const std::optional<std::string>& format,
                              InputCount inputs, const Location& namedAt) {
  const std::string chosen = format.value_or("png");
  if (!output) return {Destination::Kind::Folder, {}, "." + chosen, chosen};
  if (output->empty()) throw badInput(namedAt, "the output's name is empty");

  const std::string extension = Path(*output).extension();
  const std::string named = extension.empty() ? "" : lowerCase(extension.substr(1));
  std::error_code missing;
  const std::filesystem::file_status found = std::filesystem::status(*output, missing);
  const bool isStandardOutput = *output == "-" || *output == "/dev/stdout";
  if (isStandardOutput || (is_other(found) && !isFormat(named))) {
    if (isVideoFormat(chosen)) throw badInput(namedAt, "a video needs a file: use -o NAME.{}", chosen);
    return {Destination::Kind::Stream, {isStandardOutput ? "-" : *output}, "", chosen};
  }
  if (inputs == InputCount::Several) {
    requireFolderName(
        *output, fmt::format("each input needs a file of its own (--format {} chooses their type)", named), namedAt);
  }
  if (extension.empty() || is_directory(found) || (inputs != InputCount::OneFile && !isFormat(named))) {
    return {Destination::Kind::Folder, {output->ends_with('/') ? *output : *output + "/"}, "." + chosen, chosen};
  }
  if (isFormat(named)) return fileNamed(*output, extension, named);
  if (format) return fileNamed(*output, extension, chosen);
  throw badInput(namedAt,
                 "cannot write \"{}\": use .png, .jpg, .bmp, .tga, .hdr, .exr, .mp4, .webm, .mov or .gif, or end a "
                 "folder's name with /",
                 *output);
}

}  // namespace glshot
