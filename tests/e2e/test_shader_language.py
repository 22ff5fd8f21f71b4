"""Shaders must mean here what they mean in a browser."""
from drivers import needs_mesa, needs_quirk
from harness import GlshotTest

ES3 = "#version 300 es\nout vec4 color;\n#define gl_FragColor color\n"
# Makes the shader one that glshot raises to ES 3.10 to watch its loop budget.
LOOP = "\nfloat spin() { while (false) {} return 0.0; }\nfloat spun = spin();\n"


class LanguageTest(GlshotTest):
    def shade(self, source, *args, size=(4, 4), **keys):
        """The uniform `one` keeps the compiler from working the answer out itself."""
        uniforms = {"one": 1} if "uniform float one" in source else {}
        scene = {"size": size, "shaders": {"fragment": self.write("a.frag", source)}, "uniforms": uniforms, **keys}
        return self.render(scene, *args)

    def assertShades(self, source, levels, **keys):
        """The shader writes `levels` out of 255, as it is and when it has a loop."""
        for ending in ("", LOOP):
            with self.subTest(loop=bool(ending)):
                self.assertPixels(self.shade(source + ending, **keys), levels)


class Precision(LanguageTest):
    DISC = """precision mediump float;
        void main() { gl_FragColor = vec4(vec3(length(gl_FragCoord.xy) < 400.0), 1); }"""

    def test_the_fragment_position_has_32_bits(self):
        for source in (self.DISC, self.DISC.replace("mediump", "highp"), self.DISC + LOOP):
            self.assertEqual(self.shade(source, size=(512, 1))[0, :, 0].sum(), 400 * 255)

    @needs_mesa()
    def test_declared_precision_is_left_to_the_driver(self):
        self.assertEqual(self.shade(self.DISC, size=(512, 1), precision="declared")[0, :, 0].sum(), 256 * 255)

    def test_declared_precision_still_needs_no_precision_line(self):
        source = ES3 + "uniform sampler3D unused; void main() { float v = 0.2; color = vec4(v); }"
        self.assertPixels(self.shade(source, precision="declared"), 51)

    def test_qualifiers_defaults_and_built_in_results_have_32_bits(self):
        self.assertShades("""#define P medi\\\nump
            uniform float one;
            void main() {
              int n = 300 * int(one); P float a = 300.0 * one; lowp float b = 300.0 * one;
              gl_FragColor = vec4(a);
              gl_FragColor *= gl_FragColor;
              gl_FragColor = vec4(n * n == 90000, a * a == 90000.0, b * b == 90000.0, gl_FragColor.x == 90000.0);
            }""", 255)
        self.assertShades(ES3 + """uniform float one;
            void main() { color = vec4(unpackHalf2x16(packHalf2x16(vec2(300.0 * one))).x * 300.0 == 90000.0); }""", 255)

    def test_samplers_do_not_clamp_to_16_bits(self):
        texel = {"data": [100000], "format": "r32f", "filter": "nearest"}
        self.assertPixels(self.shade(ES3 + """uniform sampler2D flat2; uniform lowp sampler3D deep;
            #if __VERSION__ >= 320
            uniform samplerCubeArray absent;
            #endif
            void main() { color = vec4(texture(flat2, vec2(0)).r, texture(deep, vec3(0)).r, 0, 1e5) / 5e5; }""",
                          textures={"flat2": {**texel, "size": [1, 1]}, "deep": {**texel, "size": [1, 1, 1]}}),
                          [51, 51, 0, 51])

    def test_the_vertex_stage_has_32_bits(self):
        vertex = ["precision mediump float; attribute float n; varying lowp float square;",
                  "void main() { square = n * n; gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 8.0; }"]
        fragment = ["varying lowp float square; void main() { gl_FragColor = vec4(square == 90000.0); }"]
        self.assertPixels(self.render({"size": [2, 2], "shaders": {"vertex": vertex, "fragment": fragment},
                                       "attributes": {"n": 300}, "primitive": "points"}), 255)

    def test_the_users_macros_do_not_reach_what_is_injected(self):
        self.assertShades("#define highp mediump\n#define value ]\n#define i ]\n#define turns ]\n"
                          "void main() { gl_FragColor = vec4(gl_FragCoord.w); }\n#undef i", 255)


class InitialValues(LanguageTest):
    def test_out_parameters_start_at_zero(self):
        self.assertShades("""#define N 20
            #define OUT(T) out T
            #define MAKE(T) void make(out T v) { if (one < 0.0) v = T(9); }
            uniform float one;
            struct Hit { float t;
            #ifdef ABSENT
              vec2 uv;
            #endif
              int path[3]; };
            void find(out Hit hit, out float list[N]);
            void add(inout float kept, OUT(float) sum) { sum += one; kept += one; }
            void add(out vec2 sum
            #ifdef ABSENT
                     , out float more
            #endif
                     ) { sum += one; }
            MAKE(vec3)
            void main() {
              Hit hit; hit.t = 9.0; hit.path[2] = 9;
              float list[N]; list[N - 1] = 9.0;
              float kept = 4.0, sum = 9.0; vec2 pair = vec2(9); vec3 made = vec3(9);
              find(hit, list); add(kept, sum); add(pair); make(made);
              gl_FragColor = vec4(hit.t + float(hit.path[2]) + list[N - 1], kept + sum, pair.y, made.z + 7.0) / 255.0;
            }
            void find(out Hit hit, out float list[N]) {
              if (one < 0.0) { hit.t = 5.0; hit.path[2] = 5; list[N - 1] = 5.0; }
            }""", [0, 6, 1, 7])

    def test_locals_start_at_zero_on_every_turn(self):
        self.assertPixels(self.shade(ES3 + """uniform float one;
            #define TIMES(n) for (int k; k < n; k++)
            struct Pair { vec2 a; float b[2]; };
            Pair global; float table[300];
            void main() {
              for (int i; i < 3; i++) {
                float plain; Pair pair; float[2] list;
                plain += one; pair.b[1] += one; list[1] += one;
                color.r += plain; color.g += pair.b[1] + list[1];
                TIMES(2) color.b += one;
              }
              if (one < 0.0) { global.a.y = 5.0; table[299] = 5.0; }
              color.a = 9.0 + global.a.y + table[299];
              color /= 255.0;
            }"""), [3, 6, 6, 9])

    def test_out_parameters_of_a_heading_in_a_macro_start_at_zero(self):
        self.assertShades("""#define GETTER(T, name) void name(out T v)
            #define SUM() void sum(out vec2 total)
            uniform float one;
            GETTER(vec3, get) { if (one < 0.0) v = vec3(9); }
            SUM() { total += one; }
            void main() { vec3 a = vec3(9); vec2 b = vec2(9); get(a); sum(b); gl_FragColor = vec4(a.xy, b) / 255.0; }
            """, [0, 0, 1, 1])

    def test_local_and_unnamed_structs_start_at_zero(self):
        self.assertShades("""uniform float one;
            struct Pair { float first; };
            struct { float a; } global;
            float local() {
              struct Pair { vec2 second; float list[3]; };
              struct Outer { Pair inner[2]; } outer;
              struct { int b; } unnamed;
              Pair pair;
              if (one < 0.0) { pair.second.y = 9.0; outer.inner[1].list[2] = 9.0; unnamed.b = 9; }
              return pair.second.y + outer.inner[1].list[2] + float(unnamed.b);
            }
            void main() {
              Pair pair;
              if (one < 0.0) { pair.first = 9.0; global.a = 9.0; }
              gl_FragColor = vec4(local(), pair.first, global.a, 7) / 255.0;
            }""", [0, 0, 0, 7])

    def test_variables_that_macros_declare_start_at_zero_on_every_turn(self):
        self.assertPixels(self.shade("""uniform float one;
            #define STEP float step1; step1 += one;
            #define LIST(name) float name[2];
            #define SET(declarator) float declarator;
            #define MEMBERS float member;
            #define DEFINE(name) float name() { float sum; sum += one; return sum; }
            struct S { MEMBERS };
            DEFINE(get)
            void main() {
              for (int i = 0; i < 3; i++) {
                STEP LIST(list) SET(set = 2.0)
                list[1] += one;
                gl_FragColor += vec4(step1, list[1], set, get()) / 255.0;
              }
            }"""), [3, 3, 6, 3])

    def test_a_function_that_runs_off_its_end_returns_zero(self):
        self.assertShades("""uniform float one;
            vec2 pick(float x) { if (x > 1.0) return vec2(9); else if (x < 0.0) { return vec2(5); } }
            void main() { gl_FragColor = vec4(pick(one), pick(-one)) / 255.0; }""", [0, 0, 5, 5])

    def test_outputs_start_at_zero(self):
        body = "uniform float one; void main() { if (one < 0.0) gl_FragColor = vec4(1); gl_FragColor.a += 1.0; }"
        self.assertShades(body, [0, 0, 0, 255], clear="#ffffff")
        self.assertShades(ES3 + body, [0, 0, 0, 255], clear="#ffffff")

    def test_globals_may_be_initialised_from_uniforms_and_each_other(self):
        self.assertShades("""uniform float one;
            #define SPEED (2.0 * one)
            float a = SPEED, unset, b = a + 1.0;
            #ifdef ABSENT
            float c = a;
            #else
            highp float c = b * 2.0;
            #endif
            #undef SPEED
            struct Light { float power; } light = Light(c + one);
            Light off;
            void main() {
              if (one < 0.0) off.power = 9.0;
              gl_FragColor = vec4(a + unset, b, c, light.power + off.power) / 255.0;
            }""", [2, 3, 6, 7])

    def test_braces_under_an_if_or_in_a_macro_do_not_make_locals_global(self):
        self.assertShades("""uniform float one;
            #define BEGIN float twice() {
            BEGIN float v = one * 2.0; return v; }
            void main() {
            #if 1
              if (one > 0.0) {
            #else
            #endif
            #ifndef ABSENT
              }
            #endif
              float v = twice();
              gl_FragColor = vec4(v / 255.0);
            }""", 2)


class Dialects(LanguageTest):
    def test_derivatives_and_an_extension_in_mid_shader(self):
        guarded = """float before;
            #ifdef GL_OES_standard_derivatives
            #extension GL_OES_standard_derivatives : enable
            #define SLOPE dFdx(gl_FragCoord.x * 0.2)
            #else
            #define SLOPE 0.4
            #endif
            void main() { gl_FragColor = vec4(SLOPE); }"""
        self.assertShades(guarded, 51)
        self.assertShades(ES3 + guarded, 102)

    def test_texture_lod(self):
        checker = {"data": [0, 200, 200, 0], "size": [2, 2], "format": "r8", "filter": "mipmap"}
        self.assertShades("""#extension GL_EXT_shader_texture_lod : require
            uniform sampler2D texture;
            void main() {
              vec2 p = vec2(0.25);
              gl_FragColor = vec4(texture2DLodEXT(texture, p, 0.0).r, texture2DLodEXT(texture, p, 1.0).r,
                                  texture2DGradEXT(texture, p, vec2(1, 0), vec2(0, 1)).r, GL_EXT_shader_texture_lod);
            }""", [0, 100, 100, 255], textures={"texture": checker})

    def test_fragment_depth(self):
        def draw(depth, color):
            return {"shaders": {"fragment": ["#extension GL_EXT_frag_depth : enable", "void main() {",
                                             f"gl_FragDepthEXT = {depth}; gl_FragColor = vec4({color}); }}"]}}
        draws = [draw(0.8, 1), draw(0.3, 0.2), draw(0.4, 0.6)]
        self.assertPixels(self.render({"size": [2, 2], "depth": True, "draws": draws}), 51)

    def test_draw_buffers(self):
        for body, second in (("gl_FragData[0] = vec4(1); gl_FragData[1] = vec4(0.2);", 51),
                             ("gl_FragColor = vec4(0.4);", 102)):
            fragment = ["#extension GL_EXT_draw_buffers : require", f"void main() {{ {body} }}"]
            scene = {"size": [2, 2], "targets": {"a": {}, "b": {}},
                     "passes": [{"target": ["a", "b"], "shaders": {"fragment": fragment}}]}
            self.assertPixels(self.render(scene, "--from-target", "b"), second)

    def test_es_100_keeps_its_names_overloads_and_version(self):
        gray = {"data": [10], "size": [1, 1], "format": "r8"}
        self.assertShades("""uniform float sample; uniform sampler2D layers[2];
            invariant varying vec2 buffer;
            const float TWO = max(1.0, 2.0);
            float max(vec2 v) { return max(v.x, v.y); }
            float round(float x) { return 7.0; }
            void main() {
              float layout = texture2D(layers[0], buffer).r * 255.0;
              gl_FragColor = vec4(max(vec2(sample, TWO)), round(0.0), layout, __VERSION__) / 255.0;
            }""", [3, 7, 10, 100], uniforms={"sample": 3}, textures={"layers[0]": gray})

    def test_es_100_overloads_for_integers_and_scalars(self):
        self.assertShades("""int abs(int n) { return n < 0 ? -n : n; }
            bool equal(float a, float b) { return abs(a - b) < 0.5; }
            void main() {
              float isampler2D = 4.0;
              gl_FragColor = vec4(abs(-3), equal(1.0, 1.25), equal(vec2(1), vec2(2)).x, isampler2D) / 255.0;
            }""", [3, 1, 0, 4])

    def test_parameters_need_no_names(self):
        self.assertShades("""#define NAMED float x
            struct S { float a; };
            float last(const in highp float, S, out vec2, NAMED) { return x; }
            float none(void) { return 0.1; }
            void main() { vec2 v; gl_FragColor = vec4(last(1.0, S(1.0), v, 0.1) + none()); }""", 51)

    def test_the_line_macro_counts_the_files_lines(self):
        self.assertShades("""// one

            #define HERE __LINE__
            #define SAME(x) x
            void main() { int five = __LINE__;
            #if __LINE__ == 6
              int seven = HERE;
            #endif
              gl_FragColor = vec4(five, seven, SAME(HERE), 0) / 255.0; }""", [5, 7, 9, 0])

    def test_what_only_mesa_refuses_or_misreads(self):
        self.assertShades(ES3 + """layout(shared) uniform Unused { float unused; };
            #define NEGATE(x) -x
            #define SUBTRACT(a, b) a-b
            #define h(x) x
            void main() {
              float packed = 5.0, h = 1.0;
              color = vec4(NEGATE(-packed), SUBTRACT(1.0, -2.0), abs(h), 0);
            #if 1
              color.a = packed;
            #endif
              color /= 255.0;
            }""", [5, 3, 1, 5])

    def test_defines_follow_the_version_and_are_rewritten_too(self):
        source = ES3 + "uniform float one; void main() { P float v = 300.0 * one; color = vec4(v * v / LIMIT); }"
        self.assertPixels(self.shade(source, "-D", "P=mediump", defines={"LIMIT": "450000.0"}), 51)


class LoopBudget(LanguageTest):
    COUNT = "uniform float one; float count(int turns) { float n = 0.0; for (int i = 0; i < turns; i++) n += one; " \
            "return n; }\n"

    def assertSpent(self, scene):
        self.assertIn("65,535", self.refusal({"size": [4, 4], "uniforms": {"one": 1}, **scene}, status=3))

    @needs_quirk("loop-budget")
    def test_an_overrun_is_an_error_however_the_shader_ends(self):
        for heading in ("", ES3):
            for body in ("gl_FragColor = vec4(count(70000));",
                         "gl_FragColor = vec4(count(70000)); if (one > 0.0) return; gl_FragColor = vec4(0);",
                         "if (count(70000) < 70000.0) discard; else gl_FragColor = vec4(1);"):
                with self.subTest(heading=heading, body=body):
                    self.assertSpent({"shaders": {"fragment": [heading + self.COUNT, f"void main() {{ {body} }}"]}})

    @needs_quirk("loop-budget")
    def test_an_overrun_in_one_pixel_of_a_multisampled_picture(self):
        main = "void main() { gl_FragColor = vec4(count(floor(gl_FragCoord.xy) == vec2(37, 5) ? 70000 : 1)); }"
        self.assertSpent({"size": [64, 8], "samples": 4, "shaders": {"fragment": [self.COUNT, main]}})

    @needs_quirk("loop-budget")
    def test_an_overrun_in_a_vertex_shader(self):
        vertex = [self.COUNT, "void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = count(70000) / 1e4; }"]
        self.assertSpent({"primitive": "points", "shaders": {"vertex": vertex}})

    def storage_scene(self, stage, body, **keys):
        source = ["#version 310 es", "layout(local_size_x = 1) in;" if stage == "compute" else "out vec4 color;",
                  "layout(std430, binding = 15) buffer Result { float result; };", self.COUNT,
                  f"void main() {{ {body} }}"]
        return {"buffers": {"b": {"bytes": 16}}, "storage": {"Result": "b"}, "shaders": {stage: source}, **keys}

    @needs_quirk("loop-budget")
    def test_an_overrun_in_a_shader_that_writes_storage(self):
        self.assertSpent(self.storage_scene("compute", "result = count(70000);", dispatch=[1, 1, 1]))
        self.assertSpent(self.storage_scene("fragment", "result = count(70000); discard;"))

    def test_storage_is_the_users_own_and_is_not_written_after_discard(self):
        scene = self.storage_scene("fragment", "result = count(60000); if (one > 0.0) discard; result = 1.0;",
                                   size=[1, 1], uniforms={"one": 1}, golden=False,
                                   expect=[{"buffer": "b", "type": "float", "values": [60000, 0]}])
        self.glshot("verify", self.write("scene.json", scene))

    def test_a_discard_in_a_long_loop_raises_no_alarm(self):
        self.assertPixels(self.shade("""uniform float one; void main() {
            float n = 0.0;
            for (int i = 0; i < 65000; i++) { n += one; if (n < 0.0) discard; }
            gl_FragColor = vec4(n == 65000.0); }"""), 255)

    @needs_quirk("loop-budget")
    def test_an_endless_loop_left_by_discard_raises_no_alarm(self):
        for loop in ("for (;;) STEP", "while (true) STEP", "do STEP while (true);"):
            picture = self.shade(f"""uniform float one; float n;
                #define STEP {{ n += one; if (n > 9.0) discard; }}
                void main() {{ if (gl_FragCoord.x < 2.0) {{ {loop} }} gl_FragColor = vec4(1); }}""")
            self.assertPixels(picture[:, :2], [0, 0, 0, 255])
            self.assertPixels(picture[:, 2:], 255)

    def test_a_discarded_neighbour_leaves_derivatives_whole(self):
        picture = self.shade("""uniform float one; void main() {
            if (gl_FragCoord.x > 1.0) discard;
            float sum = 0.0;
            for (int i = 0; i < 51; i++) sum += one * gl_FragCoord.x;
            gl_FragColor = vec4(dFdx(sum) / 255.0); }""")
        self.assertPixels(picture[:, 0], 51)

    def test_a_discarded_fragment_writes_no_depth(self):
        hidden = ["void main() { gl_FragColor = vec4(1); discard; }", LOOP]
        shown = ["void main() { gl_FragColor = vec4(0.2); }"]
        draws = [{"shaders": {"fragment": source}} for source in (hidden, shown)]
        self.assertPixels(self.render({"size": [2, 2], "depth": True, "draws": draws}), 51)

    def test_a_loop_may_index_samplers(self):
        textures = {f"layers[{i}]": {"data": [10 + i], "size": [1, 1], "format": "r8"} for i in range(2)}
        self.assertPixels(self.shade("""uniform sampler2D layers[2]; void main() {
            for (int i = 0; i < 2; i++) gl_FragColor += texture2D(layers[i], vec2(0)).rrrr;
            }""", textures=textures), 21)
