"""Uniforms that are given as expressions, or part by part."""
from harness import GlshotTest
from scenes import showing

BUILT_INS = "uniform vec2 u_resolution; uniform float u_time; uniform int u_frame;"
EXPRESSIONS = [
    "vec4(1.0 / u_resolution, u_resolution.yx)", "vec4(u_frame / 2, u_frame % 4, float(u_frame) / 2.0, -u_time)",
    "vec4(sin(u_time), atan(u_time, -2.0), atan(u_time), pow(u_time, 1.5))",
    "smoothstep(0.0, 2.0, vec4(0, 1, u_time, 3))",
    "vec4(mod(-u_time, 0.4), fract(-u_time), step(0.5, u_time), mix(2.0, 4.0, u_time))",
    "vec4(length(u_resolution), normalize(u_resolution), dot(u_resolution, vec2(u_time)))",
    "vec4(cross(vec3(1, 2, u_time), vec3(u_resolution, 1)), distance(u_time, 3.0))",
    "vec4(reflect(u_resolution, vec2(0.6, 0.8)), refract(vec2(0.6, -0.8), vec2(0, 1), u_time))",
    "vec4(mat2(1, 2, 3, u_time) * u_resolution, u_resolution * mat2(1, 2, 3, u_time))",
    "vec4(inverse(mat2(1, 2, 3, u_time)) * transpose(mat2(u_time, 1, 0, 2)))",
    "vec4(mat2x3(1, 2, 3, 4, 5, 6) * vec2(u_time, 1), determinant(mat3(mat2(u_time)) * 2.0))",
    "vec4(outerProduct(u_resolution, vec2(1, u_time)) + mat2(1.0))",
    "vec4(any(lessThan(u_resolution, vec2(2))), all(not(equal(u_resolution, vec2(1)))), u_frame > 2 && true, 0)",
    "u_frame == 7 ? vec4(1) : vec4(1.0 / float(u_frame - 7))",
]


class Expressions(GlshotTest):
    def test_each_has_the_value_that_the_driver_gives(self):
        checks = " : ".join(f"gl_FragCoord.x < {k + 1}. ? abs(v[{k}] - ({text})) * 4.0"
                            for k, text in enumerate(EXPRESSIONS))
        scene = showing(f"{checks} : vec4(1)", f"{BUILT_INS} uniform vec4 v[{len(EXPRESSIONS)}];",
                        uniforms={"v": EXPRESSIONS}, size=[len(EXPRESSIONS) + 1, 1], fps=10)
        picture = self.render(scene, "--first-frame", 7)[0]
        self.assertEqual([text for text, error in zip(EXPRESSIONS, picture) if error.any()], [])
        self.assertPixels(picture[-1], 255)

    def test_one_from_an_option_follows_the_frames(self):
        self.write("a.json", showing("vec4(v, 1)", "uniform vec3 v;", uniforms={"v": [0, 0, 0]}))
        self.glshot("render", "a.json", "--frames", 2, "--fps", 5, "-o", "f%d.png",
                    "--set", "v=max(u_time, 0), 1 / u_resolution.x, 0.6")
        self.assertPixels([self.pixels(f"f{k}.png")[0, 0] for k in (0, 1)], [[0, 64, 153, 255], [51, 64, 153, 255]])

    def test_mistakes(self):
        scene = showing("vec4(v)", "uniform float v;")
        for text, message in [("1.0 / u_resolutoin.x", 'did you mean "u_resolution"'), ("2.0 *", "no GLSL expression"),
                              ("noise(u_time)", 'cannot call "noise"'), ("u_time = 1.0", "cannot use"),
                              ("u_resolution * 2.0", "takes 1 number, and is given 2"), ("1.0; 2.0", 'has no ";"'),
                              ("1.0 / u_time", "no value in frame 0"), ("tResolution.x", "has none of that name"),
                              ("1.0) + (2.0", "no GLSL expression"), ("u_time.q", "no GLSL expression"),
                              ("1/512", "would drop the remainder")]:
            self.assertIn(message, self.refusal({**scene, "uniforms": {"v": text}}))


class Parts(GlshotTest):
    SCENE = showing("vec4(c[0], c[1], lights[1].gain + lights[0].gain, 1)",
                    "uniform float c[3]; struct Light { float gain; }; uniform Light lights[2];")

    def test_a_part_wins_over_an_earlier_whole_and_a_whole_over_earlier_parts(self):
        whole = {**self.SCENE, "uniforms": {"c": [0.2, 0.4, 0], "lights": [{"gain": 0.2}, {"gain": 0}]}}
        self.assertPixels(self.render(whole, "--set", "c[1]=1", "--set", "lights[1].gain=0.4"), [51, 255, 153, 255])
        parts = {**self.SCENE, "uniforms": {"c[0]": 1, "c[1]": "u_time + 0.2", "lights[0]": {"gain": 0},
                                            "lights[1].gain": 1}}
        self.assertPixels(self.render(parts), [255, 51, 255, 255])
        self.assertPixels(self.render(parts, "--set", "c=0,0,0"), [0, 0, 255, 255])

    def test_parts_that_are_missing_or_not_there(self):
        scene = {**self.SCENE, "uniforms": {"c[0]": 1, "lights": [{"gain": 0}, {"gain": 0}]}}
        self.assertIn('uniform "c[1]" has no value', self.refusal(scene))
        for name in ("c[3]", "c[x]", "c[1", "lights[0].gian"):
            self.assertIn(f'no shader here declares the uniform "{name}"', self.refusal(scene, "--set", f"{name}=1"))
