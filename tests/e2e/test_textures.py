import numpy
from harness import GlshotTest
from PIL import Image
from scenes import showing


def sampling(texture, expression="texture(t, vec2(0.5))", kind="sampler2D", **keys):
    return showing(expression, f"uniform {kind} t; in vec2 v_texcoord;", textures={"t": texture}, **keys)


class Textures(GlshotTest):
    def setUp(self):
        super().setUp()
        self.write("one.png", Image.new("RGBA", (1, 1), (200, 100, 50, 128)))

    def test_a_file_in_every_normalised_and_float_format(self):
        formats = {"luminance": [200, 200, 200, 255], "luminance-alpha": [200, 200, 200, 128], "alpha": [0, 0, 0, 128],
                   "rgb565": [197, 101, 49, 255], "rgba4": [204, 102, 51, 136], "rgb5-a1": [197, 99, 49, 255]}
        for suffix in ("8", "16f", "32f"):
            formats |= {f"r{suffix}": [200, 0, 0, 255], f"rg{suffix}": [200, 100, 0, 255],
                        f"rgb{suffix}": [200, 100, 50, 255], f"rgba{suffix}": [200, 100, 50, 128]}
        variants = {
            name: {"textures": {"t": {"file": "one.png", "format": name, "filter": "mipmap"}}} for name in formats}
        self.glshot("render", self.write("a.json", sampling("one.png", variants=variants)))
        for name, expected in formats.items():
            with self.subTest(name):
                self.assertPixels(self.pixels(f"a_{name}.png"), expected, levels=int(name in ("rgb565", "rgb5-a1")))

    def test_data_is_as_the_format_stores_it(self):
        for name, data, expected in [("luminance-alpha", [10, 20], [10, 10, 10, 20]), ("alpha", [9], [0, 0, 0, 9]),
                                     ("rgb8", [1, 2, 3], [1, 2, 3, 255]), ("rg16f", [0.2, 1], [51, 255, 0, 255]),
                                     ("rgba4", [15, 0, 1, 2], [255, 0, 17, 34])]:
            with self.subTest(name):
                self.assertPixels(self.render(sampling({"data": data, "size": [1, 1], "format": name})), expected)

    def test_integers(self):
        for name, value in [("8i", -128), ("8ui", 255), ("16i", -32768), ("16ui", 65535), ("32i", -2 ** 31 + 1),
                            ("32ui", 2 ** 31 - 1)]:
            with self.subTest(name):
                texture = {"data": [value, 2, 3], "size": [1, 1], "format": "rgb" + name}
                scene = sampling(texture, f"vec4(ivec4(texture(t, vec2(0))) == ivec4({value}, 2, 3, 1))",
                                 "usampler2D" if "u" in name else "isampler2D")
                self.assertPixels(self.render(scene), [255] * 4)
        scene = sampling({"file": "one.png", "format": "rgba16ui"}, "vec4(texture(t, vec2(0))) / 255.0", "usampler2D")
        self.assertPixels(self.render(scene), [200, 100, 50, 128])

    def test_an_odd_sized_picture_comes_out_as_it_went_in(self):
        noise = numpy.random.default_rng(1).integers(0, 256, (5, 7, 3), dtype=numpy.uint8)
        self.write("noise.png", Image.fromarray(noise))
        for flip, expected in [(True, noise), (False, noise[::-1])]:
            scene = sampling({"file": "noise.png", "flipY": flip}, "texture(t, v_texcoord)", size="t")
            self.assertPixels(self.render(scene)[..., :3], expected)

    def test_premultiply_and_srgb(self):
        self.assertPixels(self.render(sampling({"file": "one.png", "premultiply": True})), [100, 50, 25, 128])
        self.assertPixels(self.render(sampling({"file": "one.png", "srgb": True})), [147, 32, 8, 128], 1)
        self.write("deep.png", Image.fromarray(numpy.full((1, 1), 200 * 257, numpy.uint16)))
        self.assertPixels(self.render(sampling({"file": "deep.png", "srgb": True})), [147, 147, 147, 255])

    def test_srgb_in_other_formats(self):
        for texture in ({"file": "one.png", "format": "r8"}, {"file": "one.png", "format": "r16f"},
                        {"data": [200 / 255], "size": [1, 1], "format": "r32f"}):
            self.assertPixels(self.render(sampling({**texture, "srgb": True})), [147, 0, 0, 255], 1)

    def test_a_list_fills_an_array_of_samplers(self):
        textures = {"t": ["one.png", {"data": [10, 20, 30, 40], "size": [1, 1]}]}
        scene = showing("texture(t[0], vec2(0)) - texture(t[1], vec2(0))", "uniform sampler2D t[2];", textures=textures)
        self.assertPixels(self.render(scene), [190, 80, 20, 88])

    def test_wraps_and_filters(self):
        ramp = {"data": [0, 200], "size": [2, 1], "format": "r8"}
        for settings, at, red in [({}, 0.5, 100), ({"filter": "nearest"}, 0.55, 200), ({}, 1.25, 200),
                                  ({"wrap": ["repeat", "clamp"]}, 1.25, 0), ({"wrap": "mirror"}, 1.75, 0)]:
            self.assertPixels(self.render(sampling({**ramp, **settings}, f"texture(t, vec2({at}))")), [red, 0, 0, 255])
        scene = sampling({**ramp, "filter": "mipmap"}, "textureLod(t, vec2(0), 1.0)")
        self.assertPixels(self.render(scene), [100, 0, 0, 255])

    def test_layers_are_3d_or_an_array_as_declared(self):
        layers = {"data": [0, 200], "size": [1, 1, 2], "format": "r8"}
        self.assertPixels(self.render(sampling(layers, "texture(t, vec3(0.5))", "sampler3D"))[..., 0], 100)
        self.assertPixels(self.render(sampling(layers, "texture(t, vec3(0, 0, 1))", "sampler2DArray"))[..., 0], 200)

    def test_a_damaged_image_and_a_compile_error_are_reported_together(self):
        self.write("cut.png", (self.dir / "one.png").read_bytes()[:40])
        self.assertEqual(self.refusal(sampling("cut.png")).count("error:"), 1)
        message = self.refusal(sampling("cut.png", "nothing"))
        self.assertIn("cut.png", message)
        self.assertRegex(message, "nothing'.* undeclared")

    def test_what_gl_would_sample_as_black(self):
        self.assertIn('sampler "t" is used but has no texture', self.refusal({**sampling(None), "textures": {}}))
        self.assertIn('"t" is declared as samplerCube, but its texture needs sampler2D',
                      self.refusal(sampling("one.png", "texture(t, vec3(1))", "samplerCube")))
        self.assertIn('"t" is declared as sampler2D, but its texture needs usampler2D',
                      self.refusal(sampling({"file": "one.png", "format": "r8ui"})))
        self.write("two.png", Image.new("RGB", (2, 2)))
        self.assertIn(
            '"two.png" is 2x2, but the first cube face is 1x1',
            self.refusal(sampling({"cube": ["one.png"] * 5 + ["two.png"]}, "texture(t, vec3(1))", "samplerCube")))
        self.write("wide.png", Image.new("RGB", (40000, 1)))
        self.assertIn("the texture's longer side is 40000, and", self.refusal(sampling("wide.png"), status=3))
