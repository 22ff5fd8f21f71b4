"""Mesh files, each written here. Most cover the picture with a square, so that pixels follow by arithmetic."""
import base64
import io
import json
import math
import os
import struct
import unittest
from pathlib import Path

from PIL import Image

from harness import GlshotTest

RED, GREEN, BLUE, WHITE = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255] * 4
GREY, BLACK = [204, 204, 204, 255], [0, 0, 0, 255]
CORNERS = [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]
OBJ_VERTICES = "".join("v %d %d %d\n" % corner for corner in CORNERS)
OBJ_TEXTURED = OBJ_VERTICES + "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl m\nf 1/1 2/2 3/3 4/4\n"
FACING = {"eye": [0, 0, 5], "ortho": 2}
SHOW_NORMALS = {"fragment": ["varying vec3 v_normal;", "void main() { gl_FragColor = vec4(normalize(v_normal), 1); }"]}


def quarters(alpha=255):
    """A PNG with red and green above blue and white."""
    image = Image.new("RGBA", (2, 2))
    image.putdata([(*color[:3], alpha) for color in (RED, GREEN, BLUE, WHITE)])
    file = io.BytesIO()
    image.save(file, "png")
    return file.getvalue()


def data_uri(content, kind="application/octet-stream"):
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def gltf(material=None, node=None, indices=(0, 1, 2, 0, 2, 3), mode=4, **attributes):
    """The square, with further attributes given as rows of floats."""
    model = {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0, **(node or {})}],
             "accessors": [], "bufferViews": []}
    data = bytearray()

    def accessor(rows, code, component, kind):
        content = b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows)
        model["accessors"].append({"bufferView": len(model["accessors"]), "componentType": component,
                                   "count": len(rows), "type": kind})
        model["bufferViews"].append({"buffer": 0, "byteOffset": len(data), "byteLength": len(content)})
        data.extend(content)
        return len(model["accessors"]) - 1

    primitive = {"mode": mode, "attributes": {name: accessor(rows, "f", 5126, f"VEC{len(rows[0])}")
                                              for name, rows in {"POSITION": CORNERS, **attributes}.items()}}
    primitive["indices"] = accessor([[index] for index in indices], "I", 5125, "SCALAR")
    if material is not None:
        model["materials"], primitive["material"] = [material], 0
    model["buffers"] = [{"byteLength": len(data), "uri": data_uri(data)}]
    return {**model, "meshes": [{"primitives": [primitive]}]}


def textured(info=None, alpha=255, wrap=10497, uv_set=0, **material):
    sets = {"TEXCOORD_0": [(0, 0)] * 4, f"TEXCOORD_{uv_set}": [(0, 1), (1, 1), (1, 0), (0, 0)]}
    texture = {"index": 0, "texCoord": uv_set, **(info or {})}
    return {**gltf({"pbrMetallicRoughness": {"baseColorTexture": texture}, **material}, **sets),
            "extensionsUsed": ["KHR_texture_transform"], "textures": [{"source": 0, "sampler": 0}],
            "samplers": [{"magFilter": 9728, "minFilter": 9728, "wrapS": wrap, "wrapT": wrap}],
            "images": [{"uri": data_uri(quarters(alpha), "image/png")}]}


def glb(model):
    data = base64.b64decode(model["buffers"][0].pop("uri").split(",")[1])
    text = json.dumps(model).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN\0") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def ply(encoding="ascii", face=(0, 1, 2, 3), vertices=4):
    """A square after an element that is not drawn. The first byte of binary vertices is a line feed."""
    header = (f"ply\nformat {encoding} 1.0\nelement camera 1\nproperty uchar lens\n"
              f"element vertex {vertices}\nproperty uchar red\nproperty uchar green\n"
              "comment between properties\nproperty uchar blue\nproperty float x\nproperty float y\nproperty float z\n"
              "element face 1\nproperty list uchar int vertex_indices\nend_header\n")
    if encoding == "ascii":
        rows = "".join("10 200 30 %d %d %d\n" % corner for corner in CORNERS)
        return (header + "7\n" + rows + "4 %d %d %d %d\n" % face).encode()
    order = ">" if "big" in encoding else "<"
    rows = [struct.pack(order + "3B3f", 10, 200, 30, *corner) for corner in CORNERS]
    return header.encode() + b"7" + b"".join(rows) + struct.pack(order + "B4i", 4, *face)


def stl(binary):
    triangles = [[CORNERS[index] for index in face] for face in ((0, 1, 2), (0, 2, 3))]
    if binary:
        facets = [struct.pack("<12fH", 0, 0, 0, *sum(triangle, ()), 0) for triangle in triangles]
        return b"solid, as some programs write".ljust(80) + struct.pack("<I", 2) + b"".join(facets)
    facets = ["facet normal 0 0 0\nouter loop\n" + "".join("vertex %d %d %d\n" % corner for corner in triangle) +
              "endloop\nendfacet\n" for triangle in triangles]
    return ("solid square\n" + "".join(facets) + "endsolid\n").encode()


class MeshTest(GlshotTest):
    def draw(self, name, content, **keys):
        shading = {} if "shaders" in keys else {"effect": {"light": False}}
        return self.render({"size": [8, 8], "mesh": self.write(name, content), "camera": FACING, **shading, **keys})

    def assertQuarters(self, pixels, *colors):
        self.assertPixels([pixels[y, x] for y in (1, 6) for x in (1, 6)], colors)


class Pictures(MeshTest):
    def test_every_format_is_light_grey_with_computed_normals(self):
        files = {"a.obj": OBJ_VERTICES + "f 1 2 3 4", "a.gltf": gltf(), "a.GLB": glb(gltf()), "text.stl": stl(False),
                 "binary.stl": stl(True), "capitals.stl": stl(False).upper(),
                 "saved.obj": "\ufeff" + (OBJ_VERTICES + "  f -4 -3 \\\n-2 -1 # a\n").replace("\n", "\r\n")}
        for name, content in files.items():
            with self.subTest(name):
                self.assertPixels(self.draw(name, content), GREY)
                self.assertPixels(self.draw(name, content, shaders=SHOW_NORMALS, cull="back"), BLUE)

    def test_ply_colours(self):
        little = ply("binary_little_endian")
        end = little.index(b"end_header\n") + 11
        for content in (ply(), ply().replace(b"\n", b"\r\n\r\n"), little, ply("binary_big_endian"),
                        little[:end].replace(b"\n", b"\r\n") + little[end:]):
            with self.subTest(content[:30]):
                self.assertPixels(self.draw("a.ply", content), [10, 200, 30, 255])

    def test_base_colour_times_vertex_colour(self):
        material = {"pbrMetallicRoughness": {"baseColorFactor": [1, 0.4, 0.8, 0.2]}}
        colors = [(0.2, 1, 0.5)] * 4
        self.assertPixels(self.draw("a.gltf", gltf(material, COLOR_0=colors)), [51, 102, 102, 255])
        material["alphaMode"] = "BLEND"
        self.assertPixels(self.draw("a.gltf", gltf(material, COLOR_0=colors)), [10, 20, 20, 255], 1)

    def test_a_mirrored_node_keeps_its_outside(self):
        for normals in ({}, {"NORMAL": [(0, 0, 1)] * 4}):
            model = gltf(node={"scale": [-0.5, 1, 1], "translation": [0.5, 0, 0]}, **normals)
            self.assertQuarters(self.draw("a.gltf", model, shaders=SHOW_NORMALS, cull="back"), BLACK, BLUE, BLACK, BLUE)

    def test_normals_follow_unequal_scales(self):
        model = gltf(node={"scale": [4, 1, 3]}, NORMAL=[(math.sqrt(0.5), 0, math.sqrt(0.5))] * 4)
        self.assertPixels(self.draw("a.gltf", model, shaders=SHOW_NORMALS), [153, 0, 204, 255], 1)

    def test_gltf_textures_are_upright(self):
        beside = {**textured(), "images": [{"uri": "my%20maps/q.png"}]}
        self.write("deep/my maps/q.png", quarters())
        for name, content in (("a.gltf", textured()), ("a.glb", glb(textured(uv_set=1))), ("deep/a.gltf", beside)):
            self.assertQuarters(self.draw(name, content), RED, GREEN, BLUE, WHITE)

    def test_alpha_modes(self):
        self.assertQuarters(self.draw("a.gltf", textured(alpha=51)), RED, GREEN, BLUE, WHITE)
        self.assertPixels(self.draw("a.gltf", textured(alpha=51, alphaMode="BLEND"))[0, 0], [51, 0, 0, 255])
        self.assertPixels(self.draw("a.gltf", textured(alpha=51, alphaMode="MASK")), BLACK)
        self.assertPixels(self.draw("a.gltf", textured(alpha=51, alphaMode="MASK", alphaCutoff=0.1))[0, 0], RED)

    def test_texture_transform_and_wrap(self):
        def draw(wrap=10497, **transform):
            return self.draw("a.gltf", textured({"extensions": {"KHR_texture_transform": transform}}, wrap=wrap))

        self.assertQuarters(draw(offset=[0.5, 0]), GREEN, RED, WHITE, BLUE)
        self.assertQuarters(draw(33071, offset=[0, 0.5]), BLUE, WHITE, BLUE, WHITE)
        # (u, v) becomes (v / 2, 1 - u).
        self.assertQuarters(draw(33071, offset=[0, 1], rotation=math.pi / 2, scale=[1, 0.5]), BLUE, RED, BLUE, RED)

    def test_obj_materials(self):
        self.write("m/maps/q.png", quarters(51))
        self.write("m/a b.mtl", "\ufeffnewmtl m\r\nmap_Kd -clamp on maps\\q.png")
        self.assertQuarters(self.draw("m/a.obj", "mtllib a b.mtl\n" + OBJ_TEXTURED), RED, GREEN, BLUE, WHITE)
        self.write("m/a b.mtl", "newmtl m\nKd 0.6 0.2 1\n")
        self.assertPixels(self.draw("m/a.obj", "mtllib a b.mtl\n" + OBJ_TEXTURED), [153, 51, 255, 255])

    def test_points_and_lines(self):
        obj = "v -1 0.125 0\nv 1 0.125 0\nv 0.625 -0.625 0\nl 1 2\np 3\n"
        pixels = self.draw("a.obj", obj)
        self.assertPixels([pixels[3, 1], pixels[3, 6], pixels[6, 6], pixels[0, 0]], [GREY, GREY, GREY, BLACK])
        cloud = "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\nproperty float z\n"
        self.assertQuarters(self.draw("a.ply", cloud + "end_header\n0.625 -0.625 0"), BLACK, BLACK, BLACK, GREY)

    def test_a_bare_mesh_is_framed_whatever_its_size(self):
        tiny, huge = (self.render(self.write("a.gltf", gltf(node={"scale": [scale] * 3})), "--size", "64x64")
                      for scale in (2.0 ** -20, 2.0 ** 20))
        self.assertPixels(tiny, huge, 1)
        self.assertGreater(tiny[32, 32, 0], 50)
        self.assertPixels(tiny[[0, -1]], BLACK)

    @unittest.skipUnless(os.environ.get("GLSHOT_DATA"), "GLSHOT_DATA is not set")
    def test_public_models(self):
        patterns = [word for kind in ("obj", "gltf", "glb", "ply", "stl") for word in ("--match", f"*.{kind}")]
        self.glshot("render", Path(os.environ["GLSHOT_DATA"]) / "meshes", *patterns, "--size", "64x64", "-o", "out/")
        for picture in self.dir.rglob("*.png"):
            self.assertGreater((self.pixels(picture) != BLACK).any(axis=2).mean(), 0.02, picture)


class Refusals(MeshTest):
    def assertRefused(self, name, content, message):
        with self.subTest(message):
            self.assertIn(message, self.refusal(self.write(name, content)))

    def test_files_cut_short_anywhere(self):
        files = {"a.gltf": json.dumps(gltf()).encode(), "a.glb": glb(gltf()), "text.ply": ply()[:-1],
                 "binary.ply": ply("binary_little_endian"), "text.stl": stl(False)[:-1], "binary.stl": stl(True)}
        for name, content in files.items():
            for length in {*range(0, len(content), 5), len(content) - 1}:
                self.write(f"cut/{length}-{name}", content[:length])
        lines = self.glshot("check", "cut", "--match", "*", "--json", status=2).stdout.splitlines()
        self.assertGreater(len(lines), 400)
        for line in map(json.loads, lines):
            self.assertIn("error: the mesh ", line.get("error", ""), line)

    def test_indices_out_of_range(self):
        self.assertRefused("a.obj", OBJ_VERTICES + "f 1 2 5\n",
                           'a.obj:5:7: error: the mesh is damaged: index 5 is past the 4 "v"')
        self.assertRefused("a.obj", OBJ_VERTICES + "f 1//1 2//1 3//1\n", 'index 1 is past the 0 "vn" lines')
        self.assertRefused("a.ply", ply(face=(0, 1, 2, 4)), "index 4 is past its 4 vertices")
        self.assertRefused("a.ply", ply(face=(0, 1, 2, -1)), "index -1 is past its 4 vertices")
        self.assertRefused("a.gltf", gltf(indices=(0, 1, 2, 0, 2, 4)), "index 4 is past its 4 vertices")

    def test_damage(self):
        self.assertRefused("a.obj", OBJ_VERTICES + "f 1 2", "a face needs three corners")
        self.assertRefused("a.obj", "v 0 0\n" + OBJ_VERTICES + "f 1 2 3", '"v" cannot have 2 values')
        self.assertRefused("a.obj", "v nan 0 0\n" + OBJ_VERTICES + "f 1 2 3", "a position is not a finite number")
        self.assertRefused("a.obj", "<html>There is no such model here.</html>", "the mesh holds nothing to draw")
        self.assertRefused("a.ply", stl(False), 'it does not start with "ply"')
        self.assertRefused("a.gltf", gltf(indices=(0, 1, 2, 3)), "does not fit the kind of primitive")
        self.assertRefused("a.gltf", gltf(NORMAL=[(0, 0, 1)]), "NORMAL and POSITION differ in length")
        self.assertRefused("a.gltf", gltf(node={"children": [0]}), "its nodes form a loop")

    def test_counts_are_not_believed(self):
        self.assertRefused("a.ply", ply("binary_little_endian", vertices=4_000_000_000), "ends after 5 of 4000000000")
        self.assertRefused("a.stl", stl(True)[:80] + b"\0\0\0\x40", "1073741824 triangles take")
        model = gltf()
        model["buffers"][0]["byteLength"] = 4_000_000_000
        self.assertRefused("a.glb", glb(model), "a buffer is longer than its 72 bytes of data")
        model = gltf()
        model["accessors"][0]["count"] = 2_000_000_000
        self.assertRefused("a.gltf", model, "this accessor reads past its buffer")
        del model["accessors"][0]["bufferView"]
        self.assertRefused("a.gltf", model, "past the limit of 50000000")

    def test_unsupported_things_are_named(self):
        for extension in ("KHR_texture_basisu", "X_new"):
            self.assertRefused("a.glb", glb({**gltf(), "extensionsRequired": [extension]}), extension)
        self.assertRefused("a.gltf", {"asset": {"version": "1.0"}}, 'glTF version "1.0" is not supported')

    def test_files_beside_the_mesh(self):
        obj = "mtllib a.mtl\n" + OBJ_TEXTURED
        self.write("a.mtl", "newmtl m\nmap_Kd q.png\n")
        self.assertRefused("a.obj", obj, 'cannot read "q.png": no such file')
        self.write("q.png", quarters())
        self.glshot("render", "a.obj", "-o", "q.png", status=2)
        model = gltf()
        model["buffers"][0]["uri"] = self.write("a.bin", "version https://git-lfs.github.com/spec/v1\n")
        self.assertRefused("a.gltf", model, 'cannot read "a.bin": it is a Git LFS pointer')
        self.write("a.bin", bytes(60))
        self.assertRefused("a.gltf", model, "the mesh is damaged")
