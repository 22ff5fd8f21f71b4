#include "base/limits.h"
#include "unit/load/scenes.h"

namespace glshot {
namespace {

// A scene of one line with one mistake. The error must point where the ` stands.
struct Refusal {
  std::string scene;
  std::string message;
};

class RefusalTest : public SceneTest {
 protected:
  // `keys` goes before each scene's own.
  void expectAll(std::initializer_list<Refusal> refusals, const std::string& keys = "") const {
    for (const Refusal& refusal : refusals) {
      std::string scene = refusal.scene;
      scene.insert(keys.empty() ? 0 : scene.find('{') + 1, keys);
      const size_t mark = scene.find('`');
      const std::string before = scene.substr(0, mark);
      const auto column = 1 + std::ranges::count_if(before, [](char byte) { return (byte & 0xC0) != 0x80; });
      scene.erase(mark, 1);
      EXPECT_EQ(refusalOf(scene), fmt::format("s.json:1:{}: error: {}", column, refusal.message)) << scene;
    }
  }
};

TEST_F(RefusalTest, BrokenSyntaxIsNamed) {
  expectAll({
      {R"({"frames": 2`, })", R"(a trailing comma is not JSON; remove the comma before "}")"},
      {R"({"size": [1, 2`, /* c */ ]})", R"(a trailing comma is not JSON; remove the comma before "]")"},
      {R"({`“size”: 1})", R"(curly quotes are not JSON; use straight ones ("))"},
      {R"({"mesh": "a.obj`”})", R"(curly quotes are not JSON; use straight ones ("))"},
      {R"({"mesh": `'a.obj'})", R"(single quotes are not JSON; use double ones ("))"},
      {R"({"frames": 2` "fps": 1})", R"(a comma or "}" is missing here)"},
      {R"({"opaque": true` "fps": 1})", R"(a comma or "}" is missing here)"},
      {R"({"size": [10` 20]})", R"(a comma or "]" is missing here)"},
      {R"({"vertices": [[1, 2]` [3, 4]]})", R"(a comma or "]" is missing here)"},
      {R"({"size": [1`，2]})", R"(a full-width comma is not JSON; use ",")"},
      {R"({"size": [10`，2]})", R"(a full-width comma is not JSON; use ",")"},
      {"{\"size\":`\u00A0[1, 2]}", "a no-break space (U+00A0) is not JSON; use an ordinary space"},
      {R"({`size: 1})", R"(a key needs double quotes: "size")"},
      {R"({"cull": `back})", R"(a string needs double quotes: "back")"},
      {R"({"size" `[1, 2]})", R"(expected ":" after the key)"},
      {R"({"size": `})", "expected a value"},
      {R"({"size": [1, `, 2]})", "expected a value"},
      {R"({"fps": `.5})", ".5 is not a JSON number; write numbers like 0.5, -2 or 1e3"},
      {R"({"fps": `5.})", "5. is not a JSON number; write numbers like 0.5, -2 or 1e3"},
      {R"({"fps": `1.0f})", "1.0f is not a JSON number; write numbers like 0.5, -2 or 1e3"},
      {R"({"fps": `030})", "030 is not a JSON number; write numbers like 0.5, -2 or 1e3"},
      {R"({"fps": `1e999})", "the number 1e999 is too large"},
      {R"({"fps": `NaN})", "JSON has no NaN or infinity"},
      {R"({"opaque": `True})", "write true in lower case"},
      {R"({"mesh": `"C:\models\a.obj"})", R"(a backslash must be doubled in JSON; in a path, write / or \\)"},
      {R"({"mesh": `"models\teapot.obj"})",
       R"(this path holds an escape such as \n or \t; separate folders with / or \\)"},
      {"{\"mesh\": `\"caf\xE9.obj\"}", "this string is not UTF-8; save the file as UTF-8"},
      {"{\"mesh\": `\"a.obj}\n", R"(this string has no closing quote (") on its line)"},
      {R"({"size": `[1, 2)", R"(this "[" is never closed; the text ends before its "]")"},
      {R"({"size": [1, 2`})", R"(expected "]" to close the "[" on line 1)"},
      {R"({} `{})", "there is more text after the end of the JSON value"},
      {std::string("{}`\0{}", 6), "there is a NUL byte here; save the file as UTF-8 text"},
      {R"({`/* })", "this comment is never closed"},
      {"`<html>", "this is not JSON; a scene is an object, {...}"},
      {"`[1]", "expected a scene, which is an object, or a Shadertoy export, not a list"},
      {R"({"fps": 1, `"fps": 2})", R"(duplicate key "fps"; it was first given on line 1)"},
  });
  EXPECT_EQ(refusalOf(std::string("\xFF\xFE{\0}\0", 6)), "s.json: error: this file is UTF-16; save it as UTF-8");
  EXPECT_EQ(refusalOf(" \n"), "s.json: error: there is no JSON here; a scene is an object, {...}");
}

TEST_F(RefusalTest, SceneKeys) {
  expectAll({
      {R"({`"szie": [1, 1]})", R"(unknown key "szie"; did you mean "size"?)"},
      {R"({`"fragment": "a.frag"})", R"(unknown key "fragment"; write "shaders": {"fragment": ...})"},
      {R"({"passes": [{`"size": [1, 1]}]})", R"(unknown key "size"; it belongs at the top of a scene)"},
      {R"({"draws": [{`"clear": false}]})", R"(unknown key "clear"; it belongs to a pass, not to one of its draws)"},
      {R"({`"repeat": 2, "passes": []})", R"("repeat" is not inherited; put it in one of the "passes")"},
      {R"({"version": `2, "newKey": 1})",
       "this scene has format version 2, and this glshot reads version 1; update glshot"},
      {R"({"size": [`0, 4]})", R"("size" takes a whole number from 1 to 65535, not 0)"},
      {R"({"size": [4, `1.5]})", R"("size" takes a whole number from 1 to 65535, not 1.5)"},
      {R"({"size": `[4]})", R"("size" takes [width, height], not a list of 1 item)"},
      {R"({"size": `"64x64"})", R"("size" takes [width, height], not "64x64")"},
      {R"({"size": `"photo"})",
       R"("size" names the sampler "photo", which has no texture; bind one with --texture photo=FILE)"},
      {R"({"frames": `"2"})", R"("frames" takes a whole number, not "2")"},
      {R"({"fps": `0})", R"("fps" takes a number above 0, not 0)"},
      {R"({"opaque": `1})", R"("opaque" takes true or false, not 1)"},
      {R"({"clear": `[255, 128, 0, 1]})", "a colour's numbers run from 0 to 1, not to 255; write [1, 0.502, 0, 1]"},
      {R"({"clear": `[1, 0, 0, 255]})", "a colour's numbers run from 0 to 1, not to 255; write [1, 0, 0, 1]"},
      {R"({"clear": [1, 0, `-1]})", R"("clear" takes a number from 0 to 1, not -1)"},
      {R"({"clear": `"#12345"})", R"("clear" takes a colour as "#rgb", "#rrggbb" or "#rrggbbaa", not "#12345")"},
      {R"({"extends": `"s.json"})", R"("extends" goes round in a circle: s.json -> s.json)"},
      {R"({"variants": {`"../a": {}}})",
       "a variant's name goes into a file's name, so it cannot be empty or hold a slash"},
      {R"({"variants": `{}})", "there is no variant here, so nothing would be drawn"},
      {R"({"buffers": {"b": `{}}})", R"(one of "data", "file" or "bytes" is needed here)"},
      {R"({"buffers": {"b": {"bytes": 4, `"data": [1]}}})", R"("bytes" and "data" cannot be given together)"},
      {R"({"buffers": {"b": {"type": "half", "data": [`70000]}}})",
       R"("data" takes a number from -65504 to 65504 here, not 70000)"},
      {R"({"buffers": {"b": {"data": [`1e39]}}})", R"("data" takes a number that a float can hold here, not 1e39)"},
      {R"({"targets": {"t": {"format": `"rgb32f"}}, "target": "t"})",
       R"(the format "rgb32f" cannot be drawn to; use "rgba32f")"},
      {R"({"size": [4, 2], "targets": {`"t": {"cube": true}}})",
       R"(the cube target "t" is 4x2; give it a square "size")"},
  });
}

TEST_F(RefusalTest, Passes) {
  expectAll(
      {
          {R"({"target": `"flt"})", R"(unknown target "flt"; did you mean "flat"?)"},
          {R"({"target": ["flat", `"flat"]})", R"(the target "flat" is listed twice)"},
          {R"({"target": ["flat", `"small"]})",
           R"(targets drawn together need one size, but "flat" is 512x512 and "small" is 256x256)"},
          {R"({"target": `"sky"})", R"(a pass onto a cube target needs a "face", from 0 to 5)"},
          {R"({"target": "sky", "face": `6})", R"("face" takes a whole number from 0 to 5, not 6)"},
          {R"({"target": "flat", `"face": 0})", R"("face" needs a "target" that has "cube": true)"},
          {R"({"passes": [`{"dispatch": [1, 1, 1]}]})", R"(a pass with "dispatch" needs shaders.compute)"},
          {R"({"shaders": {`"compute": "a.comp"}})", R"(a compute shader needs "dispatch": [x, y, z] on its pass)"},
          {R"({"dispatch": [1], "shaders": {"compute": "a.comp"}, "storage": {"Data": `"b"}})",
           R"(unknown buffer "b"; define it in the scene's "buffers")"},
      },
      R"("targets": {"flat": {}, "small": {"scale": 0.5}, "sky": {"cube": true}}, )");
}

TEST_F(RefusalTest, VertexData) {
  expectAll(
      {
          {R"({"vertices": `[0, 0, 1, 0, 1]})",
           R"("vertices" has 5 numbers, which does not fill the layout of 2 for each vertex)"},
          {R"({"vertices": [[0, 0], `[1, 0, 0], [1]]})",
           "this row has 3 numbers, but the layout takes 2 for each vertex"},
          {R"({"vertices": [[0, 0], `1, 0]})", R"("vertices" mixes rows with single numbers; use one or the other)"},
          {R"({"vertices": [0, 0, `"1", 0]})", R"("vertices" takes numbers, not "1")"},
          {R"({"vertices": {"file": `"ten.bin"}})",
           R"("ten.bin" has 10 bytes, which does not fill vertices of 8 bytes)"},
          {R"({"vertices": `{"file": "ten.bin", "stride": 4}})",
           "the layout takes 8 bytes for each vertex, more than the stride of 4"},
          {R"({"vertices": {"file": `"."}})", R"(cannot read ".": it is a folder, where a file is needed)"},
      },
      R"("shaders": {"vertex": "a.vert"}, "layout": [{"name": "p", "size": 2}], )");
  expectAll(
      {
          {R"({"indices": [0, 1, `3]})", R"(the index 3 is out of range: "p" has data for vertices 0 to 2)"},
          {R"({"indices": [[0, 1, 2], [0, `-1, 2]]})",
           R"("indices" takes a whole number from 0 to 4294967295 here, not -1)"},
          {R"({"indices": [0, 1, `1.9]})", R"("indices" takes a whole number from 0 to 4294967295 here, not 1.9)"},
          {R"({"indices": [0, 1, `4294967296]})",
           R"("indices" takes a whole number from 0 to 4294967295 here, not 4294967296)"},
          {R"({"indices": `{"file": "ten.bin", "type": "ushort"}})",
           R"(the index 257 is out of range: "p" has data for vertices 0 to 2)"},
          {R"({"indices": {"file": `"ten.bin", "type": "uint"}})",
           R"("ten.bin" has 10 bytes, which does not fill indices of 4 bytes)"},
          {R"({"first": 1, "count": `3})", R"(this draws up to vertex 3, but "p" has 3 rows)"},
          {R"({"indices": [0, 1, 2], "count": `4})", R"(this draws up to index 3, but "indices" holds 3)"},
          {R"({"draws": [`{"first": 1}]})",
           R"("triangles" needs at least 3 vertices, but "p" has 3 rows and "first" is 1)"},
          {R"({"primitive": `"triangle-stripe"})",
           R"(unknown value "triangle-stripe" for "primitive"; did you mean "triangle-strip"?)"},
          {R"({"draws": [{"attributes": {`"q": [[1], [2]]}}]})",
           R"(the attribute "q" has 2 rows, but "p" has 3; make them equal, or give a "count")"},
          {R"({"draws": [{"attributes": {"q": {"type": "ubyte", "data": [1, 2, `256]}}}]})",
           R"("data" takes a whole number from 0 to 255 here, not 256)"},
          {R"({"draws": [{"attributes": {"q": {"data": [1, 2], "divisor": 2}}, "instances": `5}]})",
           R"(this draws 5 instances, but "q" has 2 rows, enough for 4)"},
          {R"({"buffers": {"b": {"bytes": 16}}, "draws": [{"attributes": {`"q": {"buffer": "b", "size": 4, "offset": 4}}}]})",
           R"(the attribute "q" reads past its buffer: its first value ends at byte 20 of 16)"},
          {R"({"buffers": {"b": {"bytes": 16}}, "count": `3, "draws": [{"attributes": {"q": {"buffer": "b", "size": 2}}}]})",
           R"(this draws up to vertex 2, but the buffer of "q" has 2 rows)"},
      },
      R"("shaders": {"vertex": "a.vert"}, "attributes": {"p": [[0, 0], [1, 0], [0, 1]]}, )");
  expectAll({
      {R"({`"vertices": [0, 0]})", R"("vertices" needs a "layout", such as [{"name": "a_position", "size": 2}])"},
      {R"({"mesh": "a.obj", `"indices": [0]})", R"("indices" does not go with "mesh", which has its own)"},
      {R"({"attributes": {`"position": [[0, 0]]}})",
       R"(geometry without a vertex shader needs the attribute "a_position"; rename one, give shaders.vertex, or remove inherited geometry with null)"},
      {R"({"draws": [`{"attributes": {"a_position": [0, 0, 1, 0, 0, 1]}}]})",
       R"("triangles" needs at least 3 vertices, but there is no per-vertex data; give rows such as [[0, 0], [1, 0], [0, 1]], a "count", or "primitive": "points")"},
  });
}

TEST_F(RefusalTest, UniformsTexturesAndState) {
  expectAll(
      {
          {R"({"uniforms": {`"tnit": 1}})", R"(no shader here declares the uniform "tnit"; did you mean "tint"?)"},
          {R"({"uniforms": {`"picture": 0}})", R"("picture" is a sampler; give it in "textures")"},
          {R"({"draws": [{}, {"shaders": {"fragment": ["void main() {}"]}, "uniforms": {`"gain": 1}}]})",
           R"(no shader here declares the uniform "gain")"},
          {R"({"uniforms": {"gain": `"u_tiem"}})",
           R"(a string here is an expression over built-in uniforms, and "u_tiem" is none; did you mean "u_time"?)"},
          {R"({"uniforms": {"gain": `"0.5"}})", R"("gain" takes numbers without quotes, not "0.5")"},
          {R"({"uniforms": {"tint": `"pictrueResolution"}})",
           R"("pictrueResolution" is the size of the texture "pictrue", and this draw has none of that name)"},
          {R"({"uniforms": {"gain": {"keys": [[1, 0], `[0, 1]]}}})", "keys must be in order of time, but 0 follows 1"},
          {R"({"uniforms": {"gain": {"keys": [[0, 0], [1, `[1, 2]]]}}})",
           "this key has 2 numbers, but the one before has 1"},
          {R"({"textures": {"picture": `"missing.jpg"}})", R"(cannot read "missing.jpg": no such file)"},
          {R"({"textures": {"picture": `"ids"}})",
           R"(a string here names a file; to sample the target, write {"target": "ids"})"},
          {R"({"textures": {"picture": {`"fiel": "a.png"}}})", R"(unknown key "fiel"; did you mean "file"?)"},
          {R"({"textures": {"picture": {"cube": `["a.png"]}}})",
           R"("cube" takes six paths: +x, -x, +y, -y, +z, -z, not a list of 1 item)"},
          {R"({"textures": {"picture": {"size": [2, 1], "data": `[1, 2, 3]}}})",
           R"("data" has 3 numbers, but 2x1 texels of "rgba8" take 8)"},
          {R"({"textures": {"picture": {"size": [1, 1], "format": "rgb565", "data": [`32, 63, 0]}}})",
           R"("data" takes a whole number from 0 to 31 here, not 32)"},
          {R"({"textures": {"picture": {"target": "ids", "filter": `"linear"}}})",
           R"(an integer format cannot be filtered; use "nearest")"},
          {R"({"textures": {"picture": {"target": "ids", `"flipY": false}}})",
           R"("flipY" is for files and data; a target is sampled as it is)"},
          {R"({"textures": {"picture": {"target": "ids", `"compare": "less"}}})", R"("compare" needs "depth": true)"},
          {R"({"defines": {`"2X": 1}})", R"("2X" cannot be the name of a #define)"},
          {R"({"stencil": {"ref": `256}})", R"("ref" takes a whole number from 0 to 255, not 256)"},
          {R"({"blend": `true})",
           R"("blend" takes false, "alpha", "premultiplied", "add", "multiply" or an object, not true)"},
          {R"({"during": `[3, 2]})", R"("during" is [first, last], and frame 2 is before 3)"},
          {R"({"transform": [{"scale": 2, `"rotate": 1}]})", R"("scale" and "rotate" cannot be given together)"},
          {R"({"transform": [{"rotate": 1, "axis": `[0, 0, 0]}]})",
           R"("axis" needs a direction, and [0, 0, 0] has none)"},
          {R"({"camera": `{"eye": [0, 0, 0]}})", "the camera's eye is at its target; move one of them"},
          {R"({"camera": `{"eye": [0, 5, 0]}})",
           R"(the camera looks along its "up"; give an "up" across the line of sight)"},
          {R"({"camera": `{"eye": [0, 0, 1], "near": 0}})", R"(a perspective camera's "near" must be above 0, not 0)"},
          {R"({"camera": `{"fov": 30}})", R"(one of "eye", "fit" or "file" is needed here)"},
      },
      R"("shaders": {"fragment": "a.frag"}, "targets": {"ids": {"format": "r32ui"}}, )");
}

TEST_F(RefusalTest, Checks) {
  expectAll(
      {
          {R"({"expect": [{"pixel": `[8, 0], "color": "#fff"}]})",
           "this pixel is outside the 8x4 picture, whose top left pixel is [0, 0]"},
          {R"({"expect": [{"rect": `[0, 1, 8, 4], "color": "#fff"}]})",
           "this rectangle reaches outside the 8x4 picture, whose top left pixel is [0, 0]"},
          {R"({"expect": [{"pixel": [0, 0], "color": "#fff", "frame": `2}]})",
           "frame 2 is never drawn: the scene has 2 frames, counted from 0"},
          {R"({"expect": [`{"pixel": [0, 0]}]})", R"(the key "color" is missing here)"},
          {R"({"expect": [`{"buffer": "b", "offset": 4, "values": [1, 2]}]})",
           R"(these values end at byte 12, but the buffer "b" has 8)"},
          {R"({"expect": [{"buffer": "b", "values": `[]}]})", R"("values" is empty, so it would check nothing)"},
          {R"({"expect": [{"target": "t", "pixel": [0, 0], "values": `[1, 2]}]})",
           R"(there are 2 values, but the format "r8" has 1 channel)"},
          {R"({"golden": [0, `5]})", "frame 5 is never drawn: the scene has 2 frames, counted from 0"},
          {R"({"tolerance": {"pixels": `"101%"}})",
           R"("pixels" takes a count of pixels, or a share from "0%" to "100%", not "101%")"},
      },
      R"("size": [8, 4], "frames": 2, "buffers": {"b": {"bytes": 8}}, "targets": {"t": {"format": "r8"}}, )");
}

std::string repeated(const std::string& item, size_t count) {
  std::string text;
  for (size_t i = 0; i < count; ++i) text += (i > 0 ? "," : "") + item;
  return text;
}

TEST_F(RefusalTest, Limits) {
  expectAll({
      {R"({"size": `[30000, 30000]})",
       "the output would be 30000x30000, past the limit of 65535 a side and 500 megapixels"},
      {R"({"frames": `1e9})", R"("frames" takes a whole number from 1 to 10000000, not 1e9)"},
      {R"({"buffers": {"b": {"bytes": `2e9}}})", R"("bytes" takes a whole number from 1 to 1073741824, not 2e9)"},
      {std::string(64, '[') + "`" + std::string(100'000, '['), "lists and objects nest deeper than the limit of 64"},
      {R"({`"variants": [)" + repeated(R"({"a": {}, "b": {}})", 17) + "]}",
       "the variants give more than the limit of 100000 combinations"},
  });
  EXPECT_EQ(refusalOf(R"({"draws": [)" + repeated("{}", limits::kDraws + 1) + "]}"),
            "s.json: error: the scene has more than the limit of 250000 draws");
}

TEST_F(RefusalTest, IndependentMistakesComeTogetherAndEachOnce) {
  EXPECT_EQ(refusalOf(R"({"fps": 1,
"fps": 2,
"smaples": 4,
"shaders": {"fragment": "a.frag"},
"uniforms": {"gian": 1},
"textures": {"picture": {"file": "missing.jpg", "wrap": 3}},
"attributes": {"a_position": [[0, 0], [1, 0], [0, 1]]},
"indices": [0, 1, 7],
"draws": [{}, {}, {"cull": "bakc"}]})"),
            R"(s.json:2:1: error: duplicate key "fps"; it was first given on line 1
s.json:3:1: error: unknown key "smaples"; did you mean "samples"?
s.json:6:57: error: "wrap" takes "clamp", "repeat" or "mirror", not 3
s.json:6:34: error: cannot read "missing.jpg": no such file
s.json:8:19: error: the index 7 is out of range: "a_position" has data for vertices 0 to 2
s.json:9:28: error: unknown value "bakc" for "cull"; did you mean "back"?
s.json:5:14: error: no shader here declares the uniform "gian"; did you mean "gain"?)");
}

TEST_F(RefusalTest, AMistakeThatManyDrawsInheritEndsTheReading) {
  EXPECT_EQ(refusalOf(R"({"during": 1, "draws": [)" + repeated("{}", 200) + R"(, {"neverReached": 1}]})"),
            R"(s.json:1:12: error: "during" takes [first, last] or [first], not 1)");
}

TEST_F(RefusalTest, AMissingShaderRaisesNoDoubtAboutItsUniforms) {
  EXPECT_EQ(refusalOf(R"({"shaders": {"fragment": "missing.frag"}, "uniforms": {"x": 1}})"),
            R"(s.json:1:26: error: cannot read "missing.frag": no such file)");
}

TEST_F(RefusalTest, AnOptionsMistakeNamesTheOption) {
  const auto refusal = [&](const Overrides& options) {
    return refusalOf(R"({"shaders": {"fragment": "a.frag"}})", options);
  };
  EXPECT_EQ(refusal({.uniforms = {{"gian", "1"}}}),
            R"(--set gian: error: no shader here declares the uniform "gian"; did you mean "gain"?)");
  EXPECT_EQ(refusal({.clear = "255,0,0"}),
            "--clear: error: a colour's numbers run from 0 to 1, not to 255; write [1, 0, 0]");
  EXPECT_EQ(headlinesOf([&] { Document({"a.vert"}, {}, files); }),
            R"(a.vert: error: a ".vert" file is no input; give a scene or Shadertoy export (.json), a fragment shader )"
            "(.frag, .fsh, .fs, .glsl) or a mesh (.gltf, .glb, .obj, .ply, .stl, .fbx, .dae, .3mf, .off)");
}

}  // namespace
}  // namespace glshot
