#include "run/plan/inputs.h"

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

bool isProjectFile(const Path& path) { return path.filename() == kProjectFileName; }

// A pattern of --match, and what has become of it.
struct Pattern {
  std::string text;
  bool hasSelected = false;
  std::string whyNot;  // of the first file that fits and was not taken

  // For a file that fits. A wildcard takes in only what can be drawn: 'blur*' does not mean blur.png, nor '*.json' a
  // base scene.
  bool selects(const Path& relative) {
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

// Chooses among the files of input folders.
class Selector {
 public:
  explicit Selector(const RunOptions& options) : isProjects_(options.isFromProject("match")) {
    for (const std::string& text : options.match) {
      patterns_.push_back({text});
      wildcards_.add(withLowerCaseExtension(text));
    }
    if (!isProjects_) return;
    for (const std::string& input : options.project->inputs) {
      if (isFolder(input)) suiteFolders_.push_back(realPath(input));
    }
  }

  [[nodiscard]] bool hasPatterns() const { return !patterns_.empty(); }
  // A project's patterns are written for its whole suite, and mean the same in a run of a part.
  [[nodiscard]] bool isProjects() const { return isProjects_; }

  bool selects(const Path& realFolder, Path relative) {
    if (isProjectFile(relative)) return false;
    if (patterns_.empty()) return isJson(relative) && !isSupportFile(relative);
    const auto suite =
        std::ranges::find_if(suiteFolders_, [&](const Path& one) { return isWithin(realFolder / relative, one); });
    if (suite != suiteFolders_.end()) relative = (realFolder / relative).lexically_relative(*suite);
    const auto takesIt = [&](size_t pattern) { return patterns_[pattern].selects(relative); };
    return std::ranges::count_if(wildcards_.fitting(withLowerCaseExtension(relative)), takesIt) > 0;
  }

  // Call last.
  std::vector<Pattern> idlePatterns() {
    for (const Path& folder : suiteFolders_) {
      if (std::ranges::all_of(patterns_, &Pattern::hasSelected)) break;
      for (const std::string& relative : listFolder(folder).files) selects(folder, relative);
    }
    std::erase_if(patterns_, [](const Pattern& pattern) { return pattern.hasSelected; });
    return patterns_;
  }

 private:
  bool isProjects_;
  std::vector<Pattern> patterns_;
  Wildcards wildcards_;
  std::vector<Path> suiteFolders_;
};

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
  return badInput(Location::ofFile(folder), "no input in the {} matches \"{}\"{}",
                  isProjectFile(folder) ? "suite" : "folder", pattern.text, hint);
}

Error noScene(const std::string& folder, std::span<const Path> passedOver) {
  const Location where = Location::ofFile(folder);
  if (passedOver.empty()) return badInput(where, "the folder holds no scene");
  // A .glsl file is often only included.
  const auto drawn = std::ranges::find_if(passedOver, [](const Path& file) { return file.extension() != ".glsl"; });
  return badInput(where, "the folder holds no scene; choose its shaders or meshes with --match, as in --match '*{}'",
                  drawn == passedOver.end() ? ".glsl" : drawn->extension().string());
}

void addFolder(const std::string& folder, const RunOptions& options, Selector& selector, Inputs& inputs) {
  const size_t jobsBefore = inputs.jobs.size();
  const size_t passedOverBefore = inputs.passedOver.size();
  try {
    const FolderListing listing = listFolder(folder);
    inputs.folders.insert(inputs.folders.end(), listing.folders.begin(), listing.folders.end());
    const Path real = realPath(folder);
    for (const std::string& relative : listing.files) {
      const bool isOtherProject =
          isProjectFile(relative) && !options.ignoresProject &&
          !(options.project && stampOf(real / relative).inode == stampOf(options.project->file).inode);
      if (isOtherProject) {
        inputs.warnings.push_back(warning(Location::ofFile(Path(folder) / relative),
                                          "these settings are not used, since the run starts above their folder"));
      } else if (selector.selects(real, relative)) {
        inputs.jobs.push_back({jobFor(Path(folder) / relative, withoutExtension(relative))});
        inputs.jobs.back().job.folder = folder;
      } else if (isShaderOrMesh(relative)) {
        inputs.passedOver.push_back(Path(folder) / relative);
      }
    }
    // A pattern may well pick from one folder of several.
    if (inputs.jobs.size() > jobsBefore) return;
    if (selector.isProjects())
      throw badInput(Location::ofFile(folder), "no input in the folder matches the patterns of {}",
                     options.project->file.string());
    if (!selector.hasPatterns()) {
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
    if (!isTextureFolder(sampler, folder)) continue;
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
    if (isIdle && !options.isFromProject(std::string(option.substr(2))))
      warnings.push_back(warning({}, "{} has no effect: {}", option, reason));
  };
  const std::string type = "the output is " + destination.format;
  const bool isOtherFormat =
      output.format && *output.format != destination.format && (!format || imageFormatNamed(*output.format) != format);
  warnIf(isOtherFormat, "--format", "the name given to -o decides the type");
  warnIf(output.quality != defaults.quality && format != ImageFormat::Jpeg, "--quality", type);
  warnIf(output.bits != defaults.bits && (format == ImageFormat::Hdr || format == ImageFormat::Exr), "--bits", type);
  warnIf(output.compression != defaults.compression && format != ImageFormat::Png && format != ImageFormat::Exr &&
             format != ImageFormat::Jpeg && format != ImageFormat::Webp,
         "--compression", type);
  warnIf(options.overrides.audio.value_or("none") != "none" && !destination.holdsSound(), "--audio", type);
  warnIf(output.resume && destination.kind == Destination::Kind::Stream, "--resume", "the output is a stream");
  for (const std::string& folder : options.overrides.includeFolders)
    warnIf(!isFolder(folder), "-I " + folder, "there is no such folder");
}

}  // namespace

bool hasInputExtension(const Path& path) { return isJson(path) || isShaderOrMesh(path); }

bool isTextureFolder(std::string_view name, const std::string& value) {
  // In u_tex0.start=1, the 1 is a number even if a folder has that name.
  return isFolder(value) && (!endsInSamplerSetting(name) || value.find('/') != std::string::npos);
}

Inputs expandInputs(const RunOptions& options) {
  Inputs inputs;
  Selector selector(options);
  for (const std::string& input : options.inputs) {
    if (isFolder(input)) {
      addFolder(input, options, selector, inputs);
    } else if (isProjectFile(input)) {  // as a shell's *.json gives it
      inputs.warnings.push_back(
          warning(Location::ofFile(input), "passed over, since it holds a project's settings and is no scene"));
    } else {
      inputs.jobs.push_back({jobFor(input, Path(input).stem())});
    }
  }
  for (const Pattern& pattern : selector.idlePatterns()) {
    const auto folder = std::ranges::find_if(options.inputs, isFolder);
    if (!selector.isProjects() && folder == options.inputs.end()) {
      throw badInput({}, "--match \"{}\" chooses among a folder's files, and no input is a folder", pattern.text);
    }
    const std::string place = selector.isProjects() ? options.project->file.string() : *folder;
    inputs.jobs.push_back(failedFolder(place, noMatch(place, pattern)));
  }
  if (inputs.jobs.empty())
    throw badInput(Location::ofFile(options.inputs[0]), "this file holds a project's settings, and is no scene");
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
