"""Desktop GLSL: every version draws, and draws what OpenGL ES does."""
from drivers import driver, needs_desktop, needs_quirk
from harness import ROOT, GlshotTest
from PIL import Image
from scenes import COVER, TRIANGLE, covered

GREEN = [0, 255, 0, 255]


def source(version, *lines):
    return [f"#version {version}", *lines]


def showing(version, expression, declarations="", **keys):
    lines = source(version, declarations, "out vec4 o;", f"void main() {{ o = {expression}; }}")
    return {"size": [4, 4], "shaders": {"fragment": lines}, **keys}


@needs_desktop()
class Versions(GlshotTest):
    def test_each_version_in_one_run_with_es(self):
        versions = [100, 110, 120, 130, 140, 150, "300 es", "330 core", "330 compatibility", 400, 410, 420, 430, 440,
                    450, 460]
        numbers = {version: int(str(version)[:3]) for version in versions}
        versions = [version for version in versions if numbers[version] <= driver()["desktopGlsl"]]
        for version in versions:
            old = numbers[version] < 130
            self.write(f"in/{version}.frag", "\n".join(source(
                version, "varying vec2 v_texcoord;" if old else "in vec2 v_texcoord; out vec4 o;",
                f"void main() {{ {'gl_FragColor' if old else 'o'} =",
                "vec4(v_texcoord, float(__VERSION__ / 10) / 255.0, 1); }")))
        self.glshot("render", "in", "--match", "*.frag", "--size", "2x2", "-o", "out/", "--jobs", 1)
        for version in versions:
            self.assertPixels(self.pixels(f"out/{version}.png")[0, 0], [64, 191, numbers[version] // 10, 255])

    def test_fragment_coordinates_from_the_top_in_tiles_too(self):
        for layout, half in (("origin_upper_left", 5), ("origin_upper_left, pixel_center_integer", 0)):
            scene = showing(330, "vec4(gl_FragCoord.xy * 10 / 255, 0, 1)", f"layout({layout}) in vec4 gl_FragCoord;",
                            size=[3, 5])
            expected = [[[10 * x + half, 10 * y + half, 0, 255] for x in range(3)] for y in range(5)]
            for env in (None, {"GLSHOT_TILE_SIZE": "2"}):
                self.assertPixels(self.render(scene, env=env), expected)

    def test_glsl_names_the_version_of_shaders_that_have_none(self):
        self.write("a.frag", "void main() { float f = 1; gl_FragColor = vec4(__VERSION__ / 255.0, f, 0, 1); }")
        self.assertIn("a.frag:1", self.refusal("a.frag"))
        self.assertPixels(self.render("a.frag", "--glsl", 120, "--size", "1x1"), [120, 255, 0, 255])
        scene = {"size": [1, 1], "glsl": 130, "shaders": {"fragment": "a.frag"}}
        self.assertPixels(self.render(scene), [130, 255, 0, 255])
        self.assertPixels(self.render(scene, "--glsl", 120), [120, 255, 0, 255])
        self.write("b.frag", "out vec4 o; void main() { o = vec4(0, 3 % 2, 0, 1); }")
        self.assertPixels(self.render("b.frag", "--glsl", "300 es", "--size", "1x1"), GREEN)
        self.write("c.frag", "void mainImage(out vec4 o, vec2 at) { float f = 1; o = vec4(0, f, 0, 1); }")
        self.assertPixels(self.render("c.frag", "--glsl", 330, "--size", "1x1"), GREEN)
        self.assertIn('"300 es"', self.refusal("b.frag", "--glsl", 300))
        self.assertRegex(self.refusal({**scene, "glsl": 200}), r'scene.json:\d+:\d+: error: .*"300 es"')

    def test_stages_of_different_desktop_versions_link(self):
        scene = showing(330, "c", "in vec4 c;", attributes={"p": COVER})
        scene["shaders"]["vertex"] = source(120, "attribute vec4 p; varying vec4 c;",
                                            "void main() { gl_Position = p; c = vec4(0, 1, 0, 1); }")
        self.assertPixels(self.render(scene), GREEN)

    def test_an_es_scene_starts_no_desktop_context(self):
        for version, contexts in (("300 es", 1), (330, 2)):
            trace = self.glshot("render", self.write("a.json", showing(version, "vec4(1)")), "--trace").stderr
            self.assertEqual(trace.count("glGetString(GL_VENDOR)"), contexts)

    def test_a_version_past_the_driver_s(self):
        message = self.refusal(showing(420, "vec4(1)"), status=3, env={"MESA_GL_VERSION_OVERRIDE": "4.1COMPAT"})
        self.assertRegex(message, r"scene.json:\d+:\d+: error: this shader needs OpenGL 4.2, and .* has 4.1")

    @needs_quirk("loop-budget")
    def test_a_spent_loop_budget_is_noticed(self):
        lines = source(120, "uniform int n; varying vec2 v_texcoord; void main() { float buffer = 0;",
                       "for (int i = 0; i < n; i++) buffer += v_texcoord.x;", "gl_FragColor = vec4(0, buffer, 0, 1); }")
        scene = {"size": [1, 1], "shaders": {"fragment": lines}}
        self.assertPixels(self.render(scene, "--set", "n=2"), GREEN)
        self.assertIn("65,535", self.refusal(scene, "--set", "n=70000", status=3))


class Mistakes(GlshotTest):
    def test_es_and_desktop_in_one_scene(self):
        self.write("old.frag", "void main() { gl_FragColor = vec4(1); }")
        self.write("new.frag", "// A comment\n#version 330\nout vec4 o; void main() { o = vec4(1); }")
        self.write("new.vert", "#version 330\nvoid main() {}")
        passes = [{"shaders": {"fragment": name}} for name in ("old.frag", "new.frag")]
        self.assertRegex(self.refusal({"passes": passes}),
                         r"new.frag:2:1: error: this fragment shader is desktop GLSL \(#version 330\), but the "
                         r"fragment shader old.frag is GLSL ES")
        self.assertIn("all ES or all desktop",
                      self.refusal({"shaders": {"vertex": "new.vert", "fragment": "old.frag"}, "count": 3}))

    def test_a_driver_without_desktop_gl(self):
        self.write("a.frag", "#version 330\nout vec4 o; void main() { o = vec4(1); }")
        self.write("b.frag", "void main() { gl_FragColor = vec4(0, 1, 0, 1); }")
        result = self.glshot("render", "a.frag", "b.frag", "--size", "1x1", "--jobs", 1, status=3,
                             env={"MESA_GL_VERSION_OVERRIDE": "2.1"})
        self.assertRegex(result.stderr, r"a.frag:1:1: error: desktop GLSL needs OpenGL 3.3 .* has only OpenGL ES 3\.\d")
        self.assertPixels(self.pixels("b.png"), GREEN)


@needs_desktop()
class Language(GlshotTest):
    def test_an_initialiser_is_a_default_whatever_was_drawn_before(self):
        declarations = ("struct S { int n; bool on; }; uniform S s = S(51, true); uniform float u_time = 9;"
                        "uniform float a[2] = float[](0.0, 0.4); uniform mat2 m = mat2(0, 0.6, 0, 0);")
        scene = showing(330, "vec4(s.on ? s.n / 255.0 : 0, a[1], m[0].y, 1 - u_time)", declarations, draws=[
            {"scissor": [x, 0, 1, 4], "uniforms": uniforms} for x, uniforms in enumerate(
                [{}, {"a": [0, 1], "s": {"n": 0, "on": True}}, {"m": [0, 1, 0, 0]}, {}])])
        self.assertPixels(self.render(scene)[0],
                          [[51, 102, 153, 255], [0, 255, 153, 255], [51, 102, 255, 255], [51, 102, 153, 255]])

    def test_outputs_with_no_location_go_to_the_targets_in_order(self):
        lines = source(130, "out vec4 c, a; out vec4 b;", "void main() { a = vec4(2); b = vec4(3); c = vec4(1); }")
        self.glshot("verify", self.write("a.json", {
            "size": [1, 1], "targets": {name: {"format": "rgba16f"} for name in "xyz"}, "target": ["x", "y", "z"],
            "shaders": {"fragment": lines}, "golden": False,
            "expect": [{"target": name, "pixel": [0, 0], "values": [i + 1]} for i, name in enumerate("xyz")]}))

    def test_fixed_function_inputs_are_the_scene_s(self):
        scene = {"size": [16, 16], "transform": [{"rotate": 20}], "camera": {"eye": [3, 0, 4]}, "attributes": {
            "a_position": TRIANGLE, "a_normal": [0, 0, 1], "a_color": [0, 0, 1], "a_texcoord": [0.2, 0]}}
        fragment = source(110, "void main() { gl_FragColor = gl_Color + vec4(gl_TexCoord[0].xy, 0, 0); }")
        plain = self.render({**scene, "shaders": {"fragment": fragment}, "attributes": {
            **scene["attributes"], "a_normal": None}})
        self.assertPixels(plain[8, 8], [51, 0, 255, 255])
        for position in ("ftransform()", "gl_ProjectionMatrix * gl_ModelViewMatrix * gl_Vertex"):
            vertex = source(110, f"void main() {{ gl_Position = {position}; gl_FrontColor = gl_Color;",
                            "gl_TexCoord[0] = gl_MultiTexCoord0; gl_TexCoord[0].y = (gl_NormalMatrix * gl_Normal).z; }")
            # The camera looks along (-3, 0, -4), so the normal has a z of 0.8 for it.
            self.assertPixels(self.render({**scene, "shaders": {"vertex": vertex, "fragment": fragment}}),
                              plain + (plain[..., 2:3] > 0) * [0, 204, 0, 0])

    def test_clip_distances_clip_only_the_draw_that_writes_them(self):
        def vertex(statement):
            return {"vertex": source(330, "in vec4 p;", f"void main() {{ gl_Position = p; {statement} }}")}
        scene = {"size": [4, 4], "attributes": {"p": COVER}, "draws": [
            {"shaders": vertex("gl_ClipDistance[0] = p.x; gl_ClipDistance[1] = p.y;")},
            {"shaders": vertex(""), "scissor": [0, 0, 1, 1]}]}
        self.assertPixels(self.render(scene)[..., 0] // 255, [[0, 0, 1, 1], [0, 0, 1, 1], [0, 0, 0, 0], [1, 0, 0, 0]])

    @needs_desktop(430)
    def test_compute(self):
        self.glshot("verify", self.write("a.json", {
            "buffers": {"a": {"data": [1, 2, 3]}}, "storage": {"A": "a"}, "dispatch": [3], "golden": False,
            "shaders": {"compute": source(430, "layout(local_size_x = 1) in; buffer A { float a[]; };",
                                          "void main() { a[gl_WorkGroupID.x] *= 2; }")},
            "expect": [{"buffer": "a", "values": [2, 4, 6]}]}))


@needs_desktop()
class AsOnEs(GlshotTest):
    def same(self, scene_of, *args):
        """The picture, which both kinds of context must agree on."""
        es = self.render(scene_of("300 es"), *args)
        self.assertPixels(self.render(scene_of(330), *args), es)
        return es

    def test_points(self):
        def points(version, size):
            scene = showing(version, "vec4(gl_PointCoord, 1, 1)", primitive="points", attributes={"p": [0.25, 0.25]})
            scene["shaders"]["vertex"] = source(version, "in vec4 p;", f"void main() {{ gl_Position = p; {size} }}")
            return scene
        self.assertEqual(covered(self.same(lambda version: points(version, ""))), (2, 1, 3, 2))
        wide = self.same(lambda version: points(version, "gl_PointSize = 3.0;"))
        self.assertPixels(wide[[0, 2], [1, 3], :2], [[42, 42], [212, 212]], 1)

    def test_cube_seams_srgb_and_depth(self):
        faces = [self.write(f"{i}.png", Image.new("L", (1, 1), 200 if i == 0 else 0)) for i in range(6)]
        picture = self.same(lambda version: {
            "size": [4, 4], "targets": {"t": {}}, "passes": [{"target": "t"}, {
                "textures": {"cube": {"cube": faces}, "srgb": {"file": faces[0], "srgb": True},
                             "depth": {"target": "t", "depth": True}},
                "shaders": showing(version, "vec4(texture(cube, vec3(1, 0.999, 0)).r, texture(srgb, vec2(0)).r, "
                                   "texture(depth, vec2(0)).gr)",
                                   "uniform samplerCube cube; uniform sampler2D srgb, depth;")["shaders"]}]})
        self.assertPixels(picture, [100, 147, 0, 255], 1)

    def test_built_in_shaders_models_and_translucent_edges(self):
        def beside(version):
            mesh = str(ROOT / "scenes/assets/orrery.glb")
            return {"size": [32, 24], "samples": 4, "clear": "#0000", "passes": [
                {"shaders": showing(version, "vec4(1)")["shaders"], "scissor": [0, 0, 1, 1]}, {"mesh": mesh},
                {"mesh": mesh, "effect": {}, "viewport": [0, 12, 16, 12]},
                {"attributes": {"a_position": [0.75, 0.75]}, "primitive": "points", "pointSize": 4}]}
        self.assertGreater((self.same(beside)[..., 3] > 0).sum(), 50)
