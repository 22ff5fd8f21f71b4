"""Videos, as ffprobe and ffmpeg's decoders see them."""
import json
import subprocess

import numpy
from PIL import Image

from processes import ProcessTest, answers, flat

# Frame k is orange on top, and grey 40k below.
STEPS = """uniform int u_frame; varying vec2 v_texcoord;
void main() { gl_FragColor = vec4((v_texcoord.y > 0.5 ? vec3(230, 120, 20) : vec3(u_frame * 40)) / 255.0, 1.0); }"""


class VideoTest(ProcessTest):
    def setUp(self):
        super().setUp()
        self.write("steps.frag", STEPS)

    def tool(self, program, *args):
        result = subprocess.run([program, "-v", "warning", *args], cwd=self.dir, capture_output=True, check=True)
        self.assertEqual(result.stderr, b"")
        return result.stdout

    def probe(self, name):
        found = self.tool("ffprobe", "-count_frames", "-show_streams", "-of", "json", f"file:{name}")
        return json.loads(found)["streams"][0]

    def decode(self, name, stream):
        raw = self.tool("ffmpeg", "-i", f"file:{name}", "-fps_mode", "passthrough", "-sws_flags", "accurate_rnd", "-f",
                        "rawvideo", "-pix_fmt", "rgb24", "-")
        return numpy.frombuffer(raw, numpy.uint8).reshape(-1, stream["height"], stream["width"], 3).astype(int)

    def test_count_rate_colours_and_odd_sizes(self):
        for name, codec, size in [("a.mp4", "h264", (66, 50)), ("-b: 5%d.MOV", "h264", (66, 50)),
                                  ("c.webm", "vp9", (65, 49))]:
            with self.subTest(name):
                result = self.glshot("render", "steps.frag", "--size", "65x49", "--frames", 6, "--fps", "30000/1001",
                                     f"--output={name}", "--json")
                self.assertEqual((answers(result)[0]["outputs"], result.stderr), ([name], ""))
                stream = self.probe(name)
                keys = ["codec_name", "width", "height", "nb_read_frames", "r_frame_rate", "pix_fmt", "color_space",
                        "color_range", "color_primaries", "color_transfer"]
                self.assertEqual([stream[key] for key in keys],
                                 [codec, *size, "6", "30000/1001", "yuv420p", "bt709", "tv", "bt709", "iec61966-2-1"])
                frames = self.decode(name, stream)
                self.assertPixels(frames[:, :8], [230, 120, 20], levels=4)
                self.assertPixels(frames[:, -1, -1, 0], range(0, 240, 40), levels=4)

    def test_gif(self):
        self.glshot("render", "steps.frag", "--size", "9x7", "--frames", 4, "--fps", 20, "-o", "a.gif")
        with Image.open(self.dir / "a.gif") as gif:
            self.assertEqual((gif.n_frames, gif.size, gif.info["duration"]), (4, (9, 7), 50))
            for frame in range(4):
                gif.seek(frame)
                shown = gif.convert("RGB")
                self.assertEqual([shown.getpixel((0, 0)), shown.getpixel((0, 6))], [(230, 120, 20), (40 * frame,) * 3])

    def test_a_translucent_picture_is_shown_over_black(self):
        self.write("s.json", flat("#ffffff80", size=[16, 16]))
        self.glshot("render", "s.json", "-o", "a.mp4")
        self.assertPixels(self.decode("a.mp4", self.probe("a.mp4")), 128, levels=2)

    def test_webm_keeps_alpha(self):
        self.write("fade.frag", "uniform int u_frame;\n"
                   "void main() { gl_FragColor = vec4(230, 120, 20, 255 - 85 * u_frame) / 255.0; }")
        for options, alphas in [([], [255, 170, 85, 0]), (["--opaque"], [255] * 4)]:
            self.glshot("render", "fade.frag", "--size", "17x9", "--frames", 4, "-o", "a.webm", *options)
            raw = self.tool("ffmpeg", "-c:v", "libvpx-vp9", "-i", "a.webm", "-sws_flags", "accurate_rnd", "-f",
                            "rawvideo", "-pix_fmt", "rgba", "-")
            frames = numpy.frombuffer(raw, numpy.uint8).reshape(4, -1, 4).astype(int)
            self.assertPixels(frames[..., :3], [230, 120, 20], levels=4)
            self.assertPixels(frames[..., 3].T, alphas)

    def test_each_video_goes_whole_to_one_shard(self):
        run = ["render", "steps.frag", "--size", "16x16", "--size", "32x32", "--frames", 5, "--format", "mp4"]
        self.glshot(*run, "-o", "whole/")
        for shard, name in enumerate(["steps_16x16.mp4", "steps_32x32.mp4"]):
            self.glshot(*run, "-o", f"{shard}/", "--shard", f"{shard}/2")
            self.assertEqual(self.contents(str(shard)), {name: self.contents("whole")[name]})

    def test_a_missing_ffmpeg(self):
        result = self.glshot("render", "steps.frag", "-o", "out/a.mp4", env={"PATH": str(self.dir)}, status=3)
        self.assertEqual(result.stderr, 'out/a.mp4: error: cannot run ffmpeg, which "out/a.mp4" needs: No such file '
                                        "or directory; install it (apt install ffmpeg)\n")
        self.assertEqual(self.files("out"), [])

    def test_a_failing_ffmpeg_keeps_the_old_file(self):
        (self.dir / self.write("ffmpeg", "#!/bin/sh\necho Unknown encoder >&2\nexit 1\n")).chmod(0o755)
        self.write("out/a.mp4", "old")
        result = self.glshot("render", "steps.frag", "--frames", 9, "-o", "out/a.mp4", env={"PATH": str(self.dir)},
                             status=3)
        self.assertEqual(result.stderr,
                         "out/a.mp4: error: ffmpeg did not write the video: it exited with status 1\nUnknown encoder\n")
        self.assertEqual(self.contents("out"), {"a.mp4": b"old"})
