"""glshot eval, and "library", "call", "min" and "max" in scenes."""
import colorsys
import json

from PIL import Image

from drivers import needs_desktop
from harness import GlshotTest

LIBRARY = """\
struct Hit { vec3 normal; int id; bool isFront; float weights[2]; };
float square(float x) { return x * x; }
Hit hit(int id) { return Hit(vec3(0, 1, 0.5), id, id > 0, float[2](1.0, 2.0)); }
uint next(uint state) { return state * 1664525u + 1013904223u; }
float dropped() { discard; return 0.0; }
void nothing() {}
"""
HSV = """\
vec3 hsv2rgb(vec3 c) {
  vec3 ramp = clamp(abs(mod(c.x * 6.0 + vec3(0, 4, 2), 6.0) - 3.0) - 1.0, 0.0, 1.0);
  return c.z * mix(vec3(1), ramp, c.y);
}
"""


class FunctionTest(GlshotTest):
    def setUp(self):
        super().setUp()
        self.write("lib.glsl", LIBRARY)

    def evaluate(self, expressions, *args, status=0):
        return self.glshot("eval", *args, *(word for one in expressions for word in ("-e", one)), status=status)

    def assertValues(self, values, *args):
        self.assertEqual(self.evaluate(values, *args).stdout.splitlines(), list(values.values()))

    def verify(self, expect, *args, status=0, **scene):
        self.write("scene.json", {"library": ["lib.glsl"], "expect": expect, **scene})
        result = self.glshot("verify", "scene.json", *args, status=status)
        return result.stdout + result.stderr


class Eval(FunctionTest):
    def test_every_type_prints_as_glsl(self):
        self.assertValues({
            "square(3.0)": "9.0",
            "square(-0.5)": "0.25",
            "1.0 / 3.0": "0.33333334",
            "-2147483647 - 1": "-2147483648",
            "0xFFFFFFFFu": "4294967295u",
            "next(4000000000u)": f"{(4000000000 * 1664525 + 1013904223) % 2 ** 32}u",
            "bvec2(1, 0)": "bvec2(true, false)",
            "mat2x3(2.0)": "mat2x3(2.0, 0.0, 0.0, 0.0, 2.0, 0.0)",
            "int[3](1, -2, 3)": "int[3](1, -2, 3)",
            "hit(-70000)": "Hit(vec3(0.0, 1.0, 0.5), -70000, false, float[2](1.0, 2.0))",
            "vec2(1e30 * -1e30, sqrt(-square(1.0)))": "vec2(-inf, NaN)",
            "gl_FragCoord.xy  // the same for every call": "vec2(0.5, 0.5)",
        }, "lib.glsl")

    def test_json(self):
        lines = self.evaluate(["hit(1)", "mat2(1, 2, 3, 4)", "-1e30 * square(1e9)"], "lib.glsl", "--json").stdout
        self.assertEqual([json.loads(line) for line in lines.splitlines()], [
            {"expression": "hit(1)", "type": "Hit",
             "value": {"normal": [0, 1, 0.5], "id": 1, "isFront": True, "weights": [1, 2]}},
            {"expression": "mat2(1, 2, 3, 4)", "type": "mat2", "value": [1, 2, 3, 4]},
            {"expression": "-1e30 * square(1e9)", "type": "float", "value": "-inf"}])

    def test_versions(self):
        self.write("old.glsl", "#version 100\nprecision mediump float;\nint twice(int n) { return 2 * n; }\n")
        self.assertValues({"__VERSION__": "300"})
        self.assertValues({"ivec2(__VERSION__, twice(-40000))": "ivec2(100, -80000)"}, "old.glsl")

    @needs_desktop(400)
    def test_desktop_versions(self):
        self.assertValues({"1 + 2.5": "3.5"}, "--glsl", "120")
        self.assertValues({"1.0lf / 3": "0.3333333333333333lf"}, "--glsl", "400")

    def test_includes_macros_uniforms_and_textures(self):
        self.write("far/base.glsl", "#pragma once\n#define HALF(x) ((x) / 2.0)\nfloat one() { return 1.0; }\n")
        self.write("uses.glsl", '#include "base.glsl"\nuniform float gain, u_time;\nuniform sampler2D map;\n'
                                "uniform vec2 u_resolution;\nfloat level() { return gain * u_time + SHIFT; }\n")
        self.write("red.png", Image.new("RGB", (1, 1), (255, 0, 0)))
        arguments = ["uses.glsl", "far/base.glsl", "-I", "far", "-D", "SHIFT=0.5", "-D", "ONLY_HERE=7",
                     "--set", "gain=3", "--time", "2", "--texture", "map=red.png"]
        result = self.evaluate(["HALF(level() + one())", "texture(map, vec2(0))", "ONLY_HERE", "u_resolution"],
                               *arguments)
        self.assertEqual((result.stdout, result.stderr),
                         ("3.75\nvec4(1.0, 0.0, 0.0, 1.0)\n7\nvec2(512.0, 512.0)\n", ""))

    def test_a_whole_shader_is_a_library(self):
        self.write("whole.frag", "#version 300 es\nprecision highp float;\nflat in int id;\nout vec4 color;\n"
                                 "float cube(float x) { return x * x * x; }\nvoid main() { color = vec4(id); }\n")
        self.assertValues({"cube(2.0)": "8.0"}, "whole.frag")

    def test_mistakes_are_located_within_their_expressions(self):
        errors = self.evaluate(["square(3)", "1.0", "1.0 + squar(2.0)", "square(square(1.0),)", "2 * x", "(1.0"],
                               "lib.glsl", status=2)
        self.assertEqual(errors.stdout, "")
        self.assertEqual([line for line in errors.stderr.splitlines() if "error" in line or "candidate" in line], [
            '-e:1:1: error: "square" cannot be called with (int)',
            "  candidate: float square(float)",
            '-e:3:7: error: there is no function "squar"; did you mean "square"?',
            '-e:4:20: error: ")" is unexpected',
            '-e:5:5: error: "x" is not declared',
            "-e:6:5: error: the expression ends too soon"])

    def test_what_has_no_value(self):
        for expression, message in {"nothing()": "type void", "dropped()": "discards", "1.0); (2.0": "one expression",
                                    "#define A": "directive", "vec3(1, 2)": "-e:1: error"}.items():
            self.assertIn(message, self.evaluate([expression], "lib.glsl", status=2).stderr)
        self.assertIn("needs an expression", self.evaluate([], "lib.glsl", status=2).stderr)

    def test_a_mistake_in_a_library_names_its_line(self):
        for text in ("float f() {\n  return missing;\n}\n", "float f() {\n  return 1.0 1.0;\n}\n",
                     "float f() {\n  return 1.0;\n"):
            self.write("bad.glsl", text)
            self.assertRegex(self.evaluate(["f()"], "lib.glsl", "bad.glsl", status=2).stderr, "^bad.glsl:2: error")


class Calls(FunctionTest):
    def test_calls_need_no_picture_and_no_golden(self):
        self.verify([
            {"call": "square(1.5)", "values": 2.25},
            {"call": "square(100.0)", "values": 10000.9},
            {"call": "square(0.0)", "values": 9e-7},
            {"call": "square(2.0)", "values": 4.5, "tolerance": 0.5},
            {"call": "hit(2).isFront", "values": True},
            {"call": "hit(2)", "values": {"id": 2, "normal": [0, 1, 0.5], "weights": [1, 2], "isFront": True}},
            {"call": "hit(-1)", "values": [0, 1, 0.5, -1, False, 1, 2]},
            {"call": "transpose(mat2(1, 2, 3, 4))", "values": [[1, 3], [2, 4]]},
            {"call": "vec2(0.1, 1.0)", "min": 0.1, "max": [0.1, 1]},
        ], "--update")
        self.assertEqual(list(self.dir.glob("**/*.png")), [])

    def test_a_failure_shows_the_call_its_value_and_what_was_expected(self):
        failures = [
            ({"call": "square(100.0)", "values": 10001.1}, "square(100.0) is 10000.0, expected 10001.1 within 1"),
            ({"call": "square(0.0)", "values": 2e-6}, "square(0.0) is 0.0, expected 2e-06"),
            ({"call": "2000000001", "values": 2000000000}, "2000000001 is 2000000001, expected 2000000000\n"),
            ({"call": "hit(1).normal", "values": [0, 1, 1]},
             "hit(1).normal is vec3(0.0, 1.0, 0.5), expected vec3(0.0, 1.0, 1.0)"),
            ({"call": "square(2.0)", "max": 3.9999}, "square(2.0) is 4.0, expected at most (3.9999)"),
            ({"call": "sqrt(-square(1.0))", "min": -1}, "is NaN, expected at least (-1)"),
            ({"call": "dropped()", "values": 0}, "dropped() discards the fragment")]
        printed = self.verify([check for check, _ in failures], status=1)
        for _, message in failures:
            self.assertIn(message, printed)

    def test_a_thousand_calls_share_one_compile(self):
        self.write("lib.glsl", HSV)
        colors = [(index / 1000, 1 - index / 2000, 0.75) for index in range(1000)]
        expect = [{"call": "hsv2rgb(vec3(%r, %r, %r))" % hsv, "values": colorsys.hsv_to_rgb(*hsv), "tolerance": 1e-5}
                  for hsv in colors]
        expect += [{"call": f"mat4({index}.0)[3]", "values": [0, 0, 0, index]} for index in range(140)]
        expect[777]["values"] = [1, 1, 1]
        printed = self.verify(expect, "--trace", status=1)
        self.assertEqual(printed.count("expect failed"), 1)
        self.assertIn("hsv2rgb(vec3(0.777,", printed)
        self.assertIn(printed.count("glLinkProgram"), range(1, 5))

    def test_calls_beside_a_picture_follow_frames_and_variants(self):
        self.verify(
            [{"call": "now()", "frame": 1, "values": 5}, {"call": "now()", "values": 10},
             {"call": "texture(drawn, vec2(0.5)).g", "values": 1}, {"call": "N * N", "values": 1}],
            library=[["uniform float u_time, speed;", "uniform sampler2D drawn;",
                      "float now() { return speed * u_time; }"]],
            size=[1, 1], frames=3, fps=2, golden=False, uniforms={"speed": 10}, targets={"t": {}},
            textures={"drawn": {"target": "t"}},
            variants={"plus": {"defines": {"N": 1}}, "minus": {"defines": {"N": -1}}},
            passes=[{"target": "t", "shaders": {"fragment": ["void main() { gl_FragColor = vec4(0, 1, 0, 1); }"]}}])

    def test_a_scene_that_draws_still_needs_its_golden(self):
        printed = self.verify([{"call": "square(1.0)", "values": 1}], status=1, size=[1, 1],
                              shaders={"fragment": ["void main() { gl_FragColor = vec4(1); }"]})
        self.assertIn("no golden", printed)

    def test_bad_checks(self):
        mistakes = [({"call": "vec3(1)", "values": [1, 1]}, 'vec3, which has 3 numbers, and "values" has 2'),
                    ({"call": "1", "values": 1.5}, "whole number"),
                    ({"call": "1.0"}, 'one of "values", "min" or "max"'),
                    ({"call": "1.0", "values": 1, "min": 0}, 'does not go with "min"'),
                    ({"call": "1.0", "min": 2, "max": 1}, "could never hold"),
                    ({"call": "1.0", "values": 1, "pixel": [0, 0]}, 'does not go with "call"'),
                    ({"call": "hit(1)", "values": {"normals": 1}}, 'Hit has no member "normals"')]
        printed = self.verify([check for check, _ in mistakes], status=2)
        for _, message in mistakes:
            self.assertIn(message, printed)
        self.write("scene.json", '{"library": "lib.glsl",\n "expect": [{"call": "1.0 + cube(2.0)", "values": 9}]}')
        self.assertIn("scene.json:2:29: error", self.glshot("verify", "scene.json", status=2).stderr)


class Bounds(GlshotTest):
    def verdicts(self, scene, holding, failing):
        self.write("scene.json", {**scene, "golden": False,
                                  "expect": holding + [check for check, _ in failing]})
        result = self.glshot("verify", "scene.json", status=1)
        self.assertEqual(result.stdout.count("expect failed"), len(failing), result.stdout)
        for _, message in failing:
            self.assertIn(message, result.stdout)

    def test_output(self):
        whole = {"rect": [0, 0, 2, 1]}
        self.verdicts(
            {"size": [2, 1], "shaders": {"fragment": ["void main() { gl_FragColor = vec4(0.4 * gl_FragCoord.x); "
                                                      "gl_FragColor.a = 1.0; }"]}},
            [{**whole, "min": 0.2, "max": 0.6}, {**whole, "max": "#999"}, {**whole, "min": [0, 0, 0, 1]},
             {**whole, "max": 0.59, "tolerance": 3}],
            [({**whole, "max": [1, 0.595, 1]},
              "pixel (1, 0) is (153, 153, 153, 255), expected at most (255, 152, 255)"),
             ({**whole, "min": 0.204}, "pixel (0, 0) is (51, 51, 51, 255), expected at least (52, 52, 52)"),
             ({**whole, "max": "#9999"}, "at most (153, 153, 153, 153); 2 of 2 pixels")])

    def test_targets_and_buffers(self):
        pixel = {"target": "t", "pixel": [0, 0]}
        self.verdicts(
            {"size": [1, 1], "targets": {"t": {"format": "rg32f"}}, "target": "t",
             "buffers": {"b": {"type": "int", "data": [5, -1, 7]}},
             "shaders": {"fragment": ["void main() { gl_FragColor = vec4(0.1, -3, 9, 9); }"]}},
            [{**pixel, "min": -3, "max": 0.1}, {**pixel, "min": [0.1]}, {"buffer": "b", "min": -1, "max": 7},
             {"buffer": "b", "min": 7, "offset": 8}],
            [({**pixel, "min": 0}, "is (0.1, -3), expected at least (0, 0)"),
             ({"buffer": "b", "max": 6}, "holds (5, -1, 7) from byte 0, expected at most (6, 6, 6); 1 of 3")])
