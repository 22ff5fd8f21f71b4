"""Scenes as the reader resolves them, seen in the pictures, and the JSON Schema."""
import json
import re
import struct
import unittest

import jsonschema
import numpy
from PIL import Image

from harness import ROOT, GlshotTest

RED, GREEN, BLUE, BLACK = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (0, 0, 0, 255)
SHOW = ["uniform sampler2D picture; varying vec2 uv;", "void main() { gl_FragColor = texture2D(picture, uv); }"]


def without_comments(text):
    return re.sub(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', lambda match: match[1] or "", text, flags=re.S)


class SchemaTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        schema = json.loads((ROOT / "src/load/scene.schema.json").read_text("utf-8"))
        jsonschema.Draft7Validator.check_schema(schema)
        cls.validator = jsonschema.Draft7Validator(schema)

    def test_every_example_is_valid(self):
        folders = ["scenes", "tests/cases", "src/cli/starter"]
        scenes = {path: json.loads(without_comments(path.read_text("utf-8")))
                  for folder in folders for path in (ROOT / folder).rglob("*.json") if "schema" not in path.name}
        scenes = {path: scene for path, scene in scenes.items() if "renderpass" not in json.dumps(scene)}
        self.assertGreaterEqual(len(scenes), 16)
        for path, scene in scenes.items():
            with self.subTest(path.name):
                self.validator.validate(scene)

    def test_null_removes_any_key_or_name(self):
        self.validator.validate(dict.fromkeys(self.validator.schema["properties"]))
        self.validator.validate({"draws": [{"uniforms": {"a": None}, "shaders": {"vertex": None}}]})

    def test_mistakes_are_rejected_at_every_level(self):
        for scene in [{"szie": [1, 1]}, {"size": [0, 1]}, {"clear": [255, 0, 0]}, {"draws": [{"clear": False}]},
                      {"passes": [{"draws": [{"primitive": "quads"}]}]}, {"variants": [{"a": {"extends": "b"}}]},
                      {"textures": {"t": {"file": "a.png", "filtre": "linear"}}}, {"targets": {"t": {"format": "x"}}}]:
            with self.subTest(scene):
                self.assertFalse(self.validator.is_valid(scene))


class SceneFilesTest(GlshotTest):
    def test_binary_vertices_with_padding_and_indices(self):
        corners = [(-1, -1), (0, -1), (-1, 1), (0, 1)]
        self.write("v.bin", b"".join(struct.pack("<4B2f4x", 0, 255, 0, 255, *corner) for corner in corners))
        self.write("i.bin", bytes([0, 1, 2, 2, 1, 3]))
        picture = self.render({
            "size": [2, 1], "vertices": {"file": "v.bin", "stride": 16}, "indices": {"file": "i.bin", "type": "ubyte"},
            "layout": [{"name": "a_color", "size": 4, "type": "ubyte", "normalized": True},
                       {"name": "a_position", "size": 2}]})
        self.assertPixels(picture, [[GREEN, BLACK]])

    def test_texture_data_starts_at_the_bottom_unless_flipped(self):
        for settings, expected in [({}, [[BLUE], [RED]]), ({"flipY": True}, [[RED], [BLUE]])]:
            texture = {"size": [1, 2], "data": [RED, BLUE], **settings}
            scene = {"size": "picture", "shaders": {"fragment": SHOW}, "textures": {"picture": texture}}
            self.assertPixels(self.render(scene), expected)

    def test_a_photograph_gives_the_size_which_fit_shrinks(self):
        self.write("wide.png", Image.new("RGB", (40, 20), "red"))
        scene = {"size": "picture", "shaders": {"fragment": SHOW}}
        self.assertEqual(self.render(scene, "--texture", "picture=wide.png").shape, (20, 40, 4))
        self.assertEqual(self.render(scene, "--texture", "picture=wide.png", "--fit", "10x10").shape, (5, 10, 4))

    def test_hex_colours_can_follow_keys(self):
        scene = {"size": [1, 1], "uniforms": {"tint": {"keys": [[0, "#000"], [5, "#f00"]]}},
                 "shaders": {"fragment": ["uniform vec3 tint; void main() { gl_FragColor = vec4(tint, 1); }"]}}
        self.assertPixels(self.render(scene, "--time", 1), (51, 0, 0, 255))

    def test_a_pass_clears_only_the_targets_that_it_is_first_on(self):
        both = ["#version 300 es", "uniform sampler2D last; layout(location = 0) out vec4 a;",
                "layout(location = 1) out vec4 b;",
                "void main() { a = vec4(0, 0.2, 0, 0); b = vec4(texture(last, vec2(0)).r + 0.2, 0.2, 0, 1); }"]
        scene = {"size": [1, 1], "targets": {"old": {}, "new": {}}, "passes": [
            {"target": "old", "clear": "#00f"},
            {"target": ["old", "new"], "shaders": {"fragment": both}, "textures": {"last": {"target": "new"}},
             "blend": {"dst": "one"}}]}
        self.assertPixels(self.render(scene, "--first-frame", 2, "--from-target", "old"), (0, 51, 255, 255))
        self.assertPixels(self.render(scene, "--first-frame", 2, "--from-target", "new"), (153, 51, 0, 255))

    def test_a_fitted_model_is_framed_alike_at_any_scale(self):
        def draw(scale):
            return self.render({"size": [48, 32], "camera": "fit", "transform": [{"scale": scale}],
                                "attributes": {"a_position": [[4, 4], [6, 4], [6, 6], [4, 6]]},
                                "primitive": "triangle-fan"})[..., 0] > 0
        covered = draw(1)
        self.assertFalse(covered[[0, -1]].any() or covered[:, [0, -1]].any())
        self.assertGreater(covered.any(axis=1).sum(), 18)
        for scale in (2.0 ** -14, 2.0 ** 14):
            numpy.testing.assert_array_equal(draw(scale), covered)

    def test_a_smaller_or_shorter_render_ignores_checks_that_verify_refuses(self):
        scene = {"size": [8, 8], "frames": 3, "golden": False, "targets": {"t": {}},
                 "expect": [{"target": "t", "pixel": [7, 7], "values": [0], "frame": 2}]}
        self.assertPixels(self.render(scene, "--size", "2x2", "--frames", 1), BLACK)
        self.glshot("verify", "scene.json")
        self.assertIn("this looks outside the picture, which is 2x2",
                      self.glshot("verify", "scene.json", "--size", "2x2", status=2).stderr)
