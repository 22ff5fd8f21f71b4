"""How glTF stores a model, seen through the plain shader."""
import base64
import json
import math
import struct

from PIL import Image

from models import (BLACK, BLUE, CORNERS, GREEN, GREY, RED, SHOW_NORMALS, UPRIGHT, WHITE, Gltf, ModelTest, data_uri,
                    encoded, material, quarters, square)

QUARTERS = [RED, GREEN, BLUE, WHITE]
HALF = {"scale": [0.5, 0.5, 1]}
# The square's positions and indices, as Draco's and meshoptimizer's own encoders write them.
DRACO = base64.b64decode("RFJBQ08CAgEBAAAABAIAAgAAAR//AREB/wAAAQAJAwAAAgEBAQADAwEwARADACiCmAAAAAAA/wAA"
                         "AAAAgL8AAIC/AAAAAAAAAEAI")
MESHOPT_POSITIONS = base64.b64decode("oAAAAAEzAAAA//8AAAABDAAAAP8AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAIC/AACAvwAAAAA=")
MESHOPT_INDICES = base64.b64decode("4fAAAHaHVmd4qYZliWiYAWkAAA==")


def textured(info=None, alpha=255, wrap=10497, uv_set=0, **keys):
    model = Gltf()
    texture = model.texture(quarters(alpha), texCoord=uv_set, **(info or {}))
    model["samplers"][0].update(wrapS=wrap, wrapT=wrap)
    sets = {"TEXCOORD_0": [(0, 0)] * 4, f"TEXCOORD_{uv_set}": UPRIGHT}
    return model.square({"pbrMetallicRoughness": {"baseColorTexture": texture}, **keys}, **sets)


def changed(model, *path, **keys):
    """Sets keys of the object that `path` leads to."""
    inner = model
    for step in path:
        inner = inner[step]
    inner.update(keys)
    return model


def compressed_by_draco(content=DRACO):
    model = square()
    for accessor in model["accessors"]:
        del accessor["bufferView"]
    extension = {"KHR_draco_mesh_compression": {"bufferView": model.view(content), "attributes": {"POSITION": 0}}}
    return changed(model, "meshes", 0, "primitives", 0, extensions=extension)


def compressed_by_meshopt(**keys):
    model = square()
    packed = [model["bufferViews"][model.view(content)] for content in (MESHOPT_POSITIONS, MESHOPT_INDICES)]
    fallback = model.add("buffers", {"byteLength": 72})
    shapes = [("ATTRIBUTES", 12, 4), ("TRIANGLES", 4, 6)]
    for view, data, (mode, stride, count) in zip(model["bufferViews"], packed, shapes):
        extension = {**data, "mode": mode, "byteStride": stride, "count": count, **keys}
        view.update(buffer=fallback, extensions={"EXT_meshopt_compression": extension})
    return model


def sparse(row=2):
    """Interleaved with other numbers, and with a wrong third corner that the sparse part replaces."""
    model = Gltf()
    rows = b"".join(struct.pack("<4f", *corner, 99) for corner in [*CORNERS[:2], (0, 0, 0), CORNERS[3]])[:-4]
    part = {"count": 1, "indices": {"bufferView": model.view(bytes([row])), "componentType": 5121},
            "values": {"bufferView": model.view(struct.pack("<3f", *CORNERS[2]))}}
    return model.square(POSITION=model.add("accessors", {"bufferView": model.view(rows, byteStride=16), "count": 4,
                                                         "componentType": 5126, "type": "VEC3", "sparse": part}))


class GltfTest(ModelTest):
    defaults = {**ModelTest.defaults, "effect": {"light": False}}


class Pictures(GltfTest):
    def test_every_way_to_store_the_square(self):
        quantised, shared, zeros = Gltf(), Gltf(), square(COLOR_0=[(1, 1, 1)] * 4)
        del zeros["accessors"][1]["bufferView"]
        signed = [[-128 if x < 0 else 127, 127 * y, 0] for x, y, _ in CORNERS]
        self.assertPictures({name: (self.scene(model, clear="#00f"), GREY) for name, model in {
            "plain": square(), "binary": square().glb(), "draco": compressed_by_draco(), "sparse": sparse(),
            "meshopt": compressed_by_meshopt(), "saved with a mark": "\ufeff" + json.dumps(square()),
            "quantised": quantised.square(POSITION=quantised.accessor(signed, "b", normalized=True)),
            "part of a long list": shared.square(POSITION=[(9, 9, 9)] * 5 + CORNERS, indices=(5, 6, 7, 5, 7, 8)),
            "strip": square(indices=(0, 1, 3, 2), primitive={"mode": 5}),
            "fan": square(indices=(0, 1, 2, 3), primitive={"mode": 6}),
        }.items()} | {
            "no view is zeros": (self.scene(zeros, clear="#00f"), BLACK),
            "a strip's winding": (self.scene(square(indices=(0, 1, 3, 2), primitive={"mode": 5}), cull="back"), GREY)})

    def test_nodes(self):
        def turned(degrees):
            return [0, 0, math.sin(math.radians(degrees / 2)), math.cos(math.radians(degrees / 2))]

        def corner():
            return square(node={**HALF, "translation": [0.5, 0.5, 0]})

        nested, scenes, instanced = corner(), corner().square(), square(node={"scale": [0.5, 1, 1]})
        nested.add("nodes", {"children": [0], "rotation": turned(90)})
        scenes.update(scene=1, scenes=[{"nodes": [1]}, {"nodes": [0]}])
        lists = {"TRANSLATION": [(-1, 0.5, 0), (1, -0.5, 0)], "SCALE": [(1, 0.5, 1), (-1, 0.5, 1)]}
        attributes = {name: instanced.accessor(rows) for name, rows in lists.items()}
        instanced["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": attributes}}
        hidden = corner().square(node={"extensions": {"KHR_node_visibility": {"visible": False}}})
        matrix = [0.5, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 1, 0, -0.5, -0.5, 0, 1]
        self.assertPictures({
            "nested": (self.scene(nested), [GREY, BLACK, BLACK, BLACK]),
            "matrix": (self.scene(square(node={"matrix": matrix})), [BLACK, BLACK, GREY, BLACK]),
            "default scene": (self.scene(scenes), [BLACK, GREY, BLACK, BLACK]),
            "hidden": (self.scene(hidden), [BLACK, GREY, BLACK, BLACK]),
            "instances, one mirrored": (self.scene(instanced, cull="back"), [GREY, BLACK, BLACK, GREY])})

    def test_normals(self):
        def normals(model):
            return self.scene(model, shaders=SHOW_NORMALS, cull="back")

        mirrored, slanted = {"scale": [-0.5, 1, 1], "translation": [0.5, 0, 0]}, (math.sqrt(0.5), 0, math.sqrt(0.5))
        self.assertPictures({
            "computed": (normals(square()), BLUE),
            "zeros are replaced": (normals(square(NORMAL=[(0, 0, 0), *[(0, 0, 1)] * 3])), BLUE),
            "computed and mirrored": (normals(square(node=mirrored)), [BLACK, BLUE, BLACK, BLUE]),
            "given and mirrored": (normals(square(node=mirrored, NORMAL=[(0, 0, 1)] * 4)), [BLACK, BLUE, BLACK, BLUE]),
            "unequal scales": (normals(square(node={"scale": [4, 1, 3]}, NORMAL=[slanted] * 4)), [153, 0, 204, 255])})

    def test_colours_and_alpha(self):
        def tinted(color, mode="OPAQUE"):
            return self.scene(square(material([1, 0.4, 0.8, 0.2], alphaMode=mode), COLOR_0=[color] * 4))

        self.assertPictures({
            "factor times vertex": (tinted((0.2, 1, 0.5)), [51, 102, 102, 255]),
            "blended": (tinted((0.2, 1, 0.5), "BLEND"), [10, 20, 20, 255]),
            "vertex alpha": (tinted((0.2, 1, 0.5, 0), "BLEND"), BLACK),
            "opaque": (self.scene(textured(alpha=51)), QUARTERS),
            "masked": (self.scene(textured(alpha=51, alphaMode="MASK")), BLACK),
            "above the cutoff": (self.scene(textured(alpha=51, alphaMode="MASK", alphaCutoff=0.1)), QUARTERS)}, 1)

    def test_a_users_shaders_get_the_alpha_mask(self):
        holes = Image.new("RGBA", (2, 2))
        holes.putdata([(0, 0, 0, alpha) for alpha in (255, 0, 140, 255)])
        model = Gltf()
        surface = {"baseColorTexture": model.texture(encoded(holes)), "baseColorFactor": [1, 1, 1, 0.8]}
        model.square({"pbrMetallicRoughness": surface, "alphaMode": "MASK"}, TEXCOORD_0=UPRIGHT)
        looping = "uniform sampler2D texture; void main() { while (gl_FragCoord.x < 0.0); gl_FragColor = vec4(1); }"
        own_vertices = {"vertex": ["#version 300 es", "in vec4 a_position; void main() { gl_Position = a_position; }"],
                        "fragment": ["#version 300 es", "out lowp vec4 o; void main() { o = vec4(1); return; }"]}
        cut_out = [WHITE, BLACK, BLACK, WHITE]
        self.assertPictures({name: (self.scene(model, shaders=shaders, precision=precision), cut_out)
                             for name, shaders, precision in [
            ("ES 1.00", {"fragment": ["void main() { gl_FragColor = vec4(1); }"]}, "declared"),
            ("with a loop", {"fragment": [looping]}, "high"), ("both stages", own_vertices, "high")]})

    def test_textures(self):
        def moved(wrap=10497, **transform):
            return self.scene(textured({"extensions": {"KHR_texture_transform": transform}}, wrap=wrap))

        self.write("deep/my maps/q.png", quarters())
        webp, ktx, in_view, shorts = textured(), textured(), textured(), textured()
        webp["images"][0]["uri"] = data_uri(quarters(kind="webp", lossless=True), "image/webp")
        webp["textures"][0]["extensions"] = {"EXT_texture_webp": {"source": webp["textures"][0].pop("source")}}
        ktx["textures"][0]["extensions"] = {"KHR_texture_basisu": {"source": ktx.add("images", {"uri": "a.ktx2"})}}
        in_view["images"] = [{"bufferView": in_view.view(quarters())}]
        coordinates = shorts.accessor([(65535 * u, 65535 * v) for u, v in UPRIGHT], "H", normalized=True)
        other_set = textured({"extensions": {"KHR_texture_transform": {"texCoord": 1}}}, uv_set=1)
        other_set["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["texCoord"] = 0
        self.assertPictures({name: (self.scene(model), QUARTERS) for name, model in {
            "inline": textured(), "second set": textured(uv_set=1), "in a view": in_view.glb(), "WebP": webp,
            "fallback of KTX2": ktx, "the transform's set": other_set,
            "shorts": changed(shorts, "meshes", 0, "primitives", 0, "attributes", TEXCOORD_0=coordinates),
        }.items()} | {
            "beside": (self.scene(changed(textured(), "images", 0, uri="my%20maps/q.png"), "deep/a.gltf"), QUARTERS),
            "offset": (moved(offset=[0.5, 0]), [GREEN, RED, WHITE, BLUE]),
            "clamped": (moved(33071, offset=[0, 0.5]), [BLUE, WHITE, BLUE, WHITE]),
            # (u, v) becomes (v / 2, 1 - u).
            "turned": (moved(33071, offset=[0, 1], rotation=math.pi / 2, scale=[1, 0.5]), [BLUE, RED, BLUE, RED])})

    def test_only_an_extension_that_is_left_out_gets_a_warning(self):
        used = ["KHR_materials_sheen", "KHR_mesh_quantization", "VENDOR_fur"]
        name = self.write("a.gltf", changed(square(), extensionsUsed=used, extensionsRequired=used[:2]))
        self.assertEqual(self.glshot("info", name).stderr,
                         "a.gltf: warning: the glTF extension VENDOR_fur is not supported, and is left out\n")

    def test_info(self):
        model = square(material(name='a "b"'), node={"translation": [500000.25, 0, 0], "scale": [0.125, 2, 1]})
        model.add("nodes", {"mesh": 0, "camera": 0, "name": "eye", "translation": [500000.5, 0, 3]})
        model.update(cameras=[{"type": "perspective"}], extensionsUsed=["KHR_materials_ior"])
        name = self.write("a.gltf", model.clip(0, "translation", [0, 1.7], [(9, 9, 9)] * 2, name="walk"))
        self.assertEqual(json.loads(self.glshot("info", name, "--json").stdout), {
            "bounds": {"min": [499999.5, -2, 0], "max": [500001.5, 2, 3]}, "triangles": 4, "materials": ['a "b"'],
            "animations": [{"name": "walk", "seconds": 1.7}], "cameras": ["eye"], "extensions": ["KHR_materials_ior"]})
        self.assertIn('0  "walk", 1.7 s', self.glshot("info", name).stdout)


class Refusals(GltfTest):
    def assertRefused(self, *cases):
        self.assertRefusals([(message, self.scene(model)) for message, model in cases])

    def test_indices_out_of_range(self):
        skinned = square(node={"skin": 0}, JOINTS_0=[(1, 0, 0, 0)] * 4, WEIGHTS_0=[(1, 0, 0, 0)] * 4)
        self.assertRefused(
            ("index 4 is past its 4 vertices", square(indices=(0, 1, 2, 0, 2, 4))),
            ("index 7 is past its 2 accessors", square(primitive={"indices": 7})),
            ("index 1 is past its 1 meshes", square(node={"mesh": 1})),
            ("index 0 is past its 0 materials", square(primitive={"material": 0})),
            ("index 3 is past its 1 nodes", square().clip(3, "scale", [0], [(1, 1, 1)])),
            ("sparse index 4 is past its 4 rows", sparse(4)),
            ("a vertex follows joint 1, but this skin has 1 joint", changed(skinned, skins=[{"joints": [0]}])))

    def test_damage(self):
        ring = square(node={"children": [1]})
        ring.add("nodes", {"children": [0]})
        self.assertRefused(
            ("does not fit the kind of primitive", square(indices=(0, 1, 2, 3))),
            ("NORMAL and POSITION differ in length", square(NORMAL=[(0, 0, 1)])),
            ("has 4 numbers a row, and is used for 3", square(NORMAL=[(0, 0, 1, 0)] * 4)),
            ("a position is not a finite number", square(POSITION=[(math.nan, 0, 0), *CORNERS[1:]])),
            ("further than a float can hold", square(node={"scale": [3e38] * 3, "translation": [3e38] * 3})),
            ("all its vertices lie at one point", square(node={"scale": [0, 0, 0]})),
            ("its nodes form a loop", ring),
            ("node 1 has two parents", square(node={"children": [1, 1]}).square()),
            ("keys in order of time", square().clip(0, "scale", [1, 0], [(1, 1, 1)] * 2)),
            ("times and values differ in number", square().clip(0, "scale", [0, 1], [(1, 1, 1)] * 2, "CUBICSPLINE")),
            ('"pbrMetallicRoughness" takes an object', square({"pbrMetallicRoughness": []})),
            ("this Draco data cannot be decoded", compressed_by_draco(DRACO[:-9])),
            ("this meshopt data cannot be decoded", compressed_by_meshopt(byteLength=20)),
            ("do not go together", compressed_by_meshopt(filter="QUATERNION")))

    def test_counts_are_not_believed(self):
        endless = changed(square(), "accessors", 0, count=2_000_000_000, bufferView=None)
        self.assertRefused(
            ("a buffer is longer than its 72 bytes", changed(square(), "buffers", 0, byteLength=4_000_000_000).glb()),
            ("this view reads past its buffer", changed(square(), "bufferViews", 1, byteOffset=52)),
            ("this accessor reads past its buffer", changed(square(), "accessors", 0, byteOffset=4)),
            ("this accessor reads past its buffer", changed(square(), "accessors", 0, count=2_000_000_000)),
            ("past the limit of 50000000", endless),
            ("unpacks to more than the limit", compressed_by_meshopt(count=2_000_000_000)))

    def test_unsupported_things_are_named(self):
        ktx = changed(textured(), "textures", 0, source=None, extensions={"KHR_texture_basisu": {"source": 0}})
        self.assertRefused(
            ("X_new is not supported", changed(square(), extensionsRequired=["X_new"])),
            ("KHR_texture_basisu (KTX2 textures)", changed(square(), extensionsRequired=["KHR_texture_basisu"])),
            ("only an image of KHR_texture_basisu (KTX2)", ktx),
            ("nothing is downloaded", changed(square(), "buffers", 0, uri="https://example.invalid/a.bin")),
            ('glTF version "1.0" is not supported', {"asset": {"version": "1.0"}}))

    def test_files_beside_the_model(self):
        self.write("m/lfs.bin", "version https://git-lfs.github.com/spec/v1\n")
        self.write("m/short.bin", bytes(60))
        self.assertRefusals([(message, self.scene(changed(textured(), kind, 0, uri=uri), f"m/{uri}.gltf"))
                             for kind, uri, message in [("buffers", "lfs.bin", "it is a Git LFS pointer"),
                                                        ("buffers", "short.bin", "longer than its 60 bytes"),
                                                        ("images", "gone.png", 'gone.png": no such file')]])
