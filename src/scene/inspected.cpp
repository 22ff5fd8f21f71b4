#include "scene/inspected.h"

#include <algorithm>

#include "scene/history.h"

namespace glshot {
namespace {

// Draws that shared a program still do.
class InspectedPrograms {
 public:
  explicit InspectedPrograms(const Inspection& inspection) : inspection_(inspection) {}

  void replaceIn(Draw& draw) {
    if (std::ranges::all_of(draw.program->stages, &ShaderSource::isStock)) return;
    std::shared_ptr<const ProgramSource>& replacement = replacements_[draw.program];
    if (!replacement) {
      ProgramSource program = *draw.program;
      program.inspection = inspection_;
      replacement = std::make_shared<ProgramSource>(std::move(program));
    }
    draw.program = replacement;
  }

 private:
  const Inspection& inspection_;
  std::map<std::shared_ptr<const ProgramSource>, std::shared_ptr<const ProgramSource>> replacements_;
};

// The draws, as far as they fall in those frames. The others are not even compiled.
std::vector<Draw> within(std::vector<Draw> draws, int firstFrame, int lastFrame) {
  for (Draw& draw : draws) {
    draw.firstFrame = std::max(draw.firstFrame, firstFrame);
    draw.lastFrame = std::min(draw.lastFrame, lastFrame);
  }
  std::erase_if(draws, [](const Draw& draw) { return draw.firstFrame > draw.lastFrame; });
  return draws;
}

}  // namespace

bool hasAsserts(const Scene& scene) {
  return std::ranges::any_of(usersShadersOf(scene), [](const SharedShader& shader) { return shader->facts.asserts; });
}

Scene inspected(const Scene& scene, const Inspection& inspection) {
  Scene copy = scene;
  InspectedPrograms programs(inspection);
  for (Pass& pass : copy.passes) {
    for (Draw& draw : pass.draws) programs.replaceIn(draw);
  }
  return copy;
}

Scene inspectedAt(const Scene& scene, const Inspection& inspection, std::span<const size_t> passes, int frame,
                  std::optional<Rect> pixel) {
  Scene copy = scene;
  copy.passes.clear();
  InspectedPrograms programs(inspection);
  const int firstFrame = carriesAnythingOver(scene) ? 0 : frame;
  for (size_t index = 0; index < scene.passes.size(); ++index) {
    const Pass& original = scene.passes[index];
    Pass pass = original;
    const bool isChosen = std::ranges::count(passes, index) > 0;
    // Only its last turn is looked at, and that needs the whole picture of the turn before.
    if (isChosen && pass.repeat > 1) {
      pass.draws = within(original.draws, firstFrame, frame);
      --pass.repeat;
      copy.passes.push_back(pass);
      pass.repeat = 1;
      if (!pass.clearsEachRepeat) pass.clear.reset();
    }
    pass.draws = within(original.draws, firstFrame, isChosen || index > passes.back() ? frame - 1 : frame);
    for (Draw& draw : isChosen ? within(original.draws, frame, frame) : std::vector<Draw>{}) {
      if (pixel) draw.state.scissor = intersect(draw.state.scissor.value_or(*pixel), *pixel);
      Draw& watched = pass.draws.emplace_back(draw);
      programs.replaceIn(watched);
      if (!watched.program->inspection.traces()) continue;
      // A traced draw changes no surface. A plain one then does, for the sake of later draws.
      if (original.draws.size() > 1 || passes.size() > 1) pass.draws.push_back(std::move(draw));
    }
    copy.passes.push_back(std::move(pass));
  }
  return copy;
}

}  // namespace glshot
