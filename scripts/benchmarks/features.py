"""Each feature beside the usual tool for it, or beside the plainest run that does the same drawing."""
import subprocess
from collections.abc import Callable
from pathlib import Path

from .goals import shaders
from .inputs import PLASMA, differing_pair, photograph, plasma_scene, write
from .measure import BUILD, ROOT, Command, Contender, Race, glshot, ours

HD = ("--size", "1920x1080")
HASH = ROOT / "shaders" / "examples" / "hash.glsl"
CALL = "fractalNoise(vec2({}, 0.5), 4)"
HEADER = "precision highp float; uniform vec2 u_resolution; uniform float u_time;\n"
PICTURES = {
    "flat art": "vec4(floor(fract(gl_FragCoord.xyx / u_resolution.xyy * vec3(3, 5, 2) + u_time) * 2.0), 1)",
    "noise": "vec4(fract(sin(dot(gl_FragCoord.xy / u_resolution, vec2(247, 845)) + "
             "u_time + vec3(0, 1, 2)) * 437.5), 1)",
}


def floor(size: str, frames: int) -> Contender:
    return Contender("floor", [[BUILD / "tests" / "floor", size, frames, PLASMA]])


def tool(label: str, *command: object, status: int = 0) -> list[Contender]:
    return [Contender(label, [command], Path("peer"), status)]


def prepare(command: Command) -> None:
    subprocess.run([str(word) for word in command], check=True, stdout=subprocess.DEVNULL)


def picture_kind(kind: str) -> Race:
    text = f"{HEADER}void main() {{ gl_FragColor = {PICTURES[kind]}; }}"
    return shaders([write("kind.frag", text)], "1920x1080", 20, "")


def plasma_with(*options: object, **keys: object) -> Race:
    scene = write("plasma.json", plasma_scene(**keys))
    return Race(ours("render", scene, *HD, "--frames", 10, "-o", "ours/", *options), floor=floor("1920x1080", 10))


def example(name: str, frames: int) -> Race:
    """Against the same frames, drawn and thrown away."""
    run = (ROOT / "scenes" / name, "--size", "1280x720", "--frames", frames)
    return Race(ours("render", *run, "-o", "ours/"),
                floor=Contender("raw", [glshot("render", *run, "-o", "-", "--format", "raw")]))


def filter_photographs(count: int, width: int, height: int) -> Race:
    photographs = [photograph(f"photos{count}/p{n}.jpg", width, height, n) for n in range(count)]
    scene = write("negate.json", {"size": "t", "shaders": {"fragment": [
        "uniform sampler2D t; varying vec2 uv;", "void main() { gl_FragColor = vec4(1.0 - texture2D(t, uv).rgb, 1); }",
    ]}})
    return Race(ours("render", scene, "--texture", f"t=photos{count}", "-o", "ours/"),
                tool("ImageMagick", "mogrify", "-path", "peer", "-format", "png", "-quality", 12,
                     "-negate", *photographs))


def verify(failing: bool, scenes: int, size: int) -> Race:
    """Against render of the same scenes."""
    suite, golden = f"suite{scenes}", f"golden{scenes}"
    for n in range(scenes):
        write(f"{suite}/s{n}.json", plasma_scene(size=[size, size], uniforms={"u_time": n}))
    prepare(glshot("verify", suite, "--golden", golden, "--update"))
    report = ("--set", "u_time=0.5", "--report", "ours/report", "--junit", "ours/junit.xml") if failing else ()
    return Race(ours("verify", suite, "--golden", golden, *report, status=int(failing)),
                [Contender("render", [glshot("render", suite, "-o", "peer/")], Path("peer"))])


def check() -> Race:
    return Race(ours("check", ROOT / "scenes"),
                [Contender("render", [glshot("render", ROOT / "scenes", "--frames", 1, "-o", "peer/")], Path("peer"))])


def evaluate() -> Race:
    """Against the smallest picture."""
    return Race(ours("eval", HASH, "-e", CALL.format(1), cold=True), goal="0.15 s",
                floor=Contender("render", [glshot("render", PLASMA, "--size", "1x1", "-o", "peer/")], cold=True))


def calls(count: int) -> Race:
    """Against one call."""
    def scene(calls: int) -> Path:
        expect = [{"call": CALL.format(n), "min": 0, "max": 1} for n in range(calls)]
        return write(f"calls{calls}.json", {"library": str(HASH), "expect": expect})
    return Race(ours("verify", scene(count), cold=True),
                floor=Contender("one call", [glshot("verify", scene(1))], cold=True))


def diff_with(*options: object, status: int = 1) -> Race:
    pair = differing_pair()
    return Race(ours("diff", *pair, *options, status=status),
                floor=Contender("exact", [glshot("diff", *pair)], status=1))


def video(extension: str) -> Race:
    """Against the pipe to ffmpeg, with its defaults, that a user would write."""
    run = (PLASMA, "--size", "1280x720", "--frames", 30)
    pipe = f'"$@" | ffmpeg -v error -f rawvideo -pix_fmt rgba -s hd720 -r 60 -i - -pix_fmt yuv420p peer/a.{extension}'
    return Race(ours("render", *run, "-o", f"ours/a.{extension}"),
                tool("ffmpeg", "sh", "-c", pipe, "sh", *glshot("render", *run, "-o", "-", "--format", "raw")))


CASES: dict[str, Callable[[], Race]] = {
    "Flat art, 20 frames": lambda: picture_kind("flat art"),
    "Noise, 20 frames": lambda: picture_kind("noise"),
    "Blended over transparent, 10 frames": lambda: plasma_with(clear=[0, 0, 0, 0], blend="alpha"),
    "4 samples, 10 frames": lambda: plasma_with("--samples", 4),
    "16-bit PNG, 10 frames": lambda: plasma_with("--bits", 16),
    "Small PNG, 10 frames": lambda: plasma_with("--compression", "small"),
    "JPEG, 10 frames": lambda: plasma_with("--format", "jpg"),
    "BMP, 10 frames": lambda: plasma_with("--format", "bmp"),
    "TGA, 10 frames": lambda: plasma_with("--format", "tga"),
    "HDR, 10 frames": lambda: plasma_with("--format", "hdr"),
    "EXR, 10 frames": lambda: plasma_with("--format", "exr"),
    "MP4, 30 frames": lambda: video("mp4"),
    "WebM, 30 frames": lambda: video("webm"),
    "Poster, 20000x5000": lambda: Race(ours("render", PLASMA, "--size", "20000x5000", "-o", "ours/"),
                                       floor=floor("2000x2000", 25)),
    "Filter 40 photographs of 1200x800": lambda: filter_photographs(40, 1200, 800),
    "Filter one photograph of 6000x4000": lambda: filter_photographs(1, 6000, 4000),
    "Feedback, 30 frames": lambda: example("life.json", 30),
    "Check the examples": check,
    "Eval, no shader cache": evaluate,
    "Verify 1,000 calls, no shader cache": lambda: calls(1000),
    "Verify 200 scenes of 256x256": lambda: verify(False, 200, 256),
    "Verify 8 scenes of 2048x2048": lambda: verify(False, 8, 2048),
    "Report 200 failures": lambda: verify(True, 200, 256),
    "Diff with --tolerance": lambda: diff_with("--tolerance", 3),
    "Diff with --report": lambda: diff_with("--report", "ours/report", "--summary", "ours/summary.md"),
    "Diff with --ignore-edges": lambda: diff_with("--ignore-edges"),
    "Diff with --max-flip": lambda: diff_with("--max-flip", 0.5, status=0),
}
