#include <algorithm>

#include "base/atomic_file.h"
#include "base/text.h"
#include "cli/run_options.h"
#include "cli/tolerance_options.h"
#include "cli/values.h"
#include "fuzz/sandbox.h"
#include "fuzz/targets.h"
#include "glsl/source/token.h"
#include "run/job_lines.h"
#include "run/plan/destination.h"
#include "scene/history.h"
#include "scene/motion.h"
#include "scene/posing.h"

namespace glshot::fuzz {
namespace {

void load(const Input& input, const Overrides& overrides) {
  allowingErrors([&] {
    InputFiles files;
    const Document document(input, overrides, files);
    const size_t count = document.variants().size();
    // The first and the last.
    for (size_t variant = 0; variant < count; variant += std::max<size_t>(count - 1, 1)) {
      allowingErrors([&] { dependsOnEarlierFrames(document.scene(variant, files), "", true); });
    }
  });
}

void nameOutput(const std::optional<std::string>& output, const std::optional<std::string>& format) {
  allowingErrors([&] {
    if (output) requireInside(*output);
    if (chooseDestination(output, format, InputCount::OneFile).pathOf("a", "_b", true).at(1).empty()) {
      throw std::logic_error("an output has no name");
    }
  });
}

void setOption(const std::vector<OptionGroup>& groups, std::string_view line) {
  const std::string_view name = line.substr(0, line.find(' '));
  const std::string value(line.substr(std::min(name.size() + 1, line.size())));
  for (const OptionGroup& group : groups) {
    for (const Option& option : group.options) {
      if (split(option.names, ',').back() == name) option.set(value);
    }
  }
}

}  // namespace

void scene(std::string_view input) {
  writeFile("input.json", input);
  load({"input.json"}, {});
}

void shadertoy(std::string_view input) {
  writeFile("input.json", input);
  load({"input.json"}, {.textures = {{"iChannel3", "textures/spot.png"}}, .includeFolders = {"textures"}});
}

void model(std::string_view input) {
  const std::string extension(input.substr(0, input.find('\n')));
  if (!glsl::isListed(extension, "gltf obj ply stl off 3mf") || extension.size() > 4) return;
  const std::string path = "input." + extension;
  writeFile(path, input.substr(std::min(extension.size() + 1, input.size())));
  allowingErrors([&] {
    InputFiles files;
    const Scene scene = Document({path}, {}, files).scene(0, files);
    for (const auto& mesh : scene.movingMeshes) bytesAt(*mesh, 0.3);
    for (const Pass& pass : scene.passes) drawOrderAt(pass, 0.3);
  });
}

void job(std::string_view input) {
  writeFile("input.jsonl", input);
  JobLines lines("input.jsonl");
  while (!lines.hasEnded()) {
    lines.receive();
    while (const std::optional<Input> line = lines.next()) {
      JobHeader header;
      allowingErrors([&] { readJobHeader(*line, header); });
      nameOutput(header.output, {});
      load(*line, {});
    }
  }
}

void options(std::string_view input) {
  RunOptions run;
  std::vector<OptionGroup> groups = runOptionGroups(run);
  groups.push_back(outputOptionGroup(run.output));
  groups.push_back(toleranceOptionGroup(run.overrides.tolerance));
  for (const std::string_view line : split(input, '\n')) {
    try {
      setOption(groups, line);
    } catch (const BadValue&) {
      continue;
    }
  }
  nameOutput(run.output.path, run.output.format);
  writeFile("options.frag",
            "uniform float f; uniform ivec3 v[2]; uniform mat4 m; uniform sampler2D t;\n"
            "void main() { gl_FragColor = m * texture2D(t, vec2(v[1])) * f; }\n");
  allowingErrors([&] {
    std::ranges::for_each(run.overrides.includeFolders, requireInside);
    load({"options.frag"}, run.overrides);
  });
}

}  // namespace glshot::fuzz
