"""--coverage. Each line of the shaders here says in a comment whether it runs."""
import re
import subprocess

from harness import GlshotTest
from scenes import COVER

LIBRARY = """float unused(float x) {          // no
  return x;                      // no
}
float twice(float x) { return 2.0 * x; }  // yes
vec2 twice(vec2 x) { return 2.0 * x; }    // no
"""
SHADER = """#version 300 es
#include "../lib.glsl"
uniform int mode; out vec4 o;
void stop() { if (mode == 2) discard; }   // yes
void main() {                    // yes
  float x;
  x = gl_FragCoord.x;            // yes
  if (x > 9.0) {                 // yes
    return;                      // no
  }
  for (int i = 0; i < 3; i++) {  // yes
    if (i == 0) continue;        // yes
    break;                       // yes
    x += 1.0;                    // no
  }
  switch (mode) {                // yes
    case 1:                      // mode 1
      x = twice(x);              // mode 1
      break;                     // mode 1
    default:                     // mode 2
      x = x > 0.0 && x < 1.0 ? 1.0 : 0.0;  // mode 2
  }
  stop();                        // yes
  o = vec4(x / 4.0, 0, 0, 1);    // mode 1
}
"""


def marked(text, *words):
    return {number: note[1] in words for number, line in enumerate(text.splitlines(), 1)
            if (note := re.search(r"// (.*)", line))}


class Coverage(GlshotTest):
    def setUp(self):
        super().setUp()
        self.write("lib.glsl", LIBRARY)
        self.write("s/a.frag", SHADER)
        for mode in (1, 2):
            self.write(f"s/mode{mode}.json", {
                "size": [2, 2],
                "shaders": {
                    "fragment": "a.frag"
                },
                "uniforms": {
                    "mode": mode
                }
            })

    def record(self, name, kind):
        """The fields of each line of that kind, in the record of that file."""
        [record] = [part for part in (self.dir / "c.info").read_text().split("end_of_record")
                    if f"SF:{(self.dir / name).resolve()}\n" in part]
        return [line.split(":")[1].split(",") for line in record.splitlines() if line.startswith(kind + ":")]

    def lines(self, name):
        return {int(line): int(count) > 0 for line, count in self.record(name, "DA")}

    def test_lines_branches_and_functions_of_one_scene(self):
        result = self.glshot("render", "s/mode1.json", "--coverage", "c.info")
        self.assertEqual(self.lines("s/a.frag"), marked(SHADER, "yes", "mode 1"))
        self.assertEqual(self.lines("lib.glsl"), marked(LIBRARY, "yes"))
        self.assertEqual(self.record("lib.glsl", "FNDA"),
                         [["0", "unused"], ["1", "twice(float)"], ["0", "twice(vec2)"]])
        self.assertEqual([(int(line), taken) for line, _, _, taken in self.record("s/a.frag", "BRDA")],
                         [(4, "0"), (4, "1"), (8, "0"), (8, "1"), (11, "1"), (11, "0"), (12, "1"), (12, "1"), (16, "1"),
                          (16, "0"), *[(21, "-")] * 4])
        self.assertIn("coverage: 14 of 21 lines (66%), 6 of 14 branches (42%), 3 of 5 functions (60%)", result.stdout)
        self.assertPixels(self.pixels("mode1.png"), self.render("s/mode1.json"))

    def test_nothing_runs_after_a_discard(self):
        self.glshot("render", "s/mode2.json", "--coverage", "c.info")
        self.assertEqual(self.lines("s/a.frag"), marked(SHADER, "yes", "mode 2"))

    def test_inputs_stages_and_workers_add_up_and_genhtml_reads_it(self):
        self.write("b.vert", '#include "lib.glsl"\nattribute vec2 a_position;\n'
                             "void main() { gl_Position = vec4(twice(a_position), 0, 1); }")
        self.write("s/b.json", {
            "size": [2, 2],
            "attributes": {
                "a_position": COVER
            },
            "shaders": {
                "vertex": "../b.vert"
            }
        })
        texts = []
        for jobs in (1, 2):
            self.glshot("render", "s", "-o", "out/", "--frames", 70, "--coverage", "c.info", "-j", jobs)
            texts.append((self.dir / "c.info").read_text())
        self.assertEqual(texts[0], texts[1])
        self.assertEqual(self.record("lib.glsl", "DA"), [["1", "0"], ["2", "0"], ["4", "70"], ["5", "70"]])
        self.assertEqual(self.lines("s/a.frag"), marked(SHADER, "yes", "mode 1", "mode 2"))
        pages = subprocess.run(["genhtml", "--branch-coverage", "c.info", "-o", "html"], cwd=self.dir, text=True,
                               capture_output=True, check=True)
        self.assertRegex(pages.stdout, r"functions\.+: [\d.]+% \(5 of 6 functions\)")

    def test_the_report_shows_the_sources_as_text(self):
        self.write("lib.glsl", LIBRARY + "// </table><script>alert(1)</script>\n")
        self.glshot("verify", "s", "--update", "--coverage", "c.info", "--report", "report")
        page = (self.dir / "report/coverage.html").read_text()
        self.assertRegex(page, r'<tr class="missed"><td>2<td>never<td>  return x;')
        self.assertRegex(page, r'<tr class="partly"><td>8<td>1 of 2<td>')
        self.assertNotIn("<script>", page)
        self.glshot("verify", "s", "--report", "report")
        self.assertFalse((self.dir / "report/coverage.html").exists())

    def test_a_pass_of_an_export_gets_a_file(self):
        code = "void mainImage(out vec4 c, vec2 p) {\n  c = vec4(1);\n}"
        self.write("toy.json", {"Shader": {"info": {}, "renderpass": [
            {"type": "image", "name": "Image", "inputs": [], "outputs": [], "code": code}]}})
        self.glshot("render", "toy.json", "--size", "2x2", "--coverage", "c.info")
        self.assertEqual(self.lines("c.info-sources/toy.json (Image).glsl"), {1: True, 2: True})
        self.assertEqual((self.dir / "c.info-sources/toy.json (Image).glsl").read_text(), code)

    def test_it_replaces_no_input(self):
        for name in ("lib.glsl", "s/mode2.json"):
            self.glshot("render", "s/mode1.json", "--coverage", name, status=2)
        self.assertEqual((self.dir / "lib.glsl").read_text(), LIBRARY)
