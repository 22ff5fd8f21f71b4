#include "load/shading/programs.h"

#include <mutex>

#include "base/lru_cache.h"

namespace glshot {
namespace {

constexpr std::string_view kCommon =
#include "embedded/common.glsl.inc"
    ;
constexpr std::string_view kDisplay =
#include "embedded/display.glsl.inc"
    ;
constexpr std::string_view kEnvironment =
#include "embedded/environment.glsl.inc"
    ;
constexpr std::string_view kSurface =
#include "embedded/surface.glsl.inc"
    ;
constexpr std::string_view kLighting =
#include "embedded/lighting.glsl.inc"
    ;
constexpr std::string_view kModelVertex =
#include "embedded/model.vert.inc"
    ;
constexpr std::string_view kModelFragment =
#include "embedded/model.frag.inc"
    ;
constexpr std::string_view kCoverVertex =
#include "embedded/cover.vert.inc"
    ;
constexpr std::string_view kSkyFragment =
#include "embedded/sky.frag.inc"
    ;
constexpr std::string_view kBackdropFragment =
#include "embedded/backdrop.frag.inc"
    ;

using Pieces = std::initializer_list<std::string_view>;

std::string textOf(Pieces pieces) {
  std::string text(kCommon);
  for (const std::string_view piece : pieces) text += piece;
  return text;
}

std::shared_ptr<const ProgramSource> programOf(Pieces vertexPieces, Pieces fragmentPieces) {
  constexpr size_t kMostPrograms = 256;
  static std::mutex mutex;
  static LruCache<std::shared_ptr<const ProgramSource>> known(kMostPrograms);
  const std::string vertex = textOf(vertexPieces);
  const std::string fragment = textOf(fragmentPieces);
  const std::scoped_lock lock(mutex);
  if (const auto* found = known.find(vertex + fragment)) return *found;
  const ProgramSource program{{readStockShader("vertex shader of models", Stage::Vertex, {300}, vertex),
                               readStockShader("fragment shader of models", Stage::Fragment, {300}, fragment)}};
  return known.insert(vertex + fragment, std::make_shared<ProgramSource>(program), 1);
}

std::string toneMapSetting(ToneMap toneMap) { return fmt::format("#define TONE_MAP {}\n", static_cast<int>(toneMap)); }

Draw coveringDraw(Pieces fragmentPieces) {
  return {.program = programOf({kCoverVertex}, fragmentPieces),
          .geometry = std::make_shared<Geometry>(Geometry{.count = 3})};
}

}  // namespace

std::shared_ptr<const ProgramSource> materialProgram(const MaterialProgramText& text, ToneMap toneMap) {
  const auto ifLit = [&](std::string_view piece) { return text.isLit ? piece : ""; };
  return programOf({text.settings, text.vertexDeclarations, kModelVertex},
                   {text.settings, text.fragmentDeclarations, toneMapSetting(toneMap), kDisplay, ifLit(kEnvironment),
                    ifLit(kSurface), ifLit(kLighting), kModelFragment});
}

Draw skyDraw(ToneMap toneMap) { return coveringDraw({toneMapSetting(toneMap), kDisplay, kEnvironment, kSkyFragment}); }

Draw backdropDraw() { return coveringDraw({toneMapSetting(ToneMap::None), kDisplay, kBackdropFragment}); }

}  // namespace glshot
