#include "run/plan/inputs.h"

#include <fnmatch.h>

#include <algorithm>
#include <span>
#include <utility>

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "image/decode.h"
#include "load/models/mesh.h"
#include "run/plan/folder.h"

namespace glshot {
namespace {

std::string withoutExtension(Path path) { return path.replace_extension(); }

std::string withLowerCaseExtension(Path path) { return path.replace_extension(lowerCaseExtension(path)); }

bool isJson(const Path& path) { return lowerCaseExtension(path) == ".json"; }

// A base for other scenes, or a schema.
bool isSupportFile(const Path& path) {
  const std::string name = lowerCase(path.filename().string());
  return name.starts_with('_') || name.ends_with(".schema.json");
}

bool isShaderOrMesh(const Path& path) { return hasShaderExtension(path) || hasMeshExtension(path); }

bool isSelected(const Path& relative, const std::vector<std::string>& patterns) {
  if (patterns.empty()) return isJson(relative) && !isSupportFile(relative);
  return std::ranges::any_of(patterns, [&](const std::string& pattern) { return matchesPattern(pattern, relative); });
}

Job jobFor(const std::string& path, std::string name) {
  return {.input = {path}, .label = path, .name = std::move(name)};
}

PlannedJob failedFolder(const std::string& folder, const Error& error) {
  return {jobFor(folder, folder), {.errors = error.diagnostics()}};
}

Error noMatch(const std::string& folder, const std::vector<std::string>& patterns) {
  const std::string all = join(patterns, "\" or \"");
  std::string hint;
  if (all.find('/') != std::string::npos) hint = "; a path starts inside the folder and ends in a file's name";
  if (all.find(',') != std::string::npos) hint = "; give --match once for each pattern";
  return badInput(Location::ofFile(folder), "no input in the folder matches \"{}\"{}", all, hint);
}

Error noScene(const std::string& folder, std::span<const Path> passedOver) {
  const Location where = Location::ofFile(folder);
  if (passedOver.empty()) return badInput(where, "the folder holds no scene");
  // A .glsl file is often only included.
  const auto drawn = std::ranges::find_if(passedOver, [](const Path& file) { return file.extension() != ".glsl"; });
  return badInput(where, "the folder holds no scene; choose its shaders or meshes with --match, as in --match '*{}'",
                  drawn == passedOver.end() ? ".glsl" : drawn->extension().string());
}

void addFolder(const std::string& folder, const std::vector<std::string>& patterns, Inputs& inputs) {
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

std::vector<std::string> imagesBelow(const std::string& folder, std::vector<Path>& foldersWalked) {
  FolderListing listing = listFolder(folder);
  foldersWalked.insert(foldersWalked.end(), listing.folders.begin(), listing.folders.end());
  std::erase_if(listing.files, [](const std::string& file) { return !hasImageExtension(file); });
  if (listing.files.empty()) throw badInput(Location::ofFile(folder), "the folder holds no image");
  return listing.files;
}

// One empty choice where no --texture is a folder.
std::vector<TextureChoice> textureChoices(const Overrides& overrides, std::vector<Path>& foldersWalked) {
  std::map<std::string, std::vector<std::string>> imagesBySampler;
  size_t combinations = 1;
  for (const auto& [sampler, folder] : overrides.textures) {
    if (!isFolder(folder)) continue;
    imagesBySampler[sampler] = imagesBelow(folder, foldersWalked);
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
      job.name += choice.name;
      job.textures = choice.textures;
      if (!base.plan.errors.empty()) break;
    }
  }
  return jobs;
}

}  // namespace

bool hasInputExtension(const Path& path) { return isJson(path) || isShaderOrMesh(path); }

bool matchesPattern(const std::string& pattern, const Path& relative) {
  // A wildcard takes in only what can be drawn: 'blur*' does not mean blur.png, nor '*.json' a base scene.
  if (!hasInputExtension(relative)) return false;
  if (isJson(relative) && isSupportFile(relative) && !isSupportFile(pattern)) return false;

  const bool byPath = pattern.find('/') != std::string::npos;
  const std::string wanted = withLowerCaseExtension(Path(pattern).lexically_normal());
  const std::string candidate = withLowerCaseExtension(byPath ? relative : relative.filename());
  const int flags = pattern.find("**") == std::string::npos ? FNM_PATHNAME : 0;
  return wanted == candidate || fnmatch(wanted.c_str(), candidate.c_str(), flags) == 0;
}

Inputs expandInputs(const RunOptions& options) {
  Inputs inputs;
  for (const std::string& input : options.inputs) {
    if (isFolder(input)) {
      addFolder(input, options.match, inputs);
    } else {
      inputs.jobs.push_back({jobFor(input, Path(input).stem())});
    }
  }
  if (inputs.jobs.empty()) {
    inputs.jobs.push_back(failedFolder(options.inputs[0], noMatch(options.inputs[0], options.match)));
  }

  const std::vector<TextureChoice> choices = textureChoices(options.overrides, inputs.folders);
  const Destination destination =
      chooseDestination(options.output.path, options.output.format, inputs.jobs.size() > 1 || !inputs.folders.empty());
  for (PlannedJob& planned : inputs.jobs) planned.job.destination = destination;
  // A second list of jobs would stay in the memory of every worker, which is forked from this process.
  if (!choices.front().textures.empty()) inputs.jobs = overEach(inputs.jobs, choices);
  return inputs;
}

}  // namespace glshot
