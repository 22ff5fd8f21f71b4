#include "render/output/conversion_pass.h"

namespace glshot {
namespace {

constexpr std::string_view kDepth =
#include "embedded/depth.frag.inc"
    ;
constexpr std::string_view kResolve =
#include "embedded/resolve.frag.inc"
    ;

}  // namespace

ConversionPass::ConversionPass(Context& context, Attachment& source, const Location& where)
    : context_(&context),
      source_(&source),
      program_(source.spec().samplesAsTexture ? CoverProgram(310, kResolve) : CoverProgram(300, kDepth)),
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
