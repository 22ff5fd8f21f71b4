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

void CoverProgram::draw(StateCache& state, Size size) const {
  state.use(program_);
  state.bindVertexArray(0);
  state.apply({{.viewport = Rect{0, 0, size.width, size.height}}});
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
  if (!source.spec().samplesAsTexture) return;
  GLint samples = 0;  // the driver may have given more than was asked for
  GL(glBindTexture, GL_TEXTURE_2D_MULTISAMPLE, source.multisampledTexture());
  GL(glGetTexLevelParameteriv, GL_TEXTURE_2D_MULTISAMPLE, 0, GL_TEXTURE_SAMPLES, &samples);
  program_.setInteger(context.state, "samples", samples);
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

}  // namespace glshot
