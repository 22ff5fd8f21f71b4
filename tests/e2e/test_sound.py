"""Sound as a texture, and as a video's track."""
import numpy

from clips import RATE, ClipTest, numbered_frames, tone
from processes import answers


def analysed(samples, end):
    """Web Audio's spectrum and waveform when `end` samples have played, having been asked every 1/60 s."""
    padded = numpy.concatenate([numpy.zeros(2048), samples])
    smoothed = numpy.zeros(512)
    for step in range(end % 735, end + 1, 735):
        shaped = padded[step:step + 2048] * numpy.blackman(2049)[:-1]
        smoothed = 0.8 * smoothed + 0.2 * numpy.abs(numpy.fft.rfft(shaped)[:512]) / 2048
    levels = [(20 * numpy.log10(smoothed + 1e-30) + 100) * 255 / 70, 128 * (1 + padded[end:end + 512])]
    return numpy.clip(numpy.floor(levels), 0, 255)


def beep_at(seconds, length):
    return numpy.concatenate([tone(0, seconds), tone(1000, 0.05), tone(0, length - seconds - 0.05)])


class Texture(ClipTest):
    def test_it_is_what_the_analyser_gives(self):
        left = numpy.concatenate([tone(440, 0.3), tone(3000, 0.7, 0.02)])
        right = numpy.random.default_rng(1).uniform(-0.3, 0.3, RATE)
        name = self.wav("a.wav", left, right)
        twice = numpy.tile((left + right) / 2, 2)
        frames = self.copied(name, "--size", "u_tex0", "--fps", 25, "--frames", 30, size=(512, 2))
        self.assertPixels(frames[..., 1:], [0, 0, 255])
        for frame in (0, 1, 8, 9, 26):
            self.assertPixels(frames[frame, ::-1, :, 0], analysed(twice, frame * RATE // 25), levels=1)
        alone = ["--size", "u_tex0", "--fps", 25, "--frames", 1, "--first-frame"]
        self.assertPixels(self.copied(name, *alone, 26, size=(512, 2))[0], frames[26])
        ended = self.copied(name, *alone, 99, "--texture", "u_tex0.loop=false", size=(512, 2))
        self.assertPixels(ended[0, :, :, 0].T, [128, 0])

    def test_a_cut_file_is_refused(self):
        self.ffmpeg(f"-i {self.wav('a.wav', tone(440, 1))} a.mp3")
        for name in ("a.wav", "a.mp3"):
            whole = (self.dir / name).read_bytes()
            self.write(name, whole[:len(whole) // 2])
            self.assertIn(f'"{name}": the file is cut short', self.refusal("copy.frag", "--texture", f"u_tex0={name}"))


class Track(ClipTest):
    def heard(self, name):
        raw = self.ffmpeg(f"-i {name} -ar {RATE} -ac 2 -f f32le -")
        return numpy.frombuffer(raw, "<f4").reshape(-1, 2).T

    def assertBeeps(self, name, starts):
        loud = numpy.flatnonzero(numpy.abs(self.heard(name)[0]) > 0.15) / RATE
        found = loud[numpy.diff(loud, prepend=-1) > 0.05]
        self.assertEqual(len(found), len(starts), found)
        self.assertPixels(found, starts, levels=0.004)

    def test_a_filtered_clip_keeps_its_size_rate_length_and_sound(self):
        # The sound starts 0.2 s after the picture, and beeps 0.3 s later.
        self.wav("a.wav", beep_at(0.3, 0.5))
        self.clip("a.mkv", numbered_frames(25), "-itsoffset 0.2 -i a.wav -pix_fmt yuv420p -c:a pcm_s16le", rate="25")
        run = ["render", "copy.frag", "--texture", "u_tex0=a.mkv"]
        self.glshot(*run, "-o", "out.mp4")
        picture, sound = self.streams("out.mp4")
        self.assertEqual([picture[key] for key in ("width", "height", "r_frame_rate", "nb_read_frames")],
                         [32, 16, "25/1", "25"])
        self.assertAlmostEqual(float(sound["duration"]), 1, delta=0.03)
        self.assertBeeps("out.mp4", [0.5])
        self.glshot(*run, "-o", "out.webm", "--first-frame", 5, "--duration", 2.5)
        self.assertBeeps("out.webm", [0.3, 1.3, 2.3])
        self.glshot(*run, "-o", "out.mov", "--texture", "u_tex0.start=-0.4", "--texture", "u_tex0.loop=false",
                    "--duration", 2.5)
        self.assertBeeps("out.mov", [0.9])
        self.glshot(*run, "-o", "out.mp4", "--audio", "none")
        self.assertEqual(len(self.streams("out.mp4")), 1)

    def test_a_file_or_a_sampler_gives_the_track(self):
        self.write("two.frag", "uniform sampler2D a, b;\n"
                   "void main() { gl_FragColor = texture2D(a, vec2(0)) + texture2D(b, vec2(0)); }")
        for name, start, length in [("a.wav", 0.1, 1), ("b.wav", 0.2, 0.5), ("c.wav", 0.3, 0.4)]:
            self.wav(name, beep_at(start, length))
        run = "render two.frag --size 16x16 --fps 10 --json --resume --texture a=a.wav --texture b=b.wav".split()
        for args, starts in [([], [0.1]), (["--audio", "b"], [0.2, 0.7]), (["--audio", "c.wav"], [0.3])]:
            self.glshot(*run, *args, "-o", "out.mp4")
            self.assertBeeps("out.mp4", starts)
        self.assertEqual(answers(self.glshot(*run, *args, "-o", "out.mp4"))[0]["kept"], 1)
        self.wav("c.wav", beep_at(0.35, 0.4))
        self.assertNotIn("kept", answers(self.glshot(*run, *args, "-o", "out.mp4"))[0])
        self.assertIn("--audio has no effect", self.glshot(*run, *args, "--frames", 1, "-o", "out.png").stderr)
        self.assertIn('"two.frag" has no sound',
                      self.glshot(*run, "--audio", "two.frag", "-o", "out.mp4", status=2).stderr)

    def test_a_shadertoy_sound_pass(self):
        def export(sound):
            passes = [("common", "const float PITCH = 6.283185 * 440.0;"), ("sound", sound),
                      ("image", "void mainImage(out vec4 c, vec2 p) { c = vec4(1); }")]
            return self.write("toy.json", {"renderpass": [{"type": kind, "code": code} for kind, code in passes]})

        run = ["--size", "16x16", "--fps", 10, "--time", 5.7, "--frames", 5]
        seconds = 5.7 + numpy.arange(RATE // 2) / RATE  # past the end of the first block of samples
        wave = 0.5 * numpy.sin(2 * numpy.pi * 440 * seconds)
        for code, right in [
            ("vec2 mainSound(int s, float t) { return 0.5 * sin(PITCH * vec2(t, float(-s) / iSampleRate)); }", -wave),
            ("vec2 mainSound(float t) { return vec2(0.5 * sin(PITCH * t), 0); }", 0 * wave),
        ]:
            self.glshot("render", export(code), *run, "-o", "out.mp4")
            self.assertPixels(self.heard("out.mp4")[:, 2000:20000], [wave[2000:20000], right[2000:20000]],
                              levels=0.03)
        broken = export("vec2 mainSound(int s, float t) { return oops; }")
        self.assertIn("toy.json (Sound):1", self.glshot("render", broken, *run, "-o", "out.mp4", status=2).stderr)
        self.glshot("render", broken, *run, "-o", "out.mp4", "--audio", "none")
        self.glshot("render", broken, *run, "-o", "out.png")
