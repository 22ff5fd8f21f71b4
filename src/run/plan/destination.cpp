#include "run/plan/destination.h"

#include "base/file.h"
#include "base/text.h"
#include "image/encode.h"

namespace glshot {
namespace {

constexpr int kFrameDigits = 4;

bool isFormat(std::string_view format) { return isVideoFormat(format) || imageFormatNamed(format); }

Destination fileNamed(const std::string& output, const std::string& extension, const std::string& format) {
  const std::string stem = output.substr(0, output.size() - extension.size());
  return {Destination::Kind::File, isVideoFormat(format) ? Numbered{stem} : Numbered::fromPattern(stem), extension,
          format};
}

}  // namespace

Numbered numberedName(std::string name, bool isSequence) {
  if (!isSequence) return {std::move(name)};
  return {std::move(name) + "_", kFrameDigits};
}

bool isVideoFormat(std::string_view format) {
  return format == "mp4" || format == "webm" || format == "mov" || format == "gif";
}

bool Destination::isVideo() const {
  return isVideoFormat(format) || ((format == "webp" || format == "apng") && kind != Kind::Stream && stem.digits == 0);
}

bool Destination::holdsSound() const { return isVideoFormat(format) && format != "gif"; }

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
  throw badInput(
      namedAt,
      "cannot write \"{}\": use .png, .jpg, .webp, .bmp, .tga, .hdr, .exr, .mp4, .webm, .mov, .gif or .apng, or end a "
      "folder's name with /",
      *output);
}

}  // namespace glshot
