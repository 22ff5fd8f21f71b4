#include "scene/history.h"

#include <algorithm>
#include <bitset>

namespace glshot {
namespace {

// Which parts of a surface, by face, still hold something that an earlier frame drew.
struct SurfaceHistory {
  std::bitset<6> color;
  std::bitset<6> depth;  // and stencil

  bool operator==(const SurfaceHistory&) const = default;
};

struct History {
  std::vector<SurfaceHistory> surfaces;  // the targets, then the output
  std::vector<bool> buffers;

  bool operator==(const History&) const = default;
};

bool usesDepth(const Draw& draw) { return draw.state.depth || draw.state.stencil; }

bool fetchesFramebuffer(const Draw& draw) {
  const ShaderSource* fragment = draw.program->find(Stage::Fragment);
  return fragment != nullptr && (fragment->facts.fetchesFramebuffer || fragment->facts.failure);
}

bool readsHistory(const Draw& draw, const History& history) {
  for (const auto& [name, binding] : draw.textures) {
    if (!binding->target) continue;
    const SurfaceHistory& sampled = history.surfaces[*binding->target];
    if ((binding->depth ? sampled.depth : sampled.color).any() && draw.program->mayRead(name)) return true;
  }
  for (const auto& [name, binding] : draw.storage) {
    if (history.buffers[binding.buffer] && draw.program->mayRead(name)) return true;
  }
  return draw.geometry && std::ranges::any_of(draw.geometry->attributes, [&](const auto& entry) {
           return entry.second.buffer && history.buffers[*entry.second.buffer];
         });
}

// Calls visit(surface, face) for each face that the pass draws on.
template <typename Visit>
void forEachFace(const Pass& pass, History& history, Visit visit) {
  if (pass.dispatch) return;
  for (const size_t index : pass.targets.empty() ? std::vector{history.surfaces.size() - 1} : pass.targets) {
    for (const int face : pass.faces.empty() ? std::vector{0} : pass.faces) visit(history.surfaces[index], face);
  }
}

void markWritten(const Pass& pass, History& history) {
  forEachFace(pass, history, [&](SurfaceHistory& surface, int face) {
    surface.color.set(face);
    if (std::ranges::any_of(pass.draws, usesDepth)) surface.depth.set(face);
  });
  for (const Draw& draw : pass.draws) {
    for (const auto& [name, binding] : draw.storage) {
      if (draw.program->mayWrite(name)) history.buffers[binding.buffer] = true;
    }
  }
}

void follow(const Scene& scene, const Pass& pass, bool clearsAny, History& history) {
  const bool clears = clearsAny && pass.leftUncleared.empty();
  bool inherits = std::ranges::any_of(pass.draws, [&](const Draw& draw) { return readsHistory(draw, history); });
  const bool replacesColor = clears || overwritesColor(scene, pass);
  const bool testsDepth = std::ranges::any_of(pass.draws, usesDepth);
  const bool fetches = std::ranges::any_of(pass.draws, fetchesFramebuffer);
  forEachFace(pass, history, [&](SurfaceHistory& surface, int face) {
    if (replacesColor) surface.color.reset(face);
    if (clears) surface.depth.reset(face);
    inherits = inherits || (testsDepth && surface.depth[face]) || (fetches && surface.color[face]);
  });
  if (inherits) markWritten(pass, history);
}

History historyAtEndOfFrame(const Scene& scene) {
  History history{std::vector<SurfaceHistory>(scene.targets.size() + 1), std::vector<bool>(scene.buffers.size())};
  for (const Pass& pass : scene.passes) markWritten(pass, history);
  for (const Pass& pass : scene.passes) {
    follow(scene, pass, pass.clear.has_value(), history);
    for (int turn = 1; turn < pass.repeat; ++turn) {
      const History before = history;
      follow(scene, pass, pass.clear && pass.clearsEachRepeat, history);
      if (history == before) break;
    }
  }
  return history;
}

}  // namespace

bool dependsOnEarlierFrames(const Scene& scene, std::string_view fromTarget, bool probed) {
  const History history = historyAtEndOfFrame(scene);
  const size_t shown = std::ranges::find(scene.targets, fromTarget, &Target::name) - scene.targets.begin();
  const bool showsDepth = shown == scene.targets.size() && !fromTarget.empty();
  if ((showsDepth ? history.surfaces[shown].depth : history.surfaces[shown].color).any()) return true;
  return probed && std::ranges::any_of(scene.expectations, [&](const Expectation& expectation) {
           if (expectation.subject == Expectation::Subject::Buffer) return bool{history.buffers[expectation.index]};
           return expectation.subject == Expectation::Subject::Target &&
                  history.surfaces[expectation.index].color.any();
         });
}

bool carriesAnythingOver(const Scene& scene) {
  return historyAtEndOfFrame(scene) !=
         History{std::vector<SurfaceHistory>(scene.targets.size() + 1), std::vector<bool>(scene.buffers.size())};
}

bool overwritesColor(const Scene& scene, const Pass& pass) {
  if (pass.draws.empty() || pass.dispatch || pass.targets.size() > 1) return false;
  const Draw& draw = pass.draws.front();
  const bool coversEveryFrame = draw.program->fullScreen && draw.geometry->instances > 0 && draw.state == DrawState{} &&
                                draw.firstFrame == 0 && draw.lastFrame == INT_MAX;
  if (!coversEveryFrame) return false;
  const ShaderFacts& facts = draw.program->find(Stage::Fragment)->facts;
  if (facts.failure || facts.discards || facts.writesSampleMask || facts.fetchesFramebuffer) return false;
  const DeclaredName* output = facts.outputAt(0);
  const int channels = pass.targets.empty() ? 4 : scene.targets[pass.targets.front()].format.channelCount();
  return output != nullptr && output->type->base().rows >= channels;
}

const StorageBinding* storageSharedBetweenPixels(const Scene& scene) {
  std::vector<const StorageBinding*> writers(scene.buffers.size());
  std::vector<bool> isRead(scene.buffers.size());
  for (const Expectation& expectation : scene.expectations) {
    if (expectation.subject == Expectation::Subject::Buffer) isRead[expectation.index] = true;
  }
  for (const Pass& pass : scene.passes) {
    for (const Draw& draw : pass.draws) {
      for (const auto& [name, binding] : draw.storage) {
        if (pass.targets.empty() && !pass.dispatch && draw.program->mayWrite(name)) writers[binding.buffer] = &binding;
        if (draw.program->mayRead(name)) isRead[binding.buffer] = true;
      }
      if (!draw.geometry) continue;
      for (const auto& [name, attribute] : draw.geometry->attributes) {
        if (attribute.buffer) isRead[*attribute.buffer] = true;
      }
    }
  }
  const auto shared = std::ranges::find_if(
      writers, [&](const StorageBinding* writer) { return writer != nullptr && isRead[writer->buffer]; });
  return shared == writers.end() ? nullptr : *shared;
}

}  // namespace glshot
