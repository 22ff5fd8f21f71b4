"""Geometry and tessellation shaders, checked by counting what they make."""
import numpy
from drivers import needs_desktop, needs_es_3_2, needs_quirk
from harness import GlshotTest
from scenes import covered

VERTEX = "in vec4 p; void main() { gl_Position = p; }"
WHITE = "out vec4 o; void main() { o = vec4(1); }"
# A square of 4 pixels a side, in a picture of 16, around each point.
SQUARES = """layout(points) in; layout(triangle_strip, max_vertices = 4) out;
void main() {
  for (int i = 0; i < 4; i++) { gl_Position = gl_in[0].gl_Position + vec4(vec2(i % 2, i / 2) / 2.0 - 0.25, 0, 0);
    EmitVertex(); }
}"""
CONTROL = """layout(vertices = 2) out; uniform float level;
void main() {
  gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
  barrier();
  for (int i = 0; i < 4; i++) gl_TessLevelOuter[i] = level;
  gl_TessLevelInner[0] = gl_TessLevelInner[1] = level;
}"""
# A grid between the patch's two vertices.
GRID = """layout(quads, point_mode) in;
void main() { gl_Position = vec4(mix(gl_in[0].gl_Position.xy, gl_in[1].gl_Position.xy, gl_TessCoord.xy), 0, 1); }"""


def scene(version, keys=(), **stages):
    stages = {"vertex": VERTEX, "fragment": WHITE, **stages}
    return {"size": [16, 16], **dict(keys),
            "shaders": {stage: [f"#version {version}", *text.split("\n")] for stage, text in stages.items() if text}}


def points(*positions):
    return {"primitive": "points", "attributes": {"p": list(positions)}}


def patch(level, first=(-13 / 16, -13 / 16), second=(11 / 16, 11 / 16)):
    """By default, from the centre of pixel 1 to that of pixel 13."""
    return {"primitive": "patches", "patchSize": 2, "uniforms": {"level": level}, "attributes": {"p": [first, second]}}


class Drawing:
    version = None

    def lit(self, keys, env=None, **stages):
        """Which pixels are white, indexed [y, x] from the bottom left."""
        return self.render(scene(self.version, keys, **stages), env=env)[::-1, :, 0] == 255

    def test_a_geometry_shader_makes_squares_of_points_in_tiles_too(self):
        expected = numpy.zeros((16, 16), bool)
        expected[2:6, 2:6] = expected[6:10, 10:14] = True
        keys = points([-0.5, -0.5], [0.5, 0])
        numpy.testing.assert_array_equal(self.lit(keys, geometry=SQUARES), expected)
        numpy.testing.assert_array_equal(self.lit(keys, {"GLSHOT_TILE_SIZE": "4"}, geometry=SQUARES), expected)

    def test_a_viewport_past_the_driver_s_limit_moves_what_is_emitted(self):
        keys = {**points([-0.75, -0.75]), "viewport": [6, 6, 65536, 65536]}
        lit = self.lit(keys, {"GLSHOT_TILE_SIZE": "8"}, geometry=SQUARES)
        self.assertEqual((lit.sum(), lit[6:, 6:].all()), (100, True))

    def test_each_adjacency_primitive_gives_its_vertices(self):
        """Vertex i lies in pixel i of the bottom row. Primitive k marks its vertices in row k."""
        for primitive, layout, rows in [
                ("lines-adjacency", "lines", [[0, 1, 2, 3], [4, 5, 6, 7]]),
                ("line-strip-adjacency", "lines", [[k, k + 1, k + 2, k + 3] for k in range(5)]),
                ("triangles-adjacency", "triangles", [[0, 1, 2, 3, 4, 5]]),
                ("triangle-strip-adjacency", "triangles", [[0, 1, 2, 3, 4, 6], [0, 2, 4, 5, 6, 7]])]:
            marks = f"""layout({layout}_adjacency) in; layout(points, max_vertices = 6) out;
                void main() {{ for (int i = 0; i < gl_in.length(); i++) {{
                  gl_Position = gl_in[i].gl_Position + vec4(0, float(gl_PrimitiveIDIn) / 8.0, 0, 0); EmitVertex(); }} }}
                """
            keys = {**points(*[[(i + 0.5) / 8 - 1, 0.5 / 8 - 1] for i in range(8)]), "primitive": primitive}
            lit = self.lit(keys, geometry=marks)
            self.assertEqual([list(numpy.nonzero(row)[0]) for row in lit if row.any()], rows, primitive)

    def test_layers_are_the_faces_of_a_cube(self):
        layers = """layout(points) in; layout(triangle_strip, max_vertices = 9) out; out float red;
            void main() { for (int face = 1; face < 6; face += 2) { gl_Layer = face; for (int i = 0; i < 3; i++) {
              red = float(face) / 5.0; gl_Position = vec4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1); EmitVertex(); }
              EndPrimitive(); } }"""
        flat = scene(self.version, points([0, 0]), geometry=layers,
                     fragment="in float red; out vec4 o; void main() { o = vec4(red, 0, 0, 1); }")
        cube = {**flat, "targets": {"t": {"cube": True, "size": [2, 2]}}, "target": "t", "face": list(range(6))}
        self.assertPixels(self.render(cube, "--from-target", "t")[0, ::2, 0], [0, 51, 0, 153, 0, 255])
        self.assertPixels(self.render(flat), [255, 0, 0, 255])

    def test_tessellation_makes_a_grid_of_its_level(self):
        for level in (2, 4):
            expected = numpy.zeros((16, 16), bool)
            expected[1:14:12 // level, 1:14:12 // level] = True
            numpy.testing.assert_array_equal(self.lit(patch(level), tessControl=CONTROL, tessEvaluation=GRID), expected)

    def test_all_five_stages(self):
        lit = self.lit(patch(1, (-0.5, -0.5), (0.5, 0.5)), tessControl=CONTROL, tessEvaluation=GRID, geometry=SQUARES)
        along = numpy.isin(range(16), [2, 3, 4, 5, 10, 11, 12, 13])
        numpy.testing.assert_array_equal(lit, numpy.outer(along, along))

    def test_the_built_in_shaders_stand_before_and_after_a_geometry_shader(self):
        geometry = "in vec3 v_position[];" + SQUARES.replace("gl_in[0].gl_Position", "vec4(-v_position[0], 1)")
        keys = {"primitive": "points", "attributes": {"a_position": [0.5, 0.5]}, "effect": {"color": "#0f0"}}
        pixels = self.render(scene(self.version, keys, vertex=None, geometry=geometry, fragment=None))
        self.assertEqual(covered(pixels), (2, 10, 6, 14))
        self.assertPixels(pixels[11, 3], [0, 255, 0, 255])

    @needs_quirk("loop-budget")
    def test_a_spent_loop_budget_is_noticed_in_each_stage(self):
        stages = {"tessControl": CONTROL, "tessEvaluation": GRID, "geometry": SQUARES}
        loop = "uniform int n; void main() { float x = 0.0; for (int k = 0; k < n; k++) x += sin(x + 1.0);"
        for stage, name in (("tessControl", "control"), ("tessEvaluation", "evaluation"), ("geometry", "geometry")):
            looping = stages[stage].replace("void main() {", loop).replace("gl_Position = ", "gl_Position = x + ")
            self.write("a.json", scene(self.version, patch(1), **{**stages, stage: looping}))
            self.assertIn(f"{name} shader's loops ran past", self.refusal("a.json", "--set", "n=70000", status=3))


@needs_es_3_2()
class Es(Drawing, GlshotTest):
    version = "320 es"


@needs_desktop(400)
class Desktop(Drawing, GlshotTest):
    version = 400


class Mistakes(GlshotTest):
    def test_stages_and_primitives_that_do_not_fit(self):
        triangle = {"attributes": {"p": [[0, 0], [1, 0], [0, 1]]}}
        grid = {"tessControl": CONTROL, "tessEvaluation": GRID}
        for keys, stages, message in [
                ({**triangle, "primitive": "patches"}, {}, '"patches" need tessellation'),
                ({**patch(1), "primitive": "lines"}, grid, 'needs "primitive": "patches", but this draws "lines"'),
                (patch(1), {"tessControl": CONTROL}, "needs shaders.tessEvaluation too"),
                ({**patch(1), "patchSize": 3}, grid, '"patches" needs at least 3 vertices'),
                (triangle, {"geometry": SQUARES}, 'takes points, but this draws "triangles"; set "primitive" to "po'),
                (patch(1), {**grid, "tessEvaluation": GRID.replace(", point_mode", ""), "geometry": SQUARES},
                 "takes points, but tessellation makes triangles")]:
            self.assertRegex(self.refusal(scene("320 es", keys, **stages)), rf"scene.json:\d+:\d+: error: .*{message}")

    @needs_es_3_2()
    def test_a_version_or_a_patch_that_is_too_much(self):
        self.assertIn('a geometry shader needs "#version 320 es"',
                      self.refusal(scene("300 es", points([0, 0]), geometry=SQUARES)))
        large = scene("320 es", {**patch(1), "patchSize": 99, "count": 2}, tessControl=CONTROL, tessEvaluation=GRID)
        self.assertIn("vertices in a patch is 99, and", self.refusal(large, status=3))

    def test_a_driver_without_the_stage(self):
        env = {"MESA_GLES_VERSION_OVERRIDE": "3.1", "MESA_EXTENSION_OVERRIDE": "-GL_EXT_geometry_shader"}
        self.assertRegex(self.refusal(scene("320 es", points([0, 0]), geometry=SQUARES), status=3, env=env),
                         r"needs OpenGL ES 3.2, and .* has 3.1")
