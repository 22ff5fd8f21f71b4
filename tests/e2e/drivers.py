"""What the driver under test has, for the tests that only some drivers can pass."""
import functools
import json
import subprocess
import unittest

from harness import GLSHOT


@functools.cache
def driver():
    """What `glshot info --json` says."""
    return json.loads(subprocess.run([GLSHOT, "info", "--json"], capture_output=True, check=True).stdout)


def has_quirk(name):
    return name in driver()["quirks"]


def needs_quirk(name):
    return unittest.skipUnless(has_quirk(name), f"the driver does not have the quirk {name}")


def needs_desktop(version=330):
    return unittest.skipUnless((driver()["desktopGlsl"] or 0) >= version, f"the driver has no desktop GLSL {version}")


def needs_es_3_2():
    return unittest.skipUnless("ES 3.2" in driver()["version"], "the driver has no OpenGL ES 3.2")


def needs_mesa():
    return unittest.skipUnless("Mesa" in driver()["version"], "this relies on Mesa's settings or its messages")


def needs_extension(name):
    return unittest.skipUnless(name in driver()["extensions"], f"the driver lacks {name}")


def driver_fault(pattern, fault):
    """Skips a test on the driver whose renderer or version holds `pattern`, and which itself has this fault."""
    return unittest.skipIf(pattern in f"{driver()['renderer']} {driver()['version']}", f"a fault of {pattern}: {fault}")
