"""A light filter over a 1920x1080 H.264 clip, against ffmpeg piped through a moderngl script."""
import subprocess
from collections.abc import Callable
from pathlib import Path

import numpy

from .inputs import write
from .measure import WORKLOADS, Command, Contender, Race, ours

PEER = ("/usr/bin/python3", WORKLOADS / "moderngl_video.py")
SEPIA = """precision highp float; uniform sampler2D u_tex0; varying vec2 v_texcoord;
void main() {
  vec3 color = texture2D(u_tex0, v_texcoord).rgb;
  gl_FragColor = vec4(color * mat3(0.393, 0.769, 0.189, 0.349, 0.686, 0.168, 0.272, 0.534, 0.131), 1);
}"""
FRAME_BYTES = 1920 * 1080 * 4


def clip_of(turns: int) -> Path:
    """90 frames, so many times over."""
    def ffmpeg(arguments: str) -> None:
        subprocess.run(["ffmpeg", "-v", "error", "-y", *arguments.split()], check=True)

    if not Path("turn.mp4").exists():
        ffmpeg("-f lavfi -i testsrc2=s=hd1080:r=30:d=3 -pix_fmt yuv420p -colorspace bt709 -preset veryfast turn.mp4")
    ffmpeg(f"-stream_loop {turns - 1} -i turn.mp4 -c copy clip{turns}.mp4")
    return Path(f"clip{turns}.mp4")


def first_frame(command: Command) -> "numpy.typing.NDArray[numpy.int16]":
    output = subprocess.check_output([str(word) for word in command])
    return numpy.frombuffer(output, numpy.uint8, FRAME_BYTES).astype(numpy.int16)


def to_raw_frames() -> Race:
    sepia, clip = write("sepia.frag", SEPIA), clip_of(1)
    mine = ours("render", sepia, "--texture", f"u_tex0={clip}", "-o", "-", "--format", "raw")
    peer = Contender("moderngl", [[*PEER, sepia, clip]])

    def require_same_picture() -> None:
        # The two spread the clip's colour samples differently, which shows at sharp edges.
        if numpy.abs(first_frame(mine.commands[0]) - first_frame(peer.commands[0])).mean() > 2:
            raise SystemExit("the filtered clip differs from the peer's")

    return Race(mine, [peer], goal="1.5x", check=require_same_picture)


def to_video(turns: int) -> Race:
    sepia = write("sepia.frag", SEPIA)
    return Race(ours("render", sepia, "--texture", f"u_tex0={clip_of(turns)}", "-o", "ours/a.mp4"), goal="400 MB")


CASES: dict[str, Callable[[], Race]] = {
    "Filter a clip, 90 frames, raw": to_raw_frames,
    "Filter a clip, 90 frames, MP4": lambda: to_video(1),
    "Filter a clip, 900 frames, MP4": lambda: to_video(10),
}
