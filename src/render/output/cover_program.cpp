#include "render/output/cover_program.h"

namespace glshot {
namespace {

constexpr std::string_view kCover =
#include "embedded/cover.vert.inc"
    ;

}  // namespace

CoverProgram::CoverProgram(int version, std::string_view fragment) {
  const auto stage = [&](Stage which, std::string_view body) {
    InputFiles none;
    const std::string text = fmt::format("#version {} es\n{}", version, body);
    const Location where{std::make_shared<TextFile>(TextFile{"built-in shader", text}), 0};
    return PreparedStage{which, text, assembleShader(std::array{SourcePiece{text, where}}, {}, {}, none)};
  };
  const PreparedProgram prepared{{stage(Stage::Vertex, kCover), stage(Stage::Fragment, fragment)}};
  program_.object = linkStages(prepared, prepared.stages);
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
