#include "load/shading/glass.h"

#include <algorithm>
#include <cmath>

#include "load/shading/programs.h"
#include "scene/scalars.h"

namespace glshot {
namespace {

constexpr std::string_view kBackdropSampler = "glshot_backdrop";

bool isPhysical(const Draw& draw) { return draw.uniforms.contains(std::string(kKeepsLightUniform)); }
bool isGlass(const Draw& draw) { return draw.uniforms.contains(std::string(kTransmissionUniform)); }

// The end of the last physical draw.
std::vector<Draw>::iterator endOfModels(std::vector<Draw>& draws) {
  return std::find_if(draws.rbegin(), draws.rend(), isPhysical).base();
}

void moveTransparentDrawsBack(std::vector<Draw>& draws) {
  const auto end = endOfModels(draws);
  const auto blended = std::stable_partition(draws.begin(), end, [](const Draw& draw) { return !draw.sortPoint; });
  std::stable_partition(draws.begin(), blended, [](const Draw& draw) { return !isGlass(draw); });
}

// Over an opaque background a model writes alpha 1, so the larger alpha is its own. Asking for that lets the renderer
// see that the output stays opaque, which spares it the 16 bits that mixing translucent colours needs.
void keepOutputOpaque(Pass& pass) {
  for (Draw& draw : pass.draws) {
    if (isPhysical(draw) && draw.state.blend == Blend{}) draw.state.blend.equationAlpha = BlendEquation::Max;
  }
}

// Gives the last of `passes` its backdrop.
class BackdropBuilder {
 public:
  BackdropBuilder(Scene& scene, std::vector<Pass>& passes)
      : scene_(scene), passes_(passes), target_(scene.targets.size()), clear_(scene.background) {}

  void build() {
    Pass pass = std::move(passes_.back());
    passes_.pop_back();
    addTarget(pass);
    for (const Pass& earlier : passes_) {
      if (!earlier.dispatch && earlier.targets == pass.targets && earlier.faces == pass.faces)
        collect(earlier, earlier.draws.size());
    }
    collect(pass, endOfModels(pass.draws) - pass.draws.begin());
    addPasses(std::ranges::find_if(pass.draws, isGlass)->uniforms.at(std::string(kExposureUniform)), pass.where);
    for (Draw& draw : pass.draws) {
      if (!isGlass(draw)) continue;
      const Rect area = draw.state.viewport.value_or(Rect{});
      draw.uniforms["glshot_viewport"] =
          constantValue({1.0 * area.x, 1.0 * area.y, 1.0 * area.width, 1.0 * area.height});
      draw.textures[std::string(kBackdropSampler)] = binding(Filter::LinearMipmapLinear, pass.where);
    }
    passes_.push_back(std::move(pass));
  }

 private:
  // Like the pass's surface, unless that is a poster: only the output can be drawn in tiles.
  void addTarget(const Pass& pass) {
    constexpr double kLongestSide = 4096;
    const Target surface = pass.targets.empty() ? Target{.samples = scene_.samples} : scene_.targets[pass.targets[0]];
    for (const Size output : scene_.sizes) {
      const Size size = surface.sizeFor(output);
      scale_ = std::min(scale_, kLongestSide / std::max(size.width, size.height));
    }
    scene_.targets.push_back({.name = fmt::format("glshot_backdrop{}", target_),
                              .format = {Channels::Rgba, Storage::Half},
                              .size = surface.size ? std::optional(scaled(*surface.size, scale_)) : std::nullopt,
                              .sizeFormula = surface.sizeFormula,
                              .scale = surface.scale * scale_,
                              .samples = scale_ < 1 ? 1 : surface.samples,
                              .where = pass.where});
  }

  // From `drawsBefore` on, only a draw that tests depth can come to lie behind the glass.
  void collect(const Pass& pass, size_t drawsBefore) {
    if (pass.clear) {
      clear_ = *pass.clear;
      models_.clear();
      others_.clear();
    }
    for (size_t index = 0; index < pass.draws.size(); ++index) {
      const Draw& draw = pass.draws[index];
      // Drawing twice would write storage twice.
      if (isGlass(draw) || !draw.storage.empty() || (index >= drawsBefore && !draw.state.depth)) continue;
      Draw& copy = (isPhysical(draw) ? models_ : others_).emplace_back(draw);
      for (std::optional<Rect>* area : {&copy.state.viewport, &copy.state.scissor}) {
        if (*area) *area = shrunk(**area);
      }
    }
  }

  [[nodiscard]] Rect shrunk(const Rect& area) const {
    const auto length = [&](int pixels) { return static_cast<int>(std::lround(pixels * scale_)); };
    return {length(area.x), length(area.y), length(area.width), length(area.height)};
  }

  [[nodiscard]] std::shared_ptr<const TextureBinding> binding(Filter filter, const Location& where) const {
    return std::make_shared<TextureBinding>(TextureBinding{.target = target_, .sampling = {filter}, .where = where});
  }

  // Other shaders write what is shown, so they go first, and their picture is then turned into light.
  void addPasses(const std::shared_ptr<const Value>& exposure, const Location& where) {
    Pass models{.targets = {target_}, .where = where};
    if (others_.empty()) {
      const double factor = clear_[3] / std::get<Animated>(exposure->content).at(0).front();
      Color& light = models.clear.emplace(clear_);
      for (double& channel : std::span(light).first(3)) channel = linearOfSrgb(static_cast<float>(channel)) * factor;
    } else {
      passes_.push_back({.targets = {target_}, .clear = clear_, .draws = std::move(others_), .where = where});
      Draw& decode = models.draws.emplace_back(backdropDraw());
      decode.uniforms[std::string(kExposureUniform)] = exposure;
      decode.textures[std::string(kBackdropSampler)] = binding(Filter::Linear, where);
      decode.where = where;
    }
    const auto keepsLight = std::make_shared<const Value>(Value{true});
    for (Draw& draw : models_) {
      draw.uniforms[std::string(kKeepsLightUniform)] = keepsLight;
      models.draws.push_back(std::move(draw));
    }
    passes_.push_back(std::move(models));
  }

  Scene& scene_;
  std::vector<Pass>& passes_;
  size_t target_;
  double scale_ = 1;
  Color clear_;
  std::vector<Draw> models_;
  std::vector<Draw> others_;
};

}  // namespace

void arrangeTransparency(Scene& scene) {
  std::vector<Pass> passes;
  for (Pass& pass : scene.passes) {
    moveTransparentDrawsBack(pass.draws);
    passes.push_back(std::move(pass));
    if (std::ranges::any_of(passes.back().draws, isGlass)) BackdropBuilder(scene, passes).build();
  }
  scene.passes = std::move(passes);
  for (Pass& pass : scene.passes) {
    const bool isOpaque = scene.background[3] == 1 && pass.clear.value_or(scene.background)[3] == 1;
    const bool mixes = scene.samples > 1 ||
                       std::ranges::any_of(pass.draws, [](const Draw& draw) { return draw.sortPoint != nullptr; });
    if (pass.targets.empty() && isOpaque && mixes) keepOutputOpaque(pass);
  }
}

}  // namespace glshot
