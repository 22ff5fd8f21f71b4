#include "verify/debug/story.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/text.h"
#include "glsl/values.h"
#include "run/report/json.h"

namespace glshot {
namespace {

using StepKind = StepSite::Kind;

// A folded loop shows this many turns at each end.
constexpr size_t kTurnsShown = 2;

// A step. A call holds its steps, a loop its turns, and a turn its steps.
struct Step {
  const StepSite* site = nullptr;
  std::vector<double> numbers;
  std::vector<Step> inner;
  bool isLoop = false;
  bool isFirstNan = false;
  bool holdsFirstNan = false;  // in itself or further in
};

struct Fragment {
  uint32_t draw = 0;
  float depth = 0;
  bool isDiscarded = false;
  bool isCutShort = false;
  Step steps;
};

// Nests the steps as they come.
class StepNester {
 public:
  explicit StepNester(Step& root) : open_{&root} {}

  void add(Step step) {
    const StepSite& site = *step.site;
    if (site.kind == StepKind::Leave || site.kind == StepKind::LoopEnd) return close(site.scope);
    if (site.kind == StepKind::Turn) {
      const bool isUnderWay = open_.back()->site == &site;
      isUnderWay ? open_.pop_back()
                 : open_.push_back(&open_.back()->inner.emplace_back(Step{.site = &site, .isLoop = true}));
    }
    if (!hasMetNan_ && std::ranges::any_of(step.numbers, [](double number) { return std::isnan(number); })) {
      hasMetNan_ = step.isFirstNan = step.holdsFirstNan = true;
      for (Step* outer : open_) outer->holdsFirstNan = true;
    }
    Step& added = open_.back()->inner.emplace_back(std::move(step));
    if (site.kind == StepKind::Turn || site.kind == StepKind::Enter) open_.push_back(&added);
    if (site.kind == StepKind::Return) close(site.scope);
  }

 private:
  void close(const void* scope) {
    open_.erase(
        std::find_if(open_.begin() + 1, open_.end(), [&](const Step* step) { return step->site->scope == scope; }),
        open_.end());
  }

  std::vector<Step*> open_;
  bool hasMetNan_ = false;
};

Fragment readFragment(const ChannelPlan& plan, std::span<const uint32_t> record) {
  size_t end = 4;
  const auto isStored = [](uint32_t word) { return word != 0; };
  while (end < std::min<size_t>(record[0], record.size()) && std::ranges::any_of(record.subspan(end, 4), isStored))
    end += 4;
  Fragment fragment{record[1], std::bit_cast<float>(record[2]), record[3] != 0, end < record[0]};
  StepNester nester(fragment.steps);
  for (size_t at = 4; at < end; at = (at + 3) / 4 * 4) {
    Step step{&plan.steps.at(~record[at++])};
    std::vector<const glsl::Type*> types;
    if (step.site->type != nullptr) types.push_back(step.site->type);
    for (const glsl::Variable* parameter : step.site->parameters) types.push_back(parameter->type);
    for (const glsl::Type* type : types) {
      if (at + type->components() > end) return fragment;
      for (const glsl::ValuePart& part : glsl::partsOf(*type))
        step.numbers.push_back(numberOfWord(part.scalar, ~record[at++]));
    }
    nester.add(std::move(step));
  }
  return fragment;
}

class Narrator {
 public:
  explicit Narrator(const StoryOptions& options) : options_(options) {}

  void say(std::string text, int depth = 0, const StepSite* site = nullptr) {
    if (!options_.isJson)
      lines_.emplace_back(site != nullptr ? placeOf(*site).describe() : "",
                          std::string(2 * depth, ' ') + std::move(text));
  }

  void tell(std::span<const Step> steps, int depth, int calls) {
    for (const Step& step : steps) {
      if (step.isLoop) {
        tellLoop(step, depth, calls);
      } else if (step.site->kind == StepKind::Enter) {
        tellCall(step, depth, calls);
      } else if (options_.isJson) {
        lines_.emplace_back("", jsonOf(step, calls));
      } else {
        const bool assigns = step.site->kind == StepKind::Assignment;
        say(fmt::format("{}{}{}", step.site->name,
                        assigns                      ? " = "
                        : step.site->type != nullptr ? " "
                                                     : "",
                        step.site->type != nullptr ? valueOf(step)
                        : assigns                  ? "..."
                                                   : "") +
                markOf(step),
            depth, step.site);
      }
    }
  }

  [[nodiscard]] std::string text() const {
    size_t width = 0;
    for (const auto& [place, text] : lines_) width = std::max(width, place.size() + (place.empty() ? 0 : 2));
    std::string all;
    for (const auto& [place, text] : lines_) fmt::format_to(std::back_inserter(all), "{:{}}{}\n", place, width, text);
    return all.substr(0, all.size() - 1);
  }

  size_t fragmentNumber = 0;

 private:
  const Place& placeOf(const StepSite& site) {
    const auto [entry, isNew] = places_.try_emplace(&site);
    if (isNew) entry->second = site.where.place();
    return entry->second;
  }

  static std::string valueOf(const Step& step) { return glsl::glslText(*step.site->type, step.numbers); }
  static std::string markOf(const Step& step) { return step.isFirstNan ? "   <- the first NaN" : ""; }

  std::string jsonOf(const Step& step, int calls) {
    const glsl::Type* type = step.site->type;
    const Place& place = placeOf(*step.site);
    return fmt::format(
        R"({{"file": {}, "line": {}, "name": {}, "type": {}, "value": {}, "depth": {}, "fragment": {}{}}})",
        jsonString(place.file), place.line, jsonString(step.site->name),
        type != nullptr ? jsonString(type->describe()) : "null",
        type != nullptr ? glsl::jsonText(*type, step.numbers) : "null", calls, fragmentNumber,
        step.isFirstNan ? R"(, "firstNan": true)" : "");
  }

  void tellCall(const Step& call, int depth, int calls) {
    std::span<const double> numbers = call.numbers;
    std::vector<std::string> arguments;
    for (const glsl::Variable* parameter : call.site->parameters) {
      arguments.push_back(fmt::format("{} = {}", parameter->name, glsl::glslText(*parameter->type, numbers)));
      numbers = numbers.subspan(parameter->type->components());
    }
    say(fmt::format("{}({}){}", call.site->name, join(arguments, ", "), markOf(call)), depth, call.site);
    tell(call.inner, depth + 1, calls + 1);
  }

  void tellLoop(const Step& loop, int depth, int calls) {
    const size_t turns = loop.inner.size();
    size_t folded = 0;
    for (size_t turn = 0; turn < turns; ++turn) {
      const bool isMiddle = turn >= kTurnsShown && turn + kTurnsShown < turns && turns > 2 * kTurnsShown + 1;
      if (options_.foldsLoops && isMiddle && !loop.inner[turn].holdsFirstNan) {
        ++folded;
        continue;
      }
      if (folded > 0)
        say(fmt::format("... {} folded; pipe the output to see all", counted(std::exchange(folded, 0), "turn")), depth,
            loop.site);
      say(fmt::format("turn {} of {}", turn + 1, turns), depth, loop.site);
      tell(loop.inner[turn].inner, depth + 1, calls);
    }
  }

  const StoryOptions& options_;
  std::vector<std::pair<std::string, std::string>> lines_;  // the place and the text of each
  std::map<const StepSite*, Place> places_;
};

// Returns how many more there were.
size_t readFragments(const ChannelCopy& copy, std::vector<Fragment>& fragments) {
  const uint32_t count = copy.words[channel::kFragmentCountWord];
  const uint32_t lost = count - std::min(count, channel::kTracedFragments);
  for (uint32_t number = lost; number < count; ++number) {
    const size_t offset = copy.plan->firstTraceWord + size_t{number % channel::kTracedFragments} * channel::kTraceWords;
    fragments.push_back(readFragment(*copy.plan, std::span(copy.words).subspan(offset, channel::kTraceWords)));
  }
  return lost;
}

// One that sets its own depth runs before the depth and stencil tests, and nothing tells whether it passed them.
bool mayBeHidden(const Draw& draw) {
  return (draw.state.depth || draw.state.stencil) && draw.program->find(Stage::Fragment)->facts.writesDepth;
}

bool replacesPixel(const Draw& draw) {
  const ShaderFacts& facts = draw.program->find(Stage::Fragment)->facts;
  return draw.state.blend == Blend{} && draw.state.colorMask == DrawState{}.colorMask && !facts.fetchesFramebuffer &&
         !facts.outputs.empty() && !draw.program->masksAlpha && !mayBeHidden(draw);
}

bool passes(CompareFunc func, float depth, float stored) {
  // As in GL, the bits of the function stand for less, equal and greater.
  return (static_cast<unsigned>(func) & (depth < stored ? 1U : depth == stored ? 2U : 4U)) != 0;
}

// A traced draw writes no depth, so its fragments were not tested against each other.
void dropHidden(std::vector<Fragment>& fragments, std::span<const Draw* const> draws) {
  std::map<uint32_t, float> written;  // by draw
  std::vector<Fragment> kept;
  for (Fragment& fragment : fragments) {
    const Draw& draw = *draws[fragment.draw];
    const std::optional<Depth>& test = draw.state.depth;
    if (test && test->write && !mayBeHidden(draw)) {
      if (written.contains(fragment.draw) && !passes(test->func, fragment.depth, written[fragment.draw])) continue;
      if (!fragment.isDiscarded) written[fragment.draw] = fragment.depth;
    }
    kept.push_back(std::move(fragment));
  }
  fragments = std::move(kept);
}

}  // namespace

std::string tellStory(const Observations& observed, const StoryOptions& options, Diagnostics& warnings) {
  std::vector<Fragment> fragments;
  size_t earlier = 0;
  for (const ChannelCopy& copy : observed.debugged) earlier += readFragments(copy, fragments);
  std::ranges::stable_sort(fragments, {}, &Fragment::draw);
  dropHidden(fragments, observed.draws);
  const auto drawOf = [&](const Fragment& fragment) -> const Draw& { return *observed.draws.at(fragment.draw); };
  const auto warn = [&](const std::string& text) { warnings.push_back(warning(options.input, "{}", text)); };
  const std::string pixel = fmt::format("the pixel ({}, {})", options.pixel.x, options.pixel.y);
  for (const ChannelCopy& copy : observed.debugged) {
    if (copy.plan->untraced.empty()) continue;
    warn(
        fmt::format("the record is cut short: the shader is too large to follow whole, so it lacks the steps within "
                    "{}; ask for those with --line or --var",
                    join(copy.plan->untraced, ", ")));
  }
  if (fragments.empty()) warn(fmt::format("nothing drew {}: no fragment of your shaders ran there", pixel));

  const auto opaque = std::ranges::find_if(fragments.rbegin(), fragments.rend(),
                                           [&](const Fragment& one) { return replacesPixel(drawOf(one)); });
  if (opaque == fragments.rend() && earlier > 0)
    warn(fmt::format("the record is cut short: it lacks the first {} of {}", counted(earlier, "fragment"), pixel));
  if (opaque != fragments.rend()) fragments.erase(fragments.begin(), std::prev(opaque.base()));

  Narrator narrator(options);
  for (const Fragment& fragment : fragments) {
    const Draw& draw = drawOf(fragment);
    if (fragments.size() > 1) {
      narrator.say(fmt::format("fragment {} of {}, from the draw at {}{}", narrator.fragmentNumber + 1,
                               fragments.size(), draw.where.describe(),
                               mayBeHidden(draw) ? "; it may lie behind another" : ""));
    }
    narrator.tell(fragment.steps.inner, 0, 0);
    ++narrator.fragmentNumber;
    if (fragment.isCutShort)
      warn("the record is cut short, as the fragment took too many steps; narrow it with --line or --var");
  }
  if (!fragments.empty() && std::ranges::all_of(fragments, [](const Fragment& one) { return one.steps.inner.empty(); }))
    warn(fmt::format("{} ran none of those steps", pixel));
  return narrator.text();
}

}  // namespace glshot
