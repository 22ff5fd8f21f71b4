import struct

from drivers import driver
from harness import GlshotTest
from scenes import COVER, covered, flat, showing


def passing(declaration, expression, **keys):
    """A scene whose colour is an expression of the vertex shader's inputs."""
    return {"size": [4, 4], "shaders": {
        "vertex": ["#version 300 es", f"in vec2 p; {declaration}; out vec4 c;",
                   f"void main() {{ gl_Position = vec4(p, 0, 1); c = {expression}; }}"],
        "fragment": ["#version 300 es", "in vec4 c; out vec4 o; void main() { o = c; }"]}, **keys}


class VertexData(GlshotTest):
    def assertReads(self, kind, attribute, value):
        scene = passing(f"in {kind} a", f"vec4(a == {kind}({value}))", attributes={"p": COVER, "a": attribute})
        self.assertPixels(self.render(scene), [255] * 4)

    def test_every_type(self):
        for kind, value in [("float", 0.25), ("half", -1.5), ("byte", -128), ("ubyte", 255), ("short", -32768),
                            ("ushort", 65535), ("int", -70000), ("uint", 70000)]:
            with self.subTest(kind):
                self.assertReads("vec4", {"data": [[value]] * 3, "type": kind}, f"{value}, 0, 0, 1")

    def test_normalised(self):
        self.assertReads("vec2", {"data": [[65535, 0]] * 3, "type": "ushort", "normalized": True}, "1, 0")

    def test_integer_inputs_get_integers(self):
        self.assertReads("ivec2", [[-3, 7]] * 3, "-3, 7")
        self.assertReads("uint", {"data": [[4294967295]] * 3, "type": "uint"}, "4294967295u")
        self.assertReads("ivec4", [5, -6], "5, -6, 0, 1")

    def test_integers_of_the_other_sign_are_converted_or_refused(self):
        self.assertReads("int", {"data": [[200]] * 3, "type": "ubyte"}, "200")
        self.assertReads("uint", {"data": [[300]] * 3, "type": "short"}, "300")
        scene = passing("in uint a", "vec4(a)", attributes={"p": COVER, "a": {"data": [[-1]] * 3, "type": "byte"}})
        self.assertIn('attribute "a" is declared as uint, and is given -1\n', self.refusal(scene))

    def test_gl_gets_aligned_numbers_from_a_packed_file(self):
        self.write("v.bin", b"".join(struct.pack("<3B2f", 0, 255, 0, *p) for p in COVER))
        layout = [{"name": "a", "size": 3, "type": "ubyte", "normalized": True}, {"name": "p", "size": 2}]
        self.write("a.json", passing("in vec4 a", "a", vertices={"file": "v.bin"}, layout=layout))
        self.assertRegex(self.glshot("render", "a.json", "--trace").stderr, r"Pointer\(\d, 2, GL_FLOAT, 0, 8, 0\)")
        self.assertPixels(self.pixels("a.png"), [0, 255, 0, 255])

    def test_matrix_inputs(self):
        self.assertReads("mat2", {"data": [[1, 2, 3, 4]], "divisor": 1}, "1, 2, 3, 4")
        self.assertReads("mat2", [1, 2, 3, 4], "1, 2, 3, 4")

    def test_a_built_in_as_a_constant(self):
        self.assertReads("vec4", "u_resolution", "4, 4, 0, 1")

    def test_binary_vertices_and_indices(self):
        self.write("v.bin", b"".join(struct.pack("<4B2f4x", 0, 255, 0, 255, *p) for p in [[9, 9], *COVER]))
        self.write("i.bin", struct.pack("<4H", 0, 1, 2, 3))
        layout = [{"name": "a", "size": 4, "type": "ubyte", "normalized": True}, {"name": "p", "size": 2, "offset": 4}]
        scene = passing("in vec4 a", "a", vertices={"file": "v.bin", "stride": 16}, layout=layout,
                        indices={"file": "i.bin", "type": "ushort"}, first=1)
        self.assertPixels(self.render(scene), [0, 255, 0, 255])

    def test_data_that_is_declared_but_unread_may_have_any_length(self):
        scene = passing("in vec2 spare", "vec4(1)", attributes={"p": COVER, "spare": [[0, 0]]})
        self.assertPixels(self.render(scene), [255] * 4)

    def test_a_scene_with_no_shaders_is_refused_at_its_geometry(self):
        self.write("a.json", '{"size": [4, 4],\n"attributes": {"a_position": [[0, 0], [1, 1]]}}')
        self.assertIn('a.json:2:16: error: "triangles" needs at least 3 vertices', self.refusal("a.json"))

    def test_inputs_that_are_not_fed(self):
        scene = passing("in vec4 colour", "colour", attributes={"p": COVER, "color": [1, 1, 1]})
        self.assertIn('attribute "colour" (vec4), which has no data; is "color" meant to be it?', self.refusal(scene))
        scene = passing("in int a", "vec4(a)", attributes={"p": COVER, "a": [[0.5]] * 3})
        self.assertIn('attribute "a" is declared as int, and is given the float 0.5', self.refusal(scene))


class State(GlshotTest):
    def test_viewport_and_scissor_count_from_the_bottom_and_follow_scale(self):
        scene = showing("vec4(1)", size=[16, 16], viewport=[2, 1, 10, 10], scissor=[4, 0, 12, 6])
        self.assertEqual(covered(self.render(scene)), (4, 10, 12, 15))
        self.assertEqual(covered(self.render(scene, "--scale", 2)), (8, 20, 24, 30))

    def test_line_width(self):
        if driver()["limits"]["line width"] < 4:
            self.skipTest("the driver has no wide lines")
        scene = {"size": [16, 16], **flat("#ffffff", [[-1, 0], [1, 0]], primitive="lines", lineWidth=4)}
        self.assertEqual(covered(self.render(scene))[1::2], (6, 10))
        self.assertIn("the line width is 900, and", self.refusal({**scene, "lineWidth": 900}, status=3))

    def test_depth_and_polygon_offset(self):
        for second, expected in [({}, [255, 0, 0]), ({"depth": {"func": "lequal"}}, [0, 255, 0]),
                                 ({"polygonOffset": [0, -4]}, [0, 255, 0])]:
            scene = {"size": [4, 4], "depth": True, "draws": [flat("#ff0000"), flat("#00ff00", **second)]}
            self.assertPixels(self.render(scene), [*expected, 255])

    def test_nothing_leaks_into_the_next_draw_frame_or_scene(self):
        messy = flat("#ff0000", blend="add", depth={"func": "never", "write": False}, cull="front", frontFace="cw",
                     stencil={"func": "never", "writeMask": 0}, viewport=[0, 0, 1, 1], scissor=[0, 0, 1, 1],
                     colorMask=[False] * 4)
        self.write("a.json", {"size": [4, 4], "frames": 2, "clear": "#0000ff", "draws": [
            messy, flat("#00ff00", during=[0, 0]), messy]})
        self.write("b.json", {"size": [4, 4], **flat("#ffffff")})
        self.glshot("render", "a.json", "b.json", "--jobs", 1)
        self.assertPixels(self.pixels("a_0000.png"), [0, 255, 0, 255])
        self.assertPixels(self.pixels("a_0001.png"), [0, 0, 255, 255])
        self.assertPixels(self.pixels("b.png"), [255] * 4)
