"""Each input is applied, reported or refused, and an option changes only what it names."""
import os
import stat
import subprocess
import zlib

from PIL import Image

from processes import COPY, RUNAWAY, TINTED, ProcessTest, answers, counting, flat

RED, GREEN, BLUE = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]


def export(code, inputs=(), more_passes=()):
    main = f"void mainImage(out vec4 c, vec2 p) {{ c = {code}; }}"
    return {"renderpass": [{"type": "image", "code": main, "inputs": list(inputs)}, *more_passes]}


class Extending(ProcessTest):
    def test_an_export(self):
        self.write("toy.json", export("texture(iChannel0, p)", [{"channel": 0, "ctype": "texture", "src": "/a.jpg"}]))
        self.write("blue.png", Image.new("RGB", (1, 1), "blue"))
        self.write("_base.json", {"extends": "toy.json", "size": [3, 2], "textures": {"a.jpg": "blue.png"}})
        self.write("s.json", {"extends": "_base.json", "golden": False, "variants": {"a": {}, "b": {"size": [1, 1]}},
                              "expect": [{"pixel": [0, 0], "color": "#f00", "description": "the sky is red"}]})
        self.assertIn("expect failed: the sky is red: pixel (0, 0) is (0, 0, 255, 255)",
                      self.glshot("verify", "s.json", status=1).stdout)
        self.glshot("render", "s.json")
        self.assertEqual([self.pixels(f"s_{name}.png").tolist() for name in "ab"], [[[BLUE] * 3] * 2, [[BLUE]]])

    def test_what_cannot_apply_to_an_export(self):
        self.write("toy.json", export("vec4(1)"))
        for keys, text in [({"passes": []}, '"passes" cannot apply'), ({"textures": {"b.jpg": "toy.json"}}, "b.jpg"),
                           ({"shaders": {"fragment": [COPY]}}, '"fragment" cannot apply'), ({"sise": 1}, "sise")]:
            self.assertIn(text, self.refusal({"extends": "toy.json", **keys}))
        self.assertIn('no key "expect"', self.refusal({**export("vec4(1)"), "expect": []}))

    def test_a_shader_and_a_mesh(self):
        self.write("lib/tint.frag", TINTED)
        self.assertPixels(self.render({"extends": "lib/tint.frag", "uniforms": {"tint": "#0f0"}}), GREEN)
        self.write("lib/a.obj", "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n")
        self.assertPixels(self.render({"extends": "lib/a.obj", "size": [16, 16]}),
                          self.render("lib/a.obj", "--size", "16x16"))


class Folders(ProcessTest):
    def test_jsonc_is_a_scene(self):
        for name in ["a.jsonc", "B.JSONC", "_base.jsonc", "x.schema.jsonc"]:
            self.write(f"s/{name}", flat("#f00"))
        self.glshot("render", "s", "-o", "out")
        self.assertEqual(self.files("out"), ["B.png", "a.png"])

    def test_each_pattern_must_select_something(self):
        for name in ["a.json", "_b.json", "c.max"]:
            self.write(f"s/{name}", flat("#f00"))
        for pattern, why in [("*.max", '"c.max" fits, but is no scene'), ("*b.json", "is a base scene"),
                             ("*.glb", 'matches "*.glb"\n')]:
            result = self.glshot("render", "s", "--match", "a.json", "--match", pattern, "-o", "out", status=2)
            self.assertIn(why, result.stderr)
        self.assertEqual(self.files("out"), ["a.png"])
        self.assertIn("no input is a folder", self.glshot("check", "s/a.json", "--match", "*.json", status=2).stderr)

    def test_files_that_cannot_be_read_are_reported(self):
        for side in "ab":
            self.write(f"{side}/same.png", Image.new("RGB", (1, 1)))
            self.write(f"{side}/notes.txt", side)
            self.write(f"{side}/.DS_Store", side)
        self.assertRegex(self.glshot("diff", "a", "b").stderr, r"^(.: warning: passed over 1 file .*: notes.txt\n){2}$")
        for side in "ab":
            self.write(f"{side}/brick.dds", "DDS " + side)
        self.assertIn("it is a DDS texture", self.glshot("diff", "a", "b", status=2).stderr)
        result = self.glshot("render", self.write("copy.frag", COPY), "--texture", "u_tex0=a", "-o", "out", status=2)
        self.assertRegex(result.stderr, "(?s)notes.txt.*brick.dds")
        self.assertEqual(self.files("out"), ["copy/same.png"])

    def test_an_error_elsewhere_names_its_input(self):
        self.write("s/plain.json", flat("#f00"))
        self.assertIn("in the input s/plain.json", self.glshot("verify", "s", "--set", "gain=1", status=2).stderr)


class Comparing(ProcessTest):
    def test_diff_refuses_invisible_pictures(self):
        for name, colour in [("a.png", (255, 0, 0, 0)), ("b.png", (0, 255, 0, 0)), ("empty.png", (0, 0, 0, 0))]:
            self.write(name, Image.new("RGBA", (2, 2), colour))
        for pair in [("a.png", "b.png"), ("empty.png", "a.png"), ("a.png", "empty.png")]:
            self.assertIn("wholly transparent", self.glshot("diff", *pair, status=2).stderr)
        self.glshot("diff", "empty.png", "empty.png")

    def test_an_unknown_critical_chunk(self):
        plain = (self.dir / self.write("plain.png", Image.new("RGB", (1, 1)))).read_bytes()
        for kind, status in [(b"XYZW", 2), (b"xYZW", 0)]:
            self.write("odd.png", plain[:33] + bytes(4) + kind + zlib.crc32(kind).to_bytes(4, "big") + plain[33:])
            self.glshot("diff", "plain.png", "odd.png", status=status)


class Textures(ProcessTest):
    def setUp(self):
        super().setUp()
        image = Image.new("RGB", (2, 2), "red")
        image.putpixel((0, 0), (0, 0, 255))
        self.write("t.png", image)

    def test_a_new_image_keeps_the_settings(self):
        shader = ["uniform sampler2D t[2]; uniform sampler2D u;",
                  "void main() { vec2 at = vec2(1.4, 0.4); gl_FragColor = texture2D(t[1], at) * texture2D(u, at); }"]
        binding = {"file": "absent.png", "wrap": "repeat", "filter": "nearest", "flipY": False}
        keys = {"shaders": {"fragment": shader}, "textures": {"t": ["t.png", binding], "u": binding}}
        variants = {"v": {"textures": {"t": ["t.png", "t.png"], "u": {"file": "t.png"}}}}
        for scene in [{"size": [1, 1], **keys}, {"size": [1, 1], "passes": [{"draws": [keys]}]}]:
            self.glshot("render", self.write("s.json", {**scene, "variants": variants}))
            self.assertEqual(self.colour("s_v.png"), BLUE)
        binding["file"] = self.write("black.png", Image.new("RGB", (2, 2)))
        options = ["--texture", "u=t.png", "--texture", "t[1]=t.png"]
        self.assertPixels(self.render({"size": [1, 1], **keys}, *options), BLUE)

    def test_a_target_is_left_alone(self):
        brighten = ["uniform sampler2D t;", "void main() { gl_FragColor = texture2D(t, vec2(0.9)) + vec4(0.25); }"]
        passes = [{"target": "half"}, {"textures": {"t": {"target": "half"}}}]
        scene = {"size": [1, 1], "shaders": {"fragment": brighten}, "targets": {"half": {}}, "passes": passes}
        self.assertPixels(self.render(scene, "--texture", "t=t.png"), [255, 128, 128, 255])
        self.write("s.json", {**scene, "passes": passes[1:]})
        self.assertIn('this image is not used: "t" samples a target',
                      self.glshot("render", "s.json", "--texture", "t=t.png").stderr)


class Options(ProcessTest):
    def test_fit_is_the_same_with_a_second_size(self):
        self.write("s.json", {"size": [64, 64], "scissor": [0, 0, 32, 32], "variants": {"a": {}, "b": {}},
                              "shaders": {"fragment": ["void main() { gl_FragColor = vec4(1); }"]}})
        self.glshot("render", "s.json", "--size", "64x64", "--size", "128x64", "--fit", "32x32", "-o", "both/")
        for size, fitted in [("64x64", "32x32"), ("128x64", "32x16")]:
            self.glshot("render", "s.json", "--size", size, "--fit", "32x32", "-o", "one/", "--resume")
            self.assertPixels(self.pixels(f"both/s_b_{fitted}.png"), self.pixels("one/s_b.png"))

    def test_a_files_name_never_becomes_a_folder(self):
        self.write("one/a.json", flat("#f00"))
        self.glshot("render", "one", "-o", "a.png")
        self.assertEqual(self.colour("a.png"), RED)
        self.write("b.json", flat("#f00"))
        for args in [("render", "one", "b.json", "-o", "x.mp4"), ("render", "one", "b.json", "-o", "x.PNG"),
                     ("diff", ".", ".", "-o", "x.png"), ("verify", "one", "--golden", "x.png", "--update")]:
            self.assertIn("is named like a file", self.glshot(*args, status=2).stderr)
        self.assertEqual(sorted(os.listdir(self.dir)), ["a.png", "b.json", "one"])

    def test_a_gif_lasts_as_long_as_its_frames(self):
        for frames, fps, count in [(60, 60, 50), (30, 150, 10), (12, 24, 12)]:
            self.glshot("render", self.write("s.json", counting(frames, fps=fps)), "-o", "a.gif")
            with Image.open(self.dir / "a.gif") as gif:
                lengths = [gif.seek(index) or gif.info["duration"] for index in range(gif.n_frames)]
            self.assertEqual(len(lengths), count)
            self.assertAlmostEqual(sum(lengths), 1000 * frames / fps, delta=10)

    def test_an_option_with_no_effect_is_named(self):
        self.write("s.json", flat("#f00"))
        for option in [("--quality", 5), ("--format", "jpg"), ("-I", "nowhere")]:
            self.assertRegex(self.glshot("render", "s.json", "-o", "a.png", *option).stderr,
                             f"^glshot: warning: {option[0]}.* has no effect")

    def test_hints_are_true(self):
        self.assertNotIn("install", self.refusal(flat("#f00"), "--device", 99, status=3))
        self.assertNotIn("mesh", self.refusal({"text": 1}))
        self.assertNotIn("did you mean", self.refusal({"label": 1}))
        self.assertIn('did you mean "mesh"', self.refusal({"mehs": 1}))
        self.glshot(*self.glshot("init", "--", "-demo").stdout.split("glshot ")[-1].split())


class UsersFiles(ProcessTest):
    def test_a_chosen_name_replaces_only_what_glshot_wrote(self):
        self.write("lib/a.json", counting(2))
        self.write("lib/b.json", flat("#f00"))
        self.write("lib/a_0001.png", Image.new("RGB", (1, 1)))
        before = self.contents("lib")
        for args in [("lib", "-o", "lib"), ("lib/a.json", "-o", "lib/a.png")]:
            self.assertIn('"lib/a_0001.png" lies among the inputs', self.glshot("render", *args, status=2).stderr)
        self.assertEqual(self.contents("lib"), {**before, "b.png": self.contents("lib")["b.png"]})
        for _ in range(2):
            self.glshot("render", "lib/b.json", "-o", "lib")
            self.glshot("render", "lib/b.json", "-o", "lib", "--format", "gif")
        self.glshot("render", "lib/b.json", "-o", "lib/a_0001.png")
        self.write("out/b.png", Image.new("RGB", (1, 1)))
        self.glshot("render", "lib/b.json", "-o", "out")

    def test_also_through_a_link_in_a_batch_and_under_watch(self):
        self.write("lib/a.json", flat("#f00"))
        self.write("other/a.json", flat("#f00"))
        self.write("lib/a.png", Image.new("RGB", (1, 1), "blue"))
        (self.dir / "out").mkdir()
        os.symlink("../lib/a.png", self.dir / "out/a.png")
        self.glshot("render", "lib", "-o", "out", status=2)
        jobs = '{"scene": "lib/a.json", "output": "first.png"}\n{"scene": "other/a.json"}\n'
        self.glshot("batch", "-o", "lib", input=jobs, status=2)
        receive = self.listen(self.start("render", "lib", "-o", "lib", "--watch", "--json"))
        self.assertEqual([receive()["status"], self.colour("lib/a.png")], ["error", BLUE])
        (self.dir / "lib/a.png").unlink()
        self.wait_for(lambda: receive()["status"] == "ok")

    def test_a_replaced_file_keeps_its_mode(self):
        self.write("s.json", flat("#f00"))
        for name, mode in [("a.png", 0o600), ("a.gif", 0o664), ("a.jpg", 0o444)]:
            (self.dir / self.write(name, "old")).chmod(mode)
            self.glshot("render", "s.json", "-o", name)
            self.assertEqual(stat.S_IMODE((self.dir / name).stat().st_mode), mode)

    def test_resume_leaves_the_file_of_a_live_run(self):
        self.start("render", self.write("slow.json", RUNAWAY), "-o", "out/a.gif", "--jobs", 1)
        unfinished = self.wait_for(lambda: self.files("out"))
        self.glshot("render", self.write("s.json", flat("#f00")), "-o", "out/a.gif", "--resume")
        self.assertEqual(self.files("out"), [*unfinished, "a.gif"])


class Pipes(ProcessTest):
    def test_every_worker_gets_the_same_bytes(self):
        for colour in ["#f00", "#0f0"]:
            scene = (self.dir / self.write("s.json", flat(colour, frames=70))).read_text()
            self.glshot("render", "/dev/stdin", "-o", "a.png", "--resume", "--jobs", 2, input=scene)
        self.assertEqual([self.colour("a_0000.png"), self.colour("a_0069.png")], [GREEN, GREEN])

    def test_a_texture(self):
        image = (self.dir / self.write("t.png", Image.new("RGB", (2, 2), "blue"))).read_bytes()
        self.write("s.json", {"size": "u_tex0", "shaders": {"fragment": [COPY]}})
        self.assertPixels(self.render("s.json", "--texture", "u_tex0=/dev/stdin", input=image, text=False), BLUE)

    def test_one_that_stays_empty_times_out_alone(self):
        os.mkfifo(self.dir / "a.json")
        self.write("b.json", flat("#f00"))
        result = self.glshot("check", "a.json", "b.json", "--timeout", 3, "--json", status=3)
        self.assertEqual([answer["status"] for answer in answers(result)], ["error", "ok"])


class Waiting(ProcessTest):
    def test_a_long_wait_is_explained(self):
        os.mkfifo(self.dir / "stalled.glsl")
        self.write("a.json", {"extends": "stalled.glsl"})
        waits = [(self.start(*args, stdout=subprocess.DEVNULL, text=True), text) for args, text in [
            (["check", "a.json"], "its files to load; --timeout ends the wait at 300 s"),
            (["verify", "a.json", "--timeout", 0], "its files to load; nothing ends the wait unless --timeout"),
            (["render", "stalled.glsl"], "something to write to this pipe")]]
        for process, text in waits:
            self.assertIn(f"still waiting after 20 s for {text}", process.stderr.readline())
