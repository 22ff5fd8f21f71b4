#include "scene/motion.h"
#include "unit/load/scenes.h"

namespace glshot {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::UnorderedElementsAre;

const Draw& firstDraw(const Scene& scene) { return scene.passes.at(0).draws.at(0); }

TEST_F(SceneTest, DrawsShareWhatTheyInherit) {
  const Scene scene = load(R"({"shaders": {"vertex": "a.vert", "fragment": "a.frag"}, "textures": {"picture": "a.png"},
    "uniforms": {"tint": "#f80", "gain": 1}, "attributes": {"p": [[0, 0], [1, 0], [0, 1]]}, "cull": "back",
    "draws": [{}, {"uniforms": {"gain": 2}},
              {"uniforms": {"gain": null}, "cull": null, "textures": {"picture": {"file": "./a.png", "wrap": "repeat"}}}]})");
  const std::vector<Draw>& draws = scene.passes[0].draws;
  EXPECT_EQ(draws[0].program, draws[1].program);
  EXPECT_EQ(draws[0].geometry, draws[1].geometry);
  EXPECT_EQ(draws[0].uniforms.at("tint"), draws[1].uniforms.at("tint"));
  EXPECT_EQ(draws[0].textures.at("picture")->source, draws[2].textures.at("picture")->source);
  EXPECT_THAT(uniformOf(draws[1], "gain"), ElementsAre(2));
  EXPECT_FALSE(draws[2].uniforms.contains("gain"));
  EXPECT_EQ(draws[1].state.cull, Cull::Back);
  EXPECT_EQ(draws[2].state.cull, Cull::None);
  EXPECT_THAT(std::get<HexColor>(draws[0].uniforms.at("tint")->content).rgba, ElementsAre(1, 8 / 15.0, 0, 1));
}

TEST_F(SceneTest, PathsAreRelativeToTheFileThatHoldsThem) {
  scratch.write("lib/base.json",
                R"({"shaders": {"fragment": "glsl\\b.frag"}, "textures": {"picture": "c.png"}, "fps": 5})");
  scratch.write("lib/glsl/b.frag", "#include \"../../a.frag\"");
  scratch.write("lib/c.png", "");
  const Scene scene = load(R"({"extends": "lib/base.json", "buffers": {"b": {"file": "ten.bin"}}, "fps": null})");
  EXPECT_THAT(files.paths(),
              UnorderedElementsAre("s.json", "lib/base.json", "lib/glsl/b.frag", "a.frag", "lib/c.png", "ten.bin"));
  EXPECT_EQ(scene.timeline.fps, 60);
}

TEST_F(SceneTest, FilesThatWereLookedForAreListedAfterAnError) {
  const Document document = open(R"({"shaders": {"fragment": "later.frag"}})");
  errorOf([&] { return document.scene(0, files); });
  EXPECT_THAT(files.paths(), ElementsAre("s.json", "later.frag"));
}

TEST_F(SceneTest, VariantsOptionsAndJobsWinAtEveryLevel) {
  scratch.write("a.frag", "uniform vec4 tint; uniform float gain, N;");
  const std::string text =
      R"({"shaders": {"fragment": "a.frag"}, "draws": [{"uniforms": {"gain": 1}, "defines": {"N": "own"}}],
    "variants": [{"low": {"uniforms": {"gain": 2}}, "own": {}}, {"a": {"frames": 3}, "b": {}}]})";
  const Document document = open(text);
  EXPECT_THAT(document.variants(), ElementsAre("_low_a", "_low_b", "_own_a", "_own_b"));
  EXPECT_THAT(uniformOf(firstDraw(document.scene(1, files)), "gain"), ElementsAre(2));
  EXPECT_THAT(uniformOf(firstDraw(document.scene(2, files)), "gain"), ElementsAre(1));
  EXPECT_EQ(document.scene(2, files).timeline.frames, 3);
  EXPECT_EQ(firstDraw(document.scene(0, files)).program->stages[1]->facts.uniforms.back().name, "own");

  const Overrides options{
      .sizes = {Size{9, 9}}, .uniforms = {{"gain", "-.5"}, {"tint", "1, 0,+2"}}, .defines = {{"N", "typed"}}};
  const Scene set = load(text, options);
  EXPECT_THAT(uniformOf(firstDraw(set), "gain"), ElementsAre(-0.5));
  EXPECT_THAT(uniformOf(firstDraw(set), "tint"), ElementsAre(1, 0, 2));
  EXPECT_EQ(firstDraw(set).program->stages[1]->facts.uniforms.back().name, "typed");

  const Input job{"jobs", R"({"scene": "s.json", "size": [4, 2], "time": 1.5, "uniforms": {"gain": 9}})", 3};
  const Scene asked = Document(job, options, files).scene(0, files);
  EXPECT_THAT(uniformOf(firstDraw(asked), "gain"), ElementsAre(9));
  EXPECT_THAT(asked.sizes, ElementsAre(Size{4, 2}));
  EXPECT_EQ(asked.timeline.startSeconds, 1.5);
}

TEST_F(SceneTest, ABadJobKeepsItsId) {
  JobHeader header;
  EXPECT_EQ(headlinesOf([&] {
              readJobHeader({"jobs", R"({"id": {"a": /* c */ [1, "x y"]}, "output": "o.png"})", 3}, header);
            }),
            R"(jobs:3:1: error: a job needs a "scene": a file's path or an inline scene)");
  EXPECT_EQ(header.id, R"({"a":[1,"x y"]})");
}

TEST_F(SceneTest, JobsAreNoJsonList) {
  JobHeader header;
  EXPECT_EQ(headlinesOf([&] {
              readJobHeader({"jobs", "[", 1}, header);
            }),
            R"(jobs:1:1: error: a job is one JSON object on one line, such as {"scene": "a.json"})");
}

TEST_F(SceneTest, TheFirstPassOntoASurfaceClearsIt) {
  const Scene scene = load(R"({"clear": [1, 0, 0], "targets": {"t": {}, "sky": {"cube": true}}, "passes": [
    {"target": "t"}, {}, {"target": "t"}, {}, {"clear": "#00f"},
    {"target": "sky", "face": 0, "clear": false}, {"target": "sky", "face": 0}, {"target": "sky", "face": 1}]})");
  std::vector<std::optional<Color>> clears;
  for (const Pass& pass : scene.passes) clears.push_back(pass.clear);
  const auto keeps = std::nullopt;
  EXPECT_THAT(clears, ElementsAre(Color{}, Color{1, 0, 0, 1}, keeps, keeps, Color{0, 0, 1, 1}, keeps, keeps, Color{}));
  EXPECT_FALSE(scene.passes[1].clearsEachRepeat);
  EXPECT_TRUE(scene.passes[4].clearsEachRepeat);
  EXPECT_EQ(scene.background, (Color{1, 0, 0, 1}));
  EXPECT_EQ(load(R"({"passes": [{"clear": "#00f"}]})", {.clear = "#0f0"}).passes[0].clear, (Color{0, 1, 0, 1}));
}

TEST_F(SceneTest, ScaleMovesPixelsOnSurfacesThatFollowTheOutput) {
  const std::string text =
      R"({"size": [10, 20], "shaders": {"fragment": "a.frag"}, "viewport": [1, 2, 3, 4], "lineWidth": 2,
    "targets": {"fixed": {"size": [8, 8]}, "half": {"scale": 0.5}}, "passes": [{}, {"target": "half"}, {"target": "fixed"}],
    "expect": [{"pixel": [9, 0], "color": "#000"}], "tolerance": {"ignore": [[1, 1, 2, 2]]}})";
  const Scene scene = load(text, {.scale = 3});
  EXPECT_THAT(scene.sizes, ElementsAre(Size{30, 60}));
  EXPECT_EQ(scene.passes[0].draws[0].state.viewport, (Rect{3, 6, 9, 12}));
  EXPECT_EQ(scene.passes[1].draws[0].state.lineWidth, 6);
  EXPECT_EQ(scene.passes[2].draws[0].state.viewport, (Rect{1, 2, 3, 4}));
  EXPECT_EQ(scene.expectations[0].rect, (Rect{28, 1, 1, 1}));
  EXPECT_THAT(scene.tolerance.ignore, ElementsAre(Rect{3, 3, 6, 6}));
  EXPECT_EQ(scene.targets[1].sizeFor({5, 1}), (Size{3, 1}));
  EXPECT_EQ(firstDraw(load(text, {.sizes = {Size{4, 4}}})).state.viewport, (Rect{1, 2, 3, 4}));
  EXPECT_THAT(load(text, {.fit = Size{100, 10}}).sizes, ElementsAre(Size{5, 10}));
  EXPECT_THAT(load(text, {.fit = Size{100, 100}}).sizes, ElementsAre(Size{10, 20}));
}

TEST_F(SceneTest, InlineNumbersAreStoredAsTheirTypes) {
  const Scene scene = load(R"({"shaders": {"vertex": "a.vert", "fragment": "a.frag"}, "primitive": "points",
    "layout": [{"name": "q", "size": 3, "type": "ubyte"}, {"name": "p", "size": 2, "type": "half"}],
    "vertices": [1, 2, 255, /* 9, ] */ 1, -2e0], "size": "picture",
    "textures": {"picture": {"format": "rgb565", "size": [1, 2], "data": [[[31, 0, 1]], [[0, 63, 0]]]}}})");
  const Attribute& p = firstDraw(scene).geometry->attributes.at("p");
  EXPECT_THAT(numbersIn<uint16_t>(p.data), ElementsAre(0x0201, 0x00FF, 0x3C00, 0xC000));
  EXPECT_EQ(p.offset, 4);
  EXPECT_EQ(p.stride, 8);
  EXPECT_THAT(numbersIn<uint16_t>(firstDraw(scene).textures.at("picture")->source->data), ElementsAre(0xF801, 0x07E0));
  EXPECT_THAT(scene.sizes, ElementsAre(Size{1, 2}));
}

TEST_F(SceneTest, CountsComeFromTheDataThatIsRead) {
  const Scene scene = load(R"({"shaders": {"vertex": "a.vert"}, "first": 1, "attributes": {"unread": [[0]],
    "p": [[0], [1], [2], [3]], "q": {"data": [1, 2, 3], "divisor": 2}}})");
  const Geometry& geometry = *firstDraw(scene).geometry;
  EXPECT_EQ(geometry.count, 3);
  EXPECT_EQ(geometry.instances, 6);
  EXPECT_FALSE(geometry.attributes.contains("unread"));
}

TEST_F(SceneTest, ConstantsMeantForOtherDrawsAreNoGeometry) {
  const Scene scene = load(R"({"attributes": {"a_color": "#f00"}, "draws": [{"shaders": {"fragment": "a.frag"}}]})");
  EXPECT_TRUE(firstDraw(scene).program->fullScreen);
}

TEST_F(SceneTest, KeysEaseAndLoop) {
  const auto at = [&](const std::string& more, double seconds) {
    const Scene scene =
        load(R"({"shaders": {"fragment": "a.frag"}, "uniforms": {"gain": {"keys": [[1, 10], [3, 20]])" + more + "}}}");
    return uniformOf(firstDraw(scene), "gain", seconds)[0];
  };
  EXPECT_EQ(at("", 0), 10);
  EXPECT_EQ(at("", 1.5), 12.5);
  EXPECT_EQ(at("", 9), 20);
  EXPECT_EQ(at(R"(, "ease": "step")", 2.9), 10);
  EXPECT_EQ(at(R"(, "ease": "step")", 3), 20);
  EXPECT_EQ(at(R"(, "ease": "smooth")", 1.5), 10 + 10 * (3 / 16.0 - 2 / 64.0));
  EXPECT_EQ(at(R"(, "loop": true)", 3), 10);
  EXPECT_EQ(at(R"(, "loop": true)", 6), 15);
}

TEST_F(SceneTest, TheFirstStepActsFirst) {
  const Scene scene = load(R"({"shaders": {"fragment": "a.frag"},
    "transform": [{"scale": 2}, {"rotate": 90}, {"translate": [{"keys": [[0, 0], [2, 10]]}, 0, 1]}]})");
  const glm::dvec4 moved = matrixAt(*firstDraw(scene).transform, 1) * glm::dvec4(1, 0, 0, 1);
  EXPECT_THAT((std::array{moved.x, moved.y, moved.z}), ElementsAre(5, 2, 1));
}

TEST_F(SceneTest, AFitCameraHoldsAllItsDrawsAtAllTimes) {
  const Scene scene =
      load(R"({"camera": "fit", "primitive": "lines", "attributes": {"a_position": [[1e-6, 0], [3e-6, 0]]},
    "draws": [{"transform": [{"rotate": {"keys": [[0, 0], [1, 360]]}}]}, {}]})");
  const Camera& camera = *firstDraw(scene).camera;
  EXPECT_EQ(&camera, scene.passes[0].draws[1].camera.get());
  for (const double aspect : {0.25, 1.0, 4.0}) {
    const CameraMatrices matrices = matricesAt(camera, aspect, 0);
    double farthest = 0;
    for (int degrees = 0; degrees < 360; degrees += 5) {
      const glm::dvec4 clip = matrices.projection * matrices.view *
                              matrixAt(*firstDraw(scene).transform, degrees / 360.0) * glm::dvec4(3e-6, 0, 0, 1);
      EXPECT_LT(std::abs(clip.z), clip.w);
      farthest = std::max({farthest, std::abs(clip.x / clip.w), std::abs(clip.y / clip.w)});
    }
    EXPECT_THAT(farthest, DoubleNear(0.9, 0.1)) << aspect;
  }
}

class ShadertoyTest : public SceneTest {
 protected:
  static std::string imageWith(const std::string& inputs, const std::string& id = "a") {
    return R"({"info": {"id": ")" + id + R"("}, "renderpass": [{"type": "image", "inputs": [)" + inputs +
           R"(], "code": "void mainImage(out vec4 c, vec2 p) {}"}]})";
  }
};

TEST_F(ShadertoyTest, PassesRunInTheSitesOrder) {
  const Scene scene =
      Document({GLSHOT_SOURCE_DIR "/tests/cases/shadertoy/site-buffers.json"}, {}, files).scene(0, files);
  ASSERT_EQ(scene.passes.size(), 3);
  EXPECT_EQ(scene.targets.at(scene.passes[0].targets.at(0)).name, "Buffer A");
  EXPECT_EQ(scene.targets.at(scene.passes[1].targets.at(0)).name, "Buffer B");
  EXPECT_EQ(scene.targets[0].format.name(), "rgba32f");
  EXPECT_THAT(scene.sizes, ElementsAre(Size{800, 450}));
  EXPECT_TRUE(scene.opaque);
}

TEST_F(ShadertoyTest, SeveralShadersAreNamedByTheirIds) {
  EXPECT_THAT(open("[" + imageWith("", "Xy12") + "," + imageWith("", "../b") + "]").variants(),
              ElementsAre("_Xy12", "_---b"));
  EXPECT_THAT(open("[" + imageWith("") + "]").variants(), ElementsAre(""));
}

TEST_F(ShadertoyTest, MediaIsFoundByItsBaseNameOrReplaced) {
  const std::string text = imageWith(R"({"channel": 2, "ctype": "texture", "src": "/media/a/wood.jpg",
                                         "sampler": {"filter": "mipmap", "wrap": "repeat", "vflip": "false"}})");
  const auto channel = [&](const Overrides& options) {
    return *firstDraw(load(text, options)).textures.at("iChannel2");
  };
  EXPECT_EQ(headlinesOf([&] { throw Error(channel({}).unavailable.value()); }),
            R"(s.json:1:67: error: Image samples iChannel2, which is the missing file "wood.jpg"; put it beside the )"
            "export or in a -I folder, or replace it with --texture wood.jpg=FILE");
  scratch.write("media/wood.jpg", "");
  EXPECT_EQ(channel({.includeFolders = {"media"}}).source->files[0]->path(), "media/wood.jpg");
  EXPECT_EQ(channel({.textures = {{"wood.jpg", "a.png"}}}).source->files[0]->path(), "a.png");
  const TextureBinding replaced = channel({.textures = {{"iChannel2", "b.png"}}});
  EXPECT_EQ(replaced.source->files[0]->path(), "b.png");
  EXPECT_FALSE(replaced.source->flipY);
  EXPECT_EQ(replaced.sampling.min, Filter::LinearMipmapLinear);
  EXPECT_EQ(replaced.sampling.wrap[0], Wrap::Repeat);
}

}  // namespace
}  // namespace glshot
