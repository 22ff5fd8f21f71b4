"""Work that must take time in proportion to its size. Each case makes a run of a given size, and has a usual size."""
import subprocess
from collections.abc import Callable
from pathlib import Path

from .inputs import write
from .measure import Contender, Race, glshot, ours

PLAIN = {"size": [4, 4]}


def failing_variants(count: int) -> Contender:
    return ours("check", write(f"bad{count}.json", {"variants": {n: {"bogus": 1} for n in range(count)}}), status=2)


def includes(count: int) -> Contender:
    files = [write(f"lib/{n}.glsl", f"#pragma once\nfloat f{n}(float x) {{ return x; }}\n") for n in range(count)]
    text = "".join(f'#include "{file}"\n' for file in files) + "void main() { gl_FragColor = vec4(1); }"
    return ours("check", write(f"includes{count}.frag", text))


def named_scenes(count: int) -> Contender:
    scenes = [write(f"suite{count}/deep/{n}.json", PLAIN) for n in range(count)]
    golden = ("--golden", f"golden{count}")
    subprocess.run([str(word) for word in glshot("verify", f"suite{count}", *golden, "--update")],
                   check=True, stdout=subprocess.DEVNULL)
    return ours("verify", *scenes, *golden)


def matched_scenes(count: int) -> Contender:
    scenes = [write(f"matched{count}/{n}.json", PLAIN) for n in range(count)]
    return ours("check", f"matched{count}", *(f"--match={scene.name}" for scene in scenes))


def one_shard(count: int) -> Contender:
    Path("existing").mkdir(exist_ok=True)
    return ours("render", write("plain.json", PLAIN), "--frames", count, "--shard", f"0/{count}", "-o", "existing/")


def measure(make: Callable[[int], Contender], count: int, rounds: int) -> str:
    few, many = make(count), make(10 * count)
    Race(few, [many]).run(rounds)
    return f"{few.seconds:.2f} s, then {many.seconds:.2f} s"


def case(make: Callable[[int], Contender], count: int) -> tuple[Callable[[int], str], str]:
    return lambda rounds: measure(make, count, rounds), "linear"


CASES = {
    "1,000 and 10,000 variants with a mistake": case(failing_variants, 1000),
    "1,000 and 10,000 included files": case(includes, 1000),
    "1,000 and 10,000 scenes, verified by name": case(named_scenes, 1000),
    "1,000 and 10,000 scenes, each with its own --match": case(matched_scenes, 1000),
    "One of 100,000 and of 1,000,000 frames, into an existing folder": case(one_shard, 100000),
}
