from drivers import needs_mesa
from harness import GlshotTest
from scenes import fragment


def compute(declarations, body):
    return {"compute": ["#version 310 es", "layout(local_size_x = 2) in;", declarations,
                        f"void main() {{ uint i = gl_GlobalInvocationID.x; {body} }}"]}


DOUBLE = {"dispatch": [2, 1, 1], "shaders": compute("buffer A { float a[]; };", "a[i] *= 2.0;"), "storage": {"A": "a"}}
NUMBERS = {"a": {"type": "float", "data": [1, 2, 3, 4]}}


class Compute(GlshotTest):
    def test_one_dispatch_feeds_the_next_and_buffers_last_from_frame_to_frame(self):
        shaders = compute("readonly buffer A { float a[]; }; buffer B { int b[]; };", "b[i] -= int(a[i] * a[i]);")
        square = {"dispatch": [2, 1, 1], "storage": {"A": "a", "B": "b"}, "shaders": shaders}
        scene = {"size": [1, 1], "frames": 2, "golden": False, "buffers": {**NUMBERS, "b": {"bytes": 16}},
                 "passes": [DOUBLE, square],
                 "expect": [{"buffer": "b", "type": "int", "values": [-20, -80, -180, -320]},
                            {"buffer": "a", "type": "float", "offset": 8, "values": [12, 16]}]}
        self.glshot("verify", self.write("a.json", scene))
        self.glshot("verify", "a.json", "--first-frame", 1, "--frames", 1, "--size", "1x1", "--size", "2x2")
        self.glshot("verify", "a.json", "--frames", 3, status=1)

    def test_a_buffer_feeds_attributes(self):
        move = {"dispatch": [2, 1, 1], "storage": {"P": "p"},
                "shaders": compute("buffer P { vec2 p[]; };", "p[i] = vec2(i, i) * 0.5 - 0.75;")}
        points = {"primitive": "points", "attributes": {"a_position": {"buffer": "p", "size": 2}}}
        pixels = self.render({"size": [4, 4], "buffers": {"p": {"bytes": 32}}, "passes": [move, points]})
        self.assertPixels(pixels[::-1, :, 0], [[255 * (x == y) for x in range(4)] for y in range(4)])

    def test_a_draw_reads_storage(self):
        show = {"storage": {"A": "a"},
                "shaders": fragment("o = vec4(a) / 255.0;", "readonly buffer A { vec4 a; };", version=310)}
        self.assertPixels(self.render({"size": [2, 2], "buffers": NUMBERS, "passes": [{**DOUBLE, "repeat": 3}, show]}),
                          [8, 16, 24, 32])

    def test_a_store_before_a_discard_is_kept(self):
        shaders = fragment("a[0] = 5.0; if (a[1] > 0.0) discard; a[0] = 9.0;", "buffer A { float a[]; };", 310)
        self.glshot("verify", self.write("a.json", {
            "size": [1, 1], "buffers": NUMBERS, "storage": {"A": "a"}, "shaders": shaders, "golden": False,
            "expect": [{"buffer": "a", "values": [5]}]}))

    def test_refusals(self):
        self.assertIn('storage block "A" is used but has no buffer', self.refusal({**DOUBLE, "storage": {}}))
        large = {**DOUBLE, "buffers": NUMBERS, "shaders": compute("buffer A { float a[64]; };", "a[i] = 1.0;")}
        self.assertIn('storage block "A" needs 256 bytes, and buffer "a" has 16', self.refusal(large))

    @needs_mesa()
    def test_es_3_0_has_none(self):
        self.assertIn("a compute shader needs OpenGL ES 3.1, and",
                      self.refusal({**DOUBLE, "buffers": NUMBERS}, status=3, env={"MESA_GLES_VERSION_OVERRIDE": "3.0"}))
