"""Shaders that were written for other programs. Each picture is checked by arithmetic."""
import json
import wave

import numpy
from PIL import Image

from harness import GlshotTest

# Three wide and two high, with no two texels alike.
PHOTO = numpy.uint8([[[10, 20, 30, 255], [40, 50, 60, 255], [70, 80, 90, 255]],
                     [[110, 120, 130, 255], [140, 150, 160, 255], [170, 180, 190, 255]]])
QUAD = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvn 0 0 1\nf 1//1 2//1 3//1 4//1\n"


class HostTest(GlshotTest):
    def setUp(self):
        super().setUp()
        self.write("photo.png", Image.fromarray(PHOTO))
        self.write("grey.png", Image.new("RGB", (5, 5), (200, 200, 200)))

    def frames(self, name, count, *args):
        self.glshot("render", name, "--frames", count, "-o", "f%d.png", *args)
        return numpy.array([self.pixels(f"f{frame}.png") for frame in range(count)])


class GpuImage(HostTest):
    HEAD = "varying vec2 textureCoordinate; uniform sampler2D inputImageTexture;\n"
    INPUT = ("--texture", "inputImageTexture=photo.png")

    def filtered(self, declarations, color, *args):
        self.write("a.fsh", f"{self.HEAD}{declarations}\nvoid main() {{ gl_FragColor = {color}; }}")
        return self.render("a.fsh", *self.INPUT, *args)

    def test_the_picture_is_upright_and_coordinates_start_at_its_top(self):
        self.assertPixels(self.filtered("", "texture2D(inputImageTexture, textureCoordinate)"), PHOTO)
        places = self.filtered("", "vec4(textureCoordinate.y, gl_FragCoord.y / 2.0, 0, 1)")
        self.assertPixels(places[:, 0, :2], [[64, 64], [191, 191]])
        first_row = "texture2D(inputImageTexture, vec2(textureCoordinate.x, 0.25))"
        self.assertPixels(self.filtered("", first_row), PHOTO[0])
        self.assertPixels(self.filtered("", first_row, "--host", "none", "--size", "3x2"), PHOTO[1])

    def test_a_picture_in_tiles_and_a_clip_are_upright_too(self):
        self.write("a.fsh", self.HEAD + "void main() { gl_FragColor = vec4(texture2D(inputImageTexture, "
                                        "textureCoordinate).r, floor(gl_FragCoord.y / 100.0) / 255.0, 0, 1); }")
        for frame in range(2):
            self.write(f"in{frame}.png", Image.fromarray(PHOTO + numpy.uint8([frame, 0, 0, 0])))
        tall = self.render("a.fsh", "--texture", "inputImageTexture=in%d.png", "--first-frame", 1, "--size", "3x20000")
        self.assertPixels(tall[[0, -1], 0, :2], [[11, 0], [111, 199]])

    def test_sizes_are_those_of_the_input(self):
        declarations = "uniform float texelWidth, texelHeightOffset, aspectRatio;"
        color = "vec4(texelWidth, texelHeightOffset, aspectRatio, 1)"
        self.assertPixels(self.filtered(declarations, color, "--size", "8x8"), [85, 127.5, 170, 255], levels=0.5)
        self.assertPixels(self.filtered(declarations, color, "--set", "aspectRatio=0")[0, 0, 2], 0)

    def test_a_vertex_shader_gets_a_quad(self):
        self.write("a.vsh", "attribute vec4 position, inputTextureCoordinate; uniform float texelHeight;\n"
                            "varying vec2 textureCoordinate; void main() { gl_Position = position;\n"
                            "textureCoordinate = inputTextureCoordinate.xy + vec2(0, texelHeight); }")
        below = self.filtered("", "texture2D(inputImageTexture, textureCoordinate)", "--vertex", "a.vsh")
        self.assertPixels(below, PHOTO[1])

    def test_a_scenes_own_passes_all_have_one_way_up(self):
        self.write("a.fsh", self.HEAD + "void main() { gl_FragColor = texture2D(inputImageTexture, textureCoordinate)"
                                        " * (textureCoordinate.y < 0.5 ? 1.0 : 0.5); gl_FragColor.a = 1.0; }")
        scene = {"host": "gpuimage", "shaders": {"fragment": "a.fsh"}, "textures": {"inputImageTexture": "photo.png"},
                 "targets": {"first": {}},
                 "passes": [{"target": "first"}, {"textures": {"inputImageTexture": {"target": "first"}}}]}
        self.assertPixels(self.render(scene)[..., :3], PHOTO[..., :3] * [[[1]], [[0.25]]], levels=1)


class Transition(HostTest):
    IMAGES = ("--texture", "from=photo.png", "--texture", "to=grey.png")
    FADE = "vec4 transition(vec2 uv) { return mix(getFromColor(uv), getToColor(uv), progress); }"

    def test_progress_runs_from_one_image_to_the_other(self):
        self.write("fade.glsl", self.FADE)
        mixed = [PHOTO * (1 - share) + numpy.array([200, 200, 200, 255]) * share for share in (0, 0.25, 0.5, 0.75, 1)]
        self.assertPixels(self.frames("fade.glsl", 5, *self.IMAGES, "--time", 3), mixed, levels=0.51)
        self.assertPixels(self.render("fade.glsl", *self.IMAGES), mixed[2], levels=0.51)
        self.assertPixels(self.frames("fade.glsl", 2, *self.IMAGES, "--set", "progress=0"), PHOTO)

    def test_defaults_come_from_comments(self):
        self.write("a.glsl", "uniform float a; // = 0.2; // a remark, of = 3\r\n"
                             "uniform highp vec2 b /*= vec2(0.1, 0.3) */, c, d; // = vec2(.05)\r\n"
                             "uniform bool on; // = 1\nuniform ivec2 n;// = ivec2(4)\n"
                             "vec4 transition(vec2 uv) {\n"
                             "return vec4(a, b.y + c.x + d.y, on ? ratio / float(n.y) : 0.0, 1); }")
        self.assertPixels(self.render("a.glsl", "--size", "8x5"), [51, 102, 102, 255])
        self.assertPixels(self.render("a.glsl", "--size", "8x5", "--set", "a=1"), [255, 102, 102, 255])
        self.write("port.glsl", "vec4 mainImage(vec2 uv) { return vec4(progress, 0, 0, 1); }\n"
                                "vec4 transition(vec2 uv) { return mainImage(uv); }")
        self.assertPixels(self.render("port.glsl", "--size", "1x1"), [127.5, 0, 0, 255], levels=0.5)
        self.write("b.glsl", "\nuniform float a; // = 1.0 +\nvec4 transition(vec2 uv) { return vec4(a); }")
        self.assertIn("b.glsl:2:", self.refusal("b.glsl"))

    def test_under_extends_and_verify(self):
        self.write("fade.glsl", self.FADE)
        self.write("a.json", {"extends": "fade.glsl", "frames": 3, "golden": False,
                              "textures": {"from": "photo.png", "to": "grey.png"},
                              "expect": [{"frame": 1, "pixel": [0, 0], "color": "#696e73"}]})
        self.glshot("verify", "a.json")
        self.glshot("verify", "a.json", "--set", "progress=0", status=1)


class Isf(HostTest):
    def isf(self, header, body, name="a.fs"):
        return self.write(name, f"/*{json.dumps({'ISFVSN': '2', **header}, indent=1)}*/\nvoid main() {{ {body} }}")

    def test_inputs_have_their_defaults_and_ints_are_floats(self):
        inputs = [{"NAME": "gain", "TYPE": "float", "MIN": 0, "MAX": 0.4}, {"NAME": "on", "TYPE": "bool", "DEFAULT": 1},
                  {"NAME": "mode", "TYPE": "long", "VALUES": [4, 5]}, {"NAME": "click", "TYPE": "event"},
                  {"NAME": "at", "TYPE": "point2D", "DEFAULT": [0, 0.1]},
                  {"NAME": "filter", "TYPE": "color", "DEFAULT": [0, 0, 0.6, 1]}]
        self.isf({"INPUTS": inputs}, "float one = 1; gl_FragColor = vec4(on && !click ? gain * one : 0,"
                                     " mode * at.y, max(filter.b, 0), 1);")
        self.assertPixels(self.render("a.fs", "--size", "1x1"), [51, 102, 153, 255])
        self.assertPixels(self.render("a.fs", "--size", "1x1", "--set", "click=true", "--set", "mode=2"),
                          [0, 51, 153, 255])
        self.assertIn('did you mean "gain"', self.refusal("a.fs", "--set", "gian=1"))

    def test_images_and_a_vertex_shader(self):
        header = {"INPUTS": [{"NAME": "inputImage", "TYPE": "image"}], "IMPORTED": {"grey": {"PATH": "../grey.png"}}}
        self.isf(header, "gl_FragColor = (IMG_THIS_PIXEL(inputImage) + IMG_PIXEL(inputImage, vec2(2.5, 0.5))) / 2;"
                         "gl_FragColor.b = IMG_NORM_PIXEL(grey, vec2(0)).r / IMG_SIZE(grey).x;", "in/a.fs")
        expected = (PHOTO.astype(int) + PHOTO[1, 2]) / 2
        expected[..., 2] = 40
        self.assertPixels(self.render("in/a.fs", "--texture", "inputImage=photo.png"), expected)
        self.write("b.vs", "varying vec2 right;\nvoid main() { isf_vertShaderInit();"
                           " right = isf_FragNormCoord + vec2(1 / RENDERSIZE.x, 0); }")
        self.write("b.fs", '/*{"INPUTS": [{"NAME": "inputImage", "TYPE": "image"}]}*/ varying vec2 right;\n'
                           "void main() { gl_FragColor = IMG_NORM_PIXEL(inputImage, right); }")
        self.assertPixels(self.render("b.fs", "--texture", "inputImage=photo.png"), PHOTO[:, [1, 2, 2]])

    def test_only_a_persistent_buffer_lasts_and_the_last_pass_is_shown(self):
        passes = [{"TARGET": "brief"}, {"TARGET": "sum", "PERSISTENT": True, "FLOAT": True}]
        self.isf({"PASSES": passes}, """
            float kept = IMG_THIS_PIXEL(sum).r + 0.04, lost = IMG_THIS_PIXEL(brief).g;
            gl_FragColor = PASSINDEX == 0 ? vec4(0, lost + 0.2, 0, 1)
                                          : vec4(kept, lost, TIMEDELTA + FRAMEINDEX * 0.2 + TIME - DATE.w, DATE.y);""")
        self.assertPixels(self.frames("a.fs", 3, "--size", "1x1", "--fps", 5)[:, 0, 0],
                          [[10, 51, 0, 255], [20, 51, 102, 255], [31, 51, 153, 255]])
        self.assertPixels(self.render("a.fs", "--size", "1x1", "--first-frame", 2)[0, 0, 0], 31)

    def test_a_buffers_size_is_an_equation(self):
        header = {"INPUTS": [{"NAME": "rows", "TYPE": "long", "DEFAULT": 3}],
                  "PASSES": [{"TARGET": "small", "WIDTH": "floor($WIDTH*(1/4))", "HEIGHT": "$rows"}, {}]}
        self.isf(header, "gl_FragColor = PASSINDEX == 0 ? vec4(RENDERSIZE / 255, 0, 1) : IMG_THIS_PIXEL(small);")
        self.glshot("render", "a.fs", "--size", "43x2", "--size", "2x2", "--set", "rows=7", "-o", "a.png")
        self.assertPixels(self.pixels("a_43x2.png"), [10, 7, 0, 255])
        self.assertPixels(self.pixels("a_2x2.png"), [1, 7, 0, 255])

    def test_sound_is_a_wave_or_a_spectrum(self):
        with wave.open(str(self.dir / "level.wav"), "w") as sound:
            sound.setparams((1, 2, 44100, 0, "NONE", ""))
            sound.writeframes(numpy.full(44100, 16384, "<i2").tobytes())
        inputs = [{"NAME": "wave", "TYPE": "audio", "MAX": 4}, {"NAME": "bins", "TYPE": "audioFFT"}]
        self.isf({"INPUTS": inputs}, "gl_FragColor = vec4(IMG_NORM_PIXEL(wave, vec2(0.5, 0)).g,"
                 " IMG_NORM_PIXEL(bins, vec2(0, 1)).r - IMG_NORM_PIXEL(bins, vec2(1)).r, IMG_SIZE(wave).x / 255, 1);")
        self.assertPixels(self.render("a.fs", "--size", "1x1"), [128, 0, 1, 255])
        self.assertPixels(self.render("a.fs", "--size", "1x1", "--time", 0.5, "--texture", "wave=level.wav",
                                      "--texture", "bins=level.wav"), [192, 255, 4, 255])

    def test_mistakes_are_placed_in_the_file(self):
        for header, message in [('{"INPUTS": [\n{"NAME": "a" "TYPE": "float"}]}', "a.fs:3:13: error"),
                                ('{"INPUTS": [\n{"NAME": "a", "TYPE": "flaot"}]}', 'did you mean "float"'),
                                ('{"INPUTS": [\n{"NAME": "a b", "TYPE": "float"}]}', "a.fs:3:10: error"),
                                ('{"PASSES": [\n{"TARGET": "t", "WIDTH": "$wide"}]}', '"$wide", which is no input'),
                                ('{"INPUTS": []}', "a.fs:3")]:
            self.write("a.fs", f"// A remark\n/*{header}*/\nvoid main() {{ gl_FragColor = nothing; }}")
            self.assertIn(message, self.refusal("a.fs"))
        self.write("bare.fs", "void main() {}")
        self.assertIn("an ISF file starts with a comment", self.refusal("bare.fs", "--host", "isf"))
        self.assertIn("gpuimage", self.refusal({"extends": "bare.fs", "host": "gpuimag"}))
        self.isf({"PASSES": [{"TARGET": "t"}]}, "")
        self.assertIn('"passes" cannot apply', self.refusal({"extends": "a.fs", "passes": [{}]}))


class GlslViewer(HostTest):
    def test_buffers_run_in_order_and_textures_repeat(self):
        self.write("a.frag", """
            uniform sampler2D u_buffer0; // 3x7
            uniform sampler2D u_tex0, u_doubleBuffer0, u_scene;
            uniform vec2 u_resolution;
            void main() {
            #if defined(BUFFER_0)
              gl_FragColor = vec4(u_resolution.y / 255.0, texture2D(u_tex0, vec2(1.5, 1.25)).g, 0, 0);
            #elif defined(DOUBLE_BUFFER_0)
              gl_FragColor = texture2D(u_doubleBuffer0, vec2(0.5)) + texture2D(u_buffer0, vec2(0.5));
            #elif defined(POSTPROCESSING)
              gl_FragColor = vec4(texture2D(u_scene, vec2(0.5)).gbr, 1);
            #else
              gl_FragColor = texture2D(u_doubleBuffer0, vec2(0.5)) * vec4(1, 0.5, 0, 0);
            #endif
            }""")
        self.assertPixels(self.frames("a.frag", 2, "--size", "1x1", "--texture", "u_tex0=photo.png")[:, 0, 0],
                          [[75, 0, 7, 255], [150, 0, 14, 255]])
        clamped = self.render("a.frag", "--size", "1x1", "--texture", "u_tex0=photo.png",
                              "--texture", "u_tex0.wrap=clamp")
        self.assertPixels(clamped, [40, 0, 7, 255])

    def test_a_scenes_own_geometry_keeps_its_normals_and_its_place(self):
        self.write("a.frag", "uniform vec3 u_light; varying vec3 v_normal;\n"
                             "void main() { gl_FragColor = vec4(v_normal, 1); }")
        picture = self.render({"extends": "a.frag", "size": [8, 8], "camera": {"eye": [9, 0, 0], "ortho": 4},
                               "attributes": {"a_position": [[0, -1, -1], [0, -1, 1], [0, 1, 0]],
                                              "a_normal": [1, 0, 0]}})
        self.assertPixels(picture[[4, 0], 4], [[255, 0, 0, 255], [0, 0, 0, 255]])

    def test_a_macro_of_the_shaders_own_is_no_pass(self):
        body = "void main() {\n#ifdef POSTPROCESSING\ngl_FragColor = vec4(1);\n#endif\n}"
        self.write("a.frag", "#define POSTPROCESSING\n" + body)
        self.write("b.frag", body)
        for args in (["a.frag"], ["b.frag", "-D", "POSTPROCESSING"]):
            self.assertIn("u_scene", self.refusal(*args, "--from-target", "u_scene"))
        self.assertPixels(self.render("b.frag", "--from-target", "u_scene", "--size", "1x1"), 0)

    def test_a_model_before_a_background(self):
        self.write("quad.obj", QUAD)
        self.write("a.frag", """
            uniform vec3 u_camera, u_light;
            varying vec3 v_normal;
            void main() {
            #if defined(BACKGROUND)
              gl_FragColor = vec4(abs(u_camera) / 10.0, v_normal.z);
            #elif defined(MODEL_VERTEX_NORMAL) && !defined(MODEL_VERTEX_TEXCOORD)
              gl_FragColor = vec4(dot(v_normal, normalize(u_light)), v_normal.yz, 1);
            #endif
            }""")
        distance = 2 * 2 ** 0.5  # twice that from the origin to a corner
        picture = self.render("a.frag", "--mesh", "quad.obj", "--size", "32x32")
        self.assertPixels(picture[16, 16], [255 * 0.5 ** 0.5, 0, 255, 255], levels=0.5)
        self.assertPixels(picture[0, 0], [0, 0, 25.5 * distance, 255], levels=0.5)
        turned = self.render("a.frag", "--mesh", "quad.obj", "--size", "32x32", "--view", "90,30")
        self.assertPixels(turned[0, 0], [25.5 * distance * 0.75 ** 0.5, 25.5 * distance / 2, 0, 255], levels=0.5)

    def test_a_model_casts_a_shadow_on_the_floor(self):
        self.write("quad.obj", QUAD)
        self.write("a.frag", """
            uniform sampler2D u_lightShadowMap;
            varying vec4 v_lightCoord, v_position;
            void main() {
            #if defined(FLOOR) && defined(LIGHT_SHADOWMAP)
              bool isLit = texture2D(u_lightShadowMap, v_lightCoord.xy).r > v_lightCoord.z - 0.005;
              gl_FragColor = vec4(isLit, 0.5 + v_position.xz / 8.0, 1);
            #endif
            }""")
        scene = {"extends": "a.frag", "mesh": "quad.obj", "size": [16, 16],
                 "camera": {"eye": [0, 9, 0], "up": [0, 0, -1], "ortho": 8}}
        # The light comes from (0, 1, 1), so the quad's two units of height fall on two units of floor behind it.
        lit = numpy.full((16, 16), 255)
        lit[4:8, 6:10] = 0
        self.assertPixels(self.render(scene)[..., 0], lit)

    def test_a_later_pass_samples_the_models_normals_and_places(self):
        self.write("quad.obj", QUAD)
        self.write("a.frag", """
            uniform sampler2D u_sceneNormal, u_scenePosition, u_sceneBuffer0;
            void main() {
            #if defined(POSTPROCESSING)
              vec2 at = vec2(0.5);
              gl_FragColor = vec4(-texture2D(u_sceneNormal, at).x, texture2D(u_scenePosition, at).z / -10.0,
                                  texture2D(u_sceneBuffer0, at).r / 5.0, 1);
            #elif defined(SCENE_BUFFER_0)
              gl_FragColor = vec4(2);
            #endif
            }""")
        self.assertPixels(self.render("a.frag", "--mesh", "quad.obj", "--size", "5x5", "--view", "30,0"),
                          [127.5, 25.5 * 2 * 2 ** 0.5, 102, 255], levels=0.6)
