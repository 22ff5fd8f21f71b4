"""glshot verify: verdicts, expectations and the life of a golden."""
import json
import os
import shutil
import xml.etree.ElementTree as ElementTree

from PIL import Image

from harness import GlshotTest
from scenes import counter

RED, BLUE = [1, 0, 0, 1], [0, 0, 1, 1]
# Red is 51 times the frame's number.
COUNTER = {"fragment": ["uniform int u_frame;", "void main() { gl_FragColor = vec4(float(u_frame) * 0.2, 0, 0, 1); }"]}


def flat(color=RED, **keys):
    return {"size": [8, 8], "clear": color, **keys}


class VerifyTest(GlshotTest):
    def verify(self, *args, **options):
        return self.glshot("verify", *args, **options)

    def goldens(self, folder="golden"):
        root = self.dir / folder
        return {str(path.relative_to(root)): path.read_bytes() for path in root.rglob("*") if path.is_file()}


class Verdicts(VerifyTest):
    def test_a_missing_golden_fails_and_nothing_is_written(self):
        result = self.verify(self.write("a.json", flat()), status=1)
        self.assertRegex(result.stdout, r"^missing a: there is no golden golden/a.png; --update writes it\n"
                                        r"0 passed, 1 missing in [\d.]+ s\n$")
        self.assertEqual(os.listdir(self.dir), ["a.json"])

    def test_another_tools_golden_passes_and_one_level_fails(self):
        self.write("a.json", flat())
        golden = Image.new("RGB", (8, 8), (255, 0, 0))
        self.write("golden/a.png", golden)
        self.assertEqual(self.verify("a.json").stderr, "")
        golden.putpixel((3, 5), (254, 0, 0))
        self.write("golden/a.png", golden)
        line = json.loads(self.verify("a.json", "--json", status=1).stdout)
        self.assertEqual([line[key] for key in ("status", "differingPixels", "maxDifference")], ["mismatch", 1, 1])
        for forgiving in (["--tolerance", 1], ["--max-pixels", 1], ["--max-pixels", "2%"], ["--ignore", "3,5,1,1"],
                          ["--max-flip", 0.01]):
            self.verify("a.json", *forgiving)
        for strict in (["--max-pixels", "1%"], ["--ignore", "3,2,1,1"], ["--ignore-edges"]):
            self.verify("a.json", *strict, status=1)
        self.write("a.json", flat(tolerance={"levels": 1}))
        self.verify("a.json")
        self.verify("a.json", "--tolerance", 0, status=1)

    def test_sizes_must_agree(self):
        self.write("golden/a.png", Image.new("RGB", (8, 9), (255, 0, 0)))
        result = self.verify(self.write("a.json", flat()), "--max-pixels", "100%", status=1)
        self.assertIn("8x9", result.stdout)
        self.assertIn("8x8", result.stdout)

    def test_a_damaged_golden_is_an_error_and_is_not_replaced(self):
        self.verify(self.write("a.json", flat()), "--update")
        for content in (self.goldens()["a.png"][:60], b"version https://git-lfs.github.com/spec/v1\n"):
            self.write("golden/a.png", content)
            self.assertIn("golden/a.png", self.verify("a.json", "--update", status=2).stderr)
            self.assertEqual(self.goldens(), {"a.png": content})

    def test_an_invisible_picture_is_an_error(self):
        self.write("a.frag", "void main() { gl_FragColor = vec4(1, 0, 0, 0); }")
        self.assertIn('"opaque"', self.verify("a.frag", "--size", "8x8", "--update", status=2).stderr)
        self.assertEqual(self.goldens(), {})
        self.verify("a.frag", "--size", "8x8", "--update", "--opaque")

    def test_a_mismatch_names_another_renderer(self):
        self.verify(self.write("a.json", flat()), "--update")
        self.write("a.json", flat(BLUE))
        self.assertNotIn("renderer", self.verify("a.json", "--device", "software", status=1).stdout)
        result = self.verify("a.json", "--device", "software", env={"GALLIUM_DRIVER": "softpipe"}, status=1)
        self.assertRegex(result.stdout, 'drawn by the renderer ".+", and this by "softpipe"')

    def test_a_run_that_checks_nothing_is_refused_but_an_empty_shard_is_not(self):
        self.write("a.json", flat(golden=False))
        line = json.loads(self.verify("a.json", "--json", "--junit", "r.xml", status=2).stdout)
        self.assertRegex(line["error"], "^a.json: error: nothing to check")
        self.assertEqual(ElementTree.parse(self.dir / "r.xml").getroot().get("errors"), "1")
        self.assertIn("nothing to check", self.verify("a.json", "--shard", "1/2", status=2).stderr)
        self.verify(self.write("a.json", flat()), "--update")
        for index in range(3):
            self.verify("a.json", "--shard", f"{index}/3")
        self.assertIn("--only b: no scene has", self.verify("a.json", "--only", "b", status=2).stderr)

    def test_a_scene_with_nothing_to_check_is_still_compiled(self):
        self.verify(self.write("s/a.json", flat()), "--update")
        self.write("s/b.json", flat(golden=False))
        self.assertIn("1 passed, 1 with nothing to check", self.verify("s").stdout)
        self.write("s/b.json", flat(golden=False, shaders={"fragment": ["void main() { oops; }"]}))
        self.verify("s", status=2)

    def test_only_listed_frames_have_goldens(self):
        self.verify(self.write("a.json", flat(shaders=COUNTER, frames=4, golden=[1, 3])), "--update")
        self.assertEqual(sorted(self.goldens()), ["a_0001.png", "a_0003.png"])
        self.assertPixels(self.pixels("golden/a_0003.png"), [153, 0, 0, 255])

    def test_junit_holds_every_outcome_as_text(self):
        odd = "<b>&\"'\x01 é"
        for name in ("same", odd):
            self.write(f"s/{name}.json", flat())
        self.verify("s", "--update")
        self.write(f"s/{odd}.json", flat(BLUE))
        self.write("s/new.json", flat())
        self.write("s/broken.json", '{"size": ]]>')
        self.write("s/idle.json", flat(golden=False))
        self.verify("s", "--junit", "out/r.xml", status=2)
        suite = ElementTree.parse(self.dir / "out/r.xml").find("testsuite")
        self.assertEqual([suite.get(key) for key in ("tests", "failures", "errors", "skipped")], ["5", "2", "1", "1"])
        self.assertEqual({case.get("name"): [child.tag for child in case] for case in suite},
                         {odd.replace("\x01", "\ufffd"): ["failure"], "same": [], "new": ["failure"],
                          "broken": ["error"], "idle": ["skipped"]})
        self.assertIn("]]>", suite.find("*/error").text)
        self.verify("s", "--junit", "s/same.json", status=2)
        self.assertEqual(json.loads((self.dir / "s/same.json").read_text()), flat())

    def test_junit_with_its_file_forgotten_replaces_no_scene(self):
        a, b = self.write("a.json", flat()), self.write("b.json", flat())
        for name in (a, "-"):
            self.assertIn("expected the name of an XML file", self.verify("--junit", name, b, status=2).stderr)
        self.assertEqual(json.loads((self.dir / a).read_text()), flat())

    def test_a_refused_run_leaves_no_earlier_report(self):
        run = [self.write("a.json", flat()), "--junit", "r.xml", "--report", "report"]
        reports = [self.dir / "r.xml", self.dir / "report/index.html"]
        for wrong in (["--sise"], ["--size", "0x0"], ["--prune", "--frames", 2], ["--only", "b"]):
            self.verify(*run, "--update")
            self.verify(*run, "--help")
            self.assertEqual([path.exists() for path in reports], [True, True])
            self.verify(*run, *wrong, status=2)
            self.assertEqual([path.exists() for path in reports], [False, False], wrong)
        for path in reports:
            path.write_text("mine")
        self.verify(*run, "--sise", status=2)
        self.assertEqual([path.read_text() for path in reports], ["mine", "mine"])


class Expectations(VerifyTest):
    def expect(self, scene, *checks, status=0, args=()):
        result = self.verify(self.write("a.json", {**scene, "golden": False, "expect": checks}), *args, status=status)
        return result.stdout + result.stderr

    def test_pixels_count_from_the_top_left(self):
        scene = flat(shaders={"fragment": ["void main() { gl_FragColor = vec4(0, gl_FragCoord.y > 6., 0, 1); }"]})
        self.expect(scene, {"rect": [0, 0, 8, 2], "color": "#00ff00"}, {"pixel": [7, 7], "color": [0, 0, 0]})
        self.assertRegex(self.expect(scene, {"rect": [1, 0, 4, 3], "color": "#00ff00"}, status=1),
                         r"a.json:\d+:\d+: expect failed: pixel \(1, 2\) is \(0, 0, 0, 255\), "
                         r"expected \(0, 255, 0, 255\) within 1; 4 of 12 pixels differ")

    def test_tolerance_is_one_level(self):
        scene = flat("#646464")
        self.expect(scene, {"pixel": [0, 0], "color": "#656464"})
        self.expect(scene, {"pixel": [0, 0], "color": "#666464"}, status=1)
        self.expect(scene, {"pixel": [0, 0], "color": "#666464", "tolerance": 2})
        self.expect(scene, {"pixel": [0, 0], "color": "#656464", "tolerance": 0}, status=1)
        self.expect(scene, {"pixel": [0, 0], "color": "#646464f0"}, status=1)

    def test_frames(self):
        scene = flat(shaders=COUNTER, frames=3)
        checks = {"pixel": [0, 0], "color": [0.4, 0, 0]}, {"pixel": [0, 0], "color": [0.2, 0, 0], "frame": 1}
        self.expect(scene, *checks)
        for index in range(3):
            self.expect(scene, *checks, args=["--shard", f"{index}/3"])
        self.assertIn("frame 1 is never drawn", self.expect(scene, *checks, args=["--first-frame", 2], status=2))
        self.expect(scene, {"pixel": [8, 0], "color": RED}, status=2)

    def test_buffers(self):
        scene = flat(buffers={"f": {"type": "float", "data": [1, 2.5, 3]}, "i": {"type": "int", "data": [7, -8]}})
        self.expect(scene, {"buffer": "f", "type": "float", "offset": 4, "values": [2.503, 3]},
                    {"buffer": "i", "type": "int", "values": [7, -8]},
                    {"buffer": "i", "type": "int", "values": [8], "tolerance": 1})
        self.assertIn('buffer "f" holds (2.5, 3) from byte 4, expected (2.505, 3) within 0.00392; 1 of 2 values differ',
                      self.expect(scene, {"buffer": "f", "type": "float", "offset": 4, "values": [2.505, 3]}, status=1))
        self.expect(scene, {"buffer": "i", "type": "int", "values": [8]}, status=1)

    def test_not_a_number_never_passes(self):
        scene = flat(buffers={"b": {"type": "uint", "data": [0x7FC00000]}})
        self.expect(scene, {"buffer": "b", "type": "float", "values": [0], "tolerance": 200}, status=1)

    def test_targets(self):
        def scene(format, kind, value):
            shader = ["#version 300 es", f"out {kind} c;", f"void main() {{ c = {kind}({value}); }}"]
            return {"size": [4, 4], "targets": {"t": {"format": format}},
                    "passes": [{"target": "t", "shaders": {"fragment": shader}}]}

        def at(*values):
            return {"target": "t", "pixel": [1, 0], "values": values}

        floats = scene("rgba32f", "vec4", "gl_FragCoord.xy, -7, 1000")
        self.expect(floats, at(1.5, 3.5, -7, 1000))
        self.assertIn('pixel (1, 0) of target "t" is (1.5, 3.5, -7, 1000), expected (1.5, 3.51, -7, 1000)',
                      self.expect(floats, at(1.5, 3.51, -7, 1000), status=1))
        self.expect(scene("r32ui", "uvec4", "70000"), at(70000))
        self.expect(scene("r32ui", "uvec4", "70000"), at(70001), status=1)
        self.expect(scene("rg8", "vec4", "0.2"), at(52, 51))
        self.expect(scene("rg8", "vec4", "0.2"), at(53, 51), status=1)


class Updating(VerifyTest):
    def test_only_missing_and_failing_goldens_are_written(self):
        for name in ("near", "far", "new"):
            self.write(f"s/{name}.json", flat(tolerance={"levels": 2}))
        self.write("golden/near.png", Image.new("RGB", (8, 8), (254, 0, 0)))
        self.write("golden/far.png", Image.new("RGB", (8, 8), (200, 0, 0)))
        before = self.goldens()
        (self.dir / "tmp").mkdir()
        result = self.verify("s", "--update", "--json", env={"TMPDIR": str(self.dir / "tmp")})
        self.assertEqual([(line["status"], line["outputs"]) for line in map(json.loads, result.stdout.splitlines())],
                         [("ok", ["golden/far.png"]), ("ok", []), ("ok", ["golden/new.png"])])
        self.assertEqual(self.goldens()["near.png"], before["near.png"])
        self.assertPixels(self.pixels("golden/far.png"), [255, 0, 0, 255])
        self.assertEqual(os.listdir(self.dir / "tmp"), [])

    def test_a_failed_expect_in_the_last_frame_stops_every_frame(self):
        self.write("s/a.json", flat(shaders=COUNTER, frames=70, expect=[{"pixel": [0, 0], "color": BLUE}]))
        self.write("s/b.json", flat())
        self.assertIn("not updated", self.verify("s", "--update", "--jobs", 2, status=1).stdout)
        self.verify("s", "--update", "--shard", "0/2", status=1)
        self.assertEqual(list(self.goldens()), ["b.png"])

    def test_an_error_in_one_variant_stops_the_others(self):
        self.write("a.json", flat(variants={"good": {}, "bad": {"shaders": {"fragment": ["void main() { oops; }"]}}}))
        self.verify("a.json", "--update", status=2)
        self.assertEqual(self.goldens(), {})

    def test_shards_update_their_own_frames_and_call_none_unclaimed(self):
        self.write("s/a.json", flat(shaders=COUNTER, frames=4, expect=[{"pixel": [0, 0], "color": [0.6, 0, 0]}]))
        for index in range(2):
            self.assertNotIn("unclaimed", self.verify("s", "--update", "--shard", f"{index}/2").stdout)
            self.assertEqual(len(self.goldens()), 2 * index + 2)
        self.verify("s")

    def test_a_shard_has_its_timeout_for_each_frame_that_an_expect_needs(self):
        scene = counter() | {"frames": 20000, "golden": [0], "expect": [{"pixel": [0, 0], "color": RED}]}
        self.verify(self.write("a.json", scene), "--update", "--shard", "0/2", "--timeout", 2)
        self.assertEqual(list(self.goldens()), ["a_0000.png"])

    def test_another_scenes_golden_is_safe_while_that_scene_exists(self):
        self.verify(self.write("one/a.json", flat()), "--update")
        before = self.goldens()
        result = self.verify(self.write("two/a.json", flat(BLUE)), "--update", status=2)
        self.assertIn("golden/a.png is the golden of another scene, one/a.json", result.stderr)
        self.verify("a.json", "--golden", "../golden", "--update", cwd=self.dir / "two", status=2)
        self.verify("one/a.json", "two/a.json", "--update", status=2)
        self.assertEqual(self.goldens(), before)
        (self.dir / "one/a.json").unlink()
        self.verify("two/a.json", "--update")

    def test_a_golden_that_is_a_texture_is_not_replaced(self):
        self.write("golden/a.png", Image.new("RGB", (2, 2)))
        shader = ["uniform sampler2D t;", "void main() { gl_FragColor = texture2D(t, vec2(0)); }"]
        self.write("a.json", flat(shaders={"fragment": shader}, textures={"t": "golden/a.png"}))
        self.verify("a.json", "--update", status=2)
        self.assertEqual(self.pixels("golden/a.png").shape, (2, 2, 4))

    def test_one_scene_of_a_suite_keeps_its_golden(self):
        self.write("s/deep/b.json", flat(variants={"x": {}, "y": {}}))
        self.verify("s", "--update")
        self.verify("s/deep/b.json")
        self.verify("s", "--match", "deep/b.json")
        self.write("s/deep/b.json", flat(BLUE, variants={"x": {}, "y": {}}))
        self.verify("s/deep/b.json", "--update")
        self.assertEqual(sorted(self.goldens()), ["deep/b_x.png", "deep/b_y.png"])
        self.verify("s")


class Pruning(VerifyTest):
    def setUp(self):
        super().setUp()
        self.write("s/frames.json", flat(frames=3))
        self.write("s/variants.json", flat(variants={"x": {}, "y": {}}))
        self.write("s/gone.json", flat())
        self.verify("s", "--update")
        (self.dir / "s/gone.json").unlink()

    def pruned(self, *args, **options):
        before = set(self.goldens())
        self.verify(*args, "--prune", **options)
        return sorted(before - set(self.goldens()))

    def test_stale_goldens_are_listed_and_then_deleted(self):
        self.write("s/frames.json", flat(frames=2))
        self.write("s/variants.json", flat(variants={"x": {}}))
        self.write("golden/foreign.png", Image.new("RGB", (1, 1)))
        listed = [line.split()[1] for line in self.verify("s").stdout.splitlines() if line.startswith("unclaimed")]
        self.assertEqual(listed, [f"golden/{name}.png:" for name in ("foreign", "frames_0002", "gone", "variants_y")])
        self.assertEqual(self.pruned("s"), ["frames_0002.png", "gone.png", "variants_y.png"])

    def test_goldens_of_other_runs_are_kept(self):
        self.verify(self.write("elsewhere/c.json", flat()), "--update")
        self.verify("s", "--update", "--size", "4x4", "--size", "2x2")
        self.verify("s", "--update", "--frames", 4)
        self.verify("s", "--update", "--golden", "golden/second-driver")
        shutil.copy(self.dir / "golden/variants_x.png", self.dir / "golden/backup.png")
        self.assertEqual(self.pruned("s"), ["gone.png"])
        self.assertEqual(self.pruned("s/frames.json"), [])

    def test_a_run_of_fewer_frames_does_not_call_the_others_stale(self):
        self.assertNotIn("frames_0002", self.verify("s", "--match", "frames.json", "--frames", 2).stdout)

    def test_moved_scenes_are_not_taken_for_deleted_ones(self):
        (self.dir / "s").rename(self.dir / "moved")
        self.assertEqual(self.pruned("moved/frames.json"), [])
        self.assertEqual(self.pruned("moved"), ["gone.png"])

    def test_refusals(self):
        for option in (["--size", "8x8"], ["--frames", 1], ["--first-frame", 1], ["--shard", "0/2"],
                       ["--match", "frames.json"], ["--scale", 2], ["--only", "frames_0000"]):
            self.assertEqual(self.pruned("s", *option, status=2), [])
        self.write("s/frames.json", "{")
        self.assertEqual(self.pruned("s", status=2), [])
