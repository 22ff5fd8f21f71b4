#include <algorithm>
#include <random>
#include <set>

#include "base/limits.h"
#include "base/text.h"
#include "load/read/fields.h"
#include "unit/load/scenes.h"

// The many ways to write one scene, and the schema's account of them.
namespace glshot {
namespace {

using Spellings = std::vector<std::string>;

// A draw key, or a name within one, with a few meanings and the ways to write each.
struct Choice {
  std::string group;
  std::string key;
  std::vector<Spellings> meanings;
};

const std::vector<Choice>& choices() {
  static const std::vector<Choice> all{
      {"",
       "primitive",
       {{R"("triangle-strip")", R"("TRIANGLE_STRIP")", R"("GL_TRIANGLE_STRIP")"},
        {R"("lines")", R"("Lines")"},
        {"null", R"("triangles")"}}},
      {"", "count", {{"3", "3.0", "0.3e1"}, {"null", "4"}}},
      {"", "indices", {{"[3, 2, 1, 0]", "[[3, 2], [1.0, 0]]"}, {"null"}}},
      {"", "cull", {{R"("back")", R"("GL_BACK")"}, {"null", R"("none")"}}},
      {"",
       "depth",
       {{"true", R"({"func": "LESS"})", R"({"write": true})"}, {"null", "false"}, {R"({"func": "lequal"})"}}},
      {"", "blend", {{R"("add")", R"({"src": "SRC_ALPHA", "dst": "one", "srcAlpha": "GL_ONE"})"}, {"null", "false"}}},
      {"uniforms", "gain", {{"1000", "1e3", R"({"keys": [[0, 1000]]})"}, {"-0.5", "-5E-1"}, {"null"}}},
      {"uniforms", "tint", {{"[1, 0, 0, 1]", "[1.0, 0e0, 0, /* a */ 1]"}, {"[0, 1, 0, 1]"}}},
      {"textures",
       "picture",
       {{R"("a.png")", R"(".\\a.png")", R"({"file": "a.png", "wrap": "GL_CLAMP_TO_EDGE"})"},
        {R"({"file": "b.png", "filter": "mipmap"})",
         R"({"filter": {"min": "LINEAR_MIPMAP_LINEAR"}, "file": "b.png"})"}}},
      {"attributes",
       "p",
       {{"[[0, 0], [1, 0], [0, 1], [1, 1]]", R"({"data": [0, 0, 1, 0, 0, 1, 1, 1], "size": 2})"},
        {"[[4], [5], [6], [7]]"}}},
      {"shaders", "vertex", {{R"("a.vert")", R"("./a.vert")"}}},
      {"shaders", "fragment", {{R"("a.frag")"}}},
  };
  return all;
}

using Meanings = std::vector<size_t>;  // one for each of the choices

// Writes the same draws with their keys hoisted, spelt and ordered at random.
class Speller {
 public:
  explicit Speller(unsigned seed) : random_(seed) {}

  Meanings anyMeanings() {
    Meanings meanings;
    for (const Choice& choice : choices()) meanings.push_back(below(choice.meanings.size()));
    return meanings;
  }

  // An object that turns what is inherited, if anything, into `wanted`.
  std::string object(const Meanings& inherited, const Meanings& wanted, Spellings members = {}) {
    std::map<std::string, Spellings> groups;
    for (size_t i = 0; i < wanted.size(); ++i) {
      if (!inherited.empty() && inherited[i] == wanted[i] && below(4) != 0) continue;
      const Choice& choice = choices()[i];
      (choice.group.empty() ? members : groups[choice.group])
          .push_back(member(choice.key, pick(choice.meanings[wanted[i]])));
    }
    for (const auto& [group, names] : groups) members.push_back(member(group, braced(names)));
    return braced(members);
  }

  std::string member(const std::string& key, const std::string& value) {
    return '"' + key + '"' + blank() + ":" + blank() + value;
  }
  std::string pick(const Spellings& spellings) { return spellings[below(spellings.size())]; }

 private:
  size_t below(size_t count) { return random_() % count; }
  std::string blank() { return pick({"", " ", "\t", "\r\n", "/* [\"x\", */", "// }\n"}); }

  std::string braced(Spellings members) {
    std::ranges::shuffle(members, random_);
    return "{" + blank() + join(members, "," + blank()) + blank() + "}";
  }

  std::mt19937 random_;
};

void expectSame(const Draw& a, const Draw& b) {
  const auto facts = [](const Draw& draw) {
    const Geometry& geometry = *draw.geometry;
    const TextureBinding& texture = *draw.textures.at("picture");
    return std::tuple(geometry.primitive, geometry.count, geometry.indices ? *geometry.indices->data : "",
                      *geometry.attributes.at("p").data, geometry.attributes.at("p").size, uniformOf(draw, "tint"),
                      draw.uniforms.contains("gain") ? uniformOf(draw, "gain") : std::vector<double>{},
                      texture.source->files[0]->path(), texture.sampling, draw.state,
                      draw.program->stages[0]->digest());
  };
  EXPECT_EQ(facts(a), facts(b));
}

TEST_F(SceneTest, ASceneMeansTheSameHoweverItIsSpeltOrNested) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    Speller speller(seed);
    const std::array draws{speller.anyMeanings(), speller.anyMeanings()};
    const Meanings base = speller.anyMeanings();
    const Meanings scene = speller.anyMeanings();
    const Meanings pass = speller.anyMeanings();
    const std::string list = "[" + speller.object(pass, draws[0]) + "," + speller.object(pass, draws[1]) + "]";
    const std::string passes = "[" + speller.object(scene, pass, {speller.member("draws", list)}) + "]";
    scratch.write("base.json", speller.object({}, base));
    const std::string text =
        speller.pick({"", std::string(kByteOrderMark)}) +
        speller.object(base, scene, {speller.member("passes", passes), R"("extends": "base.json")"});
    SCOPED_TRACE(text);
    const Scene nested = load(text);
    for (size_t i = 0; i < draws.size(); ++i) {
      expectSame(nested.passes.at(0).draws.at(i), load(speller.object({}, draws.at(i))).passes.at(0).draws.at(0));
    }
  }
}

using Names = std::set<std::string>;

Names keysIn(std::initializer_list<KeyList> lists) {
  Names names;
  for (const KeyList list : lists) {
    for (const std::string_view key : list) names.emplace(key);
  }
  return names;
}

template <typename Words>
Names wordsIn(const Words& words) {
  const std::vector<std::string> names = namesOf(words);
  return {names.begin(), names.end()};
}

// The keys of an object's definition, or the values of an enumeration's.
Names namesIn(const Json& definition) {
  Names names;
  if (const Json* values = definition.find("enum")) {
    for (const Json& value : values->items()) names.insert(value.text);
  } else if (const Json* properties = definition.find("properties")) {
    EXPECT_TRUE(definition.require("additionalProperties").isFalse()) << definition.key;
    for (const Json& property : properties->members()) {
      EXPECT_TRUE(property.find("description") != nullptr || property.find("$ref") != nullptr) << property.key;
      names.insert(property.key);
    }
  }
  return names;
}

TEST(Schema, HasTheReadersKeysAndValues) {
  const std::vector<std::string> builtIns = builtInNames();
  const std::vector<std::string> hosts = hostNames();
  using namespace keys;
  using namespace words;
  std::map<std::string, Names> reader{
      {"variant", keysIn({kScene, kPass, kDraw})},
      {"pass", keysIn({kPass, kDraw})},
      {"draw", keysIn({kDraw})},
      {"target", keysIn({kTarget})},
      {"buffer", keysIn({kBuffer})},
      {"tolerance", keysIn({kTolerance})},
      {"expectation", keysIn({kExpectation})},
      {"shaders", keysIn({kShaders})},
      {"vertexFile", keysIn({kVertexFile})},
      {"layoutEntry", keysIn({kLayoutEntry})},
      {"attribute", keysIn({kAttribute})},
      {"indexFile", keysIn({kIndexFile})},
      {"texture", keysIn({kTexture})},
      {"filter", keysIn({kFilter})},
      {"blend", keysIn({kBlend})},
      {"depth", keysIn({kDepth})},
      {"stencil", keysIn({kStencil})},
      {"transformStep", keysIn({kTransformStep})},
      {"camera", keysIn({kCamera})},
      {"environment", keysIn({kEnvironment})},
      {"effect", keysIn({kEffect})},
      {"keyframes", keysIn({kKeyframes})},
      {"primitive", wordsIn(kPrimitives)},
      {"scalarType", wordsIn(kScalarTypes)},
      {"indexType", wordsIn(kIndexTypes)},
      {"compareFunc", wordsIn(kCompareFuncs)},
      {"stencilOp", wordsIn(kStencilOps)},
      {"cull", wordsIn(kCulls)},
      {"frontFace", wordsIn(kFrontFaces)},
      {"minFilter", wordsIn(kFilters)},
      {"magFilter", wordsIn(kMagFilters)},
      {"wrap", wordsIn(kWraps)},
      {"blendFactor", wordsIn(kBlendFactors)},
      {"blendEquation", wordsIn(kBlendEquations)},
      {"blendPreset", wordsIn(kBlendPresets)},
      {"ease", wordsIn(kEases)},
      {"combine", wordsIn(kCombines)},
      {"toneMap", wordsIn(kToneMaps)},
      {"upAxis", wordsIn(kIsZUp)},
      {"precision", wordsIn(kPrecisions)},
      {"host", {hosts.begin(), hosts.end()}},
      {"builtIn", {builtIns.begin(), builtIns.end()}},
  };
  for (const PixelFormat& format : allPixelFormats()) reader["format"].insert(format.name());

  ErrorList duplicates;
  const auto file = InputFiles().readText(GLSHOT_SOURCE_DIR "/src/load/scene.schema.json", limits::kJsonBytes);
  const Json schema = parseJson(std::make_shared<JsonOrigin>(JsonOrigin{file}), duplicates);
  EXPECT_TRUE(duplicates.empty());
  EXPECT_EQ(namesIn(schema), keysIn({kFile, kScene, kPass, kDraw}));
  for (const Json& definition : schema.require("definitions").members()) {
    EXPECT_EQ(namesIn(definition), reader[definition.key]) << definition.key;
    reader.erase(definition.key);
  }
  EXPECT_THAT(reader, testing::IsEmpty());
}

}  // namespace
}  // namespace glshot
