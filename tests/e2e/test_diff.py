"""glshot diff, for files and folders."""
import json

import numpy
from PIL import Image

from harness import GlshotTest


def grey(level=100, spot=None):
    image = Image.new("RGB", (32, 32), (level,) * 3)
    if spot:
        image.putpixel((5, 9), spot)
    return image


class Diff(GlshotTest):
    def diff(self, *args, **options):
        # With no EGL vendor, any attempt to start a driver would fail.
        return self.glshot("diff", *args, env={"__EGL_VENDOR_LIBRARY_FILENAMES": "none"}, **options)

    def test_one_pixel_fails_and_shows(self):
        a, b = self.write("a.png", grey()), self.write("b.png", grey(spot=(100, 103, 100)))
        self.assertEqual(self.diff(a, self.write("same.bmp", grey())).stdout, "1 passed\n")
        line = json.loads(self.diff(a, b, "-o", "d.png", "--json", status=1).stdout)
        self.assertEqual([line[key] for key in ("input", "status", "outputs", "differingPixels", "maxDifference")],
                         ["b.png", "mismatch", ["d.png"], 1, 3])
        marked = self.pixels("d.png")
        self.assertGreater(numpy.abs(marked[9, 5] - marked[31, 31]).max(), 100)
        self.diff(a, b, "--tolerance", 2, status=1)
        self.diff(a, b, "--tolerance", 3)
        self.assertIn("flip", json.loads(self.diff(a, b, "--max-flip", 0.1, "--json").stdout))

    def test_differing_sizes_have_the_worst_figures(self):
        a, b = self.write("a.png", grey()), self.write("b.png", grey().resize((32, 33)))
        line = json.loads(self.diff(a, b, "--max-flip", 1, "--json", status=1).stdout)
        self.assertEqual([line[key] for key in ("differingPixels", "maxDifference", "flip")], [32 * 33, 255, 1])

    def test_a_refused_comparison_is_not_counted_as_passed(self):
        a = self.write("a.png", grey())
        self.assertEqual(self.diff(a, a, "--ignore", "0,0,32,32", status=2).stdout, "0 passed, 1 error\n")

    def test_sixteen_bits_count(self):
        a, b = (self.write(f"{level}.png", Image.new("I;16", (4, 4), level)) for level in (1000, 1001))
        self.diff(a, b, status=1)

    def test_folders(self):
        for name, image in {"a/same.png": grey(), "b/same.png": grey(), "a/deep/x.png": grey(), "b/deep/x.png": grey(9),
                            "a/left.png": grey(), "b/right.png": grey(), "a/notes.txt": "text"}.items():
            self.write(name, image)
        lines = map(json.loads, self.diff("a", "b", "-o", "d", "--json", status=1).stdout.splitlines())
        self.assertEqual([(line["input"], line["status"], line["outputs"]) for line in lines],
                         [("b/deep/x.png", "mismatch", ["d/deep/x.png"]), ("b/left.png", "missing", []),
                          ("b/right.png", "missing", []), ("b/same.png", "ok", [])])
        self.write("a/left.png", b"not a picture")
        self.write("b/left.png", grey())
        result = self.diff("a", "b", status=2)
        self.assertIn("a/left.png", result.stderr)
        self.assertIn("missing right.png: there is no a/right.png\n1 passed, 1 failed, 1 missing, 1 error\n",
                      result.stdout)

    def animation(self, name, frames, duration=100):
        frames[0].save(self.dir / name, save_all=True, append_images=frames[1:], duration=duration, lossless=True)
        return name

    def test_animations_are_compared_frame_by_frame(self):
        frames = [grey(level) for level in (10, 20, 30, 40)]
        a = self.animation("a.gif", frames)
        for index, frame in enumerate(frames):
            self.write(f"frames/{index + 1:02}.png", frame)
        for same in (self.animation("b.webp", frames), self.animation("b.png", frames), "frames/%02d.png"):
            self.diff(a, same)
        changed = self.animation("changed.png", [*frames[:2], grey(30, spot=(30, 33, 30)), grey(41)])
        for other, frame, cause in [
            (changed, 2, "1 pixel (0.0977%) differs, by up to 3"),
            (self.animation("short.gif", frames[:3]), 3, "there should be 4 frames, and there are 3"),
            (self.write("still.png", frames[0]), 1, "there should be 4 frames, and there are 1"),
            (self.animation("slow.gif", frames, [100, 300, 100, 100]), 1, "it should be shown until 0.200 s"),
        ]:
            picture = json.loads(self.diff(a, other, "--json", status=1).stdout)["pictures"][0]
            self.assertEqual(picture["frame"], frame)
            self.assertIn(f"frame {frame} is the first that differs: {cause}", picture["message"])
        self.assertEqual(json.loads(self.diff(a, changed, "--tolerance", 3, "--json").stdout)["maxDifference"], 3)
        self.diff(a, changed, "-o", "d.png", status=1)
        self.assertGreater(numpy.abs(self.pixels("d.png")[9, 5] - self.pixels("d.png")[31, 31]).max(), 100)

    def test_only_an_animation_that_never_shows_is_refused(self):
        blank, hidden, shown = (Image.new("RGBA", (4, 4), colour) for colour in [0, (9, 0, 0, 0), (8, 0, 0, 1)])
        self.diff(*[self.animation("fades.png", [hidden, shown, blank])] * 2)
        self.assertIn("wholly transparent", self.diff(*[self.animation("a.png", [blank, hidden])] * 2, status=2).stderr)

    def test_videos_in_folders(self):
        self.write("a.frag", "uniform int u_frame, last;\n"
                   "void main() { gl_FragColor = vec4(vec3(u_frame > last), 1); }")
        for folder, last in (("a", 2), ("b", 3)):
            self.glshot("render", "a.frag", "--size", "16x16", "--frames", 5, "--set", f"last={last}", "-o",
                        f"{folder}/film.mp4")
        self.assertIn("film.mp4: frame 3 is the first", self.diff("a", "b", "--tolerance", 9, status=1).stdout)
        self.diff("a", "a")

    def test_the_output_never_replaces_an_input(self):
        a, b = self.write("a/x.png", grey()), self.write("b/x.png", grey(9))
        (self.dir / "link.png").symlink_to(b)
        for args in ([a, b, "-o", a], [a, b, "-o", "link.png"], [a, b, "-o", "b/"], ["a", "b", "-o", "./b"]):
            self.assertIn("-o would replace", self.diff(*args, status=2).stderr)
        self.assertPixels(self.pixels(a), [100, 100, 100, 255])
        self.assertPixels(self.pixels(b), [9, 9, 9, 255])

    def test_bad_usage(self):
        a = self.write("a.png", grey())
        (self.dir / "empty").mkdir()
        self.assertIn("nothing to compare", self.diff("empty", "empty", status=2).stderr)
        self.assertIn("two images or two folders", self.diff(a, "empty", status=2).stderr)
        self.assertIn("no such file", self.diff(a, "none.png", status=2).stderr)
        for option in (["--tolerance", -1], ["--max-pixels", "101%"], ["--ignore", "1,2,3"], ["--max-flip", "nan"]):
            self.assertIn(option[0], self.diff(a, a, *option, status=2).stderr)
