"""Files hold straight alpha, whatever was blended or smoothed."""
import subprocess

import numpy
from drivers import driver_fault, needs_extension, needs_mesa
from harness import GlshotTest
from scenes import TRIANGLE, flat, showing

CLEAR = [0, 0, 0, 0]
HALF_WHITE = flat([1, 1, 1, 0.5], blend="alpha")


class Alpha(GlshotTest):
    def assertGives(self, clear, draws, expected, *args, levels=0):
        self.assertPixels(self.render({"size": [4, 4], "clear": clear, "draws": draws}, *args), expected, levels)

    def test_an_unblended_pixel_is_stored_as_written(self):
        self.assertGives("#000000", [flat("#c8643200")], [200, 100, 50, 0])
        for alpha in (1, 2, 77):
            self.assertGives(CLEAR, [HALF_WHITE, flat(f"#c86532{alpha:02x}")], [200, 101, 50, alpha])

    def test_over_transparent(self):
        self.assertGives(CLEAR, [HALF_WHITE], [255, 255, 255, 128])
        self.assertGives(CLEAR, [flat([0.5, 0, 0, 0.5], blend="premultiplied")], [255, 0, 0, 128])

    def test_an_opaque_background_stays_opaque(self):
        self.assertGives("#000000", [flat([1, 1, 1, 0.4], blend="alpha")], [102, 102, 102, 255])

    def test_over_a_translucent_pixel_or_clear_colour(self):
        blue = flat([0, 0, 1, 0.5], blend="alpha")
        self.assertGives("#000000", [flat([1, 0, 0, 0.5]), blue], [85, 0, 170, 191])
        self.assertGives([1, 0, 0, 0.5], [blue], [85, 0, 170, 191])

    def test_add_and_multiply_clamp_after_each_draw(self):
        add = flat([0.8, 0.2, 0, 1], blend="add")
        self.assertGives(CLEAR, [add, add, flat([0.4, 1, 1, 0.1], blend="multiply")], [102, 102, 0, 255])

    def test_a_colour_out_of_range_is_clamped_before_it_is_blended(self):
        for version, output in ((100, "gl_FragColor"), ("300 es", "o[0]")):
            wild = [f"#version {version}", "out vec4 o[1];" if version != 100 else "",
                    f"void main() {{ {output} = vec4(3, -1, 0, 0.5); }}"]
            self.assertGives([0, 1, 0, 0.5], [{"shaders": {"fragment": wild}, "blend": "alpha"}], [170, 85, 0, 191])

    def test_gl_factors(self):
        blend = {"src": "one", "dst": "one", "equation": "reverse-subtract", "equationAlpha": "max"}
        self.assertGives("#808080", [flat("#10203040", blend=blend)], [112, 96, 80, 255])

    def test_alpha_blending_in_gls_terms_is_source_over_on_the_output_alone(self):
        white = flat([1, 1, 1, 0.4], blend={"src": "src-alpha", "dst": "one-minus-src-alpha"})
        self.assertGives("#000000", [white], [102, 102, 102, 255])
        scene = {"size": [4, 4], "targets": {"t": {}}, "target": "t", **white}
        self.assertPixels(self.render(scene, "--from-target", "t"), [102, 102, 102, 41])

    def test_writing_alpha_alone_keeps_the_colour(self):
        matte = flat([1, 1, 1, 0.4], colorMask=[False, False, False, True])
        self.assertGives("#663300", [matte], [102, 51, 0, 102], "--samples", 4)

    def test_a_mask_keeps_the_straight_colour_of_a_translucent_pixel(self):
        red = flat([1, 1, 1, 0.8], colorMask=[True, False, False, True])
        self.assertGives([0.2, 0.4, 0.6, 0.5], [red], [255, 102, 153, 204], "--samples", 4)

    def test_a_mask_keeps_each_sample(self):
        """Two triangles that share an edge leave no seam, whatever is drawn between them."""
        halves = [flat("#ffcc00", [[-1, -1], [1, 1], corner]) for corner in ([-1, 1], [1, -1])]
        idle = flat("#000000", colorMask=[False, False, False, True], scissor=[0, 0, 0, 0])
        self.assertGives(CLEAR, [halves[0], idle, halves[1]], [255, 204, 0, 255], "--samples", 4)

    def test_a_mask_leaves_smooth_edges_alone(self):
        speck = flat("#000000", colorMask=[False, False, True, True], scissor=[16, 12, 1, 1])
        self.assertSmoothWithoutFringe(self.render({"size": [32, 32], "clear": CLEAR, "samples": 4,
                                                    "draws": [flat("#ffcc00", TRIANGLE), speck]}))

    @needs_extension("GL_EXT_shader_framebuffer_fetch")
    @driver_fault("Mesa 25", "a shader that fetches the framebuffer crashes it")
    def test_a_shader_can_blend_by_fetching_the_framebuffer(self):
        halve = ["#version 300 es", "#extension GL_EXT_shader_framebuffer_fetch : require", "inout vec4 o;",
                 "void main() { o.rgb *= 0.5; }"]
        self.assertGives("#c86432", [{"shaders": {"fragment": halve}}], [100, 50, 25, 255])

    def test_opaque_shows_what_a_screen_would(self):
        self.assertGives(CLEAR, [flat([1, 1, 1, 0.4], blend="alpha")], [102, 102, 102, 255], "--opaque")
        self.assertGives(CLEAR, [flat([1, 0, 0, 0])], [255, 0, 0, 255], "--opaque", "--samples", 4)

    def assertSmoothWithoutFringe(self, pixels):
        self.assertPixels(numpy.unique(pixels[..., 3]), [0, 64, 128, 191, 255], 1)
        self.assertPixels(pixels[pixels[..., 3] > 0][:, :3], [255, 204, 0])

    def test_smooth_edges_have_no_dark_fringe(self):
        self.assertSmoothWithoutFringe(
            self.render({"size": [32, 32], "clear": CLEAR, "samples": 4, **flat("#ffcc00", TRIANGLE)}))

    def test_nor_have_those_of_a_target(self):
        scene = {"size": [32, 32], "targets": {"t": {"samples": 4}}, "target": "t", **flat("#ffcc00", TRIANGLE)}
        self.assertSmoothWithoutFringe(self.render(scene, "--from-target", "t"))


@needs_mesa()
class PlainEs3(GlshotTest):
    """Mesa with all taken away that OpenGL ES 3.0 does not promise, or all but floats."""
    WITH_FLOATS = "-GL_EXT_texture_norm16 -GL_EXT_shader_framebuffer_fetch"
    WITH_NOTHING = WITH_FLOATS + " -GL_EXT_color_buffer_float -GL_EXT_color_buffer_half_float"

    def lacking(self, extensions):
        return {"MESA_GLES_VERSION_OVERRIDE": "3.0", "MESA_EXTENSION_OVERRIDE": extensions}

    def test_translucent_smooth_and_masked(self):
        scene = {"size": [32, 32], "clear": [0.2, 0.4, 0.6, 0.5], "samples": 4, "draws": [
            flat([1, 0.8, 0, 0.5], TRIANGLE, blend="alpha"),
            flat([1, 1, 1, 0.8], colorMask=[True, False, False, True], viewport=[0, 31, 1, 1])]}
        expected = self.render(scene)
        self.assertPixels([expected[0, 0], expected[16, 14]], [[255, 102, 153, 204], [187, 170, 51, 191]])
        self.assertPixels(self.render(scene, env=self.lacking(self.WITH_FLOATS)), expected, 1)
        self.assertPixels(self.render(scene, env=self.lacking(self.WITH_NOTHING)), expected, 3)

    def test_a_16_bit_file_needs_floats(self):
        self.assertIn("a 16-bit output needs GL_EXT_texture_norm16",
                      self.refusal(flat("#fff"), "--bits", 16, status=3, env=self.lacking(self.WITH_NOTHING)))


class BitDepth(GlshotTest):
    def test_16_bits_hold_every_level(self):
        ramp = showing("vec4(vec3(40000.0 + floor(gl_FragCoord.x)) / 65535.0, 1)", size=[64, 1])
        self.glshot("render", self.write("a.json", ramp), "--bits", 16)
        raw = subprocess.check_output(["convert", self.dir / "a.png", "-depth", "16", "-endian", "LSB", "rgb:-"])
        self.assertPixels(numpy.frombuffer(raw, "<u2")[::3], 40000 + numpy.arange(64))

    def test_exr_is_not_clamped_by_blending(self):
        add = flat([0.75, 0.5, 0.25, 1], blend="add")
        self.glshot("render", self.write("a.json", {"size": [2, 2], "clear": CLEAR, "draws": [add] * 4}), "-o", "a.exr")
        scene = showing("vec4(texture(t, vec2(0.5)) == vec4(3, 2, 1, 1))", "uniform sampler2D t;",
                        textures={"t": "a.exr"})
        self.assertPixels(self.render(scene), [255] * 4)
