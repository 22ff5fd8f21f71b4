// A worker draws the inspected scene, and what it has to say comes back as the message of a verdict.
#include "verify/debug/debug.h"

#include <unistd.h>

#include <algorithm>

#include "base/text.h"
#include "run/report/reporters.h"
#include "run/report/terminal.h"
#include "run/runner.h"
#include "run/workers/inspector.h"
#include "scene/inspected.h"
#include "verify/debug/story.h"
#include "verify/debug/variable_map.h"

namespace glshot {
namespace {

bool hasUsersFragmentShader(const Draw& draw) {
  const ShaderSource* fragment = draw.program->find(Stage::Fragment);
  return fragment != nullptr && !fragment->isStock;
}

// Whether glshot's own last pass only shows what the pass before it drew, as for an ISF shader that ends on a target.
bool endsWithCopy(const Scene& scene) {
  if (scene.passes.size() < 2) return false;
  const Pass& drawn = scene.passes[scene.passes.size() - 2];
  const auto isCopy = [](const Draw& draw) { return draw.program->fullScreen && !hasUsersFragmentShader(draw); };
  const auto isOfOutputSize = [&](size_t index) {
    const Target& target = scene.targets[index];
    return !target.size && !target.sizeFormula && target.scale == 1;
  };
  return std::ranges::any_of(scene.passes.back().draws, isCopy) && std::ranges::any_of(drawn.targets, isOfOutputSize) &&
         std::ranges::any_of(drawn.draws, hasUsersFragmentShader);
}

// --pass, or the last onto --from-target, or else all that make the output.
std::vector<size_t> choosePasses(const Scene& scene, const DebugOptions& options) {
  if (options.pass >= scene.passes.size()) {
    throw badInput(scene.where, "--pass {}: the scene has {}, counted from 0", options.pass.value(),
                   scene.passes.size() == 1 ? "1 pass" : fmt::format("{} passes", scene.passes.size()));
  }
  const std::string& target = options.run.output.fromTarget;
  const auto isWanted = [&](size_t index) { return scene.targets[index].name == target; };
  std::vector<size_t> chosen;
  for (size_t index = 0; index < scene.passes.size(); ++index) {
    const Pass& pass = scene.passes[index];
    if (options.pass     ? index != *options.pass
        : target.empty() ? !pass.targets.empty()
                         : std::ranges::none_of(pass.targets, isWanted))
      continue;
    if (!target.empty()) chosen.clear();
    if (std::ranges::any_of(pass.draws, hasUsersFragmentShader)) chosen.push_back(index);
  }
  if (!chosen.empty()) return chosen;
  if (!options.pass && target.empty() && endsWithCopy(scene)) return {scene.passes.size() - 2};
  throw badInput(scene.where, "{} no fragment shader of yours to debug; choose another with --pass",
                 options.pass     ? fmt::format("pass {} has", *options.pass)
                 : target.empty() ? "the passes onto the output have"
                                  : fmt::format("no pass draws on a target \"{}\", or it has", target));
}

// Without a driver.
std::vector<ChannelPlan> plansOf(const Scene& scene) {
  std::set<const ProgramSource*> programs;
  std::vector<ChannelPlan> plans;
  for (const Pass& pass : scene.passes) {
    for (const Draw& draw : pass.draws) {
      if (draw.program->inspection.debug && programs.insert(draw.program.get()).second)
        plans.push_back(*prepareProgram(*draw.program, {}).channel);
    }
  }
  return plans;
}

class DebugSink : public Sink {
 public:
  DebugSink(const SinkContext& context, const DebugOptions& options, bool isJson)
      : context_(context),
        options_(options),
        isJson_(isJson),
        passes_(choosePasses(context.scene, options)),
        frame_(context.scene.timeline.firstFrame + context.scene.timeline.frames - 1) {}

  std::vector<PictureResult> prepare(RenderRequest& request) override {
    std::vector<PictureResult> results;
    for (size_t size = 0; size < request.frames.size(); ++size) {
      if (std::ranges::count(request.frames[size], frame_) > 0) results.push_back(debug(size));
      request.frames[size].clear();
    }
    return results;
  }

  void process(Delivery& /*delivery*/) override {}

 private:
  [[nodiscard]] Scene sceneFor(const DebugFocus& focus, std::optional<Rect> pixel = std::nullopt) const {
    return inspectedAt(context_.scene, {.checks = FindingKinds::only(FindingKind::Loop), .debug = focus}, passes_,
                       frame_, pixel);
  }

  // From the bottom left.
  [[nodiscard]] std::optional<Rect> pixelOn(Size surface) const {
    if (!options_.pixel) return std::nullopt;
    const auto [x, y] = *options_.pixel;
    if (x < surface.width && y < surface.height) return Rect{x, surface.height - 1 - y, 1, 1};
    throw badInput(context_.scene.where, "--pixel {},{} lies outside the picture, which is {}x{}", x, y, surface.width,
                   surface.height);
  }

  // Says what there is, where the options name what there is not.
  void requireFocus(const Scene& scene) const {
    const DebugFocus& focus = options_.focus;
    const auto isMet = [](const ChannelPlan& plan) { return plan.mapped != nullptr || !plan.steps.empty(); };
    if ((focus.line == 0 && focus.variable.empty()) || std::ranges::any_of(plansOf(scene), isMet)) return;
    context_.engine.check(context_.scene);

    std::vector<std::string> names;
    std::vector<std::string> places;
    for (const ChannelPlan& plan : plansOf(sceneFor({}))) {
      for (const StepSite& step : plan.steps) {
        if (step.kind != StepSite::Kind::Assignment) continue;
        names.push_back(step.name.substr(0, step.name.find_first_of(".[")));
        const std::string place = step.where.describe();
        if (names.back() == focus.variable && std::ranges::count(places, place) == 0) places.push_back(place);
      }
    }
    const std::string line = fmt::format("line {}{}", focus.line, focus.file.empty() ? "" : " of " + focus.file);
    const Location& where = context_.scene.where;
    if (focus.variable.empty())
      throw badInput(where, "--line: {} has no assignment, return or discard that can run", line);
    const std::string hint =
        places.empty() ? didYouMean(focus.variable, names) : "; it is assigned at " + join(places, ", ");
    if (focus.isMap)
      throw badInput(where, "--var: no statement on {} can see a variable \"{}\"{}", line, focus.variable, hint);
    throw badInput(where, "--var: no variable \"{}\" is assigned{}{}", focus.variable,
                   focus.line == 0 ? "" : " on " + line, hint);
  }

  PictureResult debug(size_t sizeIndex) {
    const Scene& whole = context_.scene;
    const std::vector<size_t>& targets = whole.passes[passes_.front()].targets;
    const Size output = whole.sizes[sizeIndex];
    const Size surface = targets.empty() ? output : whole.targets[targets.front()].sizeFor(output);
    const Scene scene = sceneFor(options_.focus, pixelOn(surface));
    requireFocus(scene);

    RenderRequest request{std::vector<std::vector<int>>(whole.sizes.size())};
    request.frames[sizeIndex] = {frame_};
    Observations observed;
    drawInspected(context_, scene, request, [&](Frame& frame) { observed = std::move(frame.observed); });

    PictureResult result{.sizeIndex = sizeIndex, .frame = frame_};
    Verdict& verdict = result.verdict.emplace(Verdict{.name = context_.variant.sizes[sizeIndex].name.at(frame_)});
    for (const Finding& loop : observed.findings)
      result.warnings.push_back({Status::Ok, loop.place, loop.what + ", which glshot left there"});
    if (options_.map) {
      verdict.message = writeVariableMap(*options_.map, observed.debugged, surface, options_.focus.variable, isJson_);
    } else {
      const bool folds = !isJson_ && isatty(STDOUT_FILENO) == 1;
      verdict.message = tellStory(observed, {*options_.pixel, isJson_, folds, whole.where}, result.warnings);
    }
    return result;
  }

  const SinkContext& context_;
  const DebugOptions& options_;
  bool isJson_;
  std::vector<size_t> passes_;
  int frame_;
};

class DebugReporter : public Reporter {
 public:
  DebugReporter(const DebugOptions& options, bool isJson) : options_(options), isJson_(isJson) {}

  void planned(std::span<const PlannedJob> jobs) override {
    if (jobs.size() > 1) throw badInput({}, "debug takes one input, and this is {}", jobs.size());
    const std::vector<VariantPlan>& variants = jobs.front().plan.variants;
    if (!options_.map) return;
    if (variants.size() > 1 || (!variants.empty() && variants.front().sizes.size() > 1))
      throw badInput(Location::ofFile(jobs.front().job.label),
                     "-o holds one picture, and the scene has several sizes or variants");
    if (isReadByRun(*options_.map, jobs))
      throw badInput(Location::ofFile(*options_.map), "-o would replace a file that the run reads");
  }

  void report(const JobResult& result) override {
    for (const Verdict& verdict : result.verdicts) {
      if (result.verdicts.size() > 1) (isJson_ ? printNotice : printResult)(verdict.name + ":");
      if (!verdict.message.empty()) printResult(verdict.message);
    }
  }

 private:
  const DebugOptions& options_;
  bool isJson_;
};

}  // namespace

Status debugInput(DebugOptions options) {
  // The lines of --json are steps here, and not the results of inputs.
  const bool isJson = std::exchange(options.run.json, false);
  options.run.inspect.allowed = FindingKinds::all();
  options.run.jobs = 1;
  const auto makeSink = [&](const SinkContext& context) {
    return std::make_unique<DebugSink>(context, options, isJson);
  };
  const auto makeReporters = [&] {
    Reporters reporters = commonReporters(options.run);
    reporters.push_back(std::make_unique<DebugReporter>(options, isJson));
    return reporters;
  };
  return runInputs({options.run, makeSink, PathUse::None, makeReporters});
}

}  // namespace glshot
