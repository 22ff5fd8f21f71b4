#include "load/read/draws.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "load/read/animation.h"
#include "load/read/geometry.h"
#include "load/read/primitives.h"
#include "load/read/state.h"

namespace glshot {
namespace {

void readDuring(const Json& value, Draw& draw) {
  const std::vector<Json>& frames = readItems(value, 1, 2, "[first, last] or [first]");
  draw.firstFrame = readInt(frames[0]);
  if (frames.size() == 2) draw.lastFrame = readInt(frames[1]);
  if (draw.lastFrame < draw.firstFrame) {
    throw badInput(value.where(), "\"during\" is [first, last], and frame {} is before {}", draw.lastFrame,
                   draw.firstFrame);
  }
}

// Whether the draw has vertices of its own. An inherited constant attribute, such as a point size meant for other
// draws, does not count, so a fragment shader under one still covers the surface.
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

// A misspelt name would be taken for the resolution of a sampler with no texture, which is zero.
void checkSamplerResolution(const Value& value, const Settings& settings) {
  for (const BuiltInValue& builtIn : builtInsOf(value)) {
    if (builtIn.kind != BuiltIn::SamplerResolution) continue;
    if (settings.find("textures", builtIn.sampler) != nullptr || settings.find("mesh") != nullptr) continue;
    throw badInput(value.where,
                   "\"{0}Resolution\" is the size of the texture \"{0}\", and this draw has none of that name",
                   builtIn.sampler);
  }
}

bool declaresUniform(const GivenShaders& given, const std::string& name) {
  const auto declares = [&](const SharedShader& shader) {
    return shader && findDeclared(shader->facts.uniforms, name) != nullptr;
  };
  return declares(given.compute) || std::ranges::any_of(given.drawing(), declares);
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

DrawReader::DrawReader(SceneBuilder& builder, TextureReader& textures)
    : builder_(builder),
      textures_(textures),
      programs_(builder),
      vertexSets_(builder),
      meshes_(builder),
      cameras_(builder.mistakes),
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
    draw.program = programs_.program({given.compute});
    push(std::move(draw), open);
    return used;
  }

  if (given.fragment && given.fragment->isShadertoy) shadertoyInputs_.addTo(draw);
  for (const SharedShader& shader : given.drawing()) used.shaders.insert(shader);
  const bool good = attempt(mistakes, [&] {
    const bool isPlain = used.isIncomplete || !given.drawing().empty() || settings.find("effect") != nullptr;
    const PlacedMesh* mesh = usesMesh(settings) ? &meshes_.placed(settings, isPlain, draw.transform.get()) : nullptr;
    if (mesh != nullptr) aimAtMesh(settings, *mesh, draw, open);
    for (const VertexSet& vertexSet : vertexSets_.vertexSets(settings, mesh != nullptr ? mesh->mesh : nullptr)) {
      if (mesh != nullptr && mesh->shading != nullptr) {
        addPhysicalPart(settings, vertexSet, *mesh, draw, open, used);
      } else if (!used.isIncomplete) {
        addVertexSet(settings, given, vertexSet, mesh, draw, open, used);
      } else if (hasOneLength(vertexSet)) {
        // Whichever data the missing shader reads, the same ranges and indices are wrong.
        geometry(settings, vertexSet, nullptr, where);
      }
    }
  });
  if (!good && !given.fragment) used.isIncomplete = true;
  return used;
}

Draw DrawReader::fullScreenDraw(const Settings& settings, const SharedShader& fragment) {
  Draw draw{.program = programs_.program({programs_.fullScreenVertex(fragment), fragment}, true),
            .geometry = cover({})};
  readNamed(settings, draw);
  return draw;
}

// What all parts of a mesh have in common.
Draw DrawReader::readShared(const Settings& settings, OpenPass& open) {
  Draw draw;
  readNamed(settings, draw);
  draw.state = states_.get({settings.findEach(keys::kState), open.pixelScale},
                           [&] { return readDrawState(builder_, settings, open.pixelScale); });
  const Json* blend = settings.find("blend");
  if (blend != nullptr && open.pass.targets.empty() && isAlphaBlendInGlTerms(*blend, draw.state.blend)) {
    draw.state.blend = words::kAlphaBlend;
  }
  builder_.read(settings.find("transform"), draw.transform, [&](const Json& steps) {
    return transforms_.get(&steps,
                           [&] { return std::make_shared<Transform>(readTransform(steps, builder_.mistakes)); });
  });
  builder_.read(settings.find("camera"), draw.camera, [&](const Json& camera) {
    const CameraKey& key = cameras_.key(&camera);
    const std::shared_ptr<const Camera> used = open.cameras.use(key);
    return key.isFitted() ? nullptr : used;  // which waits for geometry
  });
  if (const Json* during = settings.find("during")) attempt(builder_.mistakes, [&] { readDuring(*during, draw); });
  attempt(builder_.mistakes, [&] { effectOf(settings); });
  meshes_.keys(settings);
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

void DrawReader::aimAtMesh(const Settings& settings, const PlacedMesh& mesh, Draw& draw, OpenPass& open) {
  CameraKey& key = cameras_.key(settings.find("camera"));
  draw.transform = mesh.transform;
  draw.camera = open.cameras.use(key);
  if (key.isFitted()) {
    if (mesh.isFittedWhole) open.cameras.addToFit(mesh.bounds);
  } else if (key.camera) {
    lookAtMesh(key, mesh);
  }
  if (mesh.shading != nullptr && meshes_.keys(settings).look.environment.isBackground && !open.hasSky) {
    open.pass.draws.insert(open.pass.draws.begin(), mesh.shading->sky(draw));
    open.hasSky = true;
  }
}

void DrawReader::addVertexSet(const Settings& settings, const GivenShaders& given, const VertexSet& vertexSet,
                              const PlacedMesh* mesh, Draw draw, OpenPass& open, ShadersBelow& used) {
  const bool fullScreen = !given.last() && !hasGeometry(vertexSet, settings, given);
  if (fullScreen && !given.fragment) {
    const Json* layout = settings.findOwn("layout");
    if (layout != nullptr && builder_.mistakes.empty())
      throw badInput(layout->keyWhere(), R"("layout" needs "vertices")");
    return;
  }
  const bool masksAlpha = mesh != nullptr && given.fragment && given.middle.empty() &&
                          vertexSet.part->material->alphaMode == AlphaMode::Mask;
  if (mesh != nullptr) addPartState(settings, *mesh, *vertexSet.part, draw);
  if (mesh != nullptr) addPlainInputs(*mesh, *vertexSet.part, given, white_, draw);
  if (fullScreen) draw.state.cull = Cull::None;
  if (!fullScreen && !given.vertex) requirePositions(vertexSet, draw.where);
  const SharedShader fragment =
      given.fragment ? given.fragment : useBuiltInShader(settings, given, vertexSet, draw, used);
  const SharedShader& next = given.middle.empty() ? fragment : given.middle.front();
  SharedShader vertex = given.vertex ? given.vertex
                        : fullScreen ? programs_.fullScreenVertex(fragment)
                                     : programs_.geometryVertex(next, vertexSet, false);
  attempt(builder_.mistakes, [&] {
    draw.geometry = fullScreen ? cover(settings) : geometry(settings, vertexSet, vertex.get(), draw.where);
  });
  if (!given.last() && draw.geometry && draw.geometry->primitive == Primitive::Points) {
    addPointSize(meshes_.keys(settings), mesh, open.pixelScale, draw);
    vertex = programs_.geometryVertex(fragment, vertexSet, true);
  }
  used.shaders.insert({vertex, fragment});
  draw.program =
      programs_.program(GivenShaders{vertex, fragment, nullptr, given.middle}.drawing(), fullScreen, masksAlpha);
  if (draw.geometry) checkPrimitive(draw, settings);
  const Json* camera = settings.find("camera");
  if ((camera != nullptr || mesh != nullptr) && !fullScreen && cameras_.key(camera).isFitted()) {
    draw.camera = open.cameras.use(cameras_.key(camera));
    if (mesh == nullptr || !mesh->isFittedWhole) addToFit(vertexSet, draw, open);
  }
  push(std::move(draw), open);
}

void DrawReader::addPhysicalPart(const Settings& settings, const VertexSet& vertexSet, const PlacedMesh& mesh,
                                 Draw draw, OpenPass& open, ShadersBelow& used) {
  addPartState(settings, mesh, *vertexSet.part, draw);
  addPointSize(meshes_.keys(settings), &mesh, open.pixelScale, draw);
  draw.geometry = geometry(settings, vertexSet, nullptr, draw.where);
  mesh.shading->shade(*vertexSet.part, draw);
  checkPrimitive(draw, settings);
  used.shaders.insert(draw.program->stages.begin(), draw.program->stages.end());
  // The far side of a blended shell must be drawn before its near side.
  if (draw.sortPoint && draw.state.cull == Cull::None && draw.geometry->primitive == Primitive::Triangles) {
    draw.state.cull = Cull::Front;
    push(draw, open);
    draw.state.cull = Cull::Back;
  }
  push(std::move(draw), open);
}

SharedShader DrawReader::useBuiltInShader(const Settings& settings, const GivenShaders& given,
                                          const VertexSet& vertexSet, Draw& draw, ShadersBelow& used) {
  used.hasBuiltIn = true;
  const Effect& effect = effectOf(settings);
  draw.uniforms.insert(effect.uniforms.begin(), effect.uniforms.end());
  const bool cutsOut = vertexSet.part != nullptr && vertexSet.part->material->alphaMode == AlphaMode::Mask;
  if (cutsOut) draw.uniforms[std::string(kEffectCutoff)] = constantValue({vertexSet.part->material->alphaCutoff});
  const auto samples = [&](const std::string& sampler, bool hasCoordinates) {
    if (hasCoordinates || given.vertex) used.builtInSamplers.insert(sampler);
    return (hasCoordinates || given.vertex) && draw.textures.contains(sampler);
  };
  const EffectFeatures features{
      .texture0 = samples("u_tex0", vertexSet.has("a_texcoord")),
      .texture1 = samples("u_tex1", vertexSet.has("a_texcoord") || vertexSet.has("a_texcoord1")),
      .lit = effect.lit && vertexSet.has("a_normal"),
      .combine = effect.combine,
      .cutOut = cutsOut,
      .twoSided = vertexSet.part != nullptr};
  return programs_.builtInFragment(features, given.last());
}

void DrawReader::addToFit(const VertexSet& vertexSet, const Draw& draw, OpenPass& open) {
  const auto positions = vertexSet.streams.find("a_position");
  if (positions == vertexSet.streams.end() || positions->second.attribute.buffer) {
    throw badInput(draw.where, R"(the camera "fit" needs a mesh, or data in the attribute "a_position")");
  }
  const Attribute& attribute = positions->second.attribute;
  const bool isMeshes =
      vertexSet.part != nullptr && attribute.data == vertexSet.part->geometry.attributes.at("a_position").data;
  const auto measure = [&] {
    return isMeshes ? boundsOf(std::array{attribute.data}) : boundsOf(attribute, positions->second.rows);
  };
  const Bounds bounds = attribute.data ? bounds_.get({attribute.data.get(), attribute.offset}, measure) : measure();
  open.cameras.addToFit(draw.transform ? sweep(bounds, *draw.transform) : bounds);
}

std::shared_ptr<const Geometry> DrawReader::geometry(const Settings& settings, const VertexSet& vertexSet,
                                                     const ShaderSource* vertex, const Location& where) {
  return geometries_.get({settings.findEach(keys::kRange), &vertexSet, vertex}, [&] {
    if (vertexSet.isEmpty() && vertex != nullptr && takesQuad(settings, *vertex))
      return std::make_shared<Geometry>(quadGeometry(builder_, settings, *vertex));
    Geometry made = makeGeometry(builder_, settings, vertexSet, vertex, where);
    if (vertexSet.part != nullptr && vertex != nullptr) addPlainAttributes(*vertexSet.part, *vertex, made);
    return std::make_shared<Geometry>(std::move(made));
  });
}

std::shared_ptr<const Geometry> DrawReader::cover(const Settings& settings) {
  return geometries_.get({settings.findEach(keys::kRange), nullptr, nullptr},
                         [&] { return std::make_shared<Geometry>(fullScreenGeometry(builder_, settings)); });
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
