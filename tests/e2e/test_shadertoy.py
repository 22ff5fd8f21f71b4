"""Shadertoy exports."""
import struct
import subprocess

import numpy
from PIL import Image

from harness import ROOT, GlshotTest

CASES = ROOT / "tests/cases/shadertoy"
RED, GREEN, BLUE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)


def code(body):
    return f"void mainImage(out vec4 c, in vec2 p) {{\n{body}\n}}"


def channel(kind, path, link="zzzzzz", **sampler):
    return {"channel": 0, "id": link, "type": kind, "filepath": path,
            "sampler": {"filter": "nearest", "wrap": "clamp", "vflip": "true", "srgb": "false", **sampler}}


def export(body, *inputs, others=(), name="abc123"):
    return {"info": {"id": name}, "renderpass": [{"type": "image", "code": code(body), "inputs": inputs}, *others]}


def buffer_a(body, *inputs):
    return {"type": "buffer", "name": "renamed", "outputs": [{"id": "4dXGR8"}], "code": code(body), "inputs": inputs}


SAMPLE = "c = texture(iChannel0, p / iResolution.xy);"


class ShadertoyTest(GlshotTest):
    def test_the_cases_match_a_browsers_pictures(self):
        self.glshot("render", CASES, "--size", "160x90", "--first-frame", 2, "-o", "out/")
        expected = sorted((CASES / "expected").glob("*.png"))
        self.assertEqual([path.name for path in expected], sorted(path.name for path in self.dir.glob("out/*")))
        for path in expected:
            with self.subTest(path.name):
                error = numpy.abs(self.pixels(f"out/{path.name}") - self.pixels(path)).max(axis=2)
                self.assertGreaterEqual((error <= 3).mean(), 0.995)

    def test_the_sites_uniforms(self):
        body = ("c = vec4(iFrameRate / 255., float(iFrame) / 255. + iTime / 2.55 + iTimeDelta / 2.55,"
                "(iMouse.x + iResolution.z + iSampleRate / 441. "
                "+ iChannelResolution[1].x + iChannelTime[3]) / 255., 0);")
        self.write("bare.glsl", code(body))
        for toy in ("bare.glsl", export(body)):
            picture = self.render(toy, "--fps", 10, "--first-frame", 5, "--set", "iMouse=7,0,0,0")
            self.assertEqual(picture.shape, (450, 800, 4))
            self.assertPixels(picture, (10, 5 + 50 + 10, 7 + 1 + 100, 255))

    def test_media_is_found_by_base_name_and_flipped_as_the_sampler_says(self):
        self.write("media/wood.png", Image.fromarray(numpy.uint8([[RED], [BLUE]])))
        for vflip, expected in [("true", [[RED], [BLUE]]), ("false", [[BLUE], [RED]])]:
            toy = export(SAMPLE, channel("texture", "/media/a/wood.png", vflip=vflip))
            self.assertPixels(self.render(toy, "--size", "1x2", "-I", "media"), expected)

    def test_a_cube_maps_faces_are_numbered_files(self):
        for face, name in enumerate(["sky", "sky_1", "sky_2", "sky_3", "sky_4", "sky_5"]):
            self.write(f"{name}.png", Image.new("RGB", (2, 2), (face * 40, 0, 0)))
        body = "c = texture(iChannel0, vec3(0, -1, 0));"
        for vflip, face in [("false", 3), ("true", 2)]:
            toy = export(body, channel("cubemap", "/media/a/sky.png", vflip=vflip))
            self.assertPixels(self.render(toy, "--size", "1x1"), (face * 40, 0, 0, 255))
        kindless = export(body, channel(None, None, vflip="false"))
        self.assertIn("replace it with --texture iChannel0=FILE", self.refusal(kindless))
        self.assertPixels(self.render(kindless, "--size", "1x1", "--texture", "iChannel0=sky.png"), (120, 0, 0, 255))

    def test_the_grey_stock_textures_have_red_alone(self):
        self.write("grey.png", Image.new("L", (1, 1), 128))
        for link, expected in [("4sf3Rn", (128, 0, 0, 255)), (47, (128, 0, 0, 255)), (30, (128, 128, 128, 255))]:
            toy = export(SAMPLE, channel("texture", "/media/a/grey.png", link))
            self.assertPixels(self.render(toy, "--size", "1x1"), expected)

    def test_a_volume(self):
        whole = b"BIN\0" + struct.pack("<3iBBH", 3, 2, 2, 2, 0, 0) + bytes(range(24))
        toy = export("c = texelFetch(iChannel0, ivec3(p, 1), 0);", channel("volume", "/media/a/noise.bin"))
        self.write("noise.bin", whole)
        self.assertPixels(self.render(toy, "--size", "3x2")[::-1, :, :2], numpy.arange(12, 24).reshape(2, 3, 2))
        self.write("noise.bin", whole[:-1])
        self.assertIn('cannot read the volume "noise.bin": the file is cut short', self.refusal(toy))

    def test_video_and_music_channels_play(self):
        subprocess.run("ffmpeg -v error -f lavfi -i color=white:s=16x16:d=0.4 -f lavfi -i sine=d=0.3 "
                       "-map 0 clip.webm -map 1 song.ogg".split(), cwd=self.dir, check=True)
        body = ("c = vec4(iChannelTime[0], iChannelTime[1], texture(iChannel0, vec2(0)).g, 1) * vec4(1, 1, 0.2, 1);"
                "if (texelFetch(iChannel1, ivec2(20, 0), 0).r < 0.9 || iChannelResolution[1].x != 512.) c = vec4(0);")
        toy = export(body, channel("video", "/media/a/clip.webm"),
                     {**channel("music", "/media/a/song.ogg", vflip="false"), "channel": 1})
        self.assertPixels(self.render(toy, "--size", "1x1", "--time", 0.5), (25.5, 51, 51, 255), levels=1)

    def test_media_that_cannot_be_had_matters_only_if_it_is_sampled(self):
        self.write("still.png", Image.new("RGB", (1, 1), "lime"))
        volume = "c = texture(iChannel0, vec3(0.5));"
        for kind, body, what in [("webcam", SAMPLE, "a camera"), ("volume", volume, 'the missing file "clip.bin"')]:
            media = channel(kind, "/media/a/clip.bin")
            self.assertRegex(self.refusal(export(body, media)),
                             f"error: Image samples iChannel0, which is {what}; .*with --texture clip.bin=FILE")
            self.assertPixels(self.render(export("c = vec4(1, 0, 0, 0);", media), "--size", "1x1"), RED)
            for name in ("clip.bin", "iChannel0"):
                self.assertPixels(self.render(export(body, media), "--size", "1x1", "--texture", f"{name}=still.png"),
                                  GREEN)

    def test_a_discarded_pixel_of_a_buffer_keeps_its_value(self):
        toy = export(SAMPLE, channel("buffer", "", "4dXGR8"),
                     others=[buffer_a("if (iFrame > 1) discard; c = vec4(0, 0, 1, 1);")])
        self.assertPixels(self.render(toy, "--size", "1x1", "--first-frame", 3), BLUE)

    def test_an_error_names_the_pass_and_its_line(self):
        common = {"type": "common", "code": "float one() {\n  return 1.;\n}"}
        message = self.refusal(export("c = vec4(1);", others=[common, buffer_a("c = vec4(one());\nc += two;")]))
        self.assertRegex(message, r"^scene\.json \(Buffer A\):3(:\d+)?: error: .*two.*\n  c \+= two;")

    def test_one_bad_shader_of_a_list_does_not_stop_the_others(self):
        self.write("all.json", [export("c = vec4(1, 0, 0, 1);", name="first"),
                                {"info": {"id": "bad"}, "renderpass": []},
                                export("c = vec4(0, 1, 0, 1);", name="last")])
        result = self.glshot("render", "all.json", "--size", "1x1", status=2)
        self.assertIn("error: this Shadertoy shader has no Image pass", result.stderr)
        self.assertPixels(self.pixels("all_first.png"), RED)
        self.assertPixels(self.pixels("all_last.png"), GREEN)
