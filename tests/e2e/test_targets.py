from harness import GlshotTest
from scenes import COVER, TRIANGLE, counter, flat, fragment


def through(target, first, expression="texture(t, vec2(0.5))", kind="sampler2D", **binding):
    """Runs the passes `first` on a target, and shows an expression of it."""
    passes = [{"target": "t", **keys} for keys in first]
    show = {
        "shaders": fragment(f"o = {expression};", f"uniform {kind} t;"), "textures": {"t": {"target": "t", **binding}}}
    return {"size": [4, 4], "targets": {"t": target}, "passes": [*passes, show]}


class Targets(GlshotTest):
    def test_every_renderable_format(self):
        for channels in ("r", "rg", "rgba"):
            for bits, prefix, value in [("8", "", 1), ("16f", "", -300), ("32f", "", 100000.5), ("8i", "i", -5),
                                        ("8ui", "u", 250), ("16i", "i", -300), ("16ui", "u", 60000),
                                        ("32i", "i", -70000), ("32ui", "u", 70000)]:
                with self.subTest(channels + bits):
                    vector = prefix + "vec4"
                    draw = {"shaders": fragment(f"o = {vector}({value});", output=vector)}
                    scene = through({"format": channels + bits}, [draw],
                                    f"vec4(texture(t, vec2(0.5)).r == {vector}({value}).r)", prefix + "sampler2D")
                    scene["golden"] = False
                    scene["expect"] = [{"pixel": [0, 0], "color": "#ffffff"},
                                       {"target": "t", "pixel": [1, 1], "values": [255 if bits == "8" else value],
                                        "tolerance": 0}]
                    self.write(f"all/{channels}{bits}.json", scene)
        for name in ("rgb8", "rgb16f", "rgb565", "rgba4", "rgb5-a1"):
            self.write(f"all/{name}.json", {**through({"format": name}, [flat("#ff00ff")]), "golden": False,
                                            "expect": [{"pixel": [0, 0], "color": "#ff00ff"}]})
        self.assertIn("32 passed", self.glshot("verify", "all").stdout)

    def test_a_target_with_no_output_keeps_its_colour(self):
        red, green, blue = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]
        for lines, expected in [
                (["void main() { gl_FragColor = vec4(1, 0, 0, 1); }"], [red, blue]),
                (["#version 300 es", "void main() {}"], [blue, blue]),
                (["#version 300 es", "layout(location = 1) out vec4 o; void main() { o = vec4(0, 1, 0, 1); }"],
                 [blue, green]),
                (["#version 300 es", "out vec4 o[2]; void main() { o[0] = vec4(1, 0, 0, 1); o[1] = o[0].grba; }"],
                 [red, green])]:
            scene = {"size": [1, 1], "targets": {"a": {}, "b": {}},
                     "passes": [{"target": ["a", "b"], "clear": "#0000ff", "shaders": {"fragment": lines}}]}
            for version in ("3.0", "3.2"):
                with self.subTest(lines=lines, version=version):
                    env = {"MESA_GLES_VERSION_OVERRIDE": version}
                    self.assertPixels([self.render(scene, "--from-target", name, env=env)[0, 0] for name in "ab"],
                                      expected)

    def test_they_start_as_zeros(self):
        self.assertPixels(self.render(through({}, [], "texture(t, vec2(0.5)) + 0.2")), [51] * 4)

    def test_mipmaps_follow_what_was_drawn(self):
        stripes = {"shaders": fragment("o = vec4(int(gl_FragCoord.x) % 2) * 0.8;")}
        self.assertPixels(self.render(through({}, [stripes], "textureLod(t, vec2(0), 2.0)", filter="mipmap")),
                          [102] * 4)

    def test_cube_faces_keep_their_own_colour_and_depth(self):
        faces = [{"face": face, "depth": True, **flat([face / 5, 0, 0, 1])} for face in range(6)]
        for target in ({}, {"samples": 4}):
            scene = through({"cube": True, "size": [4, 4], **target}, faces, "texture(t, vec3(0, -1, 0))",
                            "samplerCube")
            self.assertPixels(self.render(scene), [153, 0, 0, 255])
        self.assertPixels(self.render(scene, "--from-target", "t")[0, ::4, 0], [0, 51, 102, 153, 204, 255])

    def test_depth_can_be_sampled_compared_and_written(self):
        near = flat("#ffffff", [[x, y, -0.6] for x, y in COVER], depth=True)
        for target in ({}, {"samples": 4}):
            self.assertPixels(self.render(through(target, [near], depth=True))[..., 0], 51)
        shadow = through({}, [near], "vec4(texture(t, vec3(0.5, 0.5, 0.1)), texture(t, vec3(0.5, 0.5, 0.3)), 0, 1)",
                         "sampler2DShadow", depth=True, compare="lequal")
        self.assertPixels(self.render(shadow), [255, 0, 0, 255])
        self.assertPixels(self.render({"size": [4, 4], **near}, "--from-target", "depth"), [51, 51, 51, 255])

    def test_frag_coord_points_up_on_targets_and_on_the_output(self):
        shaders = fragment("o = vec4(gl_FragCoord.y / 4.0, dFdy(gl_FragCoord.y), 0, 1);")
        scene = {"size": [4, 4], "targets": {"t": {}}, "shaders": shaders, "passes": [{}, {"target": "t"}]}
        for args in ([], ["--from-target", "t"]):
            self.assertPixels(self.render(scene, *args)[:, 0, :2], [[223, 255], [159, 255], [96, 255], [32, 255]])

    def test_what_gl_would_leave_undefined(self):
        self.assertIn('output 0 is vec4, but target "t" is r8ui, which needs uvec4',
                      self.refusal(through({"format": "r8ui"}, [flat("#ffffff")], "vec4(1)")))
        self.assertIn('the scene has no target "u"; expected one of "depth", "t"',
                      self.refusal(through({}, []), "--from-target", "u"))
        self.assertIn("the number of samples of the output is 64, and",
                      self.refusal({"samples": 64, **flat("#ffffff", TRIANGLE)}, status=3))
        self.assertIn('the longer side of target "t" is 60000, and',
                      self.refusal(through({"size": [60000, 1]}, []), status=3))


class Outputs(GlshotTest):
    def test_channels_that_a_shader_does_not_write_are_kept(self):
        scene = {"size": [4, 4], "clear": "#102030"}
        self.assertPixels(self.render({**scene, "shaders": fragment("o = vec3(1, 0, 0);", output="vec3")}),
                          [255, 0, 0, 255])
        self.assertPixels(self.render({**scene, "shaders": {"fragment": ["void main() {}"]}}), [16, 32, 48, 255])

    def test_a_target_with_no_output_is_kept(self):
        scene = {"size": [4, 4], "targets": {"a": {}, "b": {}}, "target": ["a", "b"], "clear": "#102030",
                 "shaders": fragment("o = vec4(1);")}
        self.assertPixels(self.render(scene, "--from-target", "a"), [255] * 4)
        self.assertPixels(self.render(scene, "--from-target", "b"), [16, 32, 48, 255])

    def test_some_output_must_have_a_surface(self):
        scene = {"shaders": {"fragment": ["#version 300 es", "layout(location = 1) out vec4 o;",
                                          "void main() { o = vec4(1); }"]}}
        self.assertIn("the fragment shader has no output at location 0, which the output needs", self.refusal(scene))

    def test_rgb16f_has_no_mipmaps(self):
        self.assertIn('mipmaps cannot be made of an "rgb16f" target; use "rgba16f"',
                      self.refusal(through({"format": "rgb16f"}, [flat("#ffffff")], filter="mipmap")))


class History(GlshotTest):
    def calls(self, scene, name, *args):
        return self.glshot("render", self.write("a.json", scene), "--trace", "--jobs", 1, *args).stderr.count(name)

    def test_frame_k_alone_equals_frame_k_in_a_run(self):
        self.glshot("render", self.write("a.json", counter()), "--frames", 5)
        self.assertPixels(self.pixels("a_0004.png"), [50, 0, 0, 255])
        self.assertPixels(self.render("a.json", "--first-frame", 4), [50, 0, 0, 255])

    def test_history_is_seen_through_an_array_of_samplers(self):
        scene = {"size": [4, 4], "targets": {"sum": {}}, "textures": {"t[0]": {"target": "sum"}},
                 "shaders": fragment("o = texture(t[0], vec2(0.5)) + 0.2;", "uniform sampler2D t[1];"),
                 "passes": [{"target": "sum"}, {}]}
        self.assertPixels(self.render(scene, "--first-frame", 2), [204] * 4)

    def test_each_repeat_is_a_pass_of_its_own(self):
        self.assertPixels(self.render(counter(repeat=3), "--first-frame", 1), [60, 0, 0, 255])

    def test_a_multisampled_target_can_sample_itself(self):
        self.assertPixels(self.render({**counter(), "targets": {"sum": {"samples": 4}}}, "--first-frame", 2),
                          [30, 0, 0, 255])

    def test_a_pass_that_keeps_its_target_sees_it_and_adds_to_it(self):
        # 10, then 10 + (10 + 10), then 30 + (30 + 10).
        scene = counter(clear=False, blend={"src": "one", "dst": "one"})
        self.assertPixels(self.render(scene, "--first-frame", 2), [70, 0, 0, 255])

    def test_kept_depth_is_history_too(self):
        scene = {"size": [4, 4], "clear": False, "draws": [
            {"shaders": fragment("o = vec4(0, 0, 1, 1);")}, flat("#ff0000", depth=True)]}
        self.assertPixels(self.render(scene), [255, 0, 0, 255])
        self.assertPixels(self.render(scene, "--first-frame", 1), [0, 0, 255, 255])

    def test_earlier_frames_are_replayed_only_where_they_matter(self):
        self.assertEqual(self.calls(counter(), "glDrawArrays", "--first-frame", 9), 20)
        self.assertEqual(self.calls(through({}, [flat("#ffffff")]), "glDrawArrays", "--first-frame", 9), 2)
        unseen = counter()
        unseen["passes"][1] = flat("#ffffff")
        self.assertEqual(self.calls(unseen, "glDrawArrays", "--first-frame", 9), 2)
        self.assertPixels(self.render(unseen, "--first-frame", 9, "--from-target", "sum"), [100, 0, 0, 255])

    def test_feedback_swaps_and_nothing_is_made_again_for_a_frame(self):
        self.assertEqual(self.calls(counter(repeat=3), "glBlitFramebuffer", "--frames", 4), 0)
        for name in ("glGen", "glCreate", "glCompileShader", "glBufferData", "glTex"):
            self.assertEqual(self.calls(counter(), name, "--frames", 6), self.calls(counter(), name))
