"""What it costs to follow shaders while they run."""
from collections.abc import Callable
from pathlib import Path

from .measure import WORKLOADS, Contender, Race, glshot

shaders = WORKLOADS


def suite(cold: bool, *options: object) -> Race:
    """Against a plain run. Every kind is checked, so a suite with findings ends with status 1."""
    run = glshot("render", shaders, "--match", "*.frag", "--size", "256x144")
    checked = ["sh", "-c", '"$@" 2>/dev/null || [ $? = 1 ]', "sh", *run, "-o", "ours/", *options]
    return Race(Contender("glshot", [checked], Path("ours"), cold=cold),
                [Contender("plain", [[*run, "-o", "peer/"]], Path("peer"), cold=cold)], goal="0.33x")


def debug(*options: object) -> Race:
    return Race(Contender("glshot", [glshot("debug", WORKLOADS / "march.frag", *options)], cold=True), goal="2 s")


CASES: dict[str, Callable[[], Race]] = {
    "--sanitize of a suite, no shader cache": lambda: suite(True, "--sanitize"),
    "--sanitize of a suite, cache warm": lambda: suite(False, "--sanitize"),
    "--coverage of a suite, no shader cache": lambda: suite(True, "--coverage", "coverage.info"),
    "--coverage of a suite, cache warm": lambda: suite(False, "--coverage", "coverage.info"),
    "Debug a ray marcher's pixel, no shader cache": lambda: debug("--pixel", "200,200"),
}
