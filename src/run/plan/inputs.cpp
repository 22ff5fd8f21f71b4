#include "run/plan/inputs.h"

#include <fnmatch.h>

#include <algorithm>
#include <span>
#include <utility>

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "load/models/mesh.h"
#include "run/plan/folder.h"

namespace glshot {
namespace {

std::string withoutExtension(Path path) { return path.replace_extension(); }

std::string withLowerCaseExtension(Path path) { return path.replace_extension(lowerCaseExtension(path)); }

bool isJson(const Path& path) { return lowerCaseExtension(path) == ".json" || lowerCaseExtension(path) == ".jsonc"; }

// A base for other scenes, or a schema.
bool isSupportFile(const Path& path) {
  const std::string name = lowerCase(path.filename().string());
  return name.starts_with('_') || Path(name).stem().extension() == ".schema";
}

bool isShaderOrMesh(const Path& path) { return hasShaderExtension(path) || hasMeshExtension(path); }

bool fitsPattern(const std::string& pattern, const Path& relative) {
  const bool byPath = pattern.find('/') != std::string::npos;
  const std::string wanted = withLowerCaseExtension(Path(pattern).lexically_normal());
  const std::string candidate = withLowerCaseExtension(byPath ? relative : relative.filename());
  const int flags = pattern.find("**") == std::string::npos ? FNM_PATHNAME : 0;
  return wanted == candidate || fnmatch(wanted.c_str(), candidate.c_str(), flags) == 0;
}

// A pattern of --match, and what has become of it.
struct Pattern {
  std::string text;
  bool hasSelected = false;
  std::string whyNot;  // of the first file that fits and was not taken

  // A wildcard takes in only what can be drawn: 'blur*' does not mean blur.png, nor '*.json' a base scene.
  bool selects(const Path& relative) {
    if (!fitsPattern(text, relative)) return false;
    const bool isBase = isJson(relative) && isSupportFile(relative) && !isSupportFile(text);
    if (hasInputExtension(relative) && !isBase) return hasSelected = true;
    if (whyNot.empty()) {
      whyNot =
          fmt::format("; \"{}\" fits, but is {}", relative.string(),
                      isBase ? "a base scene or a schema" : "no scene, fragment shader or model that glshot reads");
    }
    return false;
  }
};

bool isSelected(const Path& relative, std::span<Pattern> patterns) {
  if (patterns.empty()) return isJson(relative) && !isSupportFile(relative);
  return std::ranges::count_if(patterns, [&](Pattern& pattern) { return pattern.selects(relative); }) > 0;
}

Job jobFor(const std::string& path, std::string name) {
  return {.input = {path}, .label = path, .name = std::move(name)};
}

PlannedJob failedFolder(const std::string& folder, const Error& error) {
  return {jobFor(folder, folder), {.errors = error.diagnostics()}};
}

Error noMatch(const std::string& folder, const Pattern& pattern) {
  std::string hint = pattern.whyNot;
  if (hint.empty() && pattern.text.find(',') != std::string::npos) hint = "; give --match once for each pattern";
  if (hint.empty() && pattern.text.find('/') != std::string::npos)
    hint = "; a path starts inside the folder and ends in a file's name";
  return badInput(Location::ofFile(folder), "no input in the folder matches \"{}\"{}", pattern.text, hint);
}

Error noScene(const std::string& folder, std::span<const Path> passedOver) {
  const Location where = Location::ofFile(folder);
  if (passedOver.empty()) return badInput(where, "the folder holds no scene");
  // A .glsl file is often only included.
  const auto drawn = std::ranges::find_if(passedOver, [](const Path& file) { return file.extension() != ".glsl"; });
  return badInput(where, "the folder holds no scene; choose its shaders or meshes with --match, as in --match '*{}'",
                  drawn == passedOver.end() ? ".glsl" : drawn->extension().string());
}

void addFolder(const std::string& folder, std::span<Pattern> patterns, Inputs& inputs) {
  const size_t jobsBefore = inputs.jobs.size();
  const size_t passedOverBefore = inputs.passedOver.size();
  try {
    const FolderListing listing = listFolder(folder);
    inputs.folders.insert(inputs.folders.end(), listing.folders.begin(), listing.folders.end());
    for (const std::string& relative : listing.files) {
      if (isSelected(relative, patterns)) {
        inputs.jobs.push_back({jobFor(Path(folder) / relative, withoutExtension(relative))});
        inputs.jobs.back().job.folder = folder;
      } else if (isShaderOrMesh(relative)) {
        inputs.passedOver.push_back(Path(folder) / relative);
      }
    }
    // A pattern may well pick from one folder of several.
    if (inputs.jobs.size() == jobsBefore && patterns.empty()) {
      throw noScene(folder, std::span(inputs.passedOver).subspan(passedOverBefore));
    }
  } catch (const Error& error) {
    inputs.jobs.push_back(failedFolder(folder, error));
  }
}

// One image from each --texture folder.
struct TextureChoice {
  std::string name;  // what it adds to NAME
  std::map<std::string, std::string> textures;
};

std::vector<std::string> imagesBelow(const std::string& folder, Inputs& inputs) {
  FolderListing listing = listFolder(folder);
  inputs.folders.insert(inputs.folders.end(), listing.folders.begin(), listing.folders.end());
  keepImages(folder, listing.files, inputs.warnings);
  if (listing.files.empty()) throw badInput(Location::ofFile(folder), "the folder holds no image");
  return listing.files;
}

// One empty choice where no --texture is a folder.
std::vector<TextureChoice> textureChoices(const Overrides& overrides, Inputs& inputs) {
  std::map<std::string, std::vector<std::string>> imagesBySampler;
  size_t combinations = 1;
  for (const auto& [sampler, folder] : overrides.textures) {
    if (!isFolder(folder)) continue;
    imagesBySampler[sampler] = imagesBelow(folder, inputs);
    combinations *= imagesBySampler[sampler].size();
    if (combinations <= limits::kTextureCombinations) continue;
    throw badInput({}, "the --texture folders give more than the limit of {} combinations",
                   limits::kTextureCombinations);
  }
  std::vector<TextureChoice> choices(1);
  for (const auto& [sampler, images] : imagesBySampler) {
    for (const TextureChoice& earlier : std::exchange(choices, {})) {
      for (const std::string& image : images) {
        TextureChoice& choice = choices.emplace_back(earlier);
        choice.name += "/" + withoutExtension(image);
        choice.textures[sampler] = Path(overrides.textures.at(sampler)) / image;
      }
    }
  }
  return choices;
}

std::vector<PlannedJob> overEach(const std::vector<PlannedJob>& bases, const std::vector<TextureChoice>& choices) {
  std::vector<PlannedJob> jobs;
  jobs.reserve(bases.size() * choices.size());
  for (const PlannedJob& base : bases) {
    for (const TextureChoice& choice : choices) {
      Job& job = jobs.emplace_back(base).job;
      job.name += job.imageName = choice.name;
      job.textures = choice.textures;
      if (!base.plan.errors.empty()) break;
    }
  }
  return jobs;
}

void warnOfIdleOptions(const RunOptions& options, const Destination& destination, Diagnostics& warnings) {
  const OutputOptions& output = options.output;
  const OutputOptions defaults;
  const std::optional<ImageFormat> format = imageFormatNamed(destination.format);
  const auto warnIf = [&](bool isIdle, std::string_view option, std::string_view reason) {
    if (isIdle) warnings.push_back(warning({}, "{} has no effect: {}", option, reason));
  };
  const std::string type = "the output is " + destination.format;
  const bool isOtherFormat =
      output.format && *output.format != destination.format && (!format || imageFormatNamed(*output.format) != format);
  warnIf(isOtherFormat, "--format", "the name given to -o decides the type");
  warnIf(output.quality != defaults.quality && format != ImageFormat::Jpeg, "--quality", type);
  warnIf(output.bits != defaults.bits && (format == ImageFormat::Hdr || format == ImageFormat::Exr), "--bits", type);
  warnIf(output.compression != defaults.compression && format != ImageFormat::Png && format != ImageFormat::Exr &&
             format != ImageFormat::Jpeg,
         "--compression", type);
  warnIf(output.resume && destination.kind == Destination::Kind::Stream, "--resume", "the output is a stream");
  for (const std::string& folder : options.overrides.includeFolders)
    warnIf(!isFolder(folder), "-I " + folder, "there is no such folder");
}

}  // namespace

bool hasInputExtension(const Path& path) { return isJson(path) || isShaderOrMesh(path); }

Inputs expandInputs(const RunOptions& options) {
  Inputs inputs;
  std::vector<Pattern> patterns;
  patterns.reserve(options.match.size());
  for (const std::string& text : options.match) patterns.push_back({text});
  for (const std::string& input : options.inputs) {
    if (isFolder(input)) {
      addFolder(input, patterns, inputs);
    } else {
      inputs.jobs.push_back({jobFor(input, Path(input).stem())});
    }
  }
  const auto folder = std::ranges::find_if(options.inputs, isFolder);
  for (const Pattern& pattern : patterns) {
    if (folder == options.inputs.end())
      throw badInput({}, "--match \"{}\" chooses among a folder's files, and no input is a folder", pattern.text);
    if (!pattern.hasSelected) inputs.jobs.push_back(failedFolder(*folder, noMatch(*folder, pattern)));
  }
  const std::vector<TextureChoice> choices = textureChoices(options.overrides, inputs);
  const InputCount count = inputs.jobs.size() * choices.size() > 1 ? InputCount::Several
                           : inputs.folders.empty()                ? InputCount::OneFile
                                                                   : InputCount::OneFromFolder;
  const Destination destination = chooseDestination(options.output.path, options.output.format, count);
  warnOfIdleOptions(options, destination, inputs.warnings);
  for (PlannedJob& planned : inputs.jobs) planned.job.destination = destination;
  // A second list of jobs would stay in the memory of every worker, which is forked from this process.
  if (!choices.front().textures.empty()) inputs.jobs = overEach(inputs.jobs, choices);
  return inputs;
}

}  // namespace glshot
