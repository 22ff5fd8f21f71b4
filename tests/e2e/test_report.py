"""The page of --report, opened from disk in headless Chromium."""
import os
import shutil
import subprocess
import time
from pathlib import Path

from PIL import Image
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from harness import GLSHOT, GlshotTest

ODD_NAME = "-<img src=x onerror=alert(1)> '$(touch oops)' \"[a]*\\ <!--<script> #?%41 é"


def spotted(spots=None, size=(16, 16)):
    image = Image.new("RGBA", size, (200, 100, 50, 255))
    for place, colour in (spots or {}).items():
        image.putpixel(place, colour)
    return image


def start_browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
                 "disable-component-update", "disable-sync", "window-size=1400,900"):
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


class Report(GlshotTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = start_browser()
        cls.addClassCleanup(cls.browser.quit)

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])

    def scene(self, name, **keys):
        return self.write(f"s/{name}.json", {"size": [16, 16], "clear": "#c86432", **keys})

    def open(self, *args, status=1):
        self.glshot("verify", "s", "--report", "report", *args, status=status)
        self.load()

    def open_diff(self):
        self.glshot("diff", "a", "b", "--report", "report", status=1)
        self.load()

    def load(self, address=""):
        self.browser.get("about:blank")
        self.browser.get((self.dir / "report/index.html").as_uri() + address)

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def text(self, selector):
        return self.find(selector).get_attribute("textContent")

    def texts(self, selector):
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map((item) => item.textContent)", selector)

    def rows(self, part=".name"):
        return self.texts(f"#list button:not([hidden]) {part}")

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def wait(self, condition):
        WebDriverWait(self.browser, 20, 0.02).until(lambda _: condition())

    def pictures(self):
        """The pictures on show, once all have loaded."""
        images = self.browser.find_elements(By.CSS_SELECTOR, ".pane img")
        self.wait(lambda: all(image.get_property("naturalWidth") and image.size["width"] for image in images))
        return [image.get_attribute("alt") for image in images]

    def values(self, x, y):
        """The readout's rows below its heading, once it shows this pixel."""
        self.wait(lambda: self.texts("#values tr:first-child th") == [f"({x}, {y})", "R", "G", "B", "A"])
        return self.browser.execute_script("return document.querySelector('#values table').innerText") \
            .replace("\t", " ").splitlines()[1:]

    def point_at(self, x, y):
        image = self.find(".pane img")
        width, height = image.get_property("naturalWidth"), image.get_property("naturalHeight")
        zoom = image.rect["width"] / width
        return ActionChains(self.browser, 0).move_to_element_with_offset(
            image, round((x + 0.5 - width / 2) * zoom), round((y + 0.5 - height / 2) * zoom))

    def drag(self, selector, across):
        ActionChains(self.browser, 0).drag_and_drop_by_offset(self.find(selector), across, 0).perform()

    def middle(self, selector):
        return self.browser.execute_script("const box = document.querySelector(arguments[0]).getBoundingClientRect();"
                                           "return [box.x + box.width / 2, box.y + box.height / 2]", selector)

    def touch(self, selector, *moves):
        """Puts a finger on the element for each move (across, down), and slides it so far."""
        x, y = self.middle(selector)
        slides = any(map(any, moves))
        for kind, share in [("touchStart", 0), *[("touchMove", step / 4) for step in range(1, 5) if slides]]:
            self.browser.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [
                {"id": finger, "x": x + 40 * finger + share * across, "y": y + share * down}
                for finger, (across, down) in enumerate(moves)]})
        time.sleep(0.1 * slides)  # a finger that rests before it lifts flings nothing
        self.browser.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def use_phone(self):
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                                     {"width": 390, "height": 700, "deviceScaleFactor": 1, "mobile": True})
        self.addCleanup(self.browser.execute_cdp_cmd, "Emulation.clearDeviceMetricsOverride", {})

    def split(self):
        return float(self.find("#slider").get_property("value"))

    def clipboard(self):
        self.press("/")
        ActionChains(self.browser).key_down(Keys.CONTROL).send_keys("v").key_up(Keys.CONTROL).perform()
        pasted = self.find("#filter").get_property("value")
        self.press(Keys.ESCAPE)
        return pasted

    def one_wrong_pixel(self):
        self.scene("spot")
        self.write("golden/spot.png", spotted({(13, 2): (11, 22, 33, 3)}))

    def test_list_and_keyboard(self):
        self.scene("a-fine")
        self.scene("gone", clear="#010203")
        self.glshot("verify", "s", "--update")
        (self.dir / "s/gone.json").unlink()
        self.scene("new")
        self.write("s/broken.json", "{")
        self.one_wrong_pixel()
        self.scene("wide")
        self.write("golden/wide.png", spotted(size=(8, 16)))
        self.scene("wrong", golden=False, expect=[{"pixel": [0, 0], "color": "#000000"}])
        self.open("--fail-on-unclaimed", status=2)
        self.assertEqual(self.text("#summary"), "4 failed, 1 error, 1 missing, 1 passed")
        self.assertEqual(list(zip(self.rows(), self.rows(".badge"), self.rows(".amount"))), [
            ("wrong", "expect", ""), ("wide", "resized", "8x16 to 16x16"),
            ("spot", "changed", "1 pixel, by up to 252"), ("golden/gone.png", "unclaimed", ""),
            ("broken", "error", ""), ("new", "missing", ""), ("a-fine", "ok", "")])
        self.press("jjj")
        self.assertEqual((self.pictures(), self.find("#accept").is_displayed()), (["golden"], False))
        self.press(Keys.ARROW_DOWN)
        self.assertIn("s/broken.json:1:", self.text("#message"))
        self.find("#next").click()
        self.assertEqual((self.text("#name"), self.pictures()), ("new", ["actual"]))
        self.find("#previous").click()
        self.press(Keys.ARROW_UP, "k")
        self.assertEqual((self.text("#name"), self.text("#position")), ("spot", "3 of 7"))
        self.assertEqual(self.texts("#list [tabindex='0'] .name"), ["spot"])

    def test_the_filter(self):
        for name in ("big", "deep/big-sky", "small"):
            self.scene(name)
        self.open()
        for typed, found in (("BIG ", ["big", "deep/big-sky"]), ("s/big.json", ["big"]), ("./s/sm", ["small"]),
                             ("sky deep", ["deep/big-sky"])):
            self.press("/", typed)
            self.assertEqual((self.rows(), self.text("#name")), (found, found[0]))
            self.assertEqual(self.text("#filtered"), f"Showing {len(found)} of 3")
            self.press(Keys.ESCAPE)
            self.assertEqual((len(self.rows()), self.find("#filter").get_property("value")), (3, ""))
        self.press("/", "?", Keys.ENTER)
        self.assertEqual(self.find("#empty").text, "Nothing matches the filter.")
        self.press(Keys.ESCAPE)
        self.assertEqual((len(self.rows()), self.text("#name")), (3, "deep/big-sky"))

    def test_each_result_has_an_address(self):
        for name in ("a", "deep/b 100%", "filter"):
            self.scene(name)
        self.open()
        self.find("#list button:nth-child(2)").click()
        self.assertTrue(self.browser.current_url.endswith("index.html#deep/b%20100%25"))
        self.browser.refresh()
        self.assertEqual(self.text("#name"), "deep/b 100%")
        self.press("j", "/", "filt", Keys.ENTER)
        for move, name in ((self.browser.back, "deep/b 100%"), (self.browser.back, "a"),
                           (self.browser.forward, "deep/b 100%")):
            move()
            self.wait(lambda: self.text("#name") == name)
        self.assertEqual(len(self.rows()), 3)
        self.load("#filter")  # which is also the name of the page's text box
        self.assertEqual(self.text("#name"), "filter")
        self.press("k")
        self.assertEqual(self.text("#name"), "deep/b 100%")
        self.load("#gone%")
        self.assertEqual(self.find("#unknown").text, 'This report has no result named "gone%".')
        self.assertEqual(self.text("#name"), "a")

    def test_views_zoom_and_pixel_values(self):
        self.one_wrong_pixel()
        self.open()
        self.assertEqual(self.pictures(), ["golden", "actual", "diff"])
        self.point_at(13, 2).click().perform()
        self.assertEqual(self.values(13, 2), ["golden 11 22 33 3", "actual 200 100 50 255", "change +189 +78 +17 +252"])
        self.point_at(1, 15).perform()
        self.assertEqual(self.values(1, 15), ["golden 200 100 50 255", "actual 200 100 50 255", "change 0 0 0 0"])
        for control, factor in (("#zoom-in", 2), ("#zoom-out", 1), ("#zoom-in", 2), ("#zoom-fit", 1)):
            self.find(control).click()
            self.assertAlmostEqual(self.find(".pane img").rect["width"], self.find(".pane").rect["width"] * factor,
                                   delta=1)
        self.values(13, 2)  # the clicked pixel is back once the mouse has left
        self.press("+")
        left = self.find(".pane img").location["x"]
        self.drag(".pane", 40)
        self.assertAlmostEqual(self.find(".pane img").location["x"], left + 40, delta=1)
        width = self.find(".pane img").rect["width"]
        ActionChains(self.browser).scroll_from_origin(ScrollOrigin.from_element(self.find(".pane")), 0, -50).perform()
        self.wait(lambda: abs(self.find(".pane img").rect["width"] - 1.25 * width) < 1)
        self.press("3")
        for shown in (True, False, True):
            self.wait(lambda: self.find(".layer + .layer").is_displayed() == shown)
        self.find("button[data-mode=diff]").click()
        self.assertEqual(self.pictures(), ["diff"])

    def test_go_to_difference_and_the_legend(self):
        spots = {(2, 3): (200, 100, 51, 255), (290, 180): (0, 100, 50, 255), (150, 20): (200, 110, 50, 255)}
        self.write("a/far.png", spotted(size=(300, 200)))
        self.write("b/far.png", spotted(spots, (300, 200)))
        self.open_diff()
        self.assertEqual(self.pictures(), ["expected", "actual", "diff"])
        difference = self.pixels(next(self.dir.glob("report/images/*.diff.png")))
        legend = dict(self.browser.execute_script(
            "return [...document.querySelectorAll('#legend span')].map((item) => "
            "[getComputedStyle(item.firstChild).backgroundColor, item.innerText])"))
        for stop, (x, y, change, meaning) in enumerate([
                (290, 180, "-200 0 0 0", "over 64 of 255"), (150, 20, "0 +10 0 0", "up to 16"),
                (2, 3, "0 0 +1 0", "off by up to 2"), (290, 180, "-200 0 0 0", "over 64 of 255")]):
            self.press("d") if stop else self.find("#zoom-difference").click()
            self.assertEqual((self.values(x, y)[2], self.text("#stop")), (f"change {change}", f"{stop % 3 + 1} of 3"))
            self.assertPixels(self.middle(".marker"), self.middle(".pane"), levels=1)
            self.assertEqual(legend["rgb({}, {}, {})".format(*difference[y, x])], meaning)

    def test_a_failed_expect_is_marked_and_bars_its_scene(self):
        self.scene("a")
        self.scene("film", frames=2, expect=[
            {"pixel": [12, 4], "color": "#00ff00", "description": "the lamp"},
            {"rect": [0, 8, 4, 4], "color": "#c86440"}])
        self.write("golden/film_0001.png", spotted())
        self.open()
        self.assertEqual((self.text("#name"), self.pictures()), ("film_0001", ["actual"]))
        self.assertEqual(self.values(12, 4), ["actual 200 100 50 255", "expect 0 255 0 255", "off by +200 -155 +50 0"])
        self.assertRegex(self.text("#values p"), r"^s/film.json:\d+:\d+: the lamp$")
        self.assertPixels(self.middle(".mark"), self.middle(".marker"), levels=1)
        self.assertEqual((len(self.texts(".mark")), len(self.texts(".area"))), (2, 1))
        self.point_at(3, 11).perform()
        self.assertEqual(self.values(3, 11)[1:], ["expect 200 100 64 255", "off by 0 0 -14 0"])
        self.press("dd")
        self.values(0, 8)

        self.press("jc")
        self.assertEqual((self.text("#copy"), self.text("#command")), ("Copied", self.clipboard()))
        self.assertIn("--only a --update", self.text("#command"))
        self.load("#film_0000")
        self.assertIn("An expect fails in film_0001", self.find("#obstacle").text)
        self.press("c")
        self.assertTrue(self.find("#not-copied").is_displayed())
        self.assertEqual(self.clipboard(), "# no command accepts this result")

    def test_a_finding_is_marked_and_coverage_is_a_click_away(self):
        self.scene("a", golden=False, shaders={"fragment": [
            "void main() { vec2 p = abs(gl_FragCoord.xy - vec2(5, 6));",
            "gl_FragColor = vec4(sqrt(max(p.x, p.y) - 2.0) > 0.0, 0, 0, 1); }"]})
        self.open("--sanitize", "--coverage", "c.info")
        self.assertEqual((self.text("#status"), self.pictures()), ("finding", ["actual"]))
        self.assertIn("in 16 pixels, first at (3, 8)", self.text("#message"))
        self.assertEqual(self.browser.execute_script("return marks()[0].areas"), [[3, 8, 4, 4]])
        self.assertEqual(self.values(3, 8), ["actual 0 0 0 255"])
        self.assertEqual((len(self.texts(".area")), self.text("#values p")), (1, "sqrt of a negative number"))
        self.find("#coverage a").click()
        self.assertIn("2 of 2 lines", self.text("li"))

    def test_the_slider_moves_by_keys_mouse_and_touch_at_any_zoom(self):
        self.one_wrong_pixel()
        self.open()
        self.press("2", Keys.ARROW_RIGHT * 3, Keys.ARROW_LEFT)
        self.assertEqual((self.pictures(), self.split()), (["golden", "actual"], 54))
        self.assertIn("54%", self.find(".layer + .layer").value_of_css_property("clip-path"))
        tenth = round(self.find(".pane").rect["width"] / 10)
        self.drag(".pane", -tenth)
        self.assertAlmostEqual(self.split(), 40, delta=0.5)
        self.press("+")
        place = self.middle(".pane img")
        self.drag(".divider", -tenth)
        self.assertAlmostEqual(self.split(), 30, delta=0.5)
        self.touch(".divider", (4 * tenth, 0))
        self.wait(lambda: abs(self.split() - 70) < 0.5)
        self.assertEqual(self.middle(".pane img"), place)

    def test_on_a_phone_a_swipe_scrolls_the_page_and_keeps_the_pixel(self):
        self.use_phone()
        self.write("a/x.png", spotted(size=(101, 101)))
        self.write("b/x.png", spotted({(70, 20): (0, 0, 0, 255)}, (101, 101)))
        self.open_diff()
        self.pictures()
        self.assertEqual(self.browser.execute_script("return document.documentElement.scrollWidth"), 390)
        self.press("d")
        self.values(70, 20)
        self.browser.execute_script("document.querySelector('.pane').scrollIntoView({block: 'center'})")
        place, scrolled = self.find(".pane img").rect, self.browser.execute_script("return scrollY")
        self.touch(".pane", (5, -120))
        self.wait(lambda: self.browser.execute_script("return scrollY") > scrolled + 50)
        self.assertEqual(self.find(".pane img").rect, place)
        self.values(70, 20)
        self.assertLess(self.middle("#values")[1], 700)

        zoom = round(place["width"] / 101)
        self.touch("figure + figure .pane", (5 * zoom, 0))
        self.touch("figure + figure .pane", (0, 0))
        self.values(65, 20)
        self.touch("figure + figure .pane", (-20, 0), (20, 0))
        self.wait(lambda: abs(self.find(".pane img").rect["width"] - 2 * place["width"]) < 1)

    def test_a_page_without_its_pictures_says_so(self):
        self.one_wrong_pixel()
        self.open()
        next(self.dir.glob("report/images/*.js")).unlink()
        self.press("d")
        self.wait(lambda: "cannot be loaded" in self.text("#values"))
        self.assertFalse(self.find("#lost").is_displayed())
        shutil.rmtree(self.dir / "report/images")
        self.load()
        self.wait(lambda: "needs the images folder" in self.find("#lost").text)
        self.assertFalse(self.find("#panes").is_displayed())
        self.assertEqual({line["source"] for line in self.browser.get_log("browser")}, {"network"})

    def test_a_long_name_keeps_both_ends_and_a_shared_shader_is_named(self):
        self.write("s/red.glsl", "void main() { gl_FragColor = vec4(1, 0, 0, 1); }")
        for number in range(3):
            name = f"{'very-long-' * 9}name_dark_{number}"
            self.scene(name, shaders={"fragment": "red.glsl"})
            self.write(f"golden/{name}.png", spotted())
        self.open()
        start, end = (part.rect for part in self.browser.find_elements(By.CSS_SELECTOR, "#list .name span")[:2])
        self.assertEqual(self.text("#list .name span + span"), "long-name_dark_0")
        self.assertGreater(start["width"], 100)
        self.assertLess(end["x"] + end["width"], self.find("#list").rect["width"])
        self.assertEqual(self.text("#hints"), "all 3 failing scenes read s/red.glsl, and no passing scene does.")

    def test_diff_shows_added_and_removed_pictures_and_exact_values(self):
        self.write("a/old.png", spotted({(0, 0): (1, 2, 3, 4)}))
        self.write("b/new.bmp", spotted().convert("RGB"))
        for folder, level in (("a", 1000), ("b", 1001)):
            self.write(f"{folder}/deep.png", Image.new("I;16", (5, 5), level))
            red = self.write("red.frag", f"void main() {{ gl_FragColor = vec4({level}.0 / 500.0, 0, -1, 1); }}")
            self.glshot("render", red, "--size", "4x4", "--format", "exr", "-o", f"{folder}/float.exr")
        self.open_diff()
        self.assertEqual(self.text("#summary"), "2 failed, 1 added, 1 removed")
        for name, badge, pictures, values in (
                ("deep.png", "changed", ["expected", "actual", "diff"], "change +0.004 +0.004 +0.004 0"),
                ("float.exr", "changed", ["expected", "actual", "diff"], "expected 510 0 -255 255"),
                ("new.bmp", "added", ["actual"], "actual 200 100 50 255"),
                ("old.png", "removed", ["expected"], "expected 1 2 3 4")):
            self.assertEqual((self.text("#name"), self.text("#status"), self.pictures()), (name, badge, pictures))
            self.point_at(0, 0).perform()
            self.assertIn(values, self.values(0, 0))
            self.assertFalse(self.find("#accept").is_displayed())
            self.press("j")

    def test_names_stay_text_and_the_command_accepts_just_that_change(self):
        for name in (ODD_NAME, f"deep/{ODD_NAME}"):
            self.scene(name, frames=2)
        options = ["--golden", "my goldens", "--clear", "#0000ff", "--time=-1"]
        self.open(*options)
        self.assertEqual((self.text("#name"), self.pictures()), (f"{ODD_NAME}_0000", ["actual"]))
        path = f"{Path(GLSHOT).parent}{os.pathsep}{os.environ['PATH']}"
        subprocess.run(self.text("#command"), shell=True, cwd=self.dir, env={**os.environ, "PATH": path}, check=True,
                       capture_output=True)
        self.assertEqual(sorted(os.listdir(self.dir)), ["my goldens", "report", "s"])
        self.assertEqual(os.listdir(self.dir / "my goldens"), [f"{ODD_NAME}_0000.png"])
        self.assertPixels(self.pixels(f"my goldens/{ODD_NAME}_0000.png"), [0, 0, 255, 255])

    def test_a_thousand_failures_load_one_failures_pictures(self):
        self.scene("many", frames=1000, size=[2, 2])
        self.open()
        self.assertEqual(len(self.rows()), 1000)
        self.assertEqual(len(self.browser.find_elements(By.TAG_NAME, "img")), 1)
        self.press("/", "0999")
        self.assertEqual((self.text("#name"), self.pictures()), ("many_0999", ["actual"]))
        self.press(Keys.ESCAPE)
        in_sight = "return document.elementFromPoint(...arguments[0]).closest('button').title"
        self.assertEqual(self.browser.execute_script(in_sight, self.middle("[aria-current]")), "many_0999")

    def test_a_second_run_removes_only_its_own_stale_files(self):
        self.one_wrong_pixel()
        self.write("report/images/mine.actual.png", b"mine")
        self.open()
        self.assertEqual(len(os.listdir(self.dir / "report/images")), 5)
        self.open("--update", status=0)
        self.assertEqual(os.listdir(self.dir / "report/images"), ["mine.actual.png"])
        self.assertEqual(self.text("#summary"), "1 updated")
        self.write("site/index.html", "mine")
        self.assertIn("not glshot's", self.glshot("verify", "s", "--report", "site", status=2).stderr)
        self.assertEqual((self.dir / "site/index.html").read_text(), "mine")
