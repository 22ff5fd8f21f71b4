"""The example scenes match their goldens on other CPUs and drivers too, and stop matching after one small change."""
import json
import platform
import re
import shutil
import unittest

from drivers import driver
from harness import ROOT, GlshotTest

ADVICE = dict(re.findall(r"^\| (.+?) \| `(--tolerance.+?)`", (ROOT / "docs/ci.md").read_text(), re.M))
ANY_DRIVER, CROSS_DRIVER = (ADVICE[row].split() for row in ("Other drivers and GPUs", "Mesa's other drivers"))
SOFTPIPE = {"GALLIUM_DRIVER": "softpipe"}
# Code from the cache would be that of this CPU.
OLD_CPU = {"GALLIUM_OVERRIDE_CPU_CAPS": "sse4.1", "MESA_SHADER_CACHE_DISABLE": "true"}
needs_llvmpipe = unittest.skipUnless(driver()["renderer"].startswith("llvmpipe"), "this is about llvmpipe's pictures")

# For each scene, a piece of its text and what that becomes.
MUTATIONS = {
    "bloom": ('"threshold": 0.5', '"threshold": 0.7'),
    "dome": ('"level": 2', '"level": 3'),
    "filters/duotone": ("#b0ffe0", "#b0ffd0"),
    "filters/invert": ("[1, 1, 1]", "[1, 1, 0.95]"),
    "instancing": ("[62, 198, 224]", "[62, 188, 224]"),
    "layouts/position": ("[0.75, 0.75]", "[0.79, 0.75]"),
    "layouts/position-color": ("[ 0.75, -0.75, 255,   0, 255]", "[ 0.75, -0.75, 255,   0, 245]"),
    "layouts/position-color-texture": ('"../assets/arrow.png"', '{"file": "../assets/arrow.png", "flipY": false}'),
    "life": ('"density": 0.4', '"density": 0.41'),
    "lit-model": ('"ambient": 0.25', '"ambient": 0.28'),
    "orrery": ('"exposure": 1.1', '"exposure": 1.25'),
    "particles": ("#5080ff", "#5090ff"),
    "point": ('{"color": "#ff6b6b"}', '{"color": "#ff6b6f"}'),
    "points-in-pixels": ("[62, 188]", "[64, 188]"),
    "ribbon": ("[ 0.1, -0.3, 0.4,", "[ 0.1, -0.3, 0.45,"),
    "shadow-mapping": ('"rotate": 50', '"rotate": 52'),
    "sky-box": ('"assets/sky-py.png",', '"assets/sky-ny.png",'),
    "textured-quad": ('"assets/sunset.png"', '{"file": "assets/sunset.png", "flipY": false}'),
    "triangle-strip": ('"nearest"', '"linear"'),
    "turning-triangle": ("[2, 360]", "[2, 370]"),
    "two-textures": ('"assets/checks.png", "filter": "mipmap"', '"assets/checks.png", "filter": "nearest"'),
}


class Examples(GlshotTest):
    def setUp(self):
        super().setUp()
        self.names = list(MUTATIONS)

    def verify(self, *args, env=None, **options):
        """Leaves out the scenes that need what the driver lacks."""
        info = json.loads(self.glshot("info", "--json", env=env).stdout)
        lacking = [name for name, has in (("dome", info["limits"]["patch size"]), ("ribbon", info["desktopGlsl"]))
                   if not has]
        self.names = [name for name in MUTATIONS if name not in lacking]
        inputs = [f"scenes/{name}.json" for name in self.names] if lacking else ["scenes"]
        return self.glshot("verify", *inputs, *args, env=env, **{"cwd": ROOT, **options})

    def verify_in_software(self, renderer, env, *args, **options):
        self.assertIn(renderer, self.glshot("info", "--device", "software", env=env).stdout)
        return self.verify("--device", "software", *args, env=env, **options)

    def mutate(self):
        for folder in ("scenes", "shaders", "golden"):
            shutil.copytree(ROOT / folder, self.dir / folder)
        for name, (before, after) in MUTATIONS.items():
            scene = self.dir / f"scenes/{name}.json"
            self.assertEqual(scene.read_text().count(before), 1, name)
            scene.write_text(scene.read_text().replace(before, after))

    def assertEachSceneFails(self, result):
        """It must be a golden that notices, with or without the scene's expect list."""
        lines = [json.loads(line) for line in result.stdout.splitlines()]
        self.assertCountEqual([line["input"] for line in lines], [f"scenes/{name}.json" for name in self.names],
                              "each example needs an entry in MUTATIONS")
        for line in lines:
            with self.subTest(line["input"]):
                self.assertEqual(line["status"], "mismatch")
                self.assertTrue(any(" of 255" in each.get("message", "") for each in line["pictures"]))

    @needs_llvmpipe
    def test_all_match_and_no_golden_or_file_is_left_over(self):
        result = self.verify("--device", "software")
        self.assertRegex(result.stdout, r"\A\d+ passed in [\d.]+ m?s\n\Z")
        self.assertEqual(result.stderr, "")

    @unittest.skipUnless(platform.machine() == "x86_64", "the override names an x86 feature")
    @needs_llvmpipe
    def test_all_match_on_a_cpu_without_avx(self):
        self.verify_in_software("128 bits", OLD_CPU)

    def test_all_match_on_any_driver(self):
        self.verify(*ANY_DRIVER)

    @needs_llvmpipe
    def test_all_match_on_a_second_driver(self):
        self.verify_in_software("softpipe", SOFTPIPE, *CROSS_DRIVER)

    @needs_llvmpipe
    def test_one_change_fails_each_scene_under_its_own_tolerance(self):
        self.mutate()
        self.assertEachSceneFails(self.verify("--device", "software", "--json", cwd=self.dir, status=1))

    @needs_llvmpipe
    def test_one_change_fails_each_scene_on_the_second_driver(self):
        self.mutate()
        self.assertEachSceneFails(
            self.verify_in_software("softpipe", SOFTPIPE, *CROSS_DRIVER, "--json", cwd=self.dir, status=1))
