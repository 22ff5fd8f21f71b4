"""A key that is valid but changes nothing gets a warning, and one that has a use anywhere gets none."""
import json
import re

from harness import ROOT
from processes import ProcessTest, answers

WHITE = {"fragment": ["void main() { gl_FragColor = vec4(1); }"]}
OWN_VERTEX = {"vertex": ["attribute vec2 a_position; void main() { gl_Position = vec4(a_position, 0, 1); }"]}
COMPUTE = {"compute": ["#version 310 es", "layout(local_size_x = 1) in; void main() {}"]}
CORNERS = [[0, 0], [1, 0], [0, 1]]
TRIANGLE = {"attributes": {"a_position": CORNERS}}
PLACED = {"transform": [{"scale": 2}], "camera": {"eye": [0, 0, 3]}}
EFFECT = {"effect": {"color": "#f00"}}


def reading(declaration, name):
    return {"fragment": [f"uniform {declaration}; void main() {{ gl_FragColor = {name}[0]; }}"]}


def interleaved(second):
    return {"vertices": [[*corner, 1] for corner in CORNERS],
            "layout": [{"name": "a_position", "size": 2}, {"name": second, "size": 1}]}


IDLE = [
    ({"attributes": {"a_position": CORNERS, "a_colour": "#f00"}}, ["a_colour"]),
    ({"shaders": OWN_VERTEX, "attributes": {"a_position": CORNERS, "extra": 1}}, ["extra"]),
    (interleaved("a_colour"), ["a_colour"]),
    ({**TRIANGLE, "shaders": WHITE, **EFFECT}, ["effect"]),
    ({**TRIANGLE, "effect": {"light": [0, 0, 1], "ambient": 1, "combine": "decal"}}, ["light", "ambient", "combine"]),
    ({"shaders": WHITE, **PLACED, "primitive": "lines", "count": 2, "cull": "back"},
     ["transform", "camera", "primitive", "count", "cull"]),
    ({**TRIANGLE, "shaders": OWN_VERTEX, **PLACED}, ["transform", "camera"]),
    ({"shaders": reading("mat4 u_viewMatrix", "u_viewMatrix"), **PLACED}, ["transform"]),
    ({"shaders": {**COMPUTE, **WHITE}, "dispatch": [1], "blend": "add", **TRIANGLE},
     ["fragment", "blend", "a_position"]),
    ({"scissor": [0, 0, 1, 1], "clear": "#f00"}, ["scissor"]),
    ({"targets": {"t": {}}, "buffers": {"b": {"bytes": 4}}}, ["t", "b"]),
    ({"frames": 3, "draws": [{"shaders": WHITE, "during": [3]}]}, ["during"]),
    ({**TRIANGLE, "lineWidth": 2, "pointSize": 2, "turntable": True, "exposure": 2},
     ["lineWidth", "pointSize", "turntable", "exposure"]),
    ({"mesh": "a.obj", "toneMap": "aces", "up": "z"}, ["toneMap"]),
    ({**TRIANGLE, "blend": {"src": "one", "color": "#f00"}}, ["color"]),
    ({"shaders": WHITE, "defines": {"STPES": 2}}, ["STPES"]),
    ({"tolerance": {"levels": 1}, "golden": False}, ["tolerance"]),
    ({"tolerance": {"levels": 1, "flip": 0.1}}, ["levels"]),
    ({"shaders": WHITE, "variants": {"a": EFFECT, "b": {}}}, ["effect"]),
    ({"extends": "_slip.json"}, ["a_colour"]),
]
USED = [
    {**PLACED, **EFFECT, "draws": [{"shaders": WHITE}, TRIANGLE]},
    {"blend": "add", "passes": [{"shaders": COMPUTE, "dispatch": [1]}, {"shaders": WHITE}]},
    {**EFFECT, **TRIANGLE, "variants": {"own": {"shaders": WHITE}, "plain": {}}},
    {"shaders": reading("mat4 m[1]", "m[0]"), "uniforms": {"m": ["u_modelViewProjectionMatrix"]}, **PLACED},
    {"shaders": WHITE, "cull": False, "camera": False, "frames": 4, "during": [3]},
    {"extends": "_base.json", "shaders": WHITE},
    interleaved("padding"),
    {"shaders": {"fragment": "guarded.frag"}, "defines": {"LATER": 1, "TWICE(x)": "x"}},
    {"targets": {"t": {}}, "buffers": {"b": {"bytes": 4}},
     "expect": [{"target": "t", "pixel": [0, 0], "values": [0]}, {"buffer": "b", "values": [0]}]},
    {"mesh": "a.obj", "environment": "studio", "exposure": 2, **PLACED},
]


def keys_of(answer):
    return [re.match('"(.*?)" has no effect: ', one["message"])[1] for one in answer["diagnostics"]]


class IdleKeys(ProcessTest):
    def check(self, scenes, *args):
        self.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        self.write("guarded.frag", "#if 0\nTWICE(LATER)\n#endif\nvoid main() { gl_FragColor = vec4(1); }")
        self.write("_base.json", PLACED)
        self.write("_slip.json", IDLE[0][0])
        names = [self.write(f"{index}.json", {"size": [2, 2], **scene}) for index, scene in enumerate(scenes)]
        return answers(self.glshot("check", *names, "--json", *args))

    def test_each_gets_a_warning_at_its_line(self):
        lines = self.check(scene for scene, _ in IDLE)
        self.assertEqual([keys_of(line) for line in lines], [keys for _, keys in IDLE])
        for line in lines:
            for key, one in zip(keys_of(line), line["diagnostics"]):
                self.assertIn(f'"{key}"', (self.dir / one["file"]).read_text().splitlines()[one["line"] - 1])
        self.assertIn('did you mean "a_color"?', lines[0]["warning"])

    def test_a_use_anywhere_is_enough(self):
        self.assertEqual([line["diagnostics"] for line in self.check(USED, "--frames", 1)], [[]] * len(USED))
        self.assertEqual(self.glshot("check", ROOT / "scenes").stderr, "")

    def test_an_option_that_was_typed_for_one_input(self):
        options = ["-D", "STPES=2", "--turntable", "--view", "0,0"]
        self.assertEqual(keys_of(self.check([{"shaders": WHITE}], *options)[0]), ["turntable", "camera", "STPES"])
        self.assertEqual([keys_of(line) for line in self.check([{"shaders": WHITE}] * 2, *options)], [[], []])

    def test_a_job_checks_nothing(self):
        job = json.dumps({"scene": self.write("a.json", {"size": [1, 1], "defines": {"ONE": 1}}),
                          "shaders": {"fragment": ["void main() { gl_FragColor = vec4(ONE); }"]},
                          "expect": [{"pixel": [0, 0], "color": "#f00"}]})
        self.assertEqual(keys_of(answers(self.glshot("batch", input=job))[0]), ["expect"])

    def test_the_list_stays_short(self):
        [line] = self.check([{"targets": {f"t{index}": {} for index in range(30)}}])
        self.assertEqual(len(line["diagnostics"]), 20)
        self.assertIn("nor have 10 more keys", line["warning"])
