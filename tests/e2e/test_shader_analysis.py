"""What glshot does with a shader follows from what the shader means, not from the words in it."""
import json

from drivers import needs_extension
from harness import GlshotTest
from scenes import COVER, fragment, showing
from test_shader_language import ES3, LOOP

GREEN = [0, 255, 0, 255]


class Meaning(GlshotTest):
    def assertAllGreen(self, sources):
        """One run draws each shader as it is, and raised for a loop."""
        names = [self.write(f"in/{index}_{len(ending)}.frag", source + ending)
                 for index, source in enumerate(sources) for ending in ("", LOOP)]
        self.glshot("render", "in", "--match", "*.frag", "--size", "1x1", "-o", "out/")
        for name in names:
            with self.subTest((self.dir / name).read_text()):
                self.assertPixels(self.pixels(f"out/{name[3:-5]}.png"), GREEN)

    def test_names_and_macros_mean_what_the_shaders_version_says(self):
        main = "\nvoid main() { gl_FragColor = vec4(0, G, 0, 1); }"
        self.assertAllGreen([heading + main for heading in (
            "#if defined(__VERSION__) && __VERSION__ == 100\n#define G 1\n#endif",
            "#define highp\nprecision mediump float;\n#define NOTE caf\u00e9\n#define G 1",
            "#line 100\nconst bool G = __LINE__ == 100;",
            "invariant gl_FragColor; const float G = (0.0, 1.0);",
            "struct S { float main; }; float G = S(1.0).main;",
            "struct uint { float hi; }; uint image2DRect; float G = image2DRect.hi + 1.0;",
            "float f(float a) { float b = a; { float a = b + 1.0; return a; } } float G = f(0.0);",
            "struct S { float a[2]; }; float f() { S S, t; return 1.0 + S.a[1] + t.a[0]; } float G = f();",
            "#ifdef GL_EXT_invented\n#elif defined GL_OES_texture_3D\n#define G 1\n#endif",
            ES3 + "uniform vec2 u_resolution; float[] two = float[](u_resolution.x, 3.0), one = float[](two[0]);"
                  "float G = one[0] * float(two.length() - one.length());",
        )])

    def test_every_kind_of_variable_starts_at_zero(self):
        heading = ES3 + "uniform float u_time; struct S { float a; vec2 list[19]; };\n"
        main = "\nvoid main() { float sum = 0.0; for (int i = 0; i < 3; i++) sum += f();" \
               "color = vec4(0, sum == 3.0, 0, 1); }"
        self.assertAllGreen([heading + body + main for body in (
            "const int n = 2; float f() { float n[n]; return ++n[1]; }",
            "const int n = 2; void g(out float a[n], int n) { a[1] += 1.0; }"
            "float f() { float a[2] = float[](9.0, 9.0); g(a, 0); return a[1]; }",
            "#define DECLARE(T, name) T name\nfloat f() { DECLARE(S, s); return ++s.list[18].y; }",
            "float f() { S s, t = S(s.a + 1.0, s.list); s.a = 9.0; return t.a; }",
            "float f() { for (S s; s.a < 9.0; s.a++) return ++s.list[0].x; }",
            "S g() { S s; s.a = 9.0; if (u_time > 1.0) return s; } float f() { return g().a + 1.0; }",
            "float[2] g() { if (u_time > 1.0) return float[](9.0, 9.0); } float f() { return g()[1] + 1.0; }",
            "float f() { float list[gl_MaxDrawBuffers]; return ++list[gl_MaxDrawBuffers - 1]; }",
        )])

    def test_undefined_operations_give_what_a_browser_gives(self):
        heading = "uniform float u_time;\n#define ZERO int(u_time)\n"
        conditions = (
            "atan(u_time, u_time) == 0.0 && atan(0.0, 0.0) == 0.0 && atan(vec2(u_time, 1), vec2(0)).x == 0.0",
            "smoothstep(0.5, 0.5, vec3(0.4, 0.5, 0.6) + u_time) == vec3(0, 1, 1) && smoothstep(1.0, 1.0, 1.0) == 1.0",
            "smoothstep(vec2(u_time), vec2(0, 1), vec2(0.5)) == vec2(1, 0.5)",
            "list[ZERO + 7] == 3.0 && list[ZERO - 7] == 2.0 && v[ZERO + 3] == 6.0 && m[ZERO - 1][ZERO + 2] == 8.0",
            "(list[ZERO + 2] = 9.0) == list[1]",
            "past() == 5.0 + 6.0 + 6.0")
        declarations = "float list[2]; vec3 v = vec3(4, 5, 6); mat2 m = mat2(7, 8, 9, 10);" \
                       "float past() { float sum = 0.0; for (int i = 1; i < 4; i++) sum += v[i]; return sum; }"
        self.assertAllGreen([f"{version}{heading}{declarations} void main() {{ list[0] = 2.0; list[1] = 3.0;"
                             f"gl_FragColor = vec4(0, {' && '.join(conditions)}, 0, 1); }}" for version in ("", ES3)])

    def test_the_declared_version_decides_what_is_valid(self):
        invalid = ("void main() { gl_FragColor = vec4(7 % 2); }",
                   "#extension GL_EXT_shader_texture_lod : enable\nvoid main() { gl_FragColor = vec4(7 % 2); }",
                   "void main() { gl_FragColor = vec4(round(1.0)); }",
                   ES3 + "void main() { float grid[2][2]; }",
                   ES3 + "void main() { color = vec4(bitCount(3)); }")
        names = [self.write(f"{index}_{len(ending)}.frag", source + ending)
                 for index, source in enumerate(invalid) for ending in ("", LOOP)]
        results = [json.loads(line) for line in self.glshot("check", "--json", *names, status=2).stdout.splitlines()]
        for plain, looping in zip(results[::2], results[1::2]):
            self.assertEqual(plain["diagnostics"][0]["severity"], "error")
            self.assertEqual([one["message"] for one in plain["diagnostics"]],
                             [one["message"] for one in looping["diagnostics"]])

    def test_an_invariant_varying(self):
        vertex = ["attribute vec4 p; varying vec4 tint; invariant tint; invariant gl_Position;",
                  "void main() { tint = vec4(0, 1, 0, 1); gl_Position = p; }"]
        for ending in ("", LOOP):
            shaders = {"vertex": vertex,
                       "fragment": ["invariant varying vec4 tint; void main() { gl_FragColor = tint; }", ending]}
            scene = {"size": [4, 4], "shaders": shaders, "attributes": {"p": COVER}}
            self.assertPixels(self.render(scene, env={"GLSHOT_TILE_SIZE": "2"}), GREEN)

    @needs_extension("GL_ARM_shader_framebuffer_fetch_depth_stencil")
    def test_a_shader_that_only_the_driver_understands_is_drawn_with_a_warning(self):
        self.write("a.frag", "#version 310 es\n#extension GL_ARM_shader_framebuffer_fetch_depth_stencil : require\n"
                   "out vec4 c; void main() { c = vec4(0, 1, 0, 1); if (c.r > 0.0) c.b = gl_LastFragDepthARM; }")
        self.assertIn('a.frag:3: warning: glshot could not analyse this shader ("gl_LastFragDepthARM" is unknown)',
                      self.glshot("render", "a.frag", "--size", "1x1").stderr)
        self.assertPixels(self.pixels("a.png"), GREEN)
        self.assertNotIn("analyse", self.refusal(self.write("b.frag", "void main() { gl_Invented; }")))


class Interface(GlshotTest):
    BLOCKS = "uniform Key { vec3 color; float spare; } key; uniform Fill { vec3 color; } fill[2];"

    def test_members_of_one_name_in_several_blocks(self):
        scene = showing("vec4(key.color.r, fill[0].color.g, fill[1].color.b, 1) / 255.0", self.BLOCKS, opaque=True)
        for uniforms in ({"key.color": [1, 0, 0], "fill[0].color": [0, 2, 0], "Fill[1].color": [0, 0, 3]},
                         {"Key": {"color": [1, 0, 0]}, "fill": [{"color": [0, 2, 0]}, {"color": [0, 0, 3]}]},
                         {"color": [9, 2, 3], "key.color": [1, 9, 9]}):
            self.assertPixels(self.render({**scene, "uniforms": uniforms}), [1, 2, 3, 255])
        self.assertIn('did you mean "key.color"?', self.refusal(scene, "--set", "key.colour=1,1,1"))

    def test_blocks_have_one_layout_whatever_the_stage_says(self):
        vertex = ["#version 300 es", "layout(std140) uniform Look { vec4 tint; float a; }; in vec4 p;",
                  "void main() { gl_Position = p + tint.r; }"]
        shaders = {**fragment("o = vec4(tint.rgb, tint.a);", "uniform Look { vec4 tint; float a; };"), "vertex": vertex}
        self.assertPixels(self.render({"size": [2, 2], "shaders": shaders, "attributes": {"p": COVER},
                                       "uniforms": {"tint": [0, 1, 0, 1]}}), GREEN)

    def test_names_and_lengths_are_those_after_preprocessing(self):
        scene = showing("vec4(0, NAME[1], 0, 1)", "#if 0\nuniform float dead;\n#endif\nuniform float NAME[N + 1];",
                        defines={"NAME": "gain", "N": 2})
        self.assertPixels(self.render(scene, "--set", "gain=0,1"), GREEN)
        self.assertIn("for its 3 elements, and is given 4", self.refusal(scene, "--set", "gain=0,1,2,3"))
        self.assertIn('no shader here declares the uniform "dead"', self.refusal(scene, "--set", "dead=1"))

    def test_a_scene_may_give_what_only_other_defines_declare(self):
        scene = showing("vec4(0, GREEN, 0, 1)", "#ifdef KNOB\nuniform float knob;\n#define GREEN knob\n"
                        "#else\n#define GREEN 1\n#endif")
        self.assertPixels(self.render({**scene, "uniforms": {"knob": 0.2}}), GREEN)
        self.assertIn("stands only in code that an #if switches off", self.refusal(scene, "--set", "knob=0.2"))
        self.write("both.json", {**scene, "variants": {"off": {}, "on": {"defines": {"KNOB": 1}}}})
        self.glshot("render", "both.json", "--set", "knob=0.2")
        self.assertPixels([self.pixels(f"both_{name}.png")[0, 0, 1] for name in ("off", "on")], [255, 51])

    def test_a_missing_value_leads_to_its_declaration_and_its_draw(self):
        self.write("lib.glsl", "\nuniform mat4 mvp; uniform sampler2D heights;")
        self.write("a.vert", '#include "lib.glsl"\nattribute vec4 p;\n'
                             "void main() { gl_Position = mvp * p + texture2D(heights, p.xy); }")
        self.write("s.json", '{"count": 3, "attributes": {"p": 0}, "draws": [\n{"shaders": {"vertex": "a.vert"}}]}')
        message = self.refusal("s.json")
        self.assertIn('lib.glsl:2:14: error: uniform "mvp" (mat4) is used but has no value', message)
        self.assertIn('lib.glsl:2:37: error: sampler "heights" is used but has no texture', message)
        self.assertIn("in the draw at s.json:2:1", message)

    def test_a_narrow_output_leaves_its_own_targets_other_channels(self):
        source = ["#version 300 es", "layout(location = 0) out vec4 c; layout(location = 1) out vec3 n;",
                  "void main() { c = vec4(0.2); n = vec3(0.4); }"]
        whole = ["#version 300 es", "layout(location = 1) out vec4 n; void main() { n = vec4(0.8); }"]
        draws = [{"shaders": {"fragment": source}}, {"shaders": {"fragment": whole}, "scissor": [1, 0, 1, 1]}]
        expected = (("a", 0, [51] * 4), ("b", 0, [102, 102, 102, 153]), ("b", 1, [204] * 4))
        self.glshot("verify", self.write("a.json", {
            "size": [2, 1], "targets": {"a": {}, "b": {}}, "golden": False,
            "passes": [{"target": ["a", "b"], "clear": [0, 0, 0, 0.6], "draws": draws}],
            "expect": [{"target": name, "pixel": [x, 0], "values": values} for name, x, values in expected]}))
