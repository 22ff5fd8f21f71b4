"""Figures that come from the difference or the ratio of two runs. Each case gives its figure and its goal."""
import json
import subprocess
from collections.abc import Callable
from pathlib import Path

import numpy

from .inputs import MARCH, PLASMA, grid_of_triangles, placed_draws, plasma_scene, write
from .measure import BUILD, Contender, Race, glshot, ours

FLOOR = BUILD / "tests" / "floor"
RAW = ("-o", "-", "--format", "raw")
SPECK = numpy.array([[-1, -1], [-0.985, -1], [-1, -0.985]], numpy.float32)


def seconds(rounds: int, first: Contender, *others: Contender) -> list[float]:
    Race(first, others).run(rounds)
    return [contender.seconds for contender in (first, *others)]


def frame_against_floor(rounds: int, draws: int, frames: int, positions: "numpy.typing.NDArray[numpy.float32]") -> str:
    scene = placed_draws(draws, positions)
    bare = ("--draws", draws, "place.vert", "white.frag", "positions.bin")
    one, many, bare_one, bare_many = seconds(
        rounds, *(ours("render", scene, "--frames", count, "--jobs", 1, *RAW) for count in (1, frames + 1)),
        *(Contender("floor", [[FLOOR, "512x512", count, *bare]]) for count in (1, frames + 1)))
    return f"{(many - one) / frames * 1000:.1f} ms, {(many - one) / (bare_many - bare_one):.2f}x a bare loop"


def jobs(count: int) -> Contender:
    lines = (json.dumps({"scene": str(PLASMA), "size": [256, 256], "time": n, "output": f"ours/{n % 100}.png"})
             for n in range(count))
    return ours("batch", write(f"jobs{count}.jsonl", "\n".join(lines)), "--jobs", 1)


def frames(count: int) -> Contender:
    return ours("render", PLASMA, "--size", "128x128", "--frames", count, "-o", "ours/")


def warm_job(rounds: int) -> str:
    one, many = seconds(rounds, jobs(1), jobs(201))
    return f"{(many - one) / 200 * 1000:.2f} ms, 1/{one / (many - one) * 200:.0f} of a fresh process"


def growth_of_memory(run: Callable[[int], Contender]) -> str:
    few, many = run(1000).peak_megabytes(), run(10000).peak_megabytes()
    return f"{few:.0f} MB, then {many:.0f} MB: {many / few - 1:+.0%}"


def start_up(rounds: int) -> str:
    mine, bare = seconds(rounds, ours("render", PLASMA, "--size", "16x16", "-o", "ours/"),
                         Contender("floor", [[FLOOR, "16x16", 1, PLASMA]]))
    return f"{(mine - bare) * 1000:+.1f} ms on the floor's {bare * 1000:.1f} ms"


def loop_probe(rounds: int) -> str:
    # ES 3.0 has no storage buffers, so nothing is probed.
    uncounted = write("uncounted.frag", MARCH.read_text().replace("i < 64", "i != 64"))
    run = glshot("render", uncounted, "--size", "1280x720", "--frames", 20, *RAW)
    probed, plain = seconds(rounds, Contender("glshot", [run]),
                            Contender("plain", [["env", "MESA_GLES_VERSION_OVERRIDE=3.0", *run]]))
    return f"{probed / plain - 1:+.1%}"


def rewriting(_: int) -> str:
    # The uncounted loop makes it the worst case, which is rewritten for two versions.
    functions = "".join(f"float f{n}(vec2 p, out float a) {{\n  mediump float sum; // sum\n"
                        f"  for (int i = 0; i < 4; i++) sum += p.x * {n}.0;\n  return a = sum;\n}}\n"
                        for n in range(400))
    shader = write("long.frag", functions + "void main() { while (false); gl_FragColor = gl_FragCoord; }")
    return subprocess.check_output([BUILD / "tests" / "rewrite_time", shader], text=True).strip() + " ms"


def tenfold(rounds: int, small: int, make: Callable[[int], Path]) -> str:
    few, many = (ours("render", make(count), "--size", "64x64", "-o", "ours/") for count in (small, 10 * small))
    seconds(rounds, few, many)
    return ", then ".join(f"{run.seconds:.2f} s and {run.peak_megabytes():.0f} MB" for run in (few, many))


def inline_vertices(count: int) -> Path:
    rows = numpy.random.default_rng(1).uniform(-1, 1, (count, 3)).round(4).tolist()
    return write(f"inline{count}.json", {"primitive": "points", "attributes": {"a_position": rows}})


def folder_of_scenes(count: int) -> Path:
    for n in range(count):
        write(f"scenes{count}/{n}.json", plasma_scene(uniforms={"u_time": n}))
    return Path(f"scenes{count}")


CASES: dict[str, tuple[Callable[[int], str], str]] = {
    "A frame of 10,000 draws": (lambda rounds: frame_against_floor(rounds, 10000, 40, SPECK), "1.2x"),
    "A frame of a million triangles": (
        lambda rounds: frame_against_floor(rounds, 1, 10, grid_of_triangles(1000, 500)), "1.2x"),
    "A warm 256x256 job of batch": (warm_job, "1/10"),
    "Memory for 1,000 and 10,000 jobs": (lambda _: growth_of_memory(jobs), "15%"),
    "Memory for 1,000 and 10,000 frames": (lambda _: growth_of_memory(frames), "15%"),
    "Workers, linking and all else in one small picture": (start_up, "5 ms"),
    "Watching the loop budget of the heavy shader": (loop_probe, "3%"),
    "Rewriting a shader of 2,000 lines": (rewriting, "3 ms"),
    "100,000 and 1,000,000 inline vertices": (lambda rounds: tenfold(rounds, 100000, inline_vertices), "linear"),
    "1,000 and 10,000 draws": (lambda rounds: tenfold(rounds, 1000, lambda n: placed_draws(n, SPECK)), "linear"),
    "1,000 and 10,000 scenes": (lambda rounds: tenfold(rounds, 1000, folder_of_scenes), "linear"),
}
