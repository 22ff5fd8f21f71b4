"""glshot debug. The pictures are 4x2, so the pixel (1, 0) has gl_FragCoord (1.5, 1.5)."""
import json
import os
import pty
import subprocess

from harness import GLSHOT, GlshotTest
from scenes import COVER, counter, fragment

SHADER = """#version 300 es
#include "lib.glsl"
out vec4 o;
void main() {
  vec2 p = gl_FragCoord.xy;
  int n = 0;
  for (int i = 0; i < 2; i++)
    p.x = half_(p.x);
  Hit hit = find(p.y);
  float root = sqrt(p.x - 0.25);
  if (p.y < 1.0) discard;
  o = vec4(root, hit.t, n++, 1);
}
"""
LIBRARY = """struct Hit { float t; bool ok; };
float half_(float a) { return a / 2.0; }
Hit find(float y) {
  return Hit(y * 2.0, true);
}
"""


class Debug(GlshotTest):
    def setUp(self):
        super().setUp()
        self.write("a.frag", SHADER)
        self.write("lib.glsl", LIBRARY)

    def debug(self, *args, scene="a.frag", **options):
        name = self.write("scene.json", scene) if isinstance(scene, dict) else scene
        return self.glshot("debug", name, *([] if isinstance(scene, dict) else ["--size", "4x2"]), *args, **options)

    def steps(self, *args, **options):
        steps = map(json.loads, self.debug("--json", *args, **options).stdout.splitlines())
        return [(step["name"], step["value"]) for step in steps]

    def test_each_step_in_order(self):
        lines = list(map(json.loads, self.debug("--pixel", "2,0", "--json").stdout.splitlines()))
        self.assertEqual([(step["file"][0], step["line"], step["name"], step["type"], step["value"])
                          for step in lines[:-3]], [("a", 5, "p", "vec2", [2.5, 1.5]), ("a", 6, "n", "int", 0),
                                                    ("a", 7, "i", "int", 0), ("l", 2, "return", "float", 1.25),
                                                    ("a", 8, "p.x", "float", 1.25), ("a", 7, "i", "int", 1),
                                                    ("l", 2, "return", "float", 0.625), ("a", 8, "p.x", "float", 0.625),
                                                    ("a", 7, "i", "int", 2),
                                                    ("l", 4, "return", "Hit", {
                                                        "t": 3,
                                                        "ok": True
                                                    }), ("a", 9, "hit", "Hit", {
                                                        "t": 3,
                                                        "ok": True
                                                    })])
        self.assertEqual([(step["name"], step["depth"]) for step in lines[-3:]], [("root", 0), ("n", 0), ("o", 0)])
        self.assertPixels(lines[-1]["value"], [0.375 ** 0.5, 3, 0, 1], levels=1e-6)

    def test_text_is_indented_by_call_marks_the_first_nan_and_ends_at_a_discard(self):
        self.assertEqual(self.debug("--pixel", "0,1").stdout.splitlines()[-5:], [
            "lib.glsl:3  find(y = 0.5)", "lib.glsl:4    return Hit(1.0, true)", "a.frag:9    hit = Hit(1.0, true)",
            "a.frag:10   root = NaN   <- the first NaN", "a.frag:11   discard"])

    def test_narrowing(self):
        self.assertEqual(self.steps("--pixel", "1,0", "--var", "p"), [("p", [1.5, 1.5]), ("p.x", 0.75), ("p.x", 0.375)])
        self.assertEqual(self.steps("--pixel", "1,0", "--line", "lib.glsl:2"), [("return", 0.75), ("return", 0.375)])
        self.assertEqual(self.steps("--pixel", "1,0", "--line", 12, "--var", "n"), [("n", 1)])
        self.assertIn("ran none of those steps", self.debug("--pixel", "1,1", "--line", 12).stderr)

    def test_a_terminal_folds_a_long_loop_but_for_its_first_nan(self):
        self.write("a.frag", "void main() { float a;\nfor (float i = 0.0; i < 100.0; i++) a = sqrt(49.0 - i);\n"
                             "gl_FragColor = vec4(a); }")
        ours, theirs = pty.openpty()
        subprocess.run([GLSHOT, "debug", "a.frag", "--pixel", "0,0"], cwd=self.dir, stdout=theirs, check=True)
        lines = [line[10:] for line in os.read(ours, 4096).decode().splitlines() if "turn" in line]
        for descriptor in (ours, theirs):
            os.close(descriptor)
        self.assertEqual([line.split(";")[0] for line in lines], [
            "turn 1 of 100", "turn 2 of 100", "... 48 turns folded", "turn 51 of 100", "... 47 turns folded",
            "turn 99 of 100", "turn 100 of 100"])
        self.assertEqual(self.debug("--pixel", "0,0").stdout.count("turn "), 100)

    def test_a_record_that_is_cut_short_says_so(self):
        self.write("a.frag",
                   "void main() { mat4 m;\nfor (int i = 0; i < 40000; i++) m = mat4(i);\ngl_FragColor = m[0]; }")
        self.assertIn("the record is cut short", self.debug("--pixel", "0,0", "--var", "m").stderr)
        self.assertEqual(self.steps("--pixel", "0,0", "--line", 3), [("gl_FragColor", [39999, 0, 0, 0])])

    def test_a_large_shader_is_recorded_in_rounds_and_a_huge_one_in_part(self):
        def doubling(levels):
            functions = [f"float f{n + 1}(float x) {{ return f{n}(f{n}(x)); }}" for n in range(levels)]
            return {
                "size": [2, 2],
                "depth":
                True,
                "attributes": {
                    "a_position": [[*point, z] for z in (0.5, 0, 0.7) for point in COVER]
                },
                "shaders":
                fragment(f"o = vec4(f{levels}(gl_FragCoord.z));",
                         "\n".join(["float f0(float x) { x += 1.0; return x; }", *functions]))
            }
        steps = self.steps("--pixel", "0,0", scene=doubling(6))
        self.assertEqual([value for name, value in steps if name == "x"], [n + 1.5 for n in range(64)])
        result = self.debug("--pixel", "0,0", scene=doubling(9))
        self.assertIn("lacks the steps within f0;", result.stderr)
        self.assertIn("o = vec4(512.5, ", result.stdout)

    def test_frames_passes_and_repeats(self):
        def red(*args, **keys):
            [(_, value)] = self.steps("--pixel", "3,3", *args, scene=counter(**keys))
            return round(value[0] * 255)
        self.assertEqual((red(), red("--frames", 3), red("--first-frame", 4)), (10, 30, 50))
        self.assertEqual((red("--pass", 0, "--frames", 2, repeat=3), red("--from-target", "sum")), (60, 10))

    def test_an_isf_shader_that_ends_on_a_target(self):
        name = self.write("trail.fs", '/*{"PASSES": [{"TARGET": "trail", "PERSISTENT": true}]}*/\n'
                          "void main() { float x = gl_FragCoord.x; gl_FragColor = vec4(x); }")
        self.assertEqual(self.steps("--pixel", "2,0", "--var", "x", scene=name), [("x", 2.5)])

    def test_only_the_fragments_that_show(self):
        def layer(number, z, **keys):
            return {
                "attributes": {
                    "a_position": [[*point, z] for point in COVER]
                },
                "shaders": fragment(f"o = vec4({number});"),
                **keys
            }

        scene = {
            "size": [2, 2],
            "depth": True,
            "draws": [layer(1, 0.5), layer(2, 0),
                      layer(3, 0.7), layer(4, -0.5, blend="add")]
        }
        self.assertEqual(self.steps("--pixel", "0,0", scene=scene), [("o", [2] * 4), ("o", [4] * 4)])
        result = self.debug("--pixel", "1,0", scene={"size": [2, 2], **layer(1, 0, scissor=[0, 0, 1, 1])})
        self.assertEqual(result.stdout, "")
        self.assertIn("nothing drew the pixel (1, 0)", result.stderr)

    def test_a_variable_over_the_whole_picture(self):
        self.write(
            "a.frag",
            "void main() {\nvec2 p = gl_FragCoord.xy;\nif (p.y > 1.0) {\np.x = p.x < 1.0 ? sqrt(-p.x) : p.x * 2.0;\n"
            "}\np.x = 0.0;\ngl_FragColor = p.xxxx; }")
        result = self.debug("--var", "p.x", "--line", 4, "-o", "map.png")
        self.assertEqual(
            result.stdout, "float p.x -> map.png\n  from 3.0 (dark) to 7.0 (bright)\n"
            "  NaN or infinite in 1 pixel (magenta)\n  4 pixels never got there (blue squares)\n")
        self.assertPixels(
            self.pixels("map.png")[..., :3], [[[255, 0, 255], [0] * 3, [128] * 3, [255] * 3], [[0, 40, 90]] * 4])
        self.debug("--var", "p", "--line", 2, "-o", "map.exr")
        self.assertPixels(
            self.render({
                "size": [4, 2],
                "textures": {
                    "t": {
                        "file": "map.exr",
                        "filter": "nearest"
                    }
                },
                "shaders":
                fragment("o = vec4(texelFetch(t, ivec2(gl_FragCoord), 0).xy == gl_FragCoord.xy);",
                         "uniform sampler2D t;")
            }), 255)

    def test_refusals(self):
        for args, message in [(["--pixel", "4,0"], "--pixel 4,0 lies outside the picture, which is 4x2"),
                              (["--pixel", "0,0", "--var",
                                "rot"], 'no variable "rot" is assigned; did you mean "root"?'),
                              (["--pixel", "0,0", "--line", 3], "line 3 has no assignment"),
                              (["--pixel", "0,0", "--pass", 1], "the scene has 1 pass, counted from 0"),
                              (["--var", "root", "--line", 6, "-o",
                                "m.png"], 'can see a variable "root"; it is assigned at a.frag:10'),
                              (["--var", "hit", "--line", 9, "-o",
                                "m.png"], "a.frag:9: error: a picture can show a number or a vector"),
                              (["--var", "root"], "debug takes either")]:
            self.assertIn(message, self.debug(*args, status=2).stderr)
