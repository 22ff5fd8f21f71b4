"""Which files a run reads and writes: folders, names, collisions, shards and --resume."""
import io
import os

from PIL import Image

from processes import COPY, COUNTER, NOISE, TINTED, ProcessTest, answers, counting, flat

RED = [255, 0, 0, 255]
GREEN = [0, 255, 0, 255]


class NameTest(ProcessTest):
    def test_the_table_of_outputs(self):
        self.write("in/s.json", counting(1))
        for output, one, two in [
            ([], ["s.png"], ["s_0007.png", "s_0008.png"]),
            (["-o", "out/"], ["out/s.png"], ["out/s_0007.png", "out/s_0008.png"]),
            (["-o", "new/deep/a.PNG"], ["new/deep/a.PNG"], ["new/deep/a_0007.PNG", "new/deep/a_0008.PNG"]),
            (["-o", "f%03d.png"], ["f007.png"], ["f007.png", "f008.png"]),
            (["-o", "g%010d.png"], ["g0000000007.png"], ["g0000000007.png", "g0000000008.png"]),
            (["-o", "a%20d%2d.png"], ["a%20d07.png"], ["a%20d07.png", "a%20d08.png"]),
            (["-o", "50%done %s.bmp"], ["50%done %s.bmp"], ["50%done %s_0007.bmp", "50%done %s_0008.bmp"]),
            (["-o", "%d", "--format", "TGA"], ["%d/s.tga"], ["%d/s_0007.tga", "%d/s_0008.tga"]),
        ]:
            for frames, names in enumerate([one, two], 1):
                with self.subTest(output=output, frames=frames):
                    result = self.glshot("render", "in/s.json", "--first-frame", 7, "--frames", frames, "--json",
                                         *output)
                    self.assertEqual(answers(result),
                                     [{"input": "in/s.json", "status": "ok", "outputs": names, "diagnostics": []}])
                    self.assertEqual([self.colour(name)[0] for name in names], [7, 8][:frames])
                    self.assertEqual(result.stderr, "")

    def test_variants_and_sizes_add_to_the_name(self):
        self.write("s.json", flat("#000000", variants={"r": {"clear": "#ff0000"}, "g": {"clear": "#00ff00"}}))
        result = self.glshot("render", "s.json", "--size", "2x3", "--size", "5X4", "-o", "a.png", "--json")
        self.assertEqual(answers(result)[0]["outputs"], ["a_r_2x3.png", "a_r_5x4.png", "a_g_2x3.png", "a_g_5x4.png"])
        self.assertEqual((self.pixels("a_g_5x4.png").shape, self.colour("a_g_5x4.png")), ((4, 5, 4), GREEN))

    def test_a_bad_variant_stops_no_other(self):
        self.write("s.json", flat("#ff0000", variants={"bad": {"size": [0, 1]}, "good": {}}))
        self.assertIn("in the variant s_bad", self.glshot("render", "s.json", "-o", "out/", status=2).stderr)
        self.assertEqual(self.files("out"), ["s_good.png"])

    def test_an_unknown_extension_is_refused(self):
        self.write("s.json", flat("#ff0000"))
        self.assertIn('cannot write "a.tiff": use .png',
                      self.glshot("render", "s.json", "-o", "a.tiff", status=2).stderr)

    def test_bit_depths(self):
        self.write("s.json", flat([0.25, 0, 0]))
        self.glshot("render", "s.json", "--bits", 16)
        self.assertEqual((self.dir / "s.png").read_bytes()[24], 16)
        self.assertEqual(self.glshot("render", "s.json", "--bits", 16, "-o", "a.jpg", status=2).stderr,
                         "s.json: error: --bits 16 is for PNG, and jpg holds 8 bits\n")

    def test_an_invisible_picture_gets_one_warning(self):
        self.write("s.frag", "void main() { gl_FragColor = vec4(1.0, 0.0, 0.0, 0.0); }")
        warning = self.glshot("render", "s.frag", "--size", "4x4", "--frames", 3).stderr
        self.assertRegex(warning, r"\As.frag: warning: s_0000 holds colour but is wholly transparent; .*--opaque\n\Z")
        self.assertEqual(self.glshot("render", "s.frag", "--size", "4x4", "--opaque").stderr, "")

    def test_a_pipe_gets_frames_in_order(self):
        self.write("a.json", counting(70))
        self.write("b.json", flat("#00ff00"))
        raw = self.glshot("render", "a.json", "b.json", "-o", "-", "--format", "raw", "--jobs", 3, text=False).stdout
        self.assertEqual(raw, b"".join(bytes([k, 0, 0, 255]) * 16 for k in range(70)) + bytes(GREEN) * 16)
        files = self.glshot("render", "a.json", "-o", "-", text=False).stdout.split(b"\x89PNG")[1:]
        self.assertEqual([Image.open(io.BytesIO(b"\x89PNG" + file)).getpixel((0, 0))[0] for file in files],
                         [*range(70)])

    def test_raw_rows_come_top_first(self):
        self.write("s.frag", "void main() { gl_FragColor = vec4(floor(gl_FragCoord.y), 0.0, 0.0, 1.0); }")
        raw = self.glshot("render", "s.frag", "--size", "1x2", "-o", "-", "--format", "raw", text=False).stdout
        self.assertEqual(list(raw), RED + [0, 0, 0, 255])


class FolderTest(ProcessTest):
    def inputs(self, *args, **options):
        return [answer["input"] for answer in answers(self.glshot("check", *args, "--json", **options))]

    def test_a_folder_stands_for_its_scenes_in_order(self):
        for name in ["z.json", "B.JSON", "deep/50% é 图.json", "_base.json", "x.schema.json", "._z.json"]:
            self.write(f"in/{name}", flat("#ff0000"))
        os.symlink("..", self.dir / "in/deep/loop")
        os.symlink("..", self.dir / "in/up")
        self.write("elsewhere/far.json", flat("#ff0000"))
        os.symlink("../elsewhere", self.dir / "in/link")
        self.assertEqual(self.inputs("in"), ["in/B.JSON", "in/deep/50% é 图.json", "in/link/far.json", "in/z.json"])
        self.glshot("render", "in/", "-o", "out")
        self.assertEqual(self.files("out"), ["B.png", "deep/50% é 图.png", "link/far.png", "z.png"])

    def test_match_selects_by_name_or_path(self):
        for name in ["b.json", "deep/b.json", "deep/_base.json"]:
            self.write(f"in/{name}", flat("#ff0000"))
        self.write("in/deep/c.FRAG", COUNTER)
        self.assertEqual(self.inputs("in", "--match", "b.json"), ["in/b.json", "in/deep/b.json"])
        self.assertEqual(self.inputs("in", "--match", "deep/*.json"), ["in/deep/b.json"])
        self.assertEqual(self.inputs("in", "--match", "*.frag"), ["in/deep/c.FRAG"])
        self.assertEqual(self.glshot("check", "in", "--match", "*.glb", status=2).stderr,
                         'in: error: no input in the folder matches "*.glb"\n')
        for pattern, hint in [("in/b.json", "a path starts inside the folder"), ("*.{obj,stl}", "give --match once")]:
            self.assertIn(hint, self.glshot("check", "in", "--match", pattern, status=2).stderr)

    def test_a_named_pipe_in_a_folder_is_passed_over(self):
        self.write("in/a.json", flat("#ff0000"))
        os.mkfifo(self.dir / "in/pipe.json")
        self.assertEqual(self.inputs("in"), ["in/a.json"])

    def test_the_summary_counts_unused_shaders(self):
        self.write("in/s.json", {"size": [4, 4], "shaders": {"fragment": "used.frag"}})
        for name in ["used.frag", "idle.frag", "idle.glsl"]:
            self.write(f"in/{name}", COUNTER)
        self.assertRegex(self.glshot("render", "in").stdout, r"\Ain/s.json -> s.png\n1 input rendered in [\d.]+ s; "
                                                             r"2 shaders or meshes in the folders were not used\n\Z")
        self.assertIn("; 1 shader or mesh in", self.glshot("check", "in", "--match", "*.frag").stdout)

    def test_a_folder_without_scenes_is_nothing_to_do(self):
        for name in ["a.glsl", "b.stl"]:
            self.write(f"in/{name}", "")
        self.assertEqual(self.glshot("render", "in", status=2).stderr, "in: error: the folder holds no scene; "
                         "choose its shaders or meshes with --match, as in --match '*.stl'\n")

    def test_one_bad_input_stops_no_other(self):
        self.write("in/a.json", "{")
        self.write("in/c.json", flat("#ff0000"))
        os.symlink("b.json", self.dir / "in/b.json")
        result = self.glshot("render", "in", "gone.json", "--json", status=2)
        self.assertEqual([(answer["status"], answer["outputs"], "error" in answer) for answer in answers(result)],
                         [("error", [], True), ("error", [], True), ("ok", ["c.png"], False), ("error", [], True)])

    def test_json_is_valid_for_any_file_name(self):
        self.write('in/"quoted"\n.json', flat("#ff0000"))
        self.write(os.fsdecode(b"in/caf\xe9.json"), flat("#ff0000"))
        self.assertEqual(self.inputs("in"), ['in/"quoted"\n.json', "in/caf\ufffd.json"])

    def test_a_filter_runs_over_a_folder_of_photographs(self):
        self.write("copy.json", {"size": "u_tex0", "shaders": {"fragment": [COPY]}})
        self.write("photos/cat.PNG", Image.new("RGB", (8, 4), "red"))
        self.write("photos/more/dog.bmp", Image.new("RGB", (2, 3), "lime"))
        self.write("photos/broken.png", "no picture")
        self.write("photos/notes.txt", "passed over")
        self.glshot("render", "copy.json", "--texture", "u_tex0=photos", "--fit", "4x4", "-o", "out", status=2)
        names = self.files("out")
        self.assertEqual({name: (self.pixels(f"out/{name}").shape, self.colour(f"out/{name}")) for name in names},
                         {"copy/cat.png": ((2, 4, 4), RED), "copy/more/dog.png": ((3, 2, 4), GREEN)})


class CollisionTest(ProcessTest):
    def test_two_inputs_may_not_write_one_path(self):
        for name in ["first.json", "a/s.json", "b/s.json"]:
            self.write(name, flat("#ff0000"))
        result = self.glshot("render", "first.json", "a/s.json", "b/s.json", "-o", "out", "--json", status=2)
        self.assertEqual(result.stderr.splitlines(),
                         [f'{name}/s.json: error: a/s.json and b/s.json would both write "out/s.png"; '
                          "give them different names" for name in "ab"])
        self.assertEqual([answer["status"] for answer in answers(result)], ["ok", "error", "error"])
        self.assertEqual(self.files("out"), ["first.png"])

    def test_a_frame_may_not_meet_another_name_even_in_another_shard(self):
        self.write("s.json", counting(3))
        self.write("s_0002.json", flat("#ff0000"))
        self.assertIn('both write "s_0002.png"',
                      self.glshot("render", "s.json", "s_0002.json", "--shard", "0/4", status=2).stderr)

    def test_an_output_may_not_replace_what_is_read(self):
        self.write("art/t.png", Image.new("RGB", (2, 2), "red"))
        before = self.contents("art")
        self.write("s.json", {"size": [4, 4], "shaders": {"fragment": [COPY]}, "textures": {"u_tex0": "art/t.png"}})
        self.write("t.json", flat("#00ff00"))
        os.symlink("art", self.dir / "alias")
        os.symlink("art/t.png", self.dir / "link.png")
        for args in [("-o", "art/t.png"), ("-o", "alias/t.png"), ("-o", "link.png"), ("-o", "new/../art/t.png"),
                     ("-o", self.dir / "art/t.png"), ("t.json", "-o", "art")]:
            with self.subTest(args):
                self.assertIn("would replace a file that s.json reads",
                              self.glshot("render", "s.json", *args, status=2).stderr)
                self.assertEqual(self.contents("art")["t.png"], before["t.png"])


class SharingTest(ProcessTest):
    def setUp(self):
        super().setUp()
        self.write("in/noise.frag", NOISE)
        self.write("in/long.json", {"size": [8, 8], "frames": 70, "shaders": {"fragment": "noise.frag"}})
        self.write("in/trail.json", {"size": [4, 4], "frames": 70, "passes": [
            {"clear": False, "blend": "add", "shaders": {"fragment": [TINTED]}, "uniforms": {"tint": "#020000"}}]})
        self.write("in/one.json", flat("#ff0000", variants={"a": {}, "b": {"clear": "#00ff00"}}))

    def render_in(self, folder, *args):
        return answers(self.glshot("render", "in", "-o", folder, "--json", *args))

    def test_files_are_the_same_for_any_jobs_shard_or_range(self):
        self.render_in("one", "--jobs", 1)
        whole = self.contents("one")
        self.assertEqual((len(whole), self.colour("one/trail_0069.png")[0]), (142, 140))
        many = self.render_in("many", "--jobs", 4)
        self.assertEqual([name for answer in many for name in answer["outputs"]], [f"many/{name}" for name in whole])
        self.assertEqual(self.contents("many"), whole)

        shares = [sum(len(answer["outputs"]) for answer in self.render_in("shards", "--shard", f"{index}/3"))
                  for index in range(3)]
        self.assertEqual(shares, [48, 47, 47])
        self.assertEqual(self.contents("shards"), whole)

        self.glshot("render", self.dir / "in/trail.json", "--first-frame", 41, "--frames", 1, "-o", "alone.png")
        self.assertEqual((self.dir / "alone.png").read_bytes(), whole["trail_0041.png"])

    def test_each_of_several_sizes_equals_a_separate_run(self):
        self.write("t.png", Image.radial_gradient("L"))
        self.write("copy.frag", COPY)
        run = ["render", "copy.frag", "--texture", "u_tex0=t.png", "--frames", 2]
        self.glshot(*run, "--size", "31x17", "--size", "64x64", "-o", "both/a.png")
        for size in ["31x17", "64x64"]:
            self.glshot(*run, "--size", size, "-o", f"apart/a_{size}.png")
        self.assertEqual(self.contents("both"), self.contents("apart"))

    def test_an_empty_shard_is_no_error(self):
        self.assertEqual(self.glshot("render", "in/one.json", "--shard", "8/9", "--json").stdout, "")
        self.assertEqual(answers(self.glshot("render", "in/one.json", "--shard", "0/9", "--json"))[0]["outputs"],
                         ["one_a.png"])


class ResumeTest(ProcessTest):
    def redrawn(self, *args):
        def stamps():
            return {path.name: path.stat().st_ctime_ns for path in self.dir.glob("out/*")}
        before = stamps()
        self.glshot("render", "s.json", "-o", "out/", "--resume", *args)
        return sorted(name for name, stamp in stamps().items() if before.get(name) != stamp)

    def test_only_what_is_missing_or_damaged_is_redone(self):
        self.write("s.json", counting(5))
        self.glshot("render", "s.json", "-o", "out/")
        whole = self.contents("out")
        (self.dir / "out/s_0001.png").unlink()
        self.write("out/s_0003.png", whole["s_0003.png"][:-9])
        self.write("out/s_0004.png", whole["s_0000.png"])
        self.assertEqual(self.redrawn("--jobs", 3), ["s_0001.png", "s_0003.png", "s_0004.png"])
        self.assertEqual(self.contents("out"), whole)
        self.assertEqual(self.redrawn("--shard", "1/2"), [])
        self.assertEqual(self.redrawn("--frames", 6), ["s_0005.png"])

    def test_every_format_is_recognised_unless_it_is_damaged(self):
        self.write("s.json", counting(1))
        for extension in ["jpg", "bmp", "tga", "hdr", "exr", "mp4", "webm", "mov", "gif", "webp", "apng"]:
            self.assertEqual([self.redrawn("--format", extension) for _ in range(2)], [[f"s.{extension}"], []])
            whole = self.contents("out")[f"s.{extension}"]
            self.write(f"out/s.{extension}", whole[:20] + bytes([whole[20] ^ 1]) + whole[21:])
            self.assertEqual(self.redrawn("--format", extension), [f"s.{extension}"])

    def test_a_changed_source_or_option_is_redrawn(self):
        self.write("t.png", Image.new("RGB", (2, 2), "red"))
        self.write("u.png", Image.new("RGB", (2, 2), "blue"))
        self.write("gain.glsl", "uniform float gain;")
        self.write("s.frag", '#include "gain.glsl"\n' + COPY.replace("= texture2D", "= gain * texture2D"))
        scene = {"size": [4, 4], "shaders": {"fragment": "s.frag"}, "textures": {"u_tex0": "t.png"}}
        self.write("s.json", {**scene, "uniforms": {"gain": 1}})
        self.assertEqual([self.redrawn(), self.redrawn()], [["s.png"], []])
        for name, content in [("t.png", Image.new("RGB", (2, 2), "lime")), ("gain.glsl", "uniform highp float gain;"),
                              ("s.json", {**scene, "uniforms": {"gain": 2}})]:
            self.write(name, content)
            self.assertEqual(self.redrawn(), ["s.png"], name)
        options = []
        for option in [("--set", "gain=3"), ("--size", "5x5"), ("--time", 1), ("--fps", 7), ("-D", "A"), ("--opaque",),
                       ("--texture", "u_tex0=u.png"), ("--clear", "#123"), ("--samples", 4), ("--bits", 16),
                       ("--first-frame", 2), ("--compression", "small")]:
            options += option
            self.assertEqual(self.redrawn(*options), ["s.png"], option)
