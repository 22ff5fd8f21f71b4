"""A picture depends on its own inputs alone: not on the frames, workers or scenes around it."""
import random

from PIL import Image

from drivers import driver, needs_es_3_2, needs_mesa
from harness import GlshotTest
from scenes import TRIANGLE, fragment, showing

FRAMES = 5
DECLARATIONS = """uniform int u_frame; uniform sampler2D t; buffer B { uint count; };
    #define F (float(u_frame) * 0.1 + gl_FragCoord.x * 0.02)"""
FETCH = "#extension GL_EXT_shader_framebuffer_fetch : require"

# Each covers its surface, or only seems to.
SHADERS = [fragment(body, DECLARATIONS, 320, output) for output, body in (
    ("vec4", "o = vec4(F, 0.1, 0.05, 0.5);"),
    ("vec3", "o = vec3(F);"),
    ("vec2", "o = vec2(F);"),
    ("vec4", "if (int(gl_FragCoord.x) % 5 != u_frame) discard; o = vec4(F);"),
    ("vec4", "o = vec4(F); gl_SampleMask[0] = u_frame == 0 ? 15 : 2;"),
    ("vec4", "if (u_frame == 0) o = vec4(1);"),
    ("vec4", "o = texture(t, vec2(0.3)) + 0.1;"),
    ("vec4", "o = texelFetch(t, ivec2(0), 1) + F * 0.1;"),
    ("vec4", "o = vec4(count) / 20.0;"),
    ("vec4", "float none = 0.0; o = vec4(F / none, smoothstep(0.3 - none, 0.3 + none, F), mod(F, none), 1);"),
)] + [{"fragment": ["#version 320 es", DECLARATIONS, "void main() {}"]}]
# A shader that fetches the framebuffer crashes Mesa 25.
if "GL_EXT_shader_framebuffer_fetch" in driver()["extensions"] and "Mesa 25" not in driver()["version"]:
    SHADERS.append({"fragment": ["#version 320 es", FETCH, DECLARATIONS, "inout vec4 o; void main() { o += 0.1; }"]})
STATES = [{}, {}, {}, {}, {"blend": "add"}, {"blend": "alpha"}, {"during": [0, 1]}, {"scissor": [0, 0, 3, 3]},
          {"colorMask": [True, False, True, False]}, {"depth": True}, {"attributes": {"a_position": TRIANGLE}}]
COUNTING = {"dispatch": [1], "shaders": {"compute": [
    "#version 310 es", "layout(local_size_x = 1) in; buffer B { uint count; }; shared uint left;",
    "void main() { left += 1u; count += left; }"]}}


def generated_scene(dice):
    def draw():
        texture = dice.choice([{"target": "a"}, {"target": "b"}, {"target": "a", "filter": "mipmap"},
                               "../photo.png", {"file": "../photo.png", "filter": "mipmap"}])
        return {"shaders": dice.choice(SHADERS), "textures": {"t": texture}, **dice.choice(STATES)}

    def drawing_pass(**keys):
        clear = dice.choice([{}, {"clear": False}, {"clear": False}, {"clear": "#20406080"}])
        draws = [draw() for _ in range(dice.randint(1, 2))]
        return {"draws": draws, "repeat": dice.choice([1, 1, 2]), **clear, **keys}

    passes = [dice.choice([drawing_pass(target="a"), drawing_pass(target="b"), drawing_pass(), COUNTING])
              for _ in range(dice.randint(0, 2))]
    return {"size": [6, 4], "frames": FRAMES, "samples": dice.choice([1, 1, 4]), "opaque": dice.random() < 0.7,
            "targets": {"a": {}, "b": {"format": "rg8"}}, "buffers": {"n": {"bytes": 16}}, "storage": {"B": "n"},
            "passes": [*passes, drawing_pass()]}


class Independence(GlshotTest):
    def setUp(self):
        super().setUp()
        self.write("photo.png", Image.radial_gradient("L").resize((4, 4)))

    @needs_es_3_2()
    def test_a_frame_is_the_same_alone_in_a_run_in_a_shard_and_beside_other_scenes(self):
        dice = random.Random(1)
        names = [f"{index:02}" for index in range(40)]
        scenes = [self.write(f"scenes/{name}.json", generated_scene(dice)) for name in names]
        self.glshot("render", *scenes, "--jobs", 1, "-o", "run/")
        self.glshot("render", *reversed(scenes), "--jobs", 1, "--first-frame", FRAMES - 1, "--frames", 1, "-o", "last/")
        for shard in (0, 1, 2):
            self.glshot("render", *scenes, "--jobs", 2, "--shard", f"{shard}/3", "-o", "shards/")
        for scene in scenes[::8]:
            self.glshot("render", scene, "--first-frame", 2, "--frames", 1, "-o", "alone/")
            self.glshot("render", scene, "--shard", "1/2", "-o", "half/")

        def in_run(name, frame):
            return self.pixels(f"run/{name}_{frame:04}.png")

        for name in names:
            with self.subTest(name):
                self.assertPixels(self.pixels(f"last/{name}.png"), in_run(name, FRAMES - 1))
                for frame in range(FRAMES):
                    self.assertPixels(self.pixels(f"shards/{name}_{frame:04}.png"), in_run(name, frame))
        for name in names[::8]:
            self.assertPixels(self.pixels(f"alone/{name}.png"), in_run(name, 2))
        for path in (self.dir / "half").iterdir():
            self.assertPixels(self.pixels(path), self.pixels(f"run/{path.name}"))
        self.assertGreater(sum((in_run(name, 0) != in_run(name, FRAMES - 1)).any() for name in names), len(names) // 2)

    def test_a_divisor_that_folds_to_zero_is_like_any_other_zero(self):
        body = """float x = gl_FragCoord.x, zero = ZERO; vec2 v = vec2(x, -x);
            mat2 m = mat2(x) / zero; v /= x - x + zero; o = vec4(x / zero, v.y, m[1][1], 1);
            o.b += float(isinf(inverse(mat2(x, zero, x, zero))[1][0])) * 0.2;"""
        scene = {"size": [4, 4], "shaders": fragment(body, "uniform float u_time;")}
        folded, given = (self.render(scene, "-D", f"ZERO={zero}") for zero in ("0.0", "u_time"))
        self.assertPixels(folded, given)
        self.assertPixels(folded[..., 0], 255)

    @needs_mesa()
    def test_the_only_sample_s_number_is_such_a_zero_too(self):
        shaders = fragment("o = vec4(1.0 / float(gl_SampleID));", version=320)
        self.assertPixels(self.render({"size": [4, 4], "shaders": shaders}), 255)

    @needs_mesa()
    def test_mod_by_a_constant_zero_changes_nothing(self):
        self.assertPixels(self.render(showing("vec4(mod(gl_FragCoord.ww * 0.2, vec2(1, 0)), 0, 1)")), [51, 51, 0, 255])

    def test_a_texture_without_mipmaps_does_not_see_anothers(self):
        def scene(**settings):
            return showing("texelFetch(t, ivec2(0), 1)", "uniform sampler2D t;",
                           textures={"t": {"file": "photo.png", **settings}})
        self.glshot("render", self.write("a.json", scene(filter="mipmap")), self.write("b.json", scene()),
                    "--jobs", 1, "-o", "both/")
        self.assertPixels(self.pixels("both/b.png"), self.render("b.json"))
        self.assertNotEqual(self.pixels("both/a.png")[0, 0, 0], self.pixels("both/b.png")[0, 0, 0])

    def test_shared_memory_starts_at_zero_in_every_work_group(self):
        compute = ["#version 310 es", "layout(local_size_x = 4) in; buffer B { uint sums[]; };",
                   "struct S { uint n[40]; }; shared S s[gl_WorkGroupSize.x];",
                   "void main() { uint i = gl_LocalInvocationIndex; s[i].n[39] += 7u; barrier();",
                   "sums[gl_GlobalInvocationID.x] = s[3u - i].n[39]; }"]
        self.glshot("verify", self.write("a.json", {
            "buffers": {"b": {"bytes": 256}}, "storage": {"B": "b"}, "dispatch": [16], "shaders": {"compute": compute},
            "golden": False, "expect": [{"buffer": "b", "type": "uint", "values": [7] * 64}]}))

    def test_tiles_that_share_storage_are_right_or_refused(self):
        def scene(writer, **keys):
            reader = {"shaders": fragment("o = vec4(count) / 255.0;", "buffer B { uint count; };", 310)}
            return {"size": [8, 2], "buffers": {"n": {"bytes": 16}}, "storage": {"B": "n"}, "passes": [writer, reader],
                    **keys}
        counts = {"shaders": fragment("atomicAdd(count, 1u);", "buffer B { uint count; };", 310)}
        tiles = {"env": {"GLSHOT_TILE_SIZE": "2"}}
        self.assertPixels(self.render(scene(counts)), 16)
        self.assertIn("is drawn in tiles", self.refusal(scene(counts), status=3, **tiles))
        self.assertPixels(self.render(scene({**counts, "target": "a"}, targets={"a": {}}), **tiles), 16)
        self.assertPixels(self.render(scene(COUNTING), **tiles), 1)
