#include "render/output/cover_passes.h"

namespace glshot {
namespace {

constexpr std::string_view kCover =
#include "embedded/cover.vert.inc"
    ;
constexpr std::string_view kDepth =
#include "embedded/depth.frag.inc"
    ;
constexpr std::string_view kResolve =
#include "embedded/resolve.frag.inc"
    ;
constexpr std::string_view kSwitchAlpha =
#include "embedded/switch_alpha.frag.inc"
    ;
constexpr std::string_view kBound =
#include "embedded/bound.frag.inc"
    ;

CoverProgram alphaSwitchProgram(const gl::Capabilities& driver, bool readsSamples) {
  return {driver, readsSamples ? 310 : 300,
          fmt::format("#define SOURCE sampler2D{}\n{}", readsSamples ? "MS" : "", kSwitchAlpha)};
}

}  // namespace

CoverProgram::CoverProgram(const gl::Capabilities& driver, int version, std::string_view fragment) {
  const GlslVersion dialect = driver.isDesktop() ? GlslVersion{330, false} : GlslVersion{version};
  const ProgramSource source{{readStockShader("vertex shader", Stage::Vertex, dialect, kCover),
                              readStockShader("fragment shader", Stage::Fragment, dialect, fragment)}};
  program_.object = linkStages(prepareProgram(source, {}).stages);
}

void CoverProgram::setInteger(StateCache& state, const char* uniform, int value) const {
  state.use(program_);
  GL(glUniform1i, GL(glGetUniformLocation, program_.object.get(), uniform), value);
}

void CoverProgram::draw(StateCache& state, Size size, const Blend& blend) const {
  state.use(program_);
  state.bindVertexArray(0);
  state.apply({{.blend = blend, .viewport = Rect{0, 0, size.width, size.height}}, blend != Blend{}});
  GL(glDrawArrays, GL_TRIANGLES, 0, 3);
  state.release();
}

ConversionPass::ConversionPass(Context& context, Attachment& source, const Location& where)
    : context_(&context),
      source_(&source),
      program_(source.spec().samplesAsTexture ? CoverProgram(context.driver, 310, kResolve)
                                              : CoverProgram(context.driver, 300, kDepth)),
      converted_({.format = {Channels::Rgba, Storage::Float},
                  .color = {source.spec().size, GL_RGBA32F},
                  .name = "the picture",
                  .where = where},
                 context.driver) {
  if (source.spec().samplesAsTexture) program_.setInteger(context.state, "samples", source.samplesInTexture());
}

Surface& ConversionPass::run() {
  StateCache& state = context_->state;
  const GLuint nearest = context_->samplerFor({Filter::Nearest, Filter::Nearest});
  if (source_->spec().samplesAsTexture) {
    state.bindTexture(0, GL_TEXTURE_2D_MULTISAMPLE, source_->multisampledTexture(), nearest);
  } else {
    source_->settle();
    state.bindTexture(0, GL_TEXTURE_2D, source_->texture(), nearest);
  }
  converted_.fill({});
  program_.draw(state, source_->spec().size);
  return converted_;
}

AlphaSwitch::AlphaSwitch(Context& context, Attachment& output)
    : context_(&context),
      output_(&output),
      program_(alphaSwitchProgram(context.driver, output.spec().samplesAsTexture)) {}

void AlphaSwitch::run(GLuint framebuffer, bool straight) {
  StateCache& state = context_->state;
  state.release();
  const bool bySample = output_->spec().samplesAsTexture;
  const GLuint before = output_->setAside();
  GL(glBindFramebuffer, GL_DRAW_FRAMEBUFFER, framebuffer);
  output_->attachForDrawing(GL_COLOR_ATTACHMENT0, 0);
  program_.setInteger(state, "straight", straight ? 1 : 0);
  if (bySample) GL(glEnable, GL_SAMPLE_MASK);
  for (int sample = 0; sample < (bySample ? output_->samplesInTexture() : 1); ++sample) {
    if (bySample) GL(glSampleMaski, 0, 1U << sample);
    state.bindTexture(0, bySample ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D, before,
                      context_->samplerFor({Filter::Nearest, Filter::Nearest}));
    program_.setInteger(state, "index", sample);
    program_.draw(state, output_->spec().size);
  }
  if (bySample) GL(glDisable, GL_SAMPLE_MASK);
}

RangeClamp::RangeClamp(Context& context, Size size)
    : context_(&context), size_(size), program_(context.driver, 300, kBound) {}

void RangeClamp::run() const {
  for (const auto& [bound, equation] : {std::pair{1, BlendEquation::Min}, std::pair{0, BlendEquation::Max}}) {
    program_.setInteger(context_->state, "bound", bound);
    program_.draw(context_->state, size_, {.equation = equation, .equationAlpha = equation});
  }
}

}  // namespace glshot
