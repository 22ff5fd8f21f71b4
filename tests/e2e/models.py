"""Writes small glTF models. Most hold a square that covers the picture, so that pixels follow by arithmetic."""
import base64
import io
import json
import struct

import numpy
from PIL import Image

from harness import GlshotTest

RED, GREEN, BLUE, WHITE = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255] * 4
GREY, BLACK = [204, 204, 204, 255], [0, 0, 0, 255]
CORNERS = [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]
UPRIGHT = [(0, 1), (1, 1), (1, 0), (0, 0)]
FACING = {"eye": [0, 0, 5], "ortho": 2}
SHOW_NORMALS = {"fragment": ["varying vec3 v_normal;", "void main() { gl_FragColor = vec4(normalize(v_normal), 1); }"]}
COMPONENT_TYPES = {"b": 5120, "B": 5121, "h": 5122, "H": 5123, "I": 5125, "f": 5126}


def encoded(image, kind="png", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def quarters(alpha=255, kind="png", **options):
    """An image with red and green above blue and white."""
    image = Image.new("RGBA", (2, 2))
    image.putdata([(*color[:3], alpha) for color in (RED, GREEN, BLUE, WHITE)])
    return encoded(image, kind, **options)


def data_uri(content, kind="application/octet-stream"):
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def shown(*light):
    """Linear light as an opaque sRGB pixel. One number is grey."""
    light = numpy.clip(numpy.resize(light, 3), 0, 1)
    return [*numpy.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055) * 255, 255]


def material(color=(1, 1, 1, 1), metal=0, rough=1, layers=None, **keys):
    """`layers` are extensions, without their "KHR_materials_"."""
    return {"pbrMetallicRoughness": {"baseColorFactor": color, "metallicFactor": metal, "roughnessFactor": rough},
            "extensions": {f"KHR_materials_{name}": layer for name, layer in (layers or {}).items()}, **keys}


def unlit(color, **keys):
    return material(color, layers={"unlit": {}}, **keys)


class Gltf(dict):
    """A file's JSON. With no "scenes", every node without a parent is shown."""

    def __init__(self, **keys):
        super().__init__(asset={"version": "2.0"}, **keys)
        self.data = bytearray()

    def add(self, kind, item):
        self.setdefault(kind, []).append(item)
        return len(self[kind]) - 1

    def view(self, content, **keys):
        view = self.add("bufferViews", {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(content), **keys})
        self.data.extend(content + bytes(-len(content) % 4))
        self["buffers"] = [{"byteLength": len(self.data), "uri": data_uri(self.data)}]
        return view

    def accessor(self, rows, code="f", **keys):
        rows = numpy.reshape(rows, (len(rows), -1))
        kind = {1: "SCALAR", 16: "MAT4"}.get(rows.shape[1], f"VEC{rows.shape[1]}")
        return self.add("accessors", {"bufferView": self.view(rows.astype("<" + code).tobytes()), "type": kind,
                                      "componentType": COMPONENT_TYPES[code], "count": len(rows), **keys})

    def texture(self, image, **keys):
        """A reference to an image's bytes, or to one of a single RGBA colour."""
        content = image if isinstance(image, bytes) else encoded(Image.new("RGBA", (1, 1), image))
        source = self.add("images", {"uri": data_uri(content, "image/png")})
        sampler = self.add("samplers", {"magFilter": 9728, "minFilter": 9728})
        return {"index": self.add("textures", {"source": source, "sampler": sampler}), **keys}

    def square(self, surface=None, node=None, indices=(0, 1, 2, 0, 2, 3), primitive=None, **attributes):
        """Adds a node with the square. An attribute is rows of floats, or an accessor's number. Returns the file."""
        attributes = {name: rows if isinstance(rows, int) else self.accessor(rows)
                      for name, rows in {"POSITION": CORNERS, **attributes}.items()}
        primitive = {"attributes": attributes, "indices": self.accessor(indices, "I"), **(primitive or {})}
        if surface is not None:
            primitive["material"] = self.add("materials", surface)
        self.add("nodes", {"mesh": self.add("meshes", {"primitives": [primitive]}), **(node or {})})
        return self

    def clip(self, node, path, seconds, values, interpolation="LINEAR", **keys):
        sampler = {"input": self.accessor(seconds), "output": self.accessor(values), "interpolation": interpolation}
        self.add("animations", {"samplers": [sampler], **keys,
                                "channels": [{"sampler": 0, "target": {"node": node, "path": path}}]})
        return self

    def glb(self):
        text = json.dumps({**self, "buffers": [{"byteLength": self["buffers"][0]["byteLength"]}]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN\0")
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(self.data)) + chunks + self.data


def square(*args, **keys):
    return Gltf().square(*args, **keys)


class ModelTest(GlshotTest):
    defaults = {"size": [8, 8], "camera": FACING}

    def scene(self, model, name="a.gltf", **keys):
        """`model` is a file's content. The scene gets a folder of its own unless `name` has one."""
        self.count = getattr(self, "count", 0) + 1
        return {**self.defaults, "mesh": self.write(name if "/" in name else f"{self.count}/{name}", model), **keys}

    def pictures(self, *scenes):
        """Draws all in one process, which then compiles each shader once."""
        jobs = [json.dumps({"scene": {key: value for key, value in scene.items() if key != "time"},
                            "time": scene.get("time", 0), "output": f"out/{number}.png"})
                for number, scene in enumerate(scenes)]
        self.glshot("batch", "-", "--jobs", 1, input="\n".join(jobs))
        return [self.pixels(f"out/{number}.png") for number in range(len(scenes))]

    def assertPictures(self, cases, levels=0):
        """By name, a scene and what it shows: one colour, those of its four quarters, or a scene that looks alike."""
        twins = [expected for _, expected in cases.values() if isinstance(expected, dict)]
        pictures = iter(self.pictures(*(scene for scene, _ in cases.values()), *twins))
        drawn = [next(pictures) for _ in cases]
        for (name, (_, expected)), pixels in zip(cases.items(), drawn):
            with self.subTest(name):
                if isinstance(expected, dict):
                    expected = next(pictures)
                    self.assertTrue((expected != BLACK).any(), "the twin is blank")
                elif numpy.ndim(expected) == 2:
                    pixels = [pixels[y, x] for y in (1, -2) for x in (1, -2)]
                self.assertPixels(pixels, expected, levels + 0.5)

    def assertRefusals(self, cases):
        """By a part of its message, a scene that is bad input."""
        jobs = [json.dumps({"id": message, "scene": scene, "output": f"refused/{number}.png"})
                for number, (message, scene) in enumerate(cases)]
        answers = self.glshot("batch", "-", "--jobs", 1, input="\n".join(jobs), status=2).stdout.splitlines()
        self.assertEqual(len(answers), len(cases))
        for answer in map(json.loads, answers):
            with self.subTest(answer["id"]):
                self.assertIn(answer["id"], answer.get("error", ""))
        self.assertFalse((self.dir / "refused").exists())
