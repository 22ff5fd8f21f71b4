"""Devices, tracing and a driver's faults. tests/support/stand_in_driver.cpp plays the drivers that are not here."""
import os
import struct
import subprocess
from pathlib import Path

from drivers import driver, has_quirk, needs_mesa
from harness import GLSHOT, ROOT, GlshotTest
from PIL import Image
from scenes import counter, covered, flat, showing

WHITE = {"size": [4, 4], **flat("#ffffff")}
STRUCK = 7  # the number of instances at which the stand-in's faults strike


def playing(part):
    return {"LD_PRELOAD": str(Path(GLSHOT).parent / "tests" / "libstand_in_driver.so"), "STAND_IN": part}


class Devices(GlshotTest):
    @needs_mesa()
    def test_no_driver(self):
        message = self.refusal(WHITE, status=3, env={"__EGL_VENDOR_LIBRARY_FILENAMES": "/nonexistent.json"})
        self.assertRegex(message, r"finding a display \(eglGetPlatformDisplay\) failed: EGL_\w+")
        self.assertIn("apt install libegl-mesa0", message)

    @needs_mesa()
    def test_auto_moves_past_a_gpu_that_does_not_start(self):
        self.assertPixels(self.render(WHITE, env=playing("broken-gpu")), [255] * 4)
        last = self.glshot("info", env=playing("broken-gpu")).stdout.split("\n\n")[0].split()[-2]
        self.assertIn(f"device {last}, GPU: initialising the display (eglInitialize) failed: EGL_NOT_INITIALIZED",
                      self.refusal(WHITE, "--device", last, status=3, env=playing("broken-gpu")))

    def test_gpu_does_not_fall_back(self):
        if not driver()["software"]:
            self.skipTest("this machine has a GPU")
        self.assertIn("no EGL device could be started for --device gpu",
                      self.refusal(WHITE, "--device", "gpu", status=3))

    def test_a_good_run_is_silent_with_no_environment_or_no_cache(self):
        self.write("a.json", WHITE)
        homeless = {name: value for name, value in os.environ.items() if "CACHE" not in name and name != "HOME"}
        self.write("home/.cache/mesa_shader_cache_db", "not a folder")
        for env in ({}, {**homeless, "XDG_CACHE_HOME": "/proc/nowhere"}, {**homeless, "HOME": self.dir / "a.json"},
                    {**homeless, "HOME": self.dir / "home"}):
            result = subprocess.run([GLSHOT, "render", "a.json"], env=env, cwd=self.dir, capture_output=True)
            self.assertEqual((result.returncode, result.stderr), (0, b""))

    @needs_mesa()
    def test_the_shader_cache_is_under_home(self):
        self.render(WHITE, env={"HOME": str(self.dir), "XDG_CACHE_HOME": "", "MESA_SHADER_CACHE_DIR": ""})
        self.assertTrue(list((self.dir / ".cache").glob("mesa_shader_cache*/*")))

    def test_a_long_loop_is_right_unless_the_driver_has_a_budget(self):
        scene = showing("vec4(count() == 70000.0)", "uniform float one; float count() { float n = 0.0;"
                        "for (int i = 0; i < 70000; i++) n += one; return n; }", uniforms={"one": 1})
        if has_quirk("loop-budget"):
            self.assertIn("65,535", self.refusal(scene, status=3))
        else:
            self.assertPixels(self.render(scene), 255)

    def test_a_gpu_s_frames_come_back_through_pixel_buffers_in_order(self):
        result = self.glshot("render", self.write("a.json", counter()), "--frames", 5, "--trace", env=playing("gpu"))
        self.assertIn("GL_PIXEL_PACK_BUFFER", result.stderr)
        self.assertPixels([self.pixels(f"a_{frame:04}.png")[0, 0, 0] for frame in range(5)], [10, 20, 30, 40, 50])

    def test_several_sizes_share_one_upload(self):
        self.write("t.png", Image.radial_gradient("L"))
        self.write("a.json", showing("texture(t, gl_FragCoord.xy / u_resolution)",
                                     "uniform sampler2D t; uniform vec2 u_resolution;", textures={"t": "t.png"}))
        trace = self.glshot("render", "a.json", "--size", "8x4", "--size", "5x9", "--trace").stderr
        self.assertEqual((trace.count("glTexImage2D"), trace.count("glBufferData")), (1, 1))
        for size in ("8x4", "5x9"):
            self.assertPixels(self.pixels(f"a_{size}.png"), self.render("a.json", "--size", size))


class Tuning(GlshotTest):
    def test_many_small_pictures_equal_those_drawn_alone(self):
        shader = ROOT / "tests" / "bench" / "march.frag"
        for index in range(8):
            self.write(f"many/{index}.json", {"size": [96, 64], "shaders": {"fragment": str(shader)}})
        self.glshot("render", "many", "-o", "out/")
        self.assertPixels(self.pixels("out/7.png"), self.render("many/7.json"))


class OtherDrivers(GlshotTest):
    def test_an_unwritten_point_size_is_1(self):
        self.write("a.json", {"size": [4, 4], "primitive": "points", "attributes": {"p": [[0.25, 0.25]]}, "shaders": {
            "vertex": ["attribute vec4 p; void main() { gl_Position = p; }"],
            "fragment": ["void main() { gl_FragColor = vec4(1); }"]}})
        self.assertEqual(covered(self.render("a.json")), (2, 1, 3, 2))

    def test_limits_that_mesa_does_not_have(self):
        self.write("i.bin", struct.pack("<3I", 0, 1, 2))
        on_target = {"size": [4, 4], "targets": {"t": {"samples": 4}}, "passes": [{"target": "t", **flat("#fff")}]}
        for scene, args, message in [
                ({**WHITE, "indices": {"file": "i.bin", "type": "uint"}}, [], "an index is 2, and"),
                ({**WHITE, "samples": 4, "depth": True}, [], "samples of the output is 4, and"),
                (on_target, ["--from-target", "t"], 'samples of target "t" is 4, and')]:
            self.assertIn(message, self.refusal(scene, *args, status=3, env=playing("low-limits")))

    @needs_mesa()
    def test_mipmaps_of_floats_on_es_3_0(self):
        texture = {"file": self.write("t.png", Image.new("L", (2, 2), 255)), "format": "rgba16f", "filter": "mipmap"}
        scene = showing("texture(t, vec2(0))", "uniform sampler2D t;", textures={"t": texture})
        env = {"MESA_GLES_VERSION_OVERRIDE": "3.0",
               "MESA_EXTENSION_OVERRIDE": "-GL_EXT_color_buffer_float -GL_EXT_color_buffer_half_float"}
        self.assertIn("making mipmaps of rgba16f needs GL_EXT_color_buffer_float",
                      self.refusal(scene, status=3, env=env))

    def test_a_reset_that_sets_no_error_in_any_version(self):
        desktop = {"size": [4, 4], "glsl": 120, "shaders": {"fragment": ["void main() { gl_FragColor = vec4(1); }"]}}
        for scene, env in [(WHITE, {}), (WHITE, {"MESA_GLES_VERSION_OVERRIDE": "3.0"}),
                           *([(desktop, {})] if driver()["desktopGlsl"] else [])]:
            self.assertEqual(self.refusal(scene, status=3, env={**playing("silent-reset"), **env}),
                             "scene.json: error: the GL context was lost\n")


class Faults(GlshotTest):
    def test_a_gl_error_never_passes(self):
        scene = {**WHITE, "instances": STRUCK}
        self.assertIn("the driver reported GL_INVALID_OPERATION in drawing a frame; --trace shows the call",
                      self.refusal(scene, status=3, env=playing("gl-error")))
        trace = self.refusal(scene, "--trace", status=3, env=playing("gl-error"))
        self.assertIn("glViewport(0, 0, 4, 4)\n", trace)
        self.assertIn("GL_INVALID_OPERATION in glDrawArraysInstanced(4, 0, 3, 7)", trace)
        self.assertNotIn("glReadPixels", trace)

    def test_a_lost_context_is_rebuilt_and_the_frames_go_on(self):
        self.write("a.json", counter(instances=STRUCK))
        for part in ("lost-once", "lost-at-swap"):
            trace = self.glshot("render", "a.json", "--frames", 4, "-o", f"{part}/", "--trace",
                                env=playing(part)).stderr
            self.assertEqual(trace.count("glGetString(GL_VENDOR)"), 2)
            self.assertPixels([self.pixels(f"{part}/a_{frame:04}.png")[0, 0, 0] for frame in range(4)],
                              [10, 20, 30, 40])

    def test_a_second_loss_fails_that_input_alone(self):
        self.write("a.json", {**WHITE, "instances": STRUCK})
        self.write("b.json", WHITE)
        result = self.glshot("render", "a.json", "b.json", "--jobs", 1, status=3, env=playing("always-lost"))
        self.assertEqual(result.stderr, "a.json: error: the GL context was lost\n")
        self.assertFalse((self.dir / "a.png").exists())
        self.assertPixels(self.pixels("b.png"), [255] * 4)
