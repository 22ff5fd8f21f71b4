"""glshot.json, a chain of golden folders, and the options that choose among goldens."""
import json
import os
import re
import shutil

import jsonschema
from PIL import Image

from processes import COPY, TINTED, ProcessTest, answers, flat

RED, GREEN, BLUE = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]


class Project(ProcessTest):
    def setUp(self):
        super().setUp()
        self.write("p/s/a.json", flat("#f00"))
        self.write("p/s/sub/b.json", flat("#0f0"))

    def project(self, **keys):
        self.write("p/glshot.json", keys)

    def names(self, *args, **options):
        lines = answers(self.glshot("verify", *args, "--json", **options))
        return [picture["name"] for line in lines for picture in line["pictures"]]

    def test_verify_means_the_same_from_any_folder(self):
        self.project(inputs=["s"], size=[2, 3])
        self.assertEqual(self.names("p/s/sub", "--update"), ["sub/b"])
        self.assertEqual(self.names("--update", cwd=self.dir / "p/s/sub"), ["a", "sub/b"])
        self.assertEqual(self.names(cwd=self.dir / "p"), ["a", "sub/b"])
        self.assertEqual(self.names("b.json", cwd=self.dir / "p/s/sub"), ["sub/b"])
        os.symlink("p/s/sub/b.json", self.dir / "link.json")
        self.assertEqual(self.names("link.json"), ["sub/b"])
        self.assertEqual(self.pixels("p/golden/sub/b.png").shape, (3, 2, 4))
        self.glshot("verify", "p/s", "--no-project", status=1)
        self.assertIn("there is no glshot.json", self.glshot("verify", status=2).stderr)

    def test_every_form_of_value_and_an_option_replaces_its_key(self):
        self.write("p/lib/order.glsl", "#if SWAP\n#define ORDER bgra\n#else\n#define ORDER rgba\n#endif\n")
        self.write("p/t.png", Image.new("RGB", (1, 1), "red"))
        shader = COPY.replace("v_texcoord);", "v_texcoord).ORDER * tint;")
        self.write("p/s/c.frag", '#include "order.glsl"\nuniform vec4 tint;\n' + shader)
        keys = {"include": "lib", "size": "2x2", "opaque": True, "fps": 29.97, "tolerance": 1, "quality": 5,
                "ignore": [[0, 0, 1, 1]], "clear": [0, 1, 0], "device": "software", "match": ["*.json"], "fit": None}
        self.glshot("init", "starter")
        schema = json.loads((self.dir / "starter/glshot.schema.json").read_text())
        for names in [{"texture": {"u_tex0": "t.png"}, "set": {"tint": [1, 1, 1, 1]}, "define": {"SWAP": True}},
                      {"texture": ["u_tex0=t.png"], "set": "tint=#fff", "define": ["SWAP"]}]:
            jsonschema.validate({**keys, **names}, schema)
            self.project(**keys, **names)
            self.assertEqual(self.glshot("render", "p/s/c.frag").stderr, "")
            self.assertEqual(self.pixels("c.png").tolist(), [[BLUE] * 2] * 2)
        self.assertEqual(self.render("p/s/c.frag", "--size", "1x1", "-D", "SWAP=0").tolist(), [[RED]])
        for wrong in [{"update": True}, {"opaque": 1}, {"golden": 1}]:
            self.assertRaises(jsonschema.ValidationError, jsonschema.validate, wrong, schema)

    def test_mistakes_are_located(self):
        self.project(tolerence=1, update=True, output="x", report="r", samples=0, quality="high", inputs=[])
        found = re.findall(r"^p/glshot.json:(\d+):\d+: error: (.*)", self.glshot("check", "p/s", status=2).stderr, re.M)
        self.assertEqual([int(line) for line, _ in found], [2, 3, 4, 5, 6, 7, 8])
        self.assertEqual(found[0][1], 'unknown key "tolerence"; did you mean "tolerance"?')
        self.assertIn("acts or writes", found[1][1])

    def test_patterns_are_judged_over_the_whole_suite(self):
        self.write("p/s/top.frag", TINTED)
        self.project(inputs="s", match=["sub/*.json", "*.frag"], size="2x2")
        self.assertEqual(self.names("p/s/sub", "--update"), ["sub/b"])
        self.assertEqual(self.names("p/s/a.json", "--update"), ["a"])
        self.glshot("verify", "p/s/sub", "--prune")
        self.project(inputs="s", match=["*.json", "*.obj"])
        self.assertIn('no input in the suite matches "*.obj"', self.glshot("check", "p/s/sub", status=2).stderr)

    def test_it_is_never_a_scene(self):
        self.project()
        self.assertEqual(self.names("--update", cwd=self.dir / "p"), ["s/a", "s/sub/b"])
        self.assertIn("is no scene", self.glshot("check", "p/glshot.json", status=2).stderr)
        self.glshot("check", "p/glshot.json", "p/s/a.json")
        self.glshot("check", "p", "--no-project", "--match", "*.json")
        self.assertIn("p/glshot.json: warning: these settings are not used", self.glshot("check", ".").stderr)

    def test_two_projects_in_one_run(self):
        self.project()
        self.glshot("init", "q")
        self.assertIn("two projects", self.glshot("check", "p", "q", status=2).stderr)

    def test_init_writes_one_that_works(self):
        self.glshot("init", "q")
        self.assertEqual(self.names("--update", cwd=self.dir / "q"), ["scene"])
        self.assertEqual(self.names("q"), ["scene"])

    def test_watch_sees_it_change(self):
        self.project(clear="#00f")
        receive = self.listen(self.start("render", "p/s/a.json", "--watch", "--json"))
        receive()
        self.write("p/new", {"clear": "#0f0"})
        os.rename(self.dir / "p/new", self.dir / "p/glshot.json")
        self.wait_for(lambda: self.colour("a.png") == GREEN)

    def test_watch_sees_it_appear_and_outlasts_a_mistake_in_it(self):
        process = self.start("render", "p/s/a.json", "--watch", "--json", text=True)
        self.listen(process)()
        self.write("p/new", {"claer": "#0f0"})
        os.rename(self.dir / "p/new", self.dir / "p/glshot.json")
        self.assertIn('unknown key "claer"', process.stderr.readline())
        self.project(clear="#0f0")
        self.wait_for(lambda: self.colour("a.png") == GREEN)

    def test_words_among_the_values_are_no_paths(self):
        self.write("p/m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        typed = self.render("p/m.obj", "--size", "8x8", "--view", "60,10", "--environment", "studio")
        self.project(size=[8, 8], view=[60, 10], environment="studio", animation=False, golden=[])
        self.assertPixels(self.render("p/m.obj"), typed)
        self.assertIn("p/golden/m.png", self.glshot("verify", "p/m.obj", status=1).stdout)

    def test_an_error_says_that_its_option_came_from_the_file(self):
        self.project(set={"gain": 1})
        self.assertIn("as set by p/glshot.json", self.glshot("check", "p/s/a.json", status=2).stderr)
        self.assertNotIn("as set by", self.glshot("check", "p/s/a.json", "--set", "gain=2", status=2).stderr)


class Goldens(ProcessTest):
    def setUp(self):
        super().setUp()
        for name in ["a", "b", "sub/a", "sub/a*"]:
            self.write(f"s/{name}.json", flat("#f00"))
        self.glshot("verify", "s", "--update")

    def test_a_second_folder_holds_only_what_differs(self):
        self.write("s/sub/a.json", flat("#00f"))
        for first in ["other", "golden/other"]:
            chain = ["--golden", first, "--golden", "golden", "--fail-on-unclaimed"]
            self.glshot("verify", "s/sub", *chain, status=1)
            self.glshot("verify", "s/sub", *chain, "--update")
            self.assertEqual([self.files(first), self.colour("golden/sub/a.png")], [["sub/a.png"], RED])
            used = [line["pictures"][0]["golden"] for line in answers(self.glshot("verify", "s", *chain, "--json"))]
            self.assertEqual(used, ["golden/a.png", "golden/b.png", "golden/sub/a*.png", f"{first}/sub/a.png"])
        self.write("s/sub/a.json", flat("#f00"))
        self.glshot("verify", "s", *chain, status=1)
        self.glshot("verify", "s", "--fail-on-unclaimed")

    def test_a_deleted_scene_can_fail_the_run(self):
        (self.dir / "s/b.json").unlink()
        self.glshot("verify", "s")
        self.glshot("verify", "s/sub", "--fail-on-unclaimed")
        self.assertIn("unclaimed golden/b.png", self.glshot("verify", "s", "--fail-on-unclaimed", status=1).stdout)
        self.write("golden/foreign.png", Image.new("RGB", (1, 1)))
        self.glshot("verify", "s", "--fail-on-unclaimed", "--prune", status=1)
        self.assertIn("b.png", self.files("golden"))
        (self.dir / "golden/foreign.png").unlink()
        self.glshot("verify", "s", "--fail-on-unclaimed", "--prune")
        self.assertNotIn("b.png", self.files("golden"))

    def test_later_folders_are_never_changed(self):
        before = self.contents("golden")
        os.rename(self.dir / "s/b.json", self.dir / "s/c.json")
        chain = ["s", "--golden", "other", "--golden", "golden"]
        self.assertIn("seems renamed", self.glshot("verify", *chain, status=1).stdout)
        self.assertIn("unclaimed golden/b.png", self.glshot("verify", *chain, "--update", "--prune").stdout)
        self.assertEqual(self.contents("golden"), before)
        self.assertIn("goldne: warning: no such", self.glshot("verify", *chain, "--golden", "goldne").stderr)

    def test_a_deleted_scene_fails_a_run_that_names_all_the_others(self):
        self.glshot("verify", self.write("s/c.json", flat("#f00")), self.write("t/d.json", flat("#f00")), "--update")
        (self.dir / "s/b.json").unlink()
        self.glshot("verify", "s/a.json", "--fail-on-unclaimed")
        self.glshot("verify", "s/a.json", "s/c.json", "--fail-on-unclaimed", status=1)
        self.glshot("verify", "s", "--prune")
        self.write("glshot.json", {"inputs": "s"})
        self.glshot("verify", "--fail-on-unclaimed")
        shutil.rmtree(self.dir / "t")
        self.assertIn("unclaimed golden/d.png", self.glshot("verify", "--fail-on-unclaimed", status=1).stdout)

    def test_watch_outlasts_a_pattern_that_selects_nothing(self):
        process = self.start("verify", "s", "--only", "new", "--update", "--watch", text=True)
        self.assertIn("no scene has a golden of this name", process.stderr.readline())
        self.write("s/new.json", flat("#f00"))
        self.wait_for((self.dir / "golden/new.png").exists)

    def test_only_takes_wildcards(self):
        for pattern, names in [("a", ["a"]), ("?", ["a", "b", "sub/a"]), ("sub/*", ["sub/a*", "sub/a"]),
                               ("a*", ["a", "sub/a*", "sub/a"]), ("sub/a\\*", ["sub/a*"])]:
            lines = answers(self.glshot("verify", "s", "--only", pattern, "--json"))
            self.assertEqual([picture["name"] for line in lines for picture in line.get("pictures", [])], names)
        self.assertIn("--only z*: no scene", self.glshot("verify", "s", "--only", "z*", status=2).stderr)
