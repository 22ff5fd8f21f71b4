"""Videos, animations and numbered images as textures."""
import os
import shutil
import signal

import numpy
from PIL import Image, ImageSequence

from clips import SIZE, ClipTest, numbered_frames, numbers_of
from processes import COPY, answers, children_of, is_running
from scenes import fragment, showing

OVER = ["render", "copy.frag", "--texture"]


class Timing(ClipTest):
    def test_a_frame_is_the_same_alone_in_a_shard_and_in_a_run(self):
        h264 = "-pix_fmt yuv420p -c:v libx264 -x264-params keyint=12:bframes=3:b-adapt=0:open-gop=1"
        for name, options in [("a.mp4", h264), ("a.ts", h264), ("a.avi", h264), ("a.webm", "-c:v libvpx -g 12")]:
            with self.subTest(name):
                self.clip(name, numbered_frames(40), options, rate="30000/1001")
                run = self.copied(name)
                self.assertEqual(numbers_of(run), list(range(40)))
                self.assertPixels(self.copied(name, "--first-frame", 23, "--frames", 2), run[23:25])
        self.glshot(*OVER, "u_tex0=a.mp4", "--size", "u_tex0", "--frames", "u_tex0",
                    "--shard", "2/3", "-o", "out/%d.png")
        self.assertEqual(numbers_of([self.pixels(f"out/{name}") for name in self.files("out")]), list(range(27, 40)))

    def test_a_variable_rate(self):
        # The frames start at 0, 0.1, 0.4, 0.9 and 1.6 s.
        self.clip("a.mkv", numbered_frames(5), "-pix_fmt yuv420p -vf setpts=N*N -fps_mode passthrough")
        self.assertEqual(self.shown("a.mkv"), [0, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 4])
        self.assertEqual(self.shown("a.mkv", "--time", 0.89, "--fps", 100, "--frames", 2), [2, 3])

    def test_an_edit_list_hides_the_frames_before_it(self):
        self.ffmpeg(f"-ss 0.7 -i {self.clip('a.mp4', numbered_frames(12))} -c copy trimmed.mp4")
        self.assertEqual(self.shown("trimmed.mp4"), [7, 8, 9, 10, 11])

    def test_start_loop_rate_and_length(self):
        for index, frame in enumerate(numbered_frames(4)):
            self.write(f"in/{index + 7:03}.png", Image.fromarray(frame))
        for args, numbers in [
            ("", [0, 1, 2, 3]),
            ("--frames 6", [0, 1, 2, 3, 0, 1]),
            ("--frames 6 --texture u_tex0.loop=false", [0, 1, 2, 3, 3, 3]),
            ("--fps 10 --texture u_tex0.start=0.2", [2, 3]),
            ("--fps 10 --texture u_tex0.start=-0.2", [0, 0, 0, 1, 2, 3]),
            ("--fps 10 --texture u_tex0.fps=5", [0, 0, 1, 1, 2, 2, 3, 3]),
            ("--texture u_tex0.fps=5 --duration 1", [0, 1, 2, 3, 0]),
            ("--first-frame 1", [1, 2, 3]),
        ]:
            self.assertEqual(self.shown("in/%03d.png", *args.split()), numbers, args)
        texture = {"file": "in/%03d.png", "fps": 2, "start": 0.5}
        scene = {"size": "u_tex0", "frames": "u_tex0", "passes": [
            {"shaders": {"fragment": "copy.frag"}, "textures": {"u_tex0": texture}}]}
        self.assertEqual(numbers_of(self.stream(scene)), [1, 2, 3])
        self.assertEqual(numbers_of(self.stream({**scene, "fps": 4})), [1, 1, 2, 2, 3, 3])
        self.assertEqual(numbers_of(self.stream({**scene, "fps": "u_tex0", "frames": 4})), [1, 2, 3, 0])

    def test_feedback_goldens_sizes_and_mipmaps(self):
        self.clip("a.mp4", numbered_frames(6))
        samplers = "uniform sampler2D clip, t; in vec2 v_texcoord;"
        trail = fragment("o = max(texture(clip, v_texcoord), texture(t, v_texcoord));", samplers)
        scene = {"size": list(SIZE), "frames": 6, "fps": "clip", "targets": {"trail": {}},
                 "textures": {"clip": "a.mp4", "t": {"target": "trail"}},
                 "passes": [{"target": "trail", "shaders": trail},
                            {"shaders": fragment("o = texture(t, v_texcoord);", samplers)}]}
        self.assertEqual(numbers_of(self.stream(scene)), [0, 1, 3, 3, 7, 7])
        self.assertEqual(numbers_of(self.stream(scene, "--first-frame", 4, "--frames", 1)), [7])
        self.glshot("verify", "scene.json", "--golden", "golden", "--update", "--size", "32x16", "--size", "64x16")
        self.assertEqual(numbers_of([self.pixels(f"golden/scene_64x16_000{k}.png")[:, ::2] for k in (1, 4)]), [1, 7])
        self.glshot("verify", "scene.json", "--golden", "golden", "--size", "32x16", "--size", "64x16")
        mean = showing("textureLod(t, vec2(0.5), 9.0)", "uniform sampler2D t;", frames="t",
                       textures={"t": {"file": "a.mp4", "filter": "mipmap"}})
        self.assertPixels(self.stream(mean, size=(4, 4))[:, 0, 0, 0], [0, 32, 32, 64, 32, 64], levels=4)

    def test_resume_and_watch_see_a_changed_clip(self):
        self.clip("a.mp4", numbered_frames(2))
        run = [*OVER, "u_tex0=a.mp4", "-o", "out.apng", "--json", "--resume"]
        self.assertEqual([answers(self.glshot(*run))[0].get("kept") for _ in range(2)], [None, 1])
        answer = self.listen(self.start(*run, "--watch"))
        self.assertEqual(answer().get("kept"), 1)
        os.rename(self.dir / self.clip("b.mp4", numbered_frames(4)[2:]), self.dir / "a.mp4")
        self.assertEqual(answer().get("kept"), None)
        self.assertEqual(self.shown("out.apng"), [2, 3])


class Pictures(ClipTest):
    def test_colour_codings(self):
        colours = numpy.array([[220, 40, 40], [30, 200, 60], [20, 50, 230], [250, 250, 250], [3, 3, 3]], "uint8")
        frame = numpy.broadcast_to(colours.repeat(7, axis=0), (1, 15, 35, 3))
        for matrix, tag, span, form in [
            ("bt601", "smpte170m", "tv", "yuv420p"), ("bt709", "bt709", "tv", "yuv422p"),
            ("bt709", "bt709", "pc", "yuv420p"), ("bt2020", "bt2020nc", "tv", "yuv420p10le"),
            ("bt709", "bt709", "tv", "yuv410p"), ("bt709", "rgb", "pc", "bgr0"),
        ]:
            with self.subTest(tag=tag, span=span, form=form):
                scale = f"scale=out_color_matrix={matrix}:out_range={span}:flags=neighbor+accurate_rnd+full_chroma_inp"
                wide = frame.repeat(3, axis=2) if form == "yuv410p" else frame
                self.clip("a.mkv", wide, f"-vf {scale},format={form} -colorspace {tag} -color_range {span} -c:v ffv1")
                shown = self.copied("a.mkv", size=(wide.shape[2], 15))[0, :, :, :3]
                step = wide.shape[2] // 5
                self.assertPixels(shown[:, step // 2::step], colours, levels=2)

    def test_ten_bits_stay_apart_and_high_dynamic_range_becomes_srgb(self):
        def greys(levels, tags, *args):
            planes = numpy.concatenate([levels, [512] * 2 * len(levels)]).astype("<u2")
            self.ffmpeg(f"-f rawvideo -pix_fmt yuv444p10le -s {len(levels)}x1 -i - {tags} -c:v ffv1 a.mkv",
                        planes.tobytes())
            self.write("scaled.frag", "uniform float gain;\n" + COPY.replace("= texture2D", "= gain * texture2D"))
            return self.stream("scaled.frag", "--texture", "u_tex0=a.mkv", *args, size=(len(levels), 1))[0, 0, :, 0]

        self.assertPixels(greys([64, 65, 66, 67], "", "--set", f"gain={876 / 255}"), [0, 1, 2, 3])
        # BT.2408: an 18% grey card is 38% of HLG's range and of PQ's, and shows 26 of the 203 cd/m2 of white.
        grey_card = round(255 * (1.055 * (26 / 203) ** (1 / 2.4) - 0.055))
        for curve in ("arib-std-b67", "smpte2084"):
            shown = greys([64, 64 + round(876 * 0.38), 940], f"-vf setparams=color_trc={curve}:color_primaries=bt2020",
                          "--set", "gain=1")
            self.assertPixels(shown, [0, grey_card, 255], levels=1)

    def test_a_turned_clip_is_upright(self):
        frame = numpy.zeros((1, 16, 32, 3), "uint8")
        frame[0, :8, :8] = 255
        whole = (self.dir / self.clip("a.mp4", frame)).read_bytes()
        # The matrix with which a phone that is held upright asks for a quarter turn clockwise.
        matrix = whole.index(b"tkhd") + 44
        turn = numpy.array([0, 65536, 0, -65536, 0], ">i4").tobytes()
        self.write("turned.mp4", whole[:matrix] + turn + whole[matrix + 20:])
        self.assertPixels(self.copied("turned.mp4", size=(16, 32))[0, ..., :3], numpy.rot90(frame[0], -1), levels=8)

    def test_animations_are_as_pillow_reads_them(self):
        frames = [Image.new("RGBA", SIZE, 0) for _ in range(4)]
        for index, frame in enumerate(frames):
            frame.paste((250, 10, 10, 255), (0, 0, 4, 4))
            frame.paste((10, 60 * index, 250, 255), (6 * index + 4, 3 * index, 6 * index + 12, 3 * index + 4))
        for name, options in [("a.gif", {"disposal": 2}), ("b.gif", {"disposal": 1}), ("a.webp", {"lossless": True}),
                              ("a.png", {"disposal": [0, 2, 1, 0], "blend": [0, 0, 0, 0]}),
                              ("b.png", {"blend": 1}), ("c.png", {"default_image": True})]:
            with self.subTest(name):
                frames[0].save(self.dir / name, save_all=True, append_images=frames[1:], duration=50, **options)
                with Image.open(self.dir / name) as image:
                    expected = [numpy.asarray(frame.convert("RGBA")) for frame in ImageSequence.Iterator(image)]
                expected = numpy.array(expected[options.get("default_image", 0):], int)
                shown = self.copied(name, "--frames", 2 * len(expected), "--first-frame", 2)
                expected = numpy.roll(numpy.concatenate([expected] * 2), -2, axis=0)
                self.assertPixels(shown * (shown[..., 3:] > 0), expected * (expected[..., 3:] > 0))

    def test_alpha_goes_through_webm(self):
        self.write("a.frag", "void main() { gl_FragColor = vec4(0.8, 0.4, 0.2, 0.4); }")
        self.glshot("render", "a.frag", "--size", "32x16", "-o", "a.webm")
        self.assertPixels(self.copied("a.webm"), [204, 102, 51, 102], levels=2)


class Names(ClipTest):
    def test_a_name_is_only_a_name(self):
        whole = (self.dir / self.clip("a.mp4", numbered_frames(2))).read_bytes()
        for name in ("-i.mp4", "concat:a.mp4|a.mp4", "it's 100%d"):
            self.assertEqual(self.shown(self.write(name, whole)), [0, 1])
        self.assertEqual(self.shown("/dev/stdin", input=whole), [0, 1])
        playlist = self.write("list.mp4", "ffconcat version 1.0\nfile a.mp4\n")
        self.assertIn('cannot read "list.mp4": it is not', self.refusal("copy.frag", "--texture", f"u_tex0={playlist}"))

    def test_only_lookups_at_texel_centres_go_unfiltered(self):
        self.write("a.png", Image.fromarray(numpy.uint8([[0, 200, 0, 200]])))
        cases = {"o = texture(t, uv);": [0, 200, 0, 200],
                 "vec2 at = uv; at.x += 0.125; o = texture(t, at);": [100, 100, 100, 200],
                 "o = min(texture(t, uv), texture(t, uv + vec2(0.125, 0)));": [0, 100, 0, 200],
                 "vec2 uv = vec2(0.25); o = texture(t, uv);": [100] * 4}
        draws = [{"shaders": fragment(body, "uniform sampler2D t; in vec2 uv;"), "viewport": [0, row, 4, 1]}
                 for row, body in enumerate(cases)]
        picture = self.render({"size": [4, len(cases)], "textures": {"t": "a.png"}, "draws": draws})
        self.assertPixels(picture[::-1, :, 0], list(cases.values()), levels=1)

    def test_sampler_settings(self):
        picture = Image.new("RGB", (2, 1), "red")
        picture.putpixel((1, 0), (0, 0, 255))
        self.write("a.png", picture)
        self.write("repeat", (self.dir / "a.png").read_bytes())
        beyond = showing("texture(t, vec2(1.25, 0.5))", "uniform sampler2D t;", textures={"t": "a.png"})
        self.assertPixels(self.render(beyond), [0, 0, 255, 255])
        self.assertPixels(self.render(beyond, "--texture", "t.wrap=repeat"), [255, 0, 0, 255])
        member = showing("texture(s.wrap, vec2(0))", "struct S { sampler2D wrap; }; uniform S s;")
        self.assertPixels(self.render(member, "--texture", "s.wrap=repeat"), [255, 0, 0, 255])
        self.assertIn("--texture t.wrap: error", self.refusal(beyond, "--texture", "t.wrap=repaet"))
        self.assertIn('"u" has no texture for this setting', self.refusal(beyond, "--texture", "u.wrap=mirror"))
        self.assertIn('"start" has no effect', self.glshot("check", "scene.json", "--texture", "t.start=1").stderr)
        self.assertIn('"frames" names the sampler "t", whose texture is no clip', self.refusal(beyond, "--frames", "t"))
        self.assertIn("give one of them", self.refusal(beyond, "--frames", 2, "--duration", 1))


class Failures(ClipTest):
    def assertRefused(self, name, cause, status=2, **options):
        result = self.glshot(*OVER, f"u_tex0={name}", "-o", "out/a.apng", status=status, **options)
        self.assertRegex(result.stderr, f'(?s){name}.*{cause}')
        self.assertEqual(self.files("out"), [])

    def test_cut_and_damaged_clips(self):
        noise = numpy.random.default_rng(1).integers(0, 256, (20, 32, 32, 3), "uint8")
        for name, options in [("a.mp4", "-movflags faststart"), ("late.mp4", ""), ("a.mkv", ""), ("a.ogv", "")]:
            whole = (self.dir / self.clip(name, noise, f"-pix_fmt yuv420p {options}")).read_bytes()
            self.assertRefused(self.write(f"cut-{name}", whole[:len(whole) * 3 // 4]), "cut short")
        whole = (self.dir / "a.mp4").read_bytes()
        middle = len(whole) // 2
        self.assertRefused(self.write("hole.mp4", whole[:middle] + bytes(1500) + whole[middle + 1500:]), "damaged")

    def test_no_picture_and_faulty_numbered_images(self):
        self.ffmpeg("-f lavfi -i sine=d=0.1 silent-film.mp4")
        self.assertRefused("silent-film.mp4", "has no picture")
        self.assertRefused("in/%d.png", 'no file has a name such as "in/1.png"')
        for number, side in [(1, 4), (2, 4), (4, 5)]:
            self.write(f"in/{number}.png", Image.new("RGB", (side, 4)))
        self.assertRefused("in/%d.png", '"in/3.png" is missing')
        self.write("in/3.png", Image.new("RGB", (4, 4)))
        self.assertIn('"in/4.png" is 5x4', self.glshot(*OVER, "u_tex0=in/%d.png", "-o", "a.apng", status=2).stderr)

    def test_a_missing_or_dying_ffmpeg(self):
        self.clip("a.mp4", numbered_frames(9))
        tools = {"PATH": str(self.dir)}
        self.assertRefused("a.mp4", r"install it \(apt install ffmpeg\)", status=3, env=tools)
        (self.dir / "ffprobe").symlink_to(shutil.which("ffprobe"))
        script = f'#!/bin/sh\n{shutil.which("ffmpeg")} "$@" 2>/dev/null | {shutil.which("head")} -c 3000\n'
        (self.dir / self.write("ffmpeg", script)).chmod(0o755)
        self.assertRefused("a.mp4", "ffmpeg did not read all of", status=3, env=tools)

    def test_a_killed_decoder_or_run_leaves_nothing_behind(self):
        self.clip("a.mp4", numbered_frames(200), "-pix_fmt yuv420p -s 256x256 -preset ultrafast")
        for kills_decoder in (True, False):
            run = self.start(*OVER, "u_tex0=a.mp4", "-o", "-", "--format", "raw")
            run.stdout.read(1)
            (decoder,) = [child for worker in children_of(run.pid) for child in children_of(worker)]
            os.kill(decoder if kills_decoder else run.pid, signal.SIGKILL)
            stderr = run.communicate()[1].decode()
            self.wait_for(lambda: not is_running(decoder))
            if kills_decoder:
                self.assertEqual(run.returncode, 3)
                self.assertIn('ffmpeg did not read all of "a.mp4": it was killed by signal 9', stderr)
