"""A reviewer's main path through the page, in Firefox. Debian has no geckodriver, so this speaks Firefox's own
Marionette protocol: JSON messages, each after its length and a colon."""
import json
import os
import socket
import subprocess
import time

from PIL import Image

from harness import GlshotTest

PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True, "fission.autostart": False,
               "dom.ipc.processPrelaunch.enabled": False, "browser.newtabpage.enabled": False}
ESCAPE, RIGHT, CONTROL = "\ue00c", "\ue014", "\ue009"


class Firefox(GlshotTest):
    def setUp(self):
        super().setUp()
        self.write("profile/user.js", "".join(f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
                                              for name, value in PREFERENCES.items()))
        browser = subprocess.Popen(["firefox-esr", "--headless", "--marionette", "--profile", self.dir / "profile"],
                                   env={**os.environ, "HOME": str(self.dir)}, stdout=subprocess.DEVNULL,
                                   stderr=subprocess.DEVNULL)
        self.addCleanup(browser.wait)
        self.addCleanup(browser.terminate)
        port = self.dir / "profile/MarionetteActivePort"
        self.wait(lambda: port.exists() and bool(port.read_text()), True)
        with socket.create_connection(("127.0.0.1", int(port.read_text())), 60) as connection:
            self.stream = self.enterContext(connection.makefile("rwb"))
        self.receive()
        self.call("NewSession")

    def wait(self, read, expected):
        deadline = time.monotonic() + 60
        while read() != expected and time.monotonic() < deadline:
            time.sleep(0.05)
        self.assertEqual(read(), expected)

    def receive(self):
        length = b""
        while (digit := self.stream.read(1)).isdigit():
            length += digit
        return json.loads(self.stream.read(int(length)))

    def call(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        self.assertIsNone(error)
        return result

    def read(self, selector, expression):
        return self.call("ExecuteScript", script=f"return document.querySelector(arguments[0])?.{expression}",
                         args=[selector])["value"]

    def shows(self, selector, text):
        self.wait(lambda: " ".join((self.read(selector, "innerText") or "").split()), text)

    def act(self, kind, *actions):
        self.call("PerformActions", actions=[{"type": kind, "id": kind, "actions": actions}])

    def press(self, keys):
        self.act("key", *({"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")))

    def drag(self, selector, across):
        box = self.read(selector, "getBoundingClientRect().toJSON()")
        x, y = round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)
        self.act("pointer", {"type": "pointerMove", "x": x, "y": y}, {"type": "pointerDown", "button": 0},
                 {"type": "pointerMove", "x": x + across, "y": y}, {"type": "pointerUp", "button": 0})

    def test_find_inspect_and_accept_a_change(self):
        for name in ("first", "spot"):
            self.write(f"s/{name}.json", {"size": [64, 48], "clear": "#c86432"})
            golden = Image.new("RGBA", (64, 48), (200, 100, 50, 255))
            golden.putpixel((50, 7), (11, 22, 33, 3))
            self.write(f"golden/{name}.png", golden)
        self.glshot("verify", "s", "--report", "report", status=1)
        self.call("Navigate", url=(self.dir / "report/index.html").as_uri())
        self.shows("#summary", "2 failed")
        self.press("/spot ")
        self.shows("#filtered", "Showing 1 of 2")
        self.press(ESCAPE + "kj")
        self.call("Refresh")
        self.shows("#position", "2 of 2")
        self.wait(lambda: self.read(".pane img", "naturalWidth"), 64)
        self.press("d")
        self.shows("#values table", "(50, 7) R G B A golden 11 22 33 3 actual 200 100 50 255 change +189 +78 +17 +252")

        self.press("2" + RIGHT)
        self.assertEqual(self.read("#slider", "value"), "52")
        self.drag(".divider", round(self.read(".pane", "clientWidth") / 4))
        self.assertAlmostEqual(self.read("#slider", "valueAsNumber"), 77, delta=0.5)
        self.press("c/")
        self.act("key", {"type": "keyDown", "value": CONTROL}, {"type": "keyDown", "value": "v"})
        self.call("ReleaseActions")
        self.assertEqual(self.read("#filter", "value"),
                         "glshot verify s --match ./spot.json --golden golden --only spot --update")
        self.call("Back")
        self.shows("#name", "first")
