"""--summary, the reports of diff, the hint at a shared cause, and the CI examples. GitHub's own parser reads the
Markdown."""
import os
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

from PIL import Image, PngImagePlugin

from harness import GLSHOT, ROOT, GlshotTest
from processes import COPY, flat

ODD_NAMES = ["@someone #1 www.example.com", "*a* _b_ <b>x [l](u) :smile: &amp; |", "`a`` \\", "``", " two\n\n# lines ",
             "\udcff$x$"]


def grey(level=100, size=(4, 4)):
    return Image.new("RGB", size, (level,) * 3)


class PullRequests(GlshotTest):
    def parsed(self, name="s.md"):
        html = subprocess.run(["cmark-gfm", "--unsafe", "-e", "autolink", "-e", "table", self.dir / name],
                              check=True, capture_output=True, text=True).stdout
        return ElementTree.fromstring(f"<body>{html}</body>")

    def lines(self, name="s.md"):
        return ["".join(item.itertext()) for item in self.parsed(name).iter() if item.tag in ("h3", "p", "li")]

    def test_every_report_counts_each_kind_of_failure(self):
        for name in ("same", "changed", "wide", "gone"):
            self.write(f"s/{name}.json", flat("#010101" if name == "gone" else "#646464"))
        self.glshot("verify", "s", "--update", "--summary", "new/folder/s.md")
        self.assertEqual(self.lines("new/folder/s.md")[:3], ["glshot verify: 4 updated", "Updated (4)", "changed"])
        (self.dir / "s/gone.json").unlink()
        self.write("s/changed.json", flat("#646467"))
        self.write("s/wide.json", flat("#646464", size=[8, 4]))
        self.write("s/new.json", flat("#ff0000"))
        self.write("s/wrong.json", '{"size": [1, 1], "golden": false, "expect": [{"pixel": [0, 0], "color": "#f00"}]}')
        self.write("s.md", "Earlier text")
        output = self.glshot("verify", "s", "--fail-on-unclaimed", "--summary", "s.md", "--junit", "r.xml", status=1)
        self.assertIn("\n1 passed, 4 failed, 1 missing in ", output.stdout)
        lines = self.lines()
        self.assertRegex(lines.pop(3), r"^wrong: s/wrong.json:1:\d+: expect failed: pixel \(0, 0\) is")
        self.assertEqual(lines, [
            "Earlier text", "glshot verify: 4 failed, 1 missing, 1 passed", "Failed an expect (1)",
            "Changed size (1)", "wide: 4x4 to 8x4", "Changed (1)", "changed: 16 pixels, by up to 3",
            "Unclaimed goldens (1)", "golden/gone.png", "Missing goldens (1)", "new"])
        suite = ElementTree.parse(self.dir / "r.xml").getroot()
        self.assertEqual((suite.get("tests"), suite.get("failures"), len(suite.findall(".//failure"))), ("6", "5", 5))
        self.assertIn("no scene has", suite.find(".//testcase[@name='golden/gone.png']/failure").text)

        self.glshot("verify", "s/same.json", "--shard", "0/2", "--json", "--summary", "s.md")
        self.assertEqual(self.lines()[-2:], ["new", "glshot verify --shard 0/2: 1 passed"])

    def test_names_and_messages_stay_text(self):
        for name in ODD_NAMES:
            self.write(f"s/{name}.json", "{")
        self.glshot("verify", "s", "--summary", "s.md", status=2, errors="replace")
        page = self.parsed()
        self.assertEqual({item.tag for item in page.iter()}, {"body", "h3", "p", "strong", "ul", "li", "code"})
        self.assertCountEqual([item[0].text for item in page.iter("li")],
                              [name.replace("\n", " ").replace("\udcff", "\ufffd") for name in ODD_NAMES])
        self.assertEqual({(item.text, item[0].tail, item[1].tail) for item in page.iter("li")}, {(None, ": ", None)})

    def test_ten_thousand_failures_stay_short(self):
        name = "é" * 110
        self.write(f"s/{name}.json", flat("#ff0000", size=[1, 1], frames=10000))
        self.write("s/z.json", "{")
        self.glshot("verify", "s", "--summary", "s.md", status=2)
        self.assertLess((self.dir / "s.md").stat().st_size, 4000)
        lines = self.lines()
        self.assertEqual(lines[:2] + lines[-1:],
                         ["glshot verify: 1 error, 10000 missing", "Errors (1)", "and 9990 more"])
        self.assertRegex(lines[-2], "^é+…é+_0009$")

    def test_no_input_and_no_other_report_is_added_to(self):
        self.write("s/a.json", flat("#ff0000", shaders={"fragment": "code"}))
        kept = {"s/code": "void main() { gl_FragColor = vec4(1); }", "s/other.vert": "void main() {}"}
        for name, text in kept.items():
            self.write(name, text)
        (self.dir / "link.md").symlink_to("s/a.json")
        scene = (self.dir / "s/a.json").read_text()
        for options, message in ((["s/code"], "a file that the run reads"), (["link.md"], "a file that the run reads"),
                                 (["s/other.vert"], "not Markdown"), (["s"], "the name of a Markdown file"),
                                 (["golden/a.png"], "the name of a Markdown file"), ([""], "expected a path"),
                                 (["r", "--junit", "./r"], "a file of its own")):
            self.assertIn(message, self.glshot("verify", "s", "--summary", *options, status=2).stderr)
        for name, text in {**kept, "s/a.json": scene}.items():
            self.assertEqual((self.dir / name).read_text(), text)
        self.assertIn("cannot write", self.glshot("verify", "s", "--summary", "s/code/s.md", status=3).stderr)

    def test_diff_writes_all_three(self):
        for name, image in {"a/same.png": grey(), "b/same.png": grey(), "a/x.png": grey(), "b/x.png": grey(9),
                            "a/old.png": grey(1), "b/new.png": grey(2), "b/damaged.png": b"no picture"}.items():
            self.write(name, image)
        gamma = PngImagePlugin.PngInfo()
        gamma.add(b"gAMA", (100000).to_bytes(4, "big"))
        grey().save(self.dir / "a/x.png", pnginfo=gamma)
        reports = ["--report", "report", "--junit", "r.xml", "--summary", "s.md"]
        plain = self.glshot("diff", "a", "b", "--json", status=1)
        self.assertEqual(self.glshot("diff", "a", "b", "--json", *reports, status=1).stdout, plain.stdout)
        self.assertEqual(self.lines(), [
            "glshot diff: 1 failed, 2 added, 1 removed, 1 passed", "Changed (1)", "x.png: 16 pixels, by up to 91",
            "Added (2)", "damaged.png", "new.png", "Removed (1)", "old.png"])
        cases = ElementTree.parse(self.dir / "r.xml").iter("testcase")
        self.assertEqual({case.get("name"): [item.get("type") for item in case] for case in cases}, {
            "damaged.png": ["missing"], "new.png": ["missing"], "old.png": ["missing"], "same.png": [],
            "x.png": ["mismatch"]})
        for pattern, level in (("old*.expected", 1), ("new*.actual", 2), ("x*.expected", 100), ("x*.actual", 9)):
            picture, = self.dir.glob(f"report/images/{pattern}.png")
            self.assertPixels(self.pixels(picture), [level, level, level, 255])
            self.assertNotIn(b"gAMA", picture.read_bytes())  # with it, a browser would show other colours

        # A refused run leaves no earlier page, and no run reads or deletes a report's pictures.
        for args in (["a", "b", "--report", "b/report"], [picture, "a/x.png", *reports]):
            self.assertIn("would put its pictures among these", self.glshot("diff", *args, status=2).stderr)
        self.assertEqual([(self.dir / name).exists() for name in ("report/index.html", "r.xml", picture)],
                         [False, False, True])
        os.rename(self.dir / "a/x.png", self.dir / "x")
        self.assertIn("a file that the run reads", self.glshot("diff", "x", "b/x.png", "--junit", "x", status=2).stderr)

    def test_diff_reports_clips_by_their_frames(self):
        scene = self.write("a.json", flat("#646464"))
        for name, frames in (("a/x.apng", 2), ("b/x.apng", 3), ("b/new.mp4", 2)):
            self.glshot("render", scene, "--frames", frames, "-o", name)
        self.glshot("diff", "a", "b", "--report", "report", "--summary", "s.md", status=1)
        self.assertIn("x.apng: frame 2 is the first that differs: there should be 2 frames, and there are 3",
                      self.lines())
        self.assertPixels(self.pixels(next(self.dir.glob("report/images/new*.png"))), [100, 100, 100, 255], levels=2)

    def test_the_hint_names_what_only_failing_scenes_read(self):
        self.write("lib/copy.glsl", COPY)
        (self.dir / "s").mkdir()
        (self.dir / "s/link.png").symlink_to("../lib/wood.png")
        for name in ("wood", "stone"):
            self.write(f"lib/{name}.png", grey())
        textures = {"a": "../lib/wood.png", "b": "link.png", "deep/c": "../../lib/wood.png", "d": "../lib/stone.png"}
        for name, texture in textures.items():
            self.write(f"s/{name}.json", flat("#000", frames=3, textures={"u_tex0": texture},
                                              shaders={"fragment": "../" * (1 + name.count("/")) + "lib/copy.glsl"}))

        def hints(*options):
            return re.findall(r"^hint: (.*), and no passing scene does$",
                              self.glshot("verify", "s", *options, status=1).stdout, re.M)

        self.assertEqual(hints(), [])  # goldens are missing, through no file's fault
        self.glshot("verify", "s", "--update")
        self.write("lib/wood.png", grey(9))
        self.assertEqual(hints("--summary", "s.md"), ["all 3 failing scenes read lib/wood.png"])
        self.assertIn("Hint: all 3 failing scenes read lib/wood.png, and no passing scene does.", self.lines())
        self.assertEqual(hints("--match", "[ab].json"), [])
        self.assertEqual(hints("--match", "[abc].json"), ["all 3 failing scenes read lib/copy.glsl and lib/wood.png"])
        self.write("s/e.json", flat("#000", expect=[{"pixel": [0, 0], "color": "#fff"}]))
        self.assertEqual(hints(), ["3 of 4 failing scenes read lib/wood.png"])
        self.write("s/f.json", flat("#000", golden=False, textures={"u_tex0": "link.png"},
                                    shaders={"fragment": "../lib/copy.glsl"},
                                    expect=[{"pixel": [0, 0], "color": "#090909"}]))
        self.assertEqual(hints(), [])

    def test_the_commands_of_the_ci_examples(self):
        self.write("scenes/a.json", flat("#646464"))
        self.write("golden/a.png", grey())
        self.write("base/golden/a.png", grey(9))
        commands = re.findall(r"^ +- (?:run: )?(glshot .*)", (ROOT / "docs/ci.md").read_text(), re.M)
        self.assertEqual(len(commands), 3)
        env = {**os.environ, "PATH": f"{Path(GLSHOT).parent}:{os.environ['PATH']}", "GITHUB_STEP_SUMMARY": "step 1"}
        for command in commands:
            subprocess.run(["sh", "-e", "-c", command.replace("${{ matrix.shard }}", "0")], cwd=self.dir, env=env,
                           check=True, capture_output=True)
        self.assertEqual(self.lines("step 1")[:2], ["glshot verify --shard 0/2: 1 passed", "glshot diff: 1 failed"])
        self.assertTrue((self.dir / "glshot.xml").exists())
