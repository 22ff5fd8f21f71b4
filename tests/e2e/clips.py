"""For tests of clips and sound. ffmpeg makes the clips, from numbers that the tests choose."""
import json
import subprocess
import wave

import numpy

from processes import COPY, ProcessTest

SIZE = (32, 16)
RATE = 44100


def numbered_frames(count):
    """Frame k shows k in binary, as eight white or black bars, which no codec blurs into another number."""
    bits = numpy.unpackbits(numpy.arange(count, dtype="uint8")[:, None], axis=1)
    return numpy.broadcast_to((bits * 255).repeat(4, axis=1)[:, None, :, None], (count, SIZE[1], SIZE[0], 3))


def numbers_of(frames):
    return numpy.packbits(numpy.asarray(frames)[:, SIZE[1] // 2, 2::4, 1] > 127, axis=1)[:, 0].tolist()


def tone(hertz, seconds, level=0.5):
    return level * numpy.sin(2 * numpy.pi * hertz * numpy.arange(round(seconds * RATE)) / RATE)


class ClipTest(ProcessTest):
    def setUp(self):
        super().setUp()
        self.write("copy.frag", COPY)

    def ffmpeg(self, arguments, data=None):
        command = ["ffmpeg", "-v", "error", "-y", *arguments.split()]
        return subprocess.run(command, cwd=self.dir, input=data, capture_output=True, check=True).stdout

    def clip(self, name, frames, options="-pix_fmt yuv420p", rate="10"):
        height, width = frames.shape[1:3]
        self.ffmpeg(f"-f rawvideo -pix_fmt rgb24 -s {width}x{height} -r {rate} -i - {options} {name}", frames.tobytes())
        return name

    def wav(self, name, *channels):
        with wave.open(str(self.dir / name), "wb") as file:
            file.setparams((len(channels), 2, RATE, 0, "NONE", ""))
            file.writeframes(numpy.round(numpy.column_stack(channels) * 32767).astype("<i2").tobytes())
        return name

    def streams(self, name):
        command = ["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json", name]
        return json.loads(subprocess.check_output(command, cwd=self.dir))["streams"]

    def stream(self, scene, *args, size=SIZE, **options):
        """The frames that glshot writes to a pipe, as RGBA."""
        name = self.write("scene.json", scene) if isinstance(scene, dict) else scene
        raw = self.glshot("render", name, *args, "-o", "-", "--format", "raw", text=False, **options).stdout
        return numpy.frombuffer(raw, "uint8").reshape(-1, size[1], size[0], 4).astype(int)

    def copied(self, clip, *args, **options):
        return self.stream("copy.frag", "--texture", f"u_tex0={clip}", *args, **options)

    def shown(self, clip, *args, **options):
        """The numbers of the frames that a filter over the clip shows."""
        return numbers_of(self.copied(clip, *args, **options))
