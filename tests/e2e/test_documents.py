"""Follows the README and the tutorial as a reader would.

A `sh` block is run line by line, and a line may end in "# status 1". A `text` block is part of what the block before
printed. Any other block is a file, named at the end of the line before it. A picture in docs/images/tutorial is the
file of that name that the reader then has.
"""
import os
import re
import shutil
import subprocess

from harness import GLSHOT, ROOT, GlshotTest

STEP = re.compile(r"(?:`(?P<file>[^`\n]+)`:\n\n)?^```(?P<language>\w*)\n(?P<body>.*?)^```$"
                  r"|\(images/tutorial/(?P<picture>[^)]+)\)", re.M | re.S)


class Documents(GlshotTest):
    def link_program(self, name):
        (self.dir / name).parent.mkdir(exist_ok=True)
        (self.dir / name).symlink_to(GLSHOT)

    def run_line(self, line):
        result = subprocess.run(["bash", "-e", "-o", "pipefail", "-c", line], cwd=self.dir, text=True, timeout=120,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                env={**os.environ, "PATH": f"{self.dir}/bin:{os.environ['PATH']}"})
        status = re.search(r"# status (\d)", line)
        self.assertEqual(result.returncode, int(status[1]) if status else 0, f"{line}\n{result.stdout}")
        return result.stdout

    def follow(self, page):
        text, printed = (ROOT / page).read_text(), ""
        steps = list(STEP.finditer(text))
        self.assertEqual(2 * sum(not step["picture"] for step in steps), text.count("```"))
        for step in steps:
            if step["picture"]:
                self.glshot("diff", ROOT / "docs/images/tutorial" / step["picture"], step["picture"],
                            "--tolerance", 3, "--ignore-edges")
            elif step["language"] == "sh":
                lines = [line for line in step["body"].splitlines() if line.split()[:1] != ["scripts/test"]]
                printed = "".join(map(self.run_line, lines))
            elif step["language"] == "text":
                self.assertIn(step["body"].strip(), printed)
            else:
                self.assertTrue(step["file"], f"this block has no file name before it:\n{step['body']}")
                self.write(step["file"], step["body"])

    def test_the_readme(self):
        for folder in ("scenes", "shaders", "golden"):
            shutil.copytree(ROOT / folder, self.dir / folder)
        self.link_program("scripts/run")
        self.follow("README.md")
        self.assertPixels(self.pixels("quad.png")[24:216, 32:288], self.pixels("scenes/assets/sunset.png"), levels=1)

    def test_the_page_on_debugging(self):
        self.link_program("bin/glshot")
        self.follow("docs/debugging.md")

    def test_the_tutorial(self):
        self.link_program("bin/glshot")
        self.follow("docs/tutorial.md")
        self.assertTrue((self.dir / "report/index.html").exists())

    def test_the_pages_on_functions_and_phones(self):
        self.link_program("bin/glshot")
        self.follow("docs/functions.md")
        self.follow("docs/phones.md")

    def test_the_readme_lists_every_page(self):
        readme = (ROOT / "README.md").read_text()
        self.assertEqual([page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme], [])
