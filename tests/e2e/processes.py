"""For tests that act on glshot while it runs."""
import json
import os
import queue
import subprocess
import threading
import time
from pathlib import Path

from harness import GLSHOT, GlshotTest

PATIENCE = 60

# Red counts the frames.
COUNTER = "uniform int u_frame; void main() { gl_FragColor = vec4(float(u_frame) / 255.0, 0.0, 0.0, 1.0); }"
TINTED = "uniform vec3 tint; void main() { gl_FragColor = vec4(tint, 1.0); }"
COPY = """uniform sampler2D u_tex0; varying vec2 v_texcoord;
void main() { gl_FragColor = texture2D(u_tex0, v_texcoord); }"""
# Does not compress.
NOISE = """#version 300 es
uniform int u_frame; out vec4 colour;
void main() {
  uint n = uint(gl_FragCoord.x) * 1973u + uint(gl_FragCoord.y) * 9277u + uint(u_frame) * 26699u;
  n = (n ^ n >> 7) * 2654435761u; n = (n ^ n >> 15) * 2246822519u;
  colour = vec4(vec3(uvec3(n >> 8, n >> 16, n >> 24) & 255u) / 255.0, 1.0);
}"""
# Minutes of work for one frame, in loops short enough that the driver does not cut them.
RUNAWAY = {"size": [2048, 2048], "instances": 1000, "attributes": {"a_position": [[-1, -1], [3, -1], [-1, 3]]},
           "shaders": {"fragment": ["uniform float u_time; void main() { float x = gl_FragCoord.x + u_time;",
                                    "for (int i = 0; i < 60000; i++) x = sin(x) + 1.0;",
                                    "gl_FragColor = vec4(x); }"]}}


def flat(colour, **keys):
    return {"size": [4, 4], "clear": colour, **keys}


def counting(frames, **keys):
    return {"size": [4, 4], "frames": frames, "shaders": {"fragment": [COUNTER]}, **keys}


def answers(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def children_of(pid):
    return [int(child) for path in Path(f"/proc/{pid}/task").glob("*/children") for child in path.read_text().split()]


def status_fields(pid):
    """Those of /proc/PID/stat from the state on, or None once the process has gone."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
    except OSError:
        return None


def is_running(pid):
    """A zombie's other threads may still hold its files."""
    fields = status_fields(pid)
    return bool(fields) and (fields[0] != "Z" or int(fields[17]) > 1)


def cpu_seconds(pid):
    return sum(map(int, status_fields(pid)[11:13])) / os.sysconf("SC_CLK_TCK")


class ProcessTest(GlshotTest):
    def start(self, *args, **options):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = subprocess.Popen([GLSHOT, *map(str, args)], cwd=self.dir, **{**pipes, **options})
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def listen(self, process):
        """A function that returns the process's next line of JSON."""
        lines = queue.Queue()
        threading.Thread(target=lambda: [lines.put(line) for line in process.stdout], daemon=True).start()
        return lambda: json.loads(lines.get(timeout=PATIENCE))

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (value := condition()):
            self.assertLess(time.monotonic(), deadline, "it did not happen")
            time.sleep(0.01)
        return value

    def files(self, folder="."):
        """The names of all files below a folder, hidden ones too."""
        top = self.dir / folder
        return sorted(str(path.relative_to(top)) for path in top.rglob("*") if path.is_file())

    def contents(self, folder):
        return {name: (self.dir / folder / name).read_bytes() for name in self.files(folder)}

    def colour(self, name):
        return self.pixels(name)[0, 0].tolist()
