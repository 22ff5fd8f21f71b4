"""check --portable and --precision mobile. Expected numbers come from numpy's float16."""
import json

import numpy
from PIL import Image

from drivers import needs_quirk
from harness import GlshotTest

half = numpy.float16

NARROW = """\
precision mediump float;
struct Pair { float narrow; highp float wide; };
uniform float u, many[2];
uniform Pair pair;
uniform highp float wide;
uniform sampler2D map;
uniform highp sampler2D wideMap;
float global = 0.90012;
const float CONSTANT = 0.90012;
highp float passed(float x) { return x; }
float returned(highp float x) { return x; }
highp float stored(highp float x) { float y = x; return y; }
highp float assigned(highp float x) { vec2 y; y.x = x; return y.x; }
void give(out highp float x) { x = wide; }
highp float given() { float y; give(y); return y; }
highp float untouched(highp float x) { return x * 3.0; }
float line(float x) { return x * 0.1 + 0.7; }
vec3 sines(vec3 x) { return sin(x); }
mat2 scaled(mat2 m) { return m * 0.3; }
float ofInt(int n) { return float(n); }
float sum(int n) { float total = 0.0; for (int i = 0; i < n; i++) total += 0.1; return total; }
float count(int n) { float total = 0.0; for (int i = 0; i < n; i++) total++; return total; }
float indexOnce(float x) { float a[2] = float[2](x, x); int i = 0; a[i++] += 1.0; return a[0] + float(i); }
bool isTenth(float x) { return x == 0.1; }
float overTiny(float x) { return x / 1e-9; }
"""


class Mobile(GlshotTest):
    def values(self, expressions, *args):
        self.write("narrow.glsl", NARROW)
        self.write("grey.png", Image.new("L", (1, 1), 77))
        lines = self.glshot(
            "eval", "narrow.glsl", "--json", "--set", "u=0.90012", "--set", "wide=0.90012", "--set", "many=0,0.90012",
            "--set", 'pair={"narrow": 0.90012, "wide": 0.90012}', "--texture", "map=grey.png", "--texture",
            "wideMap=grey.png", *args, *(word for one in expressions for word in ("-e", one))).stdout.splitlines()
        return [numpy.float32(json.loads(line)["value"]).tolist() for line in lines]

    def assertValues(self, expected, *args):
        wanted = {call: numpy.float32(value).tolist() for call, value in expected.items()}
        self.assertEqual(dict(zip(expected, self.values(expected, *args))), wanted)

    def test_rounding_is_that_of_ieee_halves(self):
        random = numpy.random.default_rng(1)
        numbers = numpy.float32([0, 1 + 2 ** -11, 1 + 3 * 2 ** -11, 2047.5, 65504, 65519.9, 65520, -1e30, 2 ** -14,
                                 2 ** -24, 2 ** -25, 1.01 * 2 ** -25, 1e-30,
                                 *(random.normal(size=200) * 2.0 ** random.integers(-26, 17, 200))])
        with numpy.errstate(over="ignore"):
            self.assertValues({f"passed({number:.9e})": half(number) for number in numbers}, "--precision", "mobile")

    def test_every_way_into_a_narrow_float_rounds(self):
        ways = ["u", "many[1]", "pair.narrow", "global", "CONSTANT", "passed(wide)", "returned(wide)", "stored(wide)",
                "assigned(wide)", "given()", "Pair(wide, wide).narrow"]
        self.assertValues({**{way: half(0.90012) for way in ways}, "texture(map, vec2(0)).r": half(77 / 255),
                           "wide": 0.90012, "pair.wide": 0.90012, "untouched(wide)": numpy.float32(0.90012) * 3.0,
                           "texture(wideMap, vec2(0)).r == texture(map, vec2(0)).r": False}, "--precision", "mobile")
        self.assertValues({way: 0.90012 for way in ways})

    def test_every_operation_rounds(self):
        total = half(0)
        for _ in range(3000):
            total += half(0.1)
        self.assertValues({
            "line(3.3)": half(3.3) * half(0.1) + half(0.7),
            "sines(vec3(0.5, 1, 2))": half(numpy.sin([0.5, 1, 2])),
            "scaled(mat2(1, 7, 9, 11))": half([1, 7, 9, 11]) * half(0.3),
            "ofInt(2049)": 2048, "sum(3000)": total, "count(3000)": 2048, "indexOnce(0.25)": 2.25,
            "isTenth(0.1)": True, "overTiny(1.0)": numpy.inf}, "--precision", "mobile")

    def test_es_100_varyings_and_outputs(self):
        def scene(vertex, fragment, output):
            return {"target": "t" + output, "shaders": {
                "vertex": [f"attribute vec2 p; uniform float k; varying {vertex} float v;",
                           "void main() { v = k; gl_Position = vec4(p, 0, 1); }"],
                "fragment": [f"varying {fragment} float v; uniform highp float k;",
                             "void main() { gl_FragColor = vec4(k, (v - k) * 4096.0, 0, 0); }"]}}
        error = float(half((numpy.float32(half(0.90012)) - numpy.float32(0.90012)) * 4096))
        self.write("scene.json", {
            "size": [1, 1], "precision": "mobile", "golden": False, "uniforms": {"k": 0.90012},
            "attributes": {"p": [[-1, -1], [3, -1], [-1, 3]]},
            "targets": {"t" + name: {"format": "rgba32f"} for name in "abc"},
            "passes": [scene("mediump", "highp", "a"), scene("highp", "lowp", "b"), scene("highp", "highp", "c")],
            "expect": [{"target": "t" + name, "pixel": [0, 0], "values": [float(half(0.90012)), off], "tolerance": 1e-6}
                       for name, off in zip("abc", (error, error, 0))]})
        self.glshot("verify", "scene.json")
        self.glshot("verify", "scene.json", "--precision", "high", status=1)

    def test_shadertoy_is_highp_as_on_the_site(self):
        self.write("toy.glsl", "void mainImage(out vec4 color, vec2 pixel) {\n"
                               "  int n = 4097 + iFrame;\n  color = vec4(float(n) - 4096.0);\n}\n")
        self.assertPixels(self.render("toy.glsl", "--size", "1x1", "--precision", "mobile"), 255)

    @needs_quirk("loop-budget")
    def test_a_counter_that_never_arrives_is_caught(self):
        self.write("loop.frag", "precision mediump float;\nvoid main() {\n  float n = 0.0;\n"
                                "  for (float i = 0.0; i < 3000.0; i++) n = i;\n  gl_FragColor = vec4(n);\n}\n")
        self.render("loop.frag", "--size", "1x1")
        self.assertIn("loop", self.refusal("loop.frag", "--size", "1x1", "--precision", "mobile", status=3))


def es100(code="", body="gl_FragColor = vec4(1);"):
    return f"precision mediump float; uniform int n;\n{code}\nvoid main() {{\n{body}\n}}\n"


def es300(code):
    return f"#version 300 es\nprecision mediump float; out vec4 color;\n{code}\nvoid main() {{ color = vec4(1); }}\n"


DERIVATIVES = "#extension GL_OES_standard_derivatives : enable\n"
LOD = "#extension GL_EXT_shader_texture_lod : enable\n"
# Each has the line of its mistake, and a word of the message.
UNPORTABLE = {
    "no-precision": ("void main() {\n  float x = 1.0;\n  gl_FragColor = vec4(x);\n}\n", 2, "precision"),
    "sampler-precision": (es300("uniform sampler3D volume;"), 3, "precision"),
    "global": (es100("float g = float(n);"), 2, "constant"),
    "both-outputs": (es100(body="gl_FragData[0] = vec4(0);\ngl_FragColor = vec4(1);"), 5, "not both"),
    "derivative": (es100(body="gl_FragColor = vec4(dFdx(gl_FragCoord.x));"), 4, "GL_OES_standard_derivatives"),
    "late-extension": (es100(DERIVATIVES), 2, "before all code"),
    "late-version": ("// A comment\n" + es300(""), 2, "first line"),
    "while": (es100(body="int i = 0;\nwhile (i < 2) i++;"), 5, "counted"),
    "bound": (es100(body="for (int i = 0; i < n; i++) {}"), 4, "with a constant"),
    "counter": (es100(body="for (int i = 0; i < 4; i++) i++;"), 4, "heading"),
    "index": (es100(body="gl_FragColor[n] = 1.0;"), 4, "index"),
    "reserved": (es300("float webgl_x;"), 3, "reserved"),
    "macro-defined": (es300("#define HAS defined(A)\n#if HAS\n#endif"), 4, "expand"),
    "struct-choice": (es300("struct S { int a; }; S f(S a, S b) { return a.a > 0 ? a : b; }"), 3, "chooses"),
    "void-comma": (es300("void f() {} void g() { f(), f(); }"), 3, "comma"),
    "array-copy": (es100("struct S { int a[2]; }; void f(S a, S b) { a = b; }"), 2, "assign"),
    "layout": (es300("layout(shared) uniform Block { float unread; };"), 3, "std140"),
    "nesting": (es100("struct A { int a; }; struct B { A a; }; struct C { B a; }; struct D { C a; };\n"
                      "struct E { D a; };"), 3, "nest"),
    "desktop": ("#version 330\nout vec4 color;\nvoid main() { color = vec4(1); }\n", 1, "desktop"),
}
PORTABLE = {
    "counted": es100("const int N = 2;", "for (int i = 0; i < N; i += 1) gl_FragColor[2 * i + 1] = 1.0;"),
    "extensions": "// A comment\n#version 100\n" + DERIVATIVES + LOD +
                  es100("uniform sampler2D map;", "gl_FragColor = fwidth(texture2DLodEXT(map, vec2(0), 0.0));"),
    "free-loops": es300("uniform int n;\nint f() { int i = 0; while (i < n) color[i++] = 0.0; return i; }"),
    "shadertoy": "void mainImage(out vec4 color, vec2 pixel) { color = vec4(pixel, iTime, 1); }\n",
}


class Portable(GlshotTest):
    def errors(self, *args, status):
        lines = self.glshot("check", "all", "--json", "--jobs", "1", *args, status=status).stdout.splitlines()
        return {result["input"]: result.get("diagnostics") for result in map(json.loads, lines)}

    def add(self, name, source):
        scene = {"shaders": {"fragment": self.write(f"all/{name}.glsl", source)[4:]}}
        if "int n;" in source:
            scene["uniforms"] = {"n": 1}
        if "sampler2D map" in source:
            scene["textures"] = {"map": {"data": [0, 0, 0, 0], "size": [1, 1]}}
        self.write(f"all/{name}.json", scene)

    def test_only_portable_refuses_and_it_names_the_line(self):
        for name, (source, _, _) in UNPORTABLE.items():
            self.add(name, source)
        self.errors(status=0)
        errors = self.errors("--portable", status=2)
        for name, (_, line, word) in UNPORTABLE.items():
            with self.subTest(name):
                [error] = errors[f"all/{name}.json"]
                self.assertEqual((error["file"], error["line"]), (f"all/{name}.glsl", line))
                self.assertIn(word, error["message"])

    def test_near_misses_pass(self):
        for name, source in PORTABLE.items():
            self.add(name, source)
        self.write("all/calls.json", {"library": [["float f(float x) { return x; }"]],
                                      "expect": [{"call": "f(1.0)", "values": 1}]})
        self.assertEqual(len(self.errors("--portable", status=0)), len(PORTABLE) + 1)

    def test_stages_must_agree_on_a_uniforms_precision(self):
        self.write("scene.json", {"count": 3, "uniforms": {"k": 1}, "shaders": {
            "vertex": ["uniform float k;", "void main() { gl_Position = vec4(k); }"],
            "fragment": ["uniform mediump float k;", "void main() { gl_FragColor = vec4(k); }"]}})
        self.glshot("check", "scene.json")
        self.assertIn("precision", self.glshot("check", "scene.json", "--portable", status=2).stderr)
