#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "base/text.h"
#include "glsl/syntax/tree.h"
#include "load/hosts/host.h"
#include "load/read/animation.h"
#include "load/read/meshes.h"
#include "scene/motion.h"

// glslViewer compiles one file several times, with a macro for each pass that the file tests for.
namespace glshot {
namespace {

constexpr std::string_view kViewerVertex =
#include "embedded/glslviewer.vert.inc"
    ;

// What every pass gets. The clipping planes are those of a perspective camera.
constexpr std::string_view kViewerUniforms = R"json({
  "u_pixelDensity": 1, "u_play": 1, "u_view2d": "mat3(1.0)", "u_iblLuminance": 0.78125,
  "u_inverseViewMatrix": "inverse(u_viewMatrix)", "u_inverseProjectionMatrix": "inverse(u_projectionMatrix)",
  "u_camera": "inverse(u_viewMatrix)[3].xyz",
  "u_cameraNearClip": "u_projectionMatrix[3].z / (u_projectionMatrix[2].z - 1.0)",
  "u_cameraFarClip": "u_projectionMatrix[3].z / (u_projectionMatrix[2].z + 1.0)",
  "u_lightColor": [1, 1, 1], "u_lightIntensity": 1, "u_lightFalloff": 0})json";

// With no model, the matrices are the identity, wherever the camera is.
constexpr std::string_view kCanvasUniforms = R"({
  "u_camera": [0, 0, 2], "u_cameraTarget": [0, 0, 0], "u_cameraDistance": 2, "u_cameraNearClip": 0.01,
  "u_cameraFarClip": 1000, "u_light": [0, 1000, 1000]})";

// The pictures of the model that a shader can sample, each with the colour that is drawn into it.
constexpr auto kModelBuffers = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"u_sceneNormal", "vec4(u_normalMatrix * normalize(v_normal), 1.0)"},
     {"u_scenePosition", "u_viewMatrix * v_position"}});

constexpr std::string_view kModelBufferShader = R"(
uniform mat4 u_viewMatrix;
uniform mat3 u_normalMatrix;
in {};
void main() {{ COLOR = {}; }})";

constexpr int kShadowMapSide = 2048;

// One that the shader or its user defines is a switch of their own.
bool asksForPass(const BareShader& shader, const std::string& macro) {
  if (shader.source == nullptr || !shader.source->tree->source.testedMacros.contains(macro)) return false;
  glsl::Words words;
  const auto definesIt = [&](const glsl::Directive& directive) {
    return directive.name() == "define" && directive.tokens.size() > 1 && directive.tokens[1].is(macro);
  };
  return shader.settings.find("defines", macro) == nullptr &&
         std::ranges::none_of(glsl::lex(shader.text.pieces, words).directives, definesIt);
}

Json numbersOf(const Json& place, std::span<const double> numbers) {
  Json list = place.make(Json::Kind::List);
  for (const double number : numbers) list.append(place.makeNumber(number));
  return list;
}

void addMembers(Json& object, const Json& more) {
  for (const Json& member : more.members()) object.set(member.key, member);
}

// uniform sampler2D u_buffer0; // 512x512, or a share of the output's size: // 0.5
void addCommentedSize(const SourcePiece& piece, const std::string& sampler, Json& target) {
  for (const std::string_view line : uniformLinesOf(piece)) {
    const size_t comment = line.find("//", line.find(sampler + ";"));
    if (comment == std::string_view::npos) continue;
    const std::string_view remark = trimmed(line.substr(comment + 2));
    const std::string_view size = remark.substr(0, remark.find_first_of(" \t"));
    const size_t times = size.find('x');
    const std::optional<double> first = typedNumber(size.substr(0, times));
    const std::optional<double> last = typedNumber(size.substr(times + 1));
    if (!first || !last) continue;
    const Json place = placeIn(piece, size);
    if (times == std::string_view::npos) return target.set("scale", place.makeNumber(*first));
    return target.set("size", place.makeNumbers({*first, *last}));
  }
}

// Where the model is.
struct Stand {
  glm::dvec3 centre;
  double floor;
  double reach;  // from the origin to its farthest corner, which glslViewer calls its area
};

// A fitted camera would hold the floor too. So it only says from where to look.
Camera orbitAround(const Stand& stand, const Fit& fit, const Location& where) {
  using Kind = TransformStep::Kind;
  const Transform turn{{{Kind::Rotate, fit.elevation, Animated::constant({-1, 0, 0})},
                        {Kind::Rotate, fit.azimuth, Animated::constant({0, 1, 0})}}};
  constexpr double kFieldOfView = 58.31;  // glslViewer takes its 45 for radians
  return {.fov = Animated::constant({kFieldOfView}),
          .near = Animated::constant({stand.reach / 100}),
          .far = Animated::constant({std::max(1000.0, 20 * stand.reach)}),
          .mount = chained(chained(translationBy({0, 0, 2 * stand.reach}), turn), translationBy(stand.centre)),
          .where = where};
}

class ViewerImporter {
 public:
  ViewerImporter(const BareShader& shader, SceneBuilder& builder) : shader_(shader), builder_(builder) {}

  Lowering run() {
    const Json* mesh = shader_.settings.find("mesh");
    addBuffers("BUFFER_", "u_buffer");
    addBuffers("DOUBLE_BUFFER_", "u_doubleBuffer");
    Json picture = mesh != nullptr ? modelPass(*mesh) : canvasPass();
    if (asksForPass(shader_, "POSTPROCESSING")) {
      addTarget("u_scene", hostKeys("{}"));
      textures_.set("u_sceneDepth", hostKeys(R"({"target": "u_scene", "depth": true})"));
      picture.set("target", picture.makeString("u_scene"));
      passes_.append(std::exchange(picture, coverWith("POSTPROCESSING")));
    }
    if (passes_.items().empty() && mesh == nullptr) {
      addMembers(defines_, picture.require("defines"));
    } else {
      passes_.append(std::move(picture));
      keys_.set("targets", targets_);
      keys_.set("passes", passes_);
    }
    keys_.set("defines", defines_);
    keys_.set("uniforms", uniforms_);
    keys_.set("textures", textures_);
    return {.keys = keys_, .sampling = hostKeys(R"({"wrap": "repeat"})"), .finish = finish_};
  }

 private:
  [[nodiscard]] GlslVersion version() const {
    return shader_.source != nullptr ? shader_.source->version : GlslVersion{};
  }

  // Null where the usual one for a full-screen draw feeds all that the shader may read.
  Json coverVertex() {
    const auto isMentioned = [&](const char* name) { return shader_.mentions(name); };
    if (std::ranges::none_of(std::array{"v_position", "v_color", "v_normal", "v_lightCoord"}, isMentioned))
      return keys_.make(Json::Kind::Null);
    return stockShaderKey(Stage::Vertex, version(), fmt::format("#define COVERS\n{}", kViewerVertex), builder_);
  }

  Json coverWith(const std::string& macro) {
    Json pass = hostKeys(
        fmt::format(R"({{"mesh": null, "vertices": null, "attributes": null, "indices": null, "primitive": null,
                                         "defines": {{"{}": 1}}}})",
                    macro));
    if (shader_.settings.find("mesh") != nullptr) pass.set("camera", pass.makeBool(false));
    pass.set("shaders", pass.makeObject("vertex", coverVertex_));
    return pass;
  }

  void addTarget(const std::string& sampler, Json target, std::string_view settings = R"("wrap": "repeat")") {
    targets_.set(sampler, std::move(target));
    textures_.set(sampler, hostKeys(fmt::format(R"({{"target": "{}", {}}})", sampler, settings)));
  }

  void addBuffers(std::string_view macro, std::string_view sampler) {
    for (int index = 0; asksForPass(shader_, fmt::format("{}{}", macro, index)); ++index) {
      const std::string name = fmt::format("{}{}", sampler, index);
      Json target = hostKeys(R"({"format": "rgba32f"})");
      for (const SourcePiece& piece : shader_.text.pieces) addCommentedSize(piece, name, target);
      addTarget(name, std::move(target));
      Json pass = coverWith(fmt::format("{}{}", macro, index));
      pass.set("target", pass.makeString(name));
      passes_.append(std::move(pass));
    }
  }

  Json canvasPass() {
    const auto isGiven = [&](const char* key) { return shader_.settings.find(key) != nullptr; };
    const bool mayHaveGeometry = std::ranges::any_of(std::array{"vertices", "draws", "passes"}, isGiven) ||
                                 !shader_.settings.names("attributes").empty();
    if (!mayHaveGeometry) keys_.set("shaders", keys_.makeObject("vertex", coverVertex_));
    Json canvas = hostKeys(std::string(kCanvasUniforms));
    if (isGiven("camera"))
      std::erase_if(canvas.children, [](const Json& uniform) { return uniform.key.starts_with("u_camera"); });
    addMembers(uniforms_, canvas);
    return hostKeys(R"({"defines": {"MODEL_VERTEX_TEXCOORD": "v_texcoord"}})");
  }

  // Adds the passes that come before it.
  Json modelPass(const Json& mesh) {
    const Model& model = loadedModel(builder_, mesh);
    const Box box = boxOf(model);
    const Stand stand{(box.lowest + box.highest) / 2.0, box.lowest.y,
                      std::max({0.5, glm::length(box.lowest), glm::length(box.highest)})};
    keys_.set("shaders", keys_.makeObject("vertex", stockShaderKey(Stage::Vertex, version(), kViewerVertex, builder_)));
    keys_.set("camera", hostKeys(R"({"fit": true, "azimuth": 0, "elevation": 0})"));
    uniforms_.set("u_normalMatrix", keys_.makeString("mat3(u_viewMatrix)"));
    uniforms_.set("u_area", keys_.makeNumber(stand.reach));
    uniforms_.set("u_cameraTarget", numbersOf(keys_, {glm::value_ptr(stand.centre), 3}));
    uniforms_.set("u_cameraDistance", keys_.makeNumber(2 * stand.reach));
    finish_ = [stand](Scene& scene) { shareModelsCamera(scene, stand); };

    Json draws = hostKeys("[]");
    if (asksForPass(shader_, "FLOOR")) draws.append(floorDraw(stand));
    draws.append(draws.makeObject("defines", macrosOf(model)));
    addLight(stand, draws);
    addModelBuffers(draws);
    for (Json& draw : draws.children) {
      if (shader_.settings.find("blend") == nullptr) draw.set("blend", draw.makeString("alpha"));
    }
    if (asksForPass(shader_, "BACKGROUND")) draws.children.insert(draws.children.begin(), coverWith("BACKGROUND"));
    return draws.makeObject("draws", draws);
  }

  static Json macrosOf(const Model& model) {
    Json macros = hostKeys("{}");
    for (const Placement& placement : model.placements) {
      const MeshPrimitive& part = *placement.primitive;
      const auto defineIf = [&](bool has, std::string_view macro, std::string_view varying) {
        if (has) macros.set(macro, macros.makeString(varying));
      };
      defineIf(!part.colors.empty() || part.material, "MODEL_VERTEX_COLOR", "v_color");
      defineIf(!part.normals.empty() || part.kind == Primitive::Triangles, "MODEL_VERTEX_NORMAL", "v_normal");
      defineIf(part.coordinates.contains(0), "MODEL_VERTEX_TEXCOORD", "v_texcoord");
    }
    return macros;
  }

  static Json floorDraw(const Stand& stand) {
    return hostKeys(fmt::format(R"({{
      "defines": {{"FLOOR": 1, "MODEL_VERTEX_COLOR": "v_color", "MODEL_VERTEX_NORMAL": "v_normal",
                  "MODEL_VERTEX_TEXCOORD": "v_texcoord"}},
      "vertices": [[-{0}, {1}, -{0}, 0, 0], [-{0}, {1}, {0}, 0, 1], [{0}, {1}, -{0}, 1, 0], [{0}, {1}, {0}, 1, 1]],
      "layout": [{{"name": "a_position", "size": 3}}, {{"name": "a_texcoord", "size": 2}}],
      "attributes": {{"a_color": [0.251, 0.251, 0.251, 1], "a_normal": [0, 1, 0]}},
      "primitive": "triangle-strip", "depth": true, "transform": null}})",
                                5 * stand.reach, stand.floor));
  }

  // A sun. Its shadow map holds twice the model's reach.
  void addLight(const Stand& stand, const Json& draws) {
    glm::dvec3 sun(0, 10 * stand.reach, 10 * stand.reach);
    const Json* given = shader_.settings.find("uniforms", "u_light");
    if (given != nullptr && given->isList() && given->items().size() == 3 &&
        std::ranges::all_of(given->items(), &Json::isNumber))
      sun = {given->items()[0].number, given->items()[1].number, given->items()[2].number};
    uniforms_.set("u_light", numbersOf(keys_, {glm::value_ptr(sun), 3}));

    const double side = 4 * stand.reach;
    const glm::dvec3 eye = glm::normalize(sun == glm::dvec3(0) ? glm::dvec3(0, 1, 0) : sun) * (side + 1);
    const Json camera =
        hostKeys(fmt::format(R"({{"eye": [{}, {}, {}], "up": [{}, 1, 0], "ortho": {}, "near": 0, "far": {}}})", eye.x,
                             eye.y, eye.z, eye.x == 0 && eye.z == 0 ? 1 : 0, side, 3 * side));
    const CameraMatrices light = matricesAt(readCamera(camera, builder_.mistakes), 1, 0);
    const glm::dmat4 toMap =
        glm::scale(glm::translate(glm::dmat4(1), glm::dvec3(0.5)), glm::dvec3(0.5)) * light.projection * light.view;
    uniforms_.set("u_lightMatrix", numbersOf(keys_, {glm::value_ptr(toMap), 16}));
    if (!shader_.mentions("u_lightShadowMap")) return;

    defines_.set("LIGHT_SHADOWMAP", keys_.makeString("u_lightShadowMap"));
    defines_.set("LIGHT_SHADOWMAP_SIZE", keys_.makeString(fmt::format("{}.0", kShadowMapSide)));
    addTarget("u_lightShadowMap", hostKeys(fmt::format(R"({{"format": "r8", "size": [{0}, {0}]}})", kShadowMapSide)),
              R"("depth": true)");
    Json pass = stockPass("u_lightShadowMap", draws, "void main() { COLOR = vec4(1.0); }");
    pass.set("camera", camera);
    pass.set("cull", pass.makeString("back"));
    passes_.append(std::move(pass));
  }

  void addModelBuffers(const Json& draws) {
    const auto addBuffer = [&](const std::string& sampler, Json pass) {
      addTarget(sampler, hostKeys(R"({"format": "rgba32f"})"), R"("filter": "nearest")");
      passes_.append(std::move(pass));
    };
    for (const auto& [sampler, color] : kModelBuffers) {
      if (!shader_.mentions(sampler)) continue;
      const std::string code =
          fmt::format(kModelBufferShader, sampler == "u_sceneNormal" ? "vec3 v_normal" : "vec4 v_position", color);
      addBuffer(std::string(sampler), stockPass(sampler, draws, code));
    }
    for (int index = 0; asksForPass(shader_, fmt::format("SCENE_BUFFER_{}", index)); ++index) {
      Json pass =
          hostKeys(fmt::format(R"({{"target": "u_sceneBuffer{0}", "defines": {{"SCENE_BUFFER_{0}": 1}}}})", index));
      pass.set("draws", draws);
      addBuffer(fmt::format("u_sceneBuffer{}", index), std::move(pass));
    }
  }

  Json stockPass(std::string_view target, const Json& draws, std::string_view fragment) {
    Json pass = draws.makeObject("draws", draws);
    pass.set("target", pass.makeString(target));
    pass.set("shaders", pass.makeObject("fragment", stockShaderKey(Stage::Fragment, version(), fragment, builder_)));
    return pass;
  }

  // The last camera is the picture's. The draws that cover a surface have none yet.
  static void shareModelsCamera(Scene& scene, const Stand& stand) {
    std::shared_ptr<const Camera> camera;
    for (const Pass& pass : scene.passes) {
      for (const Draw& draw : pass.draws) camera = draw.camera ? draw.camera : camera;
    }
    if (camera && camera->fit) camera = std::make_shared<Camera>(orbitAround(stand, *camera->fit, camera->where));
    for (Pass& pass : scene.passes) {
      for (Draw& draw : pass.draws) {
        if (!draw.camera || draw.camera->fit) draw.camera = camera;
      }
    }
  }

  const BareShader& shader_;
  SceneBuilder& builder_;
  Json keys_ = hostKeys("{}");
  Json defines_ = hostKeys(R"({"GLSLVIEWER": 300})");
  Json uniforms_ = hostKeys(std::string(kViewerUniforms));
  Json textures_ = hostKeys("{}");
  Json targets_ = hostKeys("{}");
  Json passes_ = hostKeys("[]");
  Json coverVertex_ = coverVertex();
  std::function<void(Scene&)> finish_;
};

}  // namespace

bool isForGlslViewer(const BareShader& shader) {
  const auto isTested = [&](std::string_view macro) { return asksForPass(shader, std::string(macro)); };
  const auto isDeclared = [&](std::string_view name) { return findDeclared(shader.source->facts.uniforms, name); };
  return shader.source != nullptr &&
         (std::ranges::any_of(split("BUFFER_0 DOUBLE_BUFFER_0 POSTPROCESSING BACKGROUND LIGHT_SHADOWMAP "
                                    "MODEL_VERTEX_COLOR MODEL_VERTEX_NORMAL MODEL_VERTEX_TEXCOORD MODEL_VERTEX_TANGENT",
                                    ' '),
                              isTested) ||
          std::ranges::any_of(split("u_camera u_light u_lightColor u_lightIntensity u_lightMatrix", ' '), isDeclared));
}

Lowering lowerGlslViewer(const BareShader& shader, SceneBuilder& builder) {
  return ViewerImporter(shader, builder).run();
}

}  // namespace glshot
