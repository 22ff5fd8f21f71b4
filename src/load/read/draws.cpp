#include "load/read/draws.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "load/read/animation.h"
#include "load/read/geometry.h"
#include "load/read/state.h"
#include "scene/motion.h"

namespace glshot {
namespace {

std::vector<const Json*> valuesOf(const Settings& settings, KeyList keys) {
  std::vector<const Json*> values;
  for (const std::string_view key : keys) values.push_back(settings.find(key));
  return values;
}

bool isFit(const Json& camera) { return camera.isString() && plainSpelling(camera.text) == "fit"; }

void readDuring(const Json& value, Draw& draw) {
  const std::vector<Json>& frames = readItems(value, 1, 2, "[first, last] or [first]");
  draw.firstFrame = readInt(frames[0]);
  if (frames.size() == 2) draw.lastFrame = readInt(frames[1]);
  if (draw.lastFrame < draw.firstFrame) {
    throw badInput(value.where(), "\"during\" is [first, last], and frame {} is before {}", draw.lastFrame,
                   draw.firstFrame);
  }
}

// Inherited constants, such as a point size meant for other draws, do not stop a fragment shader covering the surface.
bool hasGeometry(const VertexSet& vertexSet, const Settings& settings, const GivenShaders& given) {
  if (!given.fragment || vertexSet.indices || vertexSet.has("a_position")) return !vertexSet.isEmpty();
  return std::ranges::any_of(vertexSet.streams, [&](const Streams::value_type& named) {
    return !named.second.attribute.constant || settings.isOwn(settings.names("attributes").at(named.first));
  });
}

// GL's usual pair of factors, applied to alpha as well, would make an opaque background translucent in the file.
bool isAlphaBlendInGlTerms(const Json& written, const Blend& blend) {
  Blend plain = words::kAlphaBlend;
  plain.srcAlpha = plain.src;
  return blend == plain && written.find("srcAlpha") == nullptr;
}

void requirePositions(const VertexSet& vertexSet, const Location& draw) {
  if (vertexSet.has("a_position")) return;
  const bool hasOthers = !vertexSet.streams.empty();
  throw badInput(hasOthers ? vertexSet.streams.begin()->second.attribute.where : draw,
                 "geometry without a vertex shader needs the attribute \"a_position\"{}",
                 hasOthers ? "; rename one, give shaders.vertex, or remove inherited geometry with null" : "");
}

bool hasOneLength(const VertexSet& vertexSet) {
  std::set<size_t> lengths;
  for (const auto& [name, stream] : vertexSet.streams) {
    if (stream.isPerVertex()) lengths.insert(stream.rows);
  }
  return lengths.size() == 1;
}

// A shader written for any mesh may read what this part lacks.
void fillMeshAttributes(Geometry& geometry, const ShaderSource& vertex) {
  for (const char* name : {"a_normal", "a_texcoord"}) {
    if (std::ranges::count(vertex.declared.inputs, name) == 0) continue;
    geometry.attributes.try_emplace(name, Attribute{.constant = Value{Animated::constant({0})}});
  }
}

// A misspelt name would be taken for the resolution of a sampler with no texture, which is zero.
void checkSamplerResolution(const Value& value, const Settings& settings) {
  const auto* builtIn = std::get_if<BuiltInValue>(&value.content);
  if (builtIn == nullptr || builtIn->kind != BuiltIn::SamplerResolution) return;
  if (settings.find("textures", builtIn->sampler) != nullptr || settings.find("mesh") != nullptr) return;
  throw badInput(value.where,
                 "\"{0}Resolution\" is the size of the texture \"{0}\", and this draw has none of that name",
                 builtIn->sampler);
}

bool declaresUniform(const GivenShaders& given, const std::string& name) {
  return std::ranges::any_of(std::array{given.vertex, given.fragment, given.compute}, [&](const SharedShader& shader) {
    return shader && std::ranges::count(shader->declared.uniforms, name) > 0;
  });
}

void checkCompute(const Settings& settings, const OpenPass& open) {
  const Settings::Names& shaders = settings.names("shaders");
  const auto compute = shaders.find("compute");
  if (open.pass.dispatch && compute == shaders.end()) {
    throw badInput(open.pass.where, "a pass with \"dispatch\" needs shaders.compute");
  }
  if (!open.pass.dispatch && compute != shaders.end() && (!open.sceneDispatches || settings.isOwn(compute->second))) {
    throw badInput(compute->second.value->keyWhere(), "a compute shader needs \"dispatch\": [x, y, z] on its pass");
  }
}

}  // namespace

void checkDrawCount(size_t count, const Scene& scene) {
  if (count <= limits::kDraws) return;
  throw badInput(scene.where, "the scene has more than the limit of {} draws", limits::kDraws);
}

void OpenPass::finishFit() {
  if (fitCamera) fitCamera->fit = enclose(fitted);
}

DrawReader::DrawReader(SceneBuilder& builder, TextureReader& textures)
    : builder_(builder),
      textures_(textures),
      programs_(builder),
      vertexSets_(builder),
      shadertoyInputs_(builder.scene),
      white_(plainTexture({1, 1}, {255, 255, 255, 255}, builder.scene.where)) {}

ShadersBelow DrawReader::read(const Settings& settings, const Location& where, OpenPass& open) {
  ErrorList& mistakes = builder_.mistakes;
  Draw draw = readShared(settings, open);
  draw.where = where;
  ShadersBelow used;
  GivenShaders given;
  used.isIncomplete = !attempt(mistakes, [&] {
    checkCompute(settings, open);
    given = programs_.given(settings, open.pass, textures_);
  });
  for (const auto& uniform : draw.uniforms) {
    if (!declaresUniform(given, uniform.first)) continue;
    attempt(mistakes, [&] { checkSamplerResolution(*uniform.second, settings); });
  }
  if (open.pass.dispatch) {
    if (used.isIncomplete) return used;
    used.shaders = {given.compute};
    draw.program = programs_.program({.compute = given.compute}, settings);
    push(std::move(draw), open);
    return used;
  }

  if (given.isShadertoy) shadertoyInputs_.addTo(draw);
  used.shaders = {given.vertex, given.fragment};
  used.shaders.erase(nullptr);
  const bool good = attempt(mistakes, [&] {
    for (const VertexSet& vertexSet : vertexSets_.vertexSets(settings)) {
      if (!used.isIncomplete) {
        addVertexSet(settings, given, vertexSet, draw, open, used);
      } else if (hasOneLength(vertexSet)) {
        // Whichever data the missing shader reads, the same ranges and indices are wrong.
        geometry(settings, vertexSet, {}, where);
      }
    }
  });
  if (!good && !given.fragment) used.isIncomplete = true;
  return used;
}

// What all parts of a mesh have in common.
Draw DrawReader::readShared(const Settings& settings, const OpenPass& open) {
  Draw draw;
  readNamed(settings, draw);
  draw.state = states_.get({valuesOf(settings, keys::kState), open.pixelScale},
                           [&] { return readDrawState(builder_, settings, open.pixelScale); });
  const Json* blend = settings.find("blend");
  if (blend != nullptr && open.pass.targets.empty() && isAlphaBlendInGlTerms(*blend, draw.state.blend)) {
    draw.state.blend = words::kAlphaBlend;
  }
  builder_.read(settings.find("transform"), draw.transform, [&](const Json& steps) {
    return transforms_.get(&steps,
                           [&] { return std::make_shared<Transform>(readTransform(steps, builder_.mistakes)); });
  });
  builder_.read(settings.find("camera"), draw.camera,
                [&](const Json& camera) { return cameras_.get(&camera, [&] { return readGivenCamera(camera); }); });
  if (const Json* during = settings.find("during")) attempt(builder_.mistakes, [&] { readDuring(*during, draw); });
  attempt(builder_.mistakes, [&] { effectOf(settings); });
  return draw;
}

void DrawReader::readNamed(const Settings& settings, Draw& draw) {
  for (const auto& named : settings.names("uniforms")) {
    const Json& value = *named.second.value;
    attempt(builder_.mistakes, [&] {
      draw.uniforms.emplace(
          value.key, values_.get(&value, [&] { return std::make_shared<Value>(readValue(value, builder_.mistakes)); }));
    });
  }
  for (const auto& named : settings.names("textures")) {
    const Json& value = *named.second.value;
    for (size_t index = 0; index < (value.isList() ? value.items().size() : 1); ++index) {
      SharedBinding& binding = draw.textures[value.isList() ? fmt::format("{}[{}]", value.key, index) : value.key];
      attempt(builder_.mistakes, [&] { binding = textures_.binding(value.isList() ? value.items()[index] : value); });
    }
  }
  for (const auto& named : settings.names("storage")) {
    const Json& value = *named.second.value;
    attempt(builder_.mistakes, [&] { draw.storage[value.key] = {builder_.buffer(value), value.keyWhere()}; });
  }
}

// Null for no camera, and for "fit", which waits for the geometry.
std::shared_ptr<const Camera> DrawReader::readGivenCamera(const Json& value) {
  if (value.isFalse() || isFit(value)) return nullptr;
  if (!value.isObject()) throw wrongValue(value, R"("fit", false or an object, such as {"eye": [0, 0, 3]})");
  auto camera = std::make_shared<Camera>(readCamera(value, builder_.mistakes));
  const Timeline& timeline = builder_.scene.timeline;
  matricesAt(*camera, 1, timeline.secondsAt(timeline.firstFrame));
  return camera;
}

void DrawReader::addVertexSet(const Settings& settings, const GivenShaders& given, const VertexSet& vertexSet,
                              Draw draw, OpenPass& open, ShadersBelow& used) {
  ProgramSource source{.vertex = given.vertex,
                       .fragment = given.fragment,
                       .fullScreen = !given.vertex && !hasGeometry(vertexSet, settings, given)};
  if (source.fullScreen && !given.fragment) {
    const Json* layout = settings.findOwn("layout");
    if (layout != nullptr && builder_.mistakes.empty())
      throw badInput(layout->keyWhere(), R"("layout" needs "vertices")");
    return;
  }
  if (vertexSet.part != nullptr) addMeshDefaults(settings, given, vertexSet, draw);
  if (source.fullScreen) {
    source.vertex = programs_.fullScreenVertex(source.fragment);
    draw.state.cull = Cull::None;
  } else if (!given.vertex) {
    requirePositions(vertexSet, draw.where);
  }
  if (!source.fragment) source.fragment = useBuiltInShader(settings, given, vertexSet, draw, used);
  if (!source.vertex) source.vertex = programs_.geometryVertex(source.fragment, vertexSet);
  used.shaders.insert({source.vertex, source.fragment});

  draw.program = programs_.program(source, settings);
  attempt(builder_.mistakes, [&] { draw.geometry = geometry(settings, vertexSet, source, draw.where); });
  const Json* camera = settings.find("camera");
  if (camera != nullptr ? isFit(*camera) && !source.fullScreen : vertexSet.part != nullptr)
    addToFit(vertexSet, draw, open);
  push(std::move(draw), open);
}

SharedShader DrawReader::useBuiltInShader(const Settings& settings, const GivenShaders& given,
                                          const VertexSet& vertexSet, Draw& draw, ShadersBelow& used) {
  used.hasBuiltIn = true;
  const Effect& effect = effectOf(settings);
  draw.uniforms.insert(effect.uniforms.begin(), effect.uniforms.end());
  const std::optional<double> cutoff = vertexSet.part != nullptr ? vertexSet.part->alphaCutoff : std::nullopt;
  if (cutoff) draw.uniforms[std::string(kEffectCutoff)] = std::make_shared<Value>(Value{Animated::constant({*cutoff})});
  const auto samples = [&](const std::string& sampler, bool hasCoordinates) {
    if (hasCoordinates || given.vertex) used.builtInSamplers.insert(sampler);
    return (hasCoordinates || given.vertex) && draw.textures.contains(sampler);
  };
  const EffectFeatures features{
      .texture0 = samples("u_tex0", vertexSet.has("a_texcoord")),
      .texture1 = samples("u_tex1", vertexSet.has("a_texcoord") || vertexSet.has("a_texcoord1")),
      .lit = effect.lit && vertexSet.has("a_normal"),
      .combine = effect.combine,
      .cutOut = cutoff.has_value(),
      .twoSided = vertexSet.part != nullptr};
  return programs_.builtInFragment(features, given.vertex ? given.vertex->declared.version : 100);
}

void DrawReader::addMeshDefaults(const Settings& settings, const GivenShaders& given, const VertexSet& vertexSet,
                                 Draw& draw) const {
  if (vertexSet.texture) draw.textures.try_emplace("u_tex0", vertexSet.texture);
  if (given.fragment) draw.textures.try_emplace("u_tex0", white_);
  const bool blends = vertexSet.part->translucent && settings.find("blend") == nullptr;
  if (blends) draw.state.blend = words::kAlphaBlend;
  // Translucent faces are not sorted, so one that wrote its depth would hide those behind it.
  if (settings.find("depth") == nullptr) draw.state.depth = Depth{.write = !blends};
}

void DrawReader::addToFit(const VertexSet& vertexSet, Draw& draw, OpenPass& open) {
  const auto positions = vertexSet.streams.find("a_position");
  if (positions == vertexSet.streams.end() || positions->second.attribute.buffer) {
    throw badInput(draw.where, R"(the camera "fit" needs a mesh, or data in the attribute "a_position")");
  }
  const Attribute& attribute = positions->second.attribute;
  const auto measure = [&] { return boundsOf(attribute, positions->second.rows); };
  const Bounds bounds = attribute.data ? bounds_.get({attribute.data.get(), attribute.offset}, measure) : measure();
  open.fitted.push_back(draw.transform ? sweep(bounds, *draw.transform) : bounds);
  if (!open.fitCamera) open.fitCamera = std::make_shared<Camera>(Camera{.where = draw.where});
  draw.camera = open.fitCamera;
}

std::shared_ptr<const Geometry> DrawReader::geometry(const Settings& settings, const VertexSet& vertexSet,
                                                     const ProgramSource& program, const Location& where) {
  const ShaderSource* vertex = program.fullScreen ? nullptr : program.vertex.get();
  return geometries_.get({valuesOf(settings, keys::kRange), &vertexSet, vertex}, [&] {
    Geometry made = program.fullScreen ? fullScreenGeometry(builder_, settings)
                                       : makeGeometry(builder_, settings, vertexSet, vertex, where);
    if (vertexSet.part != nullptr && vertex != nullptr) fillMeshAttributes(made, *vertex);
    return std::make_shared<Geometry>(std::move(made));
  });
}

const Effect& DrawReader::effectOf(const Settings& settings) {
  const Json* written = settings.find("effect");
  return effects_.get(written, [&] { return readEffect(written, builder_.mistakes); });
}

void DrawReader::push(Draw draw, OpenPass& open) {
  checkDrawCount(++drawCount_, builder_.scene);
  open.pass.draws.push_back(std::move(draw));
}

}  // namespace glshot
