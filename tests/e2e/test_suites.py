"""Which golden is a scene's, and what --prune and --update may do to the others."""
import os
import shutil

from PIL import Image

from harness import ROOT
from processes import COPY, ProcessTest, answers, flat

RED, GREEN, BLUE = "#ff0000", "#00ff00", "#0000ff"


class SuiteTest(ProcessTest):
    def setUp(self):
        super().setUp()
        self.write("s/x.json", flat(RED))
        self.write("s/sub/x.json", flat(GREEN))
        self.verify("s", "--update")

    def verify(self, *args, **options):
        return self.glshot("verify", *args, **options)

    def goldens_of(self, *args, **options):
        lines = answers(self.verify(*args, "--json", **options))
        return [picture["name"] for line in lines for picture in line["pictures"]]

    def move(self, old, new):
        os.renames(self.dir / old, self.dir / new)

    def pruned(self, *args, **options):
        before = set(self.files("golden"))
        self.verify(*args, "--prune", **options)
        return sorted(before - set(self.files("golden")))


class OneGolden(SuiteTest):
    def test_every_way_to_type_a_path_reaches_it(self):
        os.symlink("s/sub", self.dir / "folder-link")
        os.symlink("s/sub/x.json", self.dir / "file-link.json")
        for path in ["s/sub", "s/sub/", "s/sub/x.json", "./s/../s/sub/.", self.dir / "s/sub/x.json", "folder-link",
                     "folder-link/x.json", "folder-link/../sub", "file-link.json"]:
            self.assertEqual(self.goldens_of(path), ["sub/x"], path)
        for path in [".", "x.json"]:
            self.assertEqual(self.goldens_of(path, "--golden", "../../golden", cwd=self.dir / "s/sub"), ["sub/x"])
        self.assertEqual(self.goldens_of("s/sub", "s", "s/x.json"), ["sub/x", "x"])

    def test_a_folder_above_the_root_keeps_the_names(self):
        self.assertEqual(self.goldens_of("."), ["sub/x", "x"])

    def test_a_new_scene_is_named_from_the_root(self):
        self.write("s/new/deep/y.json", flat(BLUE))
        self.verify("s/new/deep/y.json", "--update")
        self.assertEqual(self.files("golden"), ["new/deep/y.png", "sub/x.png", "x.png"])
        self.verify("s")

    def test_after_a_move(self):
        for old, new, golden in [("s", "a/s", "golden"), ("golden", "a/golden", "a/golden"), ("a", "b", "b/golden"),
                                 ("b/golden", "c/d/golden", "c/d/golden")]:
            self.move(old, new)
            scenes = "a/s" if (self.dir / "a").exists() else "b/s"
            self.write(f"{scenes}/sub/new.json", flat(BLUE))
            self.assertEqual(self.goldens_of(f"{scenes}/sub/x.json", "--golden", golden), ["sub/x"], new)
            self.assertEqual(self.goldens_of(f"{scenes}/sub/new.json", "--golden", golden, status=1), ["sub/new"], new)

    def test_a_scene_and_its_golden_may_move_together(self):
        self.move("s/sub/x.json", "s/far/away/y.json")
        self.move("golden/sub/x.png", "golden/far/away/y.png")
        self.assertEqual(self.goldens_of("s/far/away"), ["far/away/y"])
        self.assertEqual(self.pruned("s"), [])

    def test_a_folder_linked_into_the_suite(self):
        self.write("elsewhere/z.json", flat(BLUE))
        os.symlink("../elsewhere", self.dir / "s/linked")
        self.verify("s/linked", "--update")
        for path in ["s/linked/z.json", "elsewhere", "elsewhere/z.json"]:
            self.assertEqual(self.goldens_of(path), ["linked/z"], path)

    def test_a_suite_of_linked_folders_alone(self):
        self.write("A/a.json", flat(BLUE, variants={"p": {}, "q": {}}))
        self.write("A/b.json", flat(RED))
        (self.dir / "t").mkdir()
        os.symlink("../A", self.dir / "t/in")
        self.verify("t", "--update")
        self.write("A/new.json", flat(GREEN))
        self.assertEqual(self.goldens_of("t/in/new.json", "--update"), ["in/new"])
        self.write("A/a.json", flat(BLUE, variants={"p": {}}))
        (self.dir / "A/b.json").unlink()
        self.assertEqual(self.pruned("t"), ["in/a_q.png", "in/b.png"])
        self.write("t/own.json", flat(RED))
        self.move("A", "unmounted")
        self.assertEqual(self.pruned("t", "--update"), [])

    def test_a_link_from_outside_draws_the_scene_with_its_own_files(self):
        self.write("s/sub/x.json", {"extends": "_base.json"})
        self.write("s/sub/_base.json", flat(GREEN))
        self.write("_base.json", flat(BLUE))
        os.symlink("s/sub/x.json", self.dir / "link.json")
        self.assertEqual(self.goldens_of("link.json"), ["sub/x"])

    def test_a_tree_made_of_links(self):
        for name in self.files():
            (self.dir / "farm" / name).parent.mkdir(parents=True, exist_ok=True)
            os.symlink(self.dir / name, self.dir / "farm" / name)
        self.assertEqual(self.goldens_of("s/sub", cwd=self.dir / "farm"), ["sub/x"])
        self.write("s/x.json", flat(BLUE))
        self.verify("s", "--update", cwd=self.dir / "farm")
        self.verify("s")

    def test_the_root_stays_when_every_scene_goes_deeper(self):
        self.move("s/x.json", "s/one/x.json")
        self.move("s/sub", "s/two")
        self.assertEqual(self.goldens_of("s/one", status=1), ["one/x"])
        self.verify("s", "--update")
        self.assertEqual(self.files("golden"), ["one/x.png", "two/x.png"])

    def test_goldens_may_move_out_of_their_suite(self):
        self.verify("s", self.write("s/y.json", flat(BLUE)), "--golden", "s/golden", "--update")
        self.move("s/golden", "outside")
        self.assertEqual(self.goldens_of("s/sub", "--golden", "outside"), ["sub/x"])
        (self.dir / "s/x.json").unlink()
        self.verify("s", "--golden", "outside", "--prune")
        self.assertEqual(self.files("outside"), ["sub/x.png", "y.png"])

    def test_a_deleted_scenes_golden_does_not_name_a_new_suite(self):
        (self.dir / "s/x.json").unlink()
        self.write("t/deep/x.json", flat(RED))
        self.assertEqual(self.goldens_of("t", status=1), ["deep/x"])

    def test_a_link_within_the_suite_is_a_scene_of_its_own(self):
        os.symlink("x.json", self.dir / "s/alias.json")
        self.assertEqual(self.goldens_of("s/alias.json", "--update"), ["alias"])

    def test_suites_share_a_folder(self):
        self.write("t/sub/y.json", flat(BLUE))
        self.verify("t", "--update")
        self.assertEqual(self.goldens_of("t/sub", "s/sub"), ["sub/y", "sub/x"])
        self.assertNotIn("unclaimed", self.verify("s").stdout)

    def test_the_golden_of_another_scene_never_passes(self):
        self.write("t/x.json", flat(RED))
        self.assertIn("golden/x.png is the golden of another scene, s/x.json", self.verify("t", status=2).stderr)

    def test_images_of_a_texture_folder(self):
        self.write("s/sub/copy.frag", COPY)
        self.write("photos/copy.png", Image.new("RGB", (2, 2), "red"))
        run = ["s/sub/copy.frag", "--size", "2x2", "--texture", "u_tex0=photos"]
        for more in [["--update"], []]:
            self.assertEqual(self.goldens_of(*run, *more), ["sub/copy/copy"])

    def test_goldens_of_the_first_release(self):
        shutil.copytree(ROOT / "tests/cases/release-0.1.0", self.dir / "old")
        for path, names in [("scenes/sub", ["sub/a_dark_0000", "sub/a_dark_0001"]), ("scenes/a.json", ["a"])]:
            self.assertEqual(self.goldens_of(path, cwd=self.dir / "old"), names)
        over_photos = ["scenes/sub/copy.frag", "--size", "2x2", "--texture", "u_tex0=photos"]
        self.assertEqual(self.goldens_of(*over_photos, cwd=self.dir / "old"), ["sub/copy/blue"])

    def test_only_suggests_the_whole_name(self):
        self.write("s/sub/ring.json", flat(RED))
        self.assertIn('did you mean "sub/ring"?', self.verify("s", "--only", "ring", status=2).stderr)


class NothingIsLost(SuiteTest):
    def test_a_failing_run_prunes_nothing(self):
        (self.dir / "s/sub/x.json").unlink()
        self.write("s/x.json", flat(BLUE))
        self.assertEqual(self.pruned("s", status=1), [])
        self.assertEqual(self.pruned("s", "--update"), ["sub/x.png"])

    def test_only_the_verified_part_is_pruned(self):
        self.write("s/sub/y.json", flat(BLUE))
        self.write("t/z.json", flat(BLUE))
        self.verify("s", "t", "--update")
        for name in ["s/x.json", "s/sub/y.json", "t/z.json"]:
            (self.dir / name).unlink()
        self.assertEqual(self.pruned("s/sub/x.json"), [])
        self.assertEqual(self.pruned("s/sub"), ["sub/y.png"])
        self.assertEqual(self.pruned("s"), ["x.png"])

    def test_copies_stay_after_their_scene_has_gone(self):
        for name in ["v1/x.png", "s/x.png", "sub/deep/x.png", "x_old.png", "x_0001.png", "x copy.png"]:
            self.write(f"golden/{name}", (self.dir / "golden/x.png").read_bytes())
        (self.dir / "s/x.json").unlink()
        self.assertEqual(self.pruned("."), ["x.png"])

    def test_a_renamed_scene_takes_its_golden_along(self):
        self.move("s/sub/x.json", "s/new/y.json")
        (self.dir / "golden/sub/x.png").chmod(0o640)
        self.assertIn("equals golden/sub/x.png, which no scene claims: the scene seems renamed",
                      self.verify("s", status=1).stdout)
        self.assertIn("moved golden/sub/x.png to golden/new/y.png", self.verify("s/new", "--update").stdout)
        self.assertEqual(self.files("golden"), ["new/y.png", "x.png"])
        self.assertEqual((self.dir / "golden/new/y.png").stat().st_mode & 0o777, 0o640)
        self.verify("s/new/y.json")

    def test_advice_is_given_only_where_it_would_work(self):
        (self.dir / "s/sub/x.json").unlink()
        self.assertIn("--prune deletes it", self.verify("s").stdout)
        self.assertRegex(self.verify("s", "--match", "x.json").stdout, "unclaimed .*; it is stale, and you may")
        self.write("s/y.json", flat(BLUE, expect=[{"pixel": [0, 0], "color": RED}]))
        self.assertNotIn("--update", self.verify("s/y.json", status=1).stdout)

    def test_a_renamed_variant_does_too(self):
        self.write("s/x.json", flat(RED, variants={"plain": {}}))
        self.verify("s", "--update")
        self.assertEqual(self.files("golden"), ["sub/x.png", "x_plain.png"])

    def test_an_equal_golden_whose_scene_exists_is_not_moved(self):
        self.write("s/y.json", flat(RED))
        self.assertNotIn("renamed", self.verify("s/y.json", status=1).stdout)
        self.verify("s/y.json", "--update")
        self.assertEqual(self.files("golden"), ["sub/x.png", "x.png", "y.png"])

    def test_update_leaves_a_users_picture_among_the_scenes(self):
        self.write("s/x.png", Image.new("RGB", (1, 1)))
        self.assertIn("was not written by glshot", self.verify("s", "--golden", "s", "--update", status=2).stderr)
        self.assertEqual(self.pixels("s/x.png").shape, (1, 1, 4))
