"""Model files other than glTF, as exporters write them."""
import io
import json
import os
import struct
import unittest.mock
import zipfile
from pathlib import Path

import numpy

from models import (BLACK, BLUE, CORNERS, FACING, GREEN, GREY, RED, SHOW_NORMALS, WHITE, ModelTest, quarters, shown,
                    square)

QUARTERS = [RED, GREEN, BLUE, WHITE]
ROWS = "".join("%d %d %d\n" % corner for corner in CORNERS)
OBJ_VERTICES = "".join("v %d %d %d\n" % corner for corner in CORNERS)
OBJ_TEXTURED = OBJ_VERTICES + "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl m\nf 1/1 2/2 3/3 4/4\n"
OFF = "OFF\n4 1 0\n" + ROWS + "4 0 1 2 3"
XYZ = "property float x\nproperty float y\nproperty float z\n"
DAE = """<COLLADA version="1.4.1"><library_geometries><geometry id="g"><mesh><source id="p">
<float_array id="a" count="12">-1 -1 0 1 -1 0 1 1 0 -1 1 0</float_array><technique_common>
<accessor source="#a" count="4" stride="3"><param name="X" type="float"/><param name="Y" type="float"/>
<param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices><polylist count="1">
<input semantic="VERTEX" source="#v" offset="0"/><vcount>4</vcount><p>0 1 2 3</p></polylist></mesh></geometry>
</library_geometries><library_visual_scenes><visual_scene id="s"><node id="n"><instance_geometry url="#g"/></node>
</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>"""
FBX = """; FBX 7.4.0 project file
FBXHeaderExtension: {\n FBXVersion: 7400\n}
Objects: {
 Geometry: 1, "Geometry::square", "Mesh" {
  Vertices: *12 {\n a: -1,-1,0,1,-1,0,1,1,0,-1,1,0\n}
  PolygonVertexIndex: *4 {\n a: 0,1,2,-4\n}
 }
 Model: 2, "Model::square", "Mesh" {\n Version: 232\n}
}
Connections: {\n C: "OO",2,0\n C: "OO",1,2\n}"""


def ply(encoding="ascii", face=(0, 1, 2, 3), vertices=4):
    """A square after an element that is not drawn. The first byte of binary vertices is a line feed."""
    header = (f"ply\nformat {encoding} 1.0\nelement camera 1\nproperty uchar lens\n"
              f"element vertex {vertices}\nproperty uchar red\nproperty uchar green\n"
              f"comment between properties\nproperty uchar blue\n{XYZ}"
              "element face 1\nproperty list uchar int vertex_indices\nend_header\n")
    if encoding == "ascii":
        rows = "".join("10 200 30 %d %d %d\n" % corner for corner in CORNERS)
        return (header + "7\n" + rows + "4 %d %d %d %d\n" % face).encode()
    order = ">" if "big" in encoding else "<"
    rows = [struct.pack(order + "3B3f", 10, 200, 30, *corner) for corner in CORNERS]
    return header.encode() + b"7" + b"".join(rows) + struct.pack(order + "B4i", 4, *face)


def ply_with(element, row, comment=""):
    """The square's bare vertices, and one more element."""
    return f"ply\nformat ascii 1.0\n{comment}\nelement vertex 4\n{XYZ}element {element}\nend_header\n{ROWS}{row}\n"


def stl(binary, normal=(0, 0, 0)):
    triangles = [[CORNERS[index] for index in face] for face in ((0, 1, 2), (0, 2, 3))]
    if binary:
        facets = [struct.pack("<12fH", *normal, *sum(triangle, ()), 0) for triangle in triangles]
        return b"solid, as some programs write".ljust(80) + struct.pack("<I", 2) + b"".join(facets)
    facets = ["facet normal %d %d %d\nouter loop\n" % normal +
              "".join("vertex %d %d %d\n" % corner for corner in triangle) + "endloop\nendfacet\n"
              for triangle in triangles]
    return ("solid square\n" + "".join(facets) + "endsolid\n").encode()


def three_mf(resources="", keys="", triangle="", last=3, transform="1 0 0 0 1 0 0 0 1 0 0 0"):
    """As slicers write it: the square is a component from a second file, and the sizes are Zip64's."""
    vertices = "".join('<vertex x="%d" y="%d" z="%d"/>' % corner for corner in CORNERS)
    parts = {
        "_rels/.rels": '<Relationships><Relationship Target="/3D/a.model" Type="x/3dmodel"/></Relationships>',
        "3D/a.model": '<model><resources><object id="1"><components><component p:path="/3D/b.model" objectid="1"/>'
                      f'</components></object></resources><build><item objectid="1" transform="{transform}"/></build>'
                      "</model>",
        "3D/b.model": f'<model><resources>{resources}<object id="1" {keys}><mesh><vertices>{vertices}</vertices>'
                      f'<triangles><triangle v1="0" v2="1" v3="2" {triangle}/><triangle v1="0" v2="2" v3="{last}"/>'
                      "</triangles></mesh></object></resources></model>",
        "q.png": quarters()}
    file = io.BytesIO()
    with unittest.mock.patch("zipfile.ZIP64_LIMIT", 0), zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            with archive.open(name, "w", force_zip64=True) as part:
                part.write(content if isinstance(content, bytes) else content.encode())
    return file.getvalue()


class MeshTest(ModelTest):
    defaults = {**ModelTest.defaults, "effect": {"light": False}}

    def with_library(self, lines, obj="mtllib a.mtl\n" + OBJ_TEXTURED, library="a.mtl", image="q.png", **keys):
        scene = self.scene(obj, "a.obj", **keys)
        folder = Path(scene["mesh"]).parent
        self.write(folder / library, "newmtl m\n" + lines)
        self.write(folder / image, quarters(51))
        return scene


class Pictures(MeshTest):
    def test_every_format_is_light_grey_with_computed_normals(self):
        files = {"a.obj": OBJ_VERTICES + "f 1 2 3 4", "text.stl": stl(False), "binary.stl": stl(True), "a.off": OFF,
                 "capitals.STL": stl(False).upper(), "one-line.stl": stl(False).replace(b"\n", b" "),
                 "wrong-normals.stl": stl(True, (1, 0, 0)), "padded.stl": stl(True) + b"\r\n", "a.3mf": three_mf(),
                 "joined.off": OFF.replace("OFF\n", "# a comment\nOFF"), "a.dae": DAE, "a.fbx": FBX,
                 "strips.ply": ply_with("tristrips 1\nproperty list int int vertex_indices", "7 0 1 3 -1 3 1 2"),
                 "saved.obj": "\ufeff" + (OBJ_VERTICES + "  f -4 -3 \\\n-2 -1 # a\n").replace("\n", "\r\n"),
                 "numbers.obj": "v -1. -1 .0\nv +1 -.1e1 0 1\nv 1 1 0\nv -1 1 0\nvt .5\nvn -1.#IND00 nan 0\n"
                                "f 1/1/1 2/1/1 3/1/1 4/1/1"}
        self.assertPictures({name: (self.scene(content, name), GREY) for name, content in files.items()})
        self.assertPictures({name: (self.scene(content, name, shaders=SHOW_NORMALS, cull="back"), BLUE)
                             for name, content in files.items()})

    def test_an_fbx_file_stands_as_its_axes_say(self):
        axes = {"UpAxis": 2, "UpAxisSign": 1, "FrontAxis": 1, "FrontAxisSign": -1, "CoordAxis": 0, "CoordAxisSign": 1}
        settings = "".join(f'P: "{name}", "int", "Integer", "",{value}\n' for name, value in axes.items())
        fbx = FBX.replace("Objects:", f"GlobalSettings: {{\nProperties70: {{\n{settings}}}\n}}\nObjects:")
        self.write("a.fbx", fbx.replace("-1,-1,0,1,-1,0,1,1,0,-1,1,0", "0,-3,0,1,-3,0,1,-3,2,0,-3,2"))
        bounds = json.loads(self.glshot("info", "a.fbx", "--json").stdout)["bounds"]
        self.assertEqual(bounds, {"min": [0, 0, 3], "max": [1, 2, 3]})

    def test_a_concave_face_from_any_corner(self):
        corners = [(-1, -1), (1, -1), (1, 0), (0, 0), (0, 1), (-1, 1)]
        vertices = "".join("v %d %d 0\n" % corner for corner in corners)
        parts = self.scene(vertices + "f 1 2 3 4\nf 1 4 5 6", "a.obj")
        faces = [" ".join(str((first + at * way) % 6 + 1) for at in range(6)) for first in range(6) for way in (1, -1)]
        self.assertPictures({face: (self.scene(vertices + "f " + face, "a.obj"), parts) for face in faces})

    def test_colours_of_vertices_and_faces(self):
        little = ply("binary_little_endian")
        end = little.index(b"end_header\n") + 11
        rgb = "property uchar red\nproperty uchar green\nproperty uchar blue"
        palette = '<m:colorgroup id="2"><m:color color="#FF0000"/><m:color color="#0AC81EFF"/></m:colorgroup>'
        files = [("a.ply", content) for content in (
            ply(), ply().replace(b"\n", b"\r\n\r\n"), little, ply("binary_big_endian"),
            little[:end].replace(b"\n", b"\r\n") + little[end:], ply().replace(b"200 30 ", b"200 30\n"),
            ply().replace(b"char red", b"char diffuse_red").replace(b"char green", b"char diffuse_green")
                 .replace(b"char blue", b"char diffuse_blue"),
            ply().replace(b"element camera", b"Made by an exporter\nelement camera"),
            ply_with(f"face 1\nproperty list uchar int vertex_index\n{rgb}", "4 0 1 2 3 10 200 30"))]
        files += [("a.obj", OBJ_VERTICES.replace("\n", color) + "f 1 2 3 4")
                  for color in (" .039 .784 .118\n", " 10 200 30\n", " .039 .784 .118 1\n")]
        files += [("a.off", OFF + " 10 200 30"), ("a.3mf", three_mf(palette, 'pid="2" pindex="1"')),
                  ("a.off", "COFF\n4 1 0\n" + ROWS.replace("\n", " 10 200 30 255\n") + "4 0 1 2 3")]
        self.assertPictures({f"{number} {name}": (self.scene(content, name), [10, 200, 30, 255])
                             for number, (name, content) in enumerate(files)})

    def test_some_parts_coloured_and_others_not(self):
        obj = ("o plain\nv -1 -1 0\nv 0 -1 0\nv 0 1 0\nv -1 1 0\nf 1 2 3 4\n"
               "o green\nv 0 -1 0 0 1 0\nv 1 -1 0 0 1 0\nv 1 1 0 0 1 0\nv 0 1 0 0 1 0\nf 5 6 7 8\n")
        texture = ('<m:texture2d id="2" path="/q.png"/><m:texture2dgroup id="3" texid="2">'
                   '<m:tex2coord u="0.75" v="0.75"/></m:texture2dgroup>')
        moved = three_mf(transform="0.5 0 0 0 0.5 0 0 0 1 0.5 0.5 0")
        pictures = self.pictures(self.scene(obj, "a.obj"), self.scene(moved, "a.3mf"),
                                 self.scene(three_mf(texture, triangle='pid="3" p1="0"'), "a.3mf"))
        self.assertPixels([[pixels[1, 1], pixels[1, 6], pixels[6, 6]] for pixels in pictures[:2]],
                          [[GREY, GREEN, GREEN], [BLACK, GREY, BLACK]])
        self.assertPixels([pictures[2][1, 1], pictures[2][6, 6]], [GREY, GREEN])

    def test_mtl_colours(self):
        self.assertPictures({lines: (self.with_library(lines), expected) for lines, expected in {
            "Kd 0.6 0.2 1": [153, 51, 255, 255], "\tKD .6": [153, 153, 153, 255], "Ns 10": GREY,
            "Kd 0 1 0\nTr 1.000000": GREEN, "Kd 0 1 0\nTr 1\nd 1": GREEN, "Kd 0 1 0\nd 0": GREEN,
            "Kd 0 1 0\nTr 0.8": [0, 51, 0, 255], "Kd 0 1 0\nd 0.2\nTr 0.2": [0, 51, 0, 255],
            "Kd 0 1 0\nmap_Kd .": GREEN}.items()})

    def test_maps_are_found(self):
        def named(names, library="a.mtl"):
            return self.with_library("map_Kd -clamp on q.png", f"mtllib {names}\n" + OBJ_TEXTURED, library)

        face = "face 1\nproperty list uchar int vertex_indices\nproperty list uchar float texcoord"
        self.write("p/q.png", quarters())
        textured_ply = self.scene(ply_with(face, "4 0 1 2 3 8 0 0 1 0 1 1 0 1", "comment TextureFile q.png"), "p/a.ply")
        self.assertPictures({name: (scene, QUARTERS) for name, scene in {
            "backslashes": self.with_library("map_Kd -clamp on maps\\q.png", image="maps/q.png"),
            "quoted": self.with_library('map_Kd -clamp on "old wall.png"\r\n', image="old wall.png"),
            "another machine's": self.with_library("map_Kd -clamp on C:\\Users\\ann\\Q.PNG"),
            "short options": self.with_library("map_Kd -o 0 0 -s 1 -bm 0.5 -clamp on q.png"),
            "black Kd": self.with_library("Kd 0 0 0\nmap_Kd -clamp on q.png"),
            "beside its library": self.with_library("map_Kd -clamp on q.png", "mtllib m/a.mtl\n" + OBJ_TEXTURED,
                                                    "m/a.mtl", "m/q.png"),
            "a library with spaces": named("a b.mtl", "a b.mtl"),
            "several libraries": named('gone.mtl "a b.mtl"', "a b.mtl"),
        }.items()} | {"PLY": (textured_ply, self.with_library("map_Kd q.png"))})

    def test_map_options(self):
        doubled = OBJ_TEXTURED.replace("vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1", "vt .5 0\nvt 2.5 0\nvt 2.5 1\nvt .5 1")
        self.assertPictures({
            "moved": (self.with_library("map_Kd -s 2 1 1 -o 0.5 0 0 q.png"),
                      self.with_library("map_Kd q.png", "mtllib a.mtl\n" + doubled)),
            "alpha": (self.with_library("map_Kd -clamp on q.png\nmap_d q.png"),
                      numpy.multiply(QUARTERS, [.2] * 3 + [1]))})

    def test_a_missing_library_is_a_warning(self):
        scene = self.write("scene.json", self.scene("mtllib gone.mtl\n" + OBJ_TEXTURED, "m/a.obj"))
        self.assertIn('a.obj:1:8: warning: there is no "m/gone.mtl"', self.glshot("render", scene).stderr)
        self.assertPixels(self.pixels("scene.png"), GREY)

    def test_an_environment_lights_them_with_their_colours_as_srgb(self):
        scene = self.with_library("Kd 0 0 0\nKe 0.5 0.2 0", effect=None, toneMap="none", environment={"intensity": 0})
        points = self.scene("v .125 .125 0 .2 .4 .6", "a.obj", effect=None, environment="studio", pointSize=16)
        self.assertPictures({"emission": (scene, shown(0.5, 0.2, 0)), "unlit points": (points, [51, 102, 153, 255])})

    def test_points_and_lines(self):
        edge = ply_with("edge 1\nproperty int vertex1\nproperty int vertex2", "0 2")
        cloud = f"ply\nformat ascii 1.0\nelement vertex 2\n{XYZ}end_header\n0.625 -0.625 0\nnan nan nan"
        obj = "v -1 0.125 0\nv 1 0.125 0\nv 0.625 -0.625 0\nl 1 2\np 3\n"
        pixels, = self.pictures(self.scene(obj, "a.obj"))
        self.assertPixels([pixels[3, 1], pixels[3, 6], pixels[6, 6], pixels[0, 0]], [GREY, GREY, GREY, BLACK])
        self.assertPictures({"cloud": (self.scene(cloud, "a.ply"), [BLACK, BLACK, BLACK, GREY]),
                             "edges": (self.scene(edge, "a.ply"), [BLACK, GREY, GREY, BLACK])})

    @unittest.skipUnless(os.environ.get("GLSHOT_DATA"), "GLSHOT_DATA is not set")
    def test_public_models(self):
        patterns = [word for kind in ("obj", "gltf", "glb", "ply", "stl") for word in ("--match", f"*.{kind}")]
        self.glshot("render", Path(os.environ["GLSHOT_DATA"]) / "meshes", *patterns, "--size", "64x64", "-o", "out/")
        for picture in self.dir.rglob("*.png"):
            self.assertGreater((self.pixels(picture) != BLACK).any(axis=2).mean(), 0.02, picture)


class Refusals(MeshTest):
    def assertRefused(self, *cases):
        self.assertRefusals([(message, self.scene(content, name)) for name, content, message in cases])

    def test_files_cut_short_anywhere(self):
        files = {"a.gltf": json.dumps(square()).encode(), "a.glb": square().glb(), "text.ply": ply()[:-1],
                 "binary.ply": ply("binary_little_endian"), "text.stl": stl(False)[:-1], "binary.stl": stl(True),
                 "a.off": OFF.encode(), "a.3mf": three_mf()[:-2], "a.dae": DAE.encode()}
        for name, content in files.items():
            for length in {*range(0, len(content), 7), len(content) - 1}:
                self.write(f"cut/{length}-{name}", content[:length])
        lines = self.glshot("check", "cut", "--match", "*", "--json", status=2).stdout.splitlines()
        self.assertGreater(len(lines), 400)
        for line in map(json.loads, lines):
            self.assertIn("error: the mesh ", line.get("error", ""), line)

    def test_indices_out_of_range(self):
        self.assertRefused(
            ("a.obj", OBJ_VERTICES + "f 1 2 5\n", 'a.obj:5:7: error: the mesh is damaged: index 5 is past the 4 "v"'),
            ("a.obj", OBJ_VERTICES + "f 1//1 2//1 3//1\n", 'index 1 is past the 0 "vn" lines'),
            ("a.obj", OBJ_VERTICES + "f 1 2 -5\n", "this index is out of range"),
            ("a.ply", ply(face=(0, 1, 2, 4)), "index 4 is past its 4 vertices"),
            ("a.ply", ply(face=(0, 1, 2, -1)), "index -1 is past its 4 vertices"),
            ("a.off", OFF[:-1] + "4", "a.off:7:9: error: the mesh is damaged: index 4 is past its 4 vertices"),
            ("a.3mf", three_mf(last=4), 'the "v3" of a <triangle> is 4, but there are 4'),
            ("a.3mf", three_mf(keys='pid="9"'), 'it has no resource "9"'),
            ("a.dae", DAE.replace("0 1 2 3</p>", "0 1 2 4</p>"), "the mesh is damaged"),
            ("a.fbx", FBX.replace("2,-4", "2,-5"), "the mesh "))

    def test_damage(self):
        self.assertRefused(
            ("a.obj", OBJ_VERTICES + "f 1 2", "a face needs three corners"),
            ("a.obj", "v 0 0\n" + OBJ_VERTICES + "f 1 2 3", '"v" cannot have 2 values'),
            ("a.obj", "v 0,5 0 0\n" + OBJ_VERTICES + "f 1 2 3", "a number is needed here"),
            ("a.obj", "v nan 0 0\n" + OBJ_VERTICES + "f 1 2 3", "a position is not a finite number"),
            ("a.obj", "<html>There is no such model here.</html>", "the mesh holds nothing to draw"),
            ("a.obj", OBJ_VERTICES.encode("utf-16"), "an OBJ file is UTF-8 text"),
            ("a.obj", OBJ_VERTICES + "f 1 2 3\nf\u00a01\u00a03\u00a04", "a no-break space"),
            ("a.ply", stl(False), 'it does not start with "ply"'),
            ("a.ply", ply("binary_little_endian", vertices=4_000_000_000), "ends after 5 of 4000000000"),
            ("a.stl", stl(True)[:80] + b"\0\0\0\x40", "1073741824 triangles take"),
            ("a.stl", stl(False).replace(b"vertex 1 1 0\n", b""), "a facet needs three vertices"))

    def test_triangles_with_no_area_unless_their_corners_are_drawn(self):
        flat = OBJ_VERTICES + "f 1 1 2\nf 3 4 4"
        self.assertRefusals([("none of its triangles has any area", self.scene(content, name, effect=None))
                             for name, content in (("a.obj", flat), ("a.gltf", square(indices=(0, 0, 0, 2, 2, 2))))])
        corners = self.scene(flat, "a.obj", effect=None, primitive="points", camera={**FACING, "ortho": 3})
        self.assertEqual((self.render(corners) != BLACK).any(axis=2).sum(), 4)

    def test_a_texture_is_an_input(self):
        self.write("a.obj", "mtllib a.mtl\n" + OBJ_TEXTURED)
        self.write("a.mtl", "newmtl m\nmap_Kd q.png\n")
        self.assertIn('a.mtl:2:8: error: cannot read "q.png": no such file', self.refusal("a.obj"))
        self.write("q.png", quarters())
        self.glshot("render", "a.obj", "-o", "q.png", status=2)
