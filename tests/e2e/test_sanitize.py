"""--sanitize and assert. In the 4x2 pictures here, x is the pixel's column less 2, so it runs from -2 to 1."""
import json
from xml.etree import ElementTree

from PIL import Image

from drivers import needs_desktop
from harness import ROOT, GlshotTest
from scenes import COVER, counter, flat, fragment

START = ["#version 300 es", "uniform sampler2D t; out vec4 o;", "struct S { float a; vec2 b; };",
         "void maybe(bool c, out float r) { if (c) r = 1.0; } void add(inout float r) { r = 1.0; }",
         "void main() { float x = floor(gl_FragCoord.x) - 2.0, r; int i = int(x); vec3 v = vec3(1, 2, 3);"]

# A line, its kind, the columns that have it, the operands in the first, and a near miss that must stay silent.
CASES = [
    ("r = pow(x, 2.5);", "pow", 2, [-2, 2.5], "r = pow(x + 2.0, 2.5);"),
    ("r = pow(abs(x), x);", "pow", 1, [0, 0], "r = pow(abs(x), x + 0.5);"),
    ("r = pow(vec2(1.0, x + 1.0), v.yz).x;", "pow", 1, [-1, 3], "r = x < 0.0 ? 0.0 : pow(x, 2.0);"),
    ("r = sqrt(x);", "sqrt", 2, [-2], "if (x >= 0.0 && sqrt(x) > 0.5) r = sqrt(x);"),
    ("r = inversesqrt(x + 2.0);", "sqrt", 1, [0], "r = inversesqrt(x + 2.001);"),
    ("r = log(x);", "log", 3, [-2], "if (x <= 0.0 || log2(x) > 0.0) r = 1.0;"),
    ("r = acos(x);", "asin", 1, [-2], "r = asin(x / 2.0) + acos(-x / 2.0);"),
    ("r = atan(x, 0.0);", "atan", 1, [0, 0], "r = atan(x, x + 1.0) + atan(x);"),
    ("r = smoothstep(x, 0.0, 0.5);", "smoothstep", 2, [0, 0, 0.5], "r = smoothstep(x, 1.001, 0.5);"),
    ("r = smoothstep(1.0, 0.0, x);", "smoothstep", 4, [1, 0, -2], "r = smoothstep(0.0, 1.0, x);"),
    ("r = float(clamp(7, i, 0));", "clamp", 1, [7, 1, 0], "r = clamp(v, x, 1.0).x;"),
    ("r = normalize(vec2(x, 0.0)).x;", "normalize", 1, [0, 0], "r = normalize(vec2(x, 1e-10)).x;"),
    ("r = 3.0 / x;", "divide", 1, [3, 0], "r = x / (x + 0.5);"),
    ("v /= vec3(1.0, x, 1.0);", "divide", 1, [2, 0], "v = vec3(1, 2, 3) / 2.0;"),
    ("r = mod(5.0, x - 1.0);", "divide", 1, [5, 0], "r = mod(x, 2.0);"),
    ("r = float(7 / i);", "divide", 1, [7, 0], "r = float((i + 2) % 3);"),
    ("r = float(i % 2);", "divide", 2, [-2, 2], "r = float(uint(i) % 2u);"),
    ("r = float[](1.0, 2.0, 3.0)[i + 2];", "index", 1, [3, 3], "r = vec4(1)[i + 2];"),
    ("v[i] = 1.0;", "index", 2, [-2, 3], "for (int k = 0; k < 3; k++) v[k] = 1.0;"),
    ("r = texelFetch(t, ivec2(i + 2, 0), 0).x;", "index", 1, [3, 3], "r = texelFetch(t, ivec2(abs(i), 1), 0).x;"),
    ("r = float(1 << (i + 31));", "shift", 1, [1, 32], "r = float(1u >> (i + 30));"),
    ("r = float(uint(x));", "conversion", 2, [-2], "r = float(uint(vec2(x + 2.0, x)));"),
    ("r = float(ivec2(0, x * 1.5e9).y);", "conversion", 1, [-3e9], "r = float(int(x * 1e9));"),
    ("{ float u; if (x > 0.0) u = 1.0; r = u; }", "uninitialized", 3, [],
     "{ float u; if (x > 0.0) u = 1.0; else u = 2.0; r = u; }"),
    ("{ vec3 u; u.xy = v.xy; r = u[i + 2 - i / 2 - int(i > 0)]; }", "uninitialized", 2, [],
     "{ vec3 u; u.zx = v.xy; r = u.x + u.xz.y; }"),
    ("{ S s; s.a = 1.0; s.b.x = 1.0; r += s.b.y; }", "uninitialized", 4, [],
     "{ S s; s.b = v.xy; S c = s; r = c.b.y; }"),
    ("{ float u = 1.0; maybe(x > 0.0, u); r = u; }", "uninitialized", 3, [], "{ float u; add(u); r = u; }"),
    ("{ float u[64]; u[0] = 1.0; r = u[i * i * 10]; }", "uninitialized", 3, [],
     "{ float u[64]; for (int k = 0; k < 64; k++) u[k] = x; r = u[i * i * 10]; }"),
    ("for (int k = 0; k < 2; k++) { float u; if (k == 0) u = 1.0; r = u; }", "uninitialized", 4, [],
     "{ float u; for (int k = 0; k < 2; k++) { if (k == 0) u = 1.0; r = u; } }"),
    ("assert(x != 1.0);", "assert", 1, [], "assert(x < 2.0);"),
]


def program(*lines):
    return {"size": [4, 2], "textures": {"t": "t.png"}, "shaders": {"fragment": "a.frag"}}, "\n".join(
        [*START, "r = 0.0;", *lines, "o = vec4(1); }"])


class Sanitize(GlshotTest):
    def findings(self, scene, *args, status=1, **options):
        name = self.write("scene.json", scene) if isinstance(scene, dict) else scene
        result = self.glshot("render", name, "-o", "out/", "--json", "--sanitize", *args, status=status, **options)
        return json.loads(result.stdout)["findings"]

    def places(self, scene, *args, **options):
        return [(one["kind"], one["line"], one["count"], one["pixel"])
                for one in self.findings(scene, *args, **options)]

    def of_lines(self, *lines, **options):
        scene, text = program(*lines)
        self.write("t.png", Image.new("RGB", (3, 2)))
        self.write("a.frag", text)
        return self.findings(scene, **options)

    def shader(self, text, *args, **options):
        return self.places(self.write("a.frag", text), "--size", "4x2", *args, **options)

    def test_each_kind_has_its_count_and_operands(self):
        found = self.of_lines(*(case[0] for case in CASES))
        self.assertEqual([(one["line"], one["kind"], one["count"], one["operands"]) for one in found],
                         [(len(START) + 2 + index, kind, 2 * columns, operands)
                          for index, (_, kind, columns, operands, _) in enumerate(CASES)])
        self.assertEqual([one["pixel"] for one in found[:2]], [[0, 0], [2, 0]])

    def test_each_near_miss_is_silent(self):
        self.assertEqual(self.of_lines(*(case[4] for case in CASES), status=0), [])

    def test_the_text_names_the_include_and_the_picture_is_the_plain_one(self):
        self.write("lib.glsl", "#define SHINE(a) pow(a, 2.5)\nfloat shine(float a) {\n\treturn SHINE(a);\n}\n")
        self.write("a.frag", '#include "lib.glsl"\nvoid main() {\n'
                             "  gl_FragColor = vec4(min(shine(gl_FragCoord.y - 2.0), 1.0) > 0.1, 0, 0, 1);\n}")
        result = self.glshot("render", "a.frag", "--size", "3x5", "--sanitize", status=1)
        self.assertEqual(
            result.stderr, "lib.glsl:3: pow of a negative number in 6 pixels, first at (0, 3): pow(-0.5, 2.5)\n"
            "    return SHINE(a);\n  GPUs disagree on this. Clamp the base: max(a, 0.0)\n")
        self.assertPixels(self.pixels("a.png"), self.render("a.frag", "--size", "3x5"))

    def test_a_nan_is_put_down_to_the_place_that_made_it(self):
        text = """#version 300 es
            out vec4 o; struct Hit { float t; vec3 n; };
            Hit trace(float x) { return Hit(1.0,
                vec3(sqrt(x))); }
            void scale(float by, inout vec3 c) { c *= by; }
            void main() { float x = floor(gl_FragCoord.x) - 1.0;
                float harmless = 1.0 / (x - floor(x));
                float far = 1.0 / (x - 2.0);
                Hit hit = trace(x);
                float one = min(harmless, 1.0); vec3 c = hit.n * one;
                scale(far, c);
                o = vec4(c, 1.0); }"""
        allowed = "--allow", "sqrt,divide"
        self.assertEqual(self.shader(text, *allowed), [("nan", 4, 2, [0, 0]), ("nan", 8, 2, [3, 0])])
        self.assertEqual(self.shader(text.replace("2.0);", "2.0); // glshot: allow nan"), *allowed),
                         [("nan", 4, 2, [0, 0])])
        self.shader(text.replace("vec4(c, 1.0)", "vec4(one)"), *allowed, status=0)

    @needs_desktop(430)
    def test_a_nan_is_followed_through_a_list_in_braces_and_an_arm_without_them(self):
        text = """#version 430
            out vec4 o; struct Hit { float t; vec2 n; };
            Hit trace(float x) { Hit hit = {1.0, {x, sqrt(x)}}; return hit; }
            void main() { float x = floor(gl_FragCoord.x) - 1.0;
                Hit hit; if (x < 1.0) hit = trace(x); else hit = trace(1.0);
                mat2 m = {{1, 0}, hit.n};
                o = vec4(m); }"""
        self.assertEqual(self.shader(text, "--allow", "sqrt"), [("nan", 3, 2, [0, 0])])

    @needs_desktop(430)
    def test_a_desktop_input_that_nothing_feeds_is_zero_as_in_a_plain_run(self):
        text = "#version 330\nin vec3 Normal; out vec4 o;\nvoid main() { o = vec4(normalize(Normal).x > 0.0); }"
        self.assertEqual(self.shader(text), [("normalize", 3, 8, [0, 0])])

    def test_a_nan_that_passes_through_a_target_is_found_once(self):
        scene = {"size": [2, 2], "allow": ["sqrt"], "targets": {"t": {"format": "rgba32f"}}, "passes": [
            {"target": "t", "shaders": fragment("o = vec4(sqrt(1.0 - gl_FragCoord.x));")},
            {"textures": {"t": {"target": "t", "filter": "nearest"}},
             "shaders": fragment("o = texelFetch(t, ivec2(gl_FragCoord), 0);", "uniform sampler2D t;")}]}
        [found] = self.findings(scene)
        self.assertEqual((found["target"], found["pixel"], found["operands"]), ("t", [1, 0], ["NaN"]))

    def test_an_endless_loop_is_left_and_the_picture_written(self):
        text = """void main() { float n = 0.0;
            for (int i = 0; i < 100; i++) n += 1.0;
            while (gl_FragCoord.x < 1.0) {
                for (int i = 0; i < 40; i++) n += 1.0; }
            gl_FragColor = vec4(0, n > 99.0, 0, 1); }"""
        self.assertEqual(self.shader(text), [("loop", 3, 2, [0, 0])])
        self.assertPixels(self.pixels("out/a.png"), [0, 255, 0, 255])
        self.shader("void main() { float n = 0.0; for (float i = 0.0; i < 6e4 + gl_FragCoord.x; i++) n += i;"
                    "gl_FragColor = vec4(n); }", status=0)

    def test_a_missing_return_and_an_output_that_is_not_set(self):
        self.assertEqual(self.shader("float f(float x) {\nif (x > 1.0) return 1.0;\n}\nvoid main() {\n"
                                     "if (gl_FragCoord.x < 3.0) gl_FragColor = vec4(f(gl_FragCoord.x));\n}"),
                         [("uninitialized", 3, 2, [0, 0]), ("uninitialized", 6, 2, [3, 0])])
        self.assertEqual(self.shader("void mainImage(out vec4 c, vec2 p) {\nif (p.x > 1.0) c = vec4(1);\n}"),
                         [("uninitialized", 3, 2, [0, 0])])

    def test_a_constant_is_checked_too(self):
        self.assertEqual(
            self.shader("const float k = smoothstep(1.0, 0.0, 0.5);\nvoid main() { gl_FragColor = vec4(k); }"),
            [("smoothstep", 1, 8, [0, 0])])

    def test_nothing_counts_after_a_discard_or_beside_a_triangle(self):
        for loop in ("", "for (float i = 0.0; i < x; i++) x -= 1e-9;"):
            self.assertEqual(
                self.shader(f"void main() {{ float x = gl_FragCoord.x - 2.0; {loop}\nfloat a = log(x);\n"
                            "if (x < 0.0) discard;\ngl_FragColor = vec4(a + sqrt(x)); }"), [("log", 2, 4, [0, 0])])
        corner = {"size": [4, 4], "attributes": {"a_position": [[-1, -1], [-0.4, -1], [-1, -0.4]]},
                  "shaders": fragment("o = vec4(dFdx(sqrt(1.0 - gl_FragCoord.x)) > 0.0);")}
        self.findings(corner, status=0)
        hidden = {**corner, "shaders": fragment("o = vec4(sqrt(-gl_FragCoord.x) > 0.0);")}
        self.findings(
            {
                "size": [4, 4],
                "depth":
                True,
                "draws": [
                    flat("#ffffff", [[*point, -0.5]
                                     for point in COVER]), {key: hidden[key]
                                                            for key in ("attributes", "shaders")}
                ]
            },
            status=0)

    @needs_desktop(430)
    def test_other_stages_and_desktop_glsl(self):
        vertex = ["#version 120", "attribute vec2 a_position;", "void main() {",
                  "gl_Position = vec4(a_position, 0, sqrt(a_position.x + 0.5) > -9 ? 1 : 1); }"]
        [found] = self.findings({
            "size": [2, 2],
            "attributes": {
                "a_position": [COVER[1], COVER[0], COVER[2]]
            },
            "shaders": {
                "vertex": vertex,
                "fragment": ["#version 120", "void main() { gl_FragColor = vec4(1); }"]
            }
        })
        self.assertEqual((found["stage"], found["count"], found["vertex"], found["pixel"]), ("vertex", 2, 1, None))

    def test_a_compute_shader_and_the_end_of_its_buffer(self):
        compute = ["#version 310 es", "layout(local_size_x = 2, local_size_y = 2) in; buffer A { float a[]; };",
                   "void main() { uvec2 p = gl_GlobalInvocationID.xy; uint i = p.y * 4u + p.x;",
                   "if (i != 7u) a[i] =", "1.0 / float(i); }"]
        found = self.findings({
            "size": [1, 1],
            "buffers": {
                "a": {
                    "bytes": 20
                }
            },
            "dispatch": [2, 1, 1],
            "storage": {
                "A": "a"
            },
            "shaders": {
                "compute": compute
            }
        })
        self.assertEqual([(one["kind"], one["count"], one["invocation"]) for one in found],
                         [("index", 2, [1, 1, 0]), ("nan", 1, [0, 0, 0]), ("divide", 1, [0, 0, 0])])

    def test_jobs_tiles_and_replays_change_nothing(self):
        scene = counter()
        scene["passes"][1]["shaders"] = fragment("o = vec4(sqrt(0.1 * gl_FragCoord.y - texture(t, vec2(0)).r) > 0.0);",
                                                 "uniform sampler2D t;")
        # The row at y has it from the frame whose count, 10 / 255 each, passes y / 10.
        rows = sum((frame + 1) * 10 / 255 > (y + 0.5) / 10 for frame in range(70) for y in range(4))
        for options in ({}, {"env": {"GLSHOT_TILE_SIZE": "3"}}):
            self.assertEqual(self.findings(scene, "--frames", 70, **options)[0]["count"], 4 * rows)
        self.write("a.frag", "uniform float u_frame; void main() { gl_FragColor = vec4(log(40.0 - u_frame) > 0.0); }")
        one, two = (self.findings("a.frag", "--size", "4x2", "--frames", 70, "-j", jobs) for jobs in (1, 2))
        self.assertEqual(one, two)
        self.assertEqual((one[0]["count"], one[0]["picture"], one[0]["operands"]), (8 * 30, "a_0040", [0]))

    def test_allowing(self):
        text = ("void main() { float x = -gl_FragCoord.x;\nfloat a = sqrt(x) + log(x);{}\n"
                "gl_FragColor = vec4(sqrt(x) > a); }")

        def kinds(comment, *args):
            return [place[:2] for place in self.shader(text.replace("{}", comment), *args)]
        self.assertEqual(kinds(" // glshot: allow sqrt as x is tested later"), [("log", 2), ("sqrt", 3)])
        self.assertEqual(kinds(" /* glshot: allow log, sqrt */\r"), [("sqrt", 3)])
        self.assertEqual(kinds("", "--allow", "sqrt"), [("log", 2)])
        self.findings({"extends": "a.frag", "size": [2, 2], "allow": ["sqrt", "log"]}, status=0)

        self.assertIn('did you mean "sqrt"?', self.refusal("a.frag", "--allow", "sqr"))
        self.assertRegex(self.refusal({
            "extends": "a.frag",
            "allow": ["tan2x"]
        }), r"scene.json:4:3: .*the kinds are pow, ")
        self.write("a.frag", text.replace("{}", " // glshot: allow powr"))
        self.assertIn('a.frag:2:46: error: there is no kind of finding "powr"', self.refusal("a.frag", "--sanitize"))

    def test_assert_is_always_checked_unless_the_shader_has_its_own(self):
        text = ("#ifndef GLSHOT\n#define assert(x)\n#endif\n"
                "void main() { assert(gl_FragCoord.x < 3.0); gl_FragColor = vec4(1); }")
        self.write("a.frag", text)
        self.assertIn("a.frag:4: assert failed in 2 pixels, first at (3, 0)",
                      self.glshot("render", "a.frag", "--size", "4x2", status=1).stderr)
        self.assertPixels(self.pixels("a.png"), 255)
        self.glshot("render", "a.frag", "--size", "3x2")
        self.glshot("check", "a.frag")
        self.write("a.frag", "void assert(bool c) {}\n" + text)
        self.glshot("render", "a.frag", "--size", "4x2")

    def test_verify_batch_and_their_reports(self):
        self.write("a.frag", "void main() { gl_FragColor = vec4(normalize(floor(gl_FragCoord.xy)).x > 0.0, 0, 0, 1); }")
        verify = "verify", "a.frag", "--size", "2x2"
        self.assertIn("a.frag:1: warning: normalize of a vector of no length in 1 pixel, first at (0, 1)",
                      self.glshot(*verify, "--update").stderr)
        self.assertEqual(self.glshot(*verify, "--update").stderr + self.glshot(*verify).stderr, "")
        self.assertIn("1 passed, 1 finding in", self.glshot(*verify, "--sanitize", "--junit", "j.xml", status=1).stdout)
        suite = ElementTree.parse(self.dir / "j.xml").getroot()
        self.assertEqual((suite.get("failures"), suite.find(".//failure").get("type")), ("1", "finding"))
        self.assertIn("normalize(vec2(0.0, 0.0))", suite.find(".//failure").text)
        answer = self.glshot("batch", "--sanitize", input='{"scene": "a.frag", "size": [2, 2]}\n', status=1).stdout
        self.assertEqual(json.loads(answer)["findings"][0]["kind"], "normalize")

    def test_a_driver_without_es_31(self):
        self.write("a.frag", "void main() { gl_FragColor = vec4(sqrt(-gl_FragCoord.x) > 0.0, 0, 0, 1); }")
        old = {"MESA_GLES_VERSION_OVERRIDE": "3.0"}
        if "3.0" not in json.loads(self.glshot("info", "--json", env=old).stdout)["version"]:
            self.skipTest("only Mesa can be told to offer less")
        self.assertIn("needs OpenGL ES 3.1", self.refusal("a.frag", "--sanitize", status=3, env=old))
        self.assertEqual(self.glshot("verify", "a.frag", "--size", "2x2", "--update", env=old).stderr, "")

    def test_a_mistake_is_told_as_without_the_option(self):
        self.write("a.frag", "void main() {\ngl_FragColor = vec4(pow(gl_FragCoord.x, 2)); }")
        self.assertEqual(self.refusal("a.frag", "--sanitize"), self.refusal("a.frag"))


class OwnShaders(GlshotTest):
    @needs_desktop(430)
    def test_the_examples_are_clean(self):
        self.glshot("init", "starter")
        self.glshot("render", ROOT / "scenes", *ROOT.glob("shaders/examples/*.frag"), "starter/scene.json",
                    "--no-project", "--sanitize", "--fit", "96x96", "--frames", 2, "-o", "out/")
