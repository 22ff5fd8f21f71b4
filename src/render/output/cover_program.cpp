#include "render/output/cover_program.h"

namespace glshot {
namespace {

constexpr std::string_view kCover =
#include "embedded/cover.vert.inc"
    ;

}  // namespace

CoverProgram::CoverProgram(int version, std::string_view fragment) {
  const ProgramSource source{{readStockShader("vertex shader", Stage::Vertex, {version}, kCover),
                              readStockShader("fragment shader", Stage::Fragment, {version}, fragment)}};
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

}  // namespace glshot
