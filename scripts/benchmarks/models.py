"""Models, against three.js. GLSHOT_MODELS names a folder of them, such as Khronos's samples."""
import os
import subprocess
from collections.abc import Callable
from pathlib import Path

from .inputs import terrain_stl, write
from .measure import BUILD, ROOT, WORKLOADS, Contender, Race, glshot, ours

THREE = ("/usr/bin/python3", WORKLOADS / "three_render.py")
ORRERY = ROOT / "scenes" / "assets" / "orrery.glb"
SKY = """precision highp float; varying vec2 uv;
void main() { gl_FragColor = vec4(mix(vec3(0.3, 0.25, 0.2), vec3(0.5, 0.7, 1), smoothstep(0.45, 0.55, uv.y)) +
                                  20.0 * step(distance(uv * vec2(2, 1), vec2(1.4, 0.75)), 0.06), 1); }"""


def whole_models() -> list[Path]:
    """One file of each name, leaving out those that glshot refuses."""
    folder = Path(os.environ.get("GLSHOT_MODELS", ORRERY.parent))
    chosen: dict[str, Path] = {}
    for path in sorted(folder.rglob("*.glb")) + sorted(folder.rglob("*.gltf")):
        command = [str(word) for word in glshot("check", path)]
        if path.stem not in chosen and subprocess.run(command, capture_output=True).returncode == 0:
            chosen[path.stem] = path
    return list(chosen.values())


def print_distance() -> None:
    report = subprocess.check_output([*THREE, "--score", "peer", "ours"], text=True)
    print(f"| Their distance from three.js: {report.splitlines()[-1]} |")


def against_three() -> Race:
    sky = glshot("render", write("sky.frag", SKY), "--size", "1024x512", "-o", "sky.hdr")
    peer = [*THREE, *whole_models(), "--three", BUILD / "three", "--environment", "sky.hdr", "--out"]
    # The peer also writes the scenes that show the same.
    for command in (sky, [*peer, "models"]):
        subprocess.run([str(word) for word in command], check=True, stdout=subprocess.DEVNULL)
    return Race(ours("render", "models", "-o", "ours/", cold=True),
                [Contender("three.js", [[*peer, "peer"]], Path("peer"))], goal="2x", check=print_distance)


def clip() -> Race:
    """Against the same frames with the plain shader."""
    run = ("--size", "1280x720", "--frames", 30)
    plain = write("plain.json", {"mesh": str(ORRERY), "effect": {}})
    return Race(ours("render", ORRERY, *run, "-o", "ours/"),
                floor=Contender("plain", [glshot("render", plain, *run, "-o", "plain/")]))


CASES: dict[str, Callable[[], Race]] = {
    "Models at 256x256, no cache": against_three,
    "Model of six materials, one picture": lambda: Race(ours("render", ORRERY, "-o", "ours/"), goal="0.3 s"),
    "Model of six materials, 30 frames": clip,
    "Model of a million triangles": lambda: Race(ours("render", terrain_stl(1000, 500), "-o", "ours/")),
}
