#include "load/hosts/host.h"

#include <algorithm>

#include "base/text.h"
#include "glsl/syntax/tree.h"
#include "load/hosts/shadertoy.h"

namespace glshot {
namespace {

struct Host {
  std::string_view name;
  bool (*isMeant)(const BareShader&);
  Lowering (*lower)(const BareShader&, SceneBuilder&);
};

// A port from the site to another host may keep the name mainImage for a function that returns the colour.
bool isForShadertoy(const BareShader& shader) {
  return shader.source != nullptr && shader.source->isShadertoy && !shader.hasFunction("vec4", "mainImage");
}

// The shader itself is made whole wherever it is read, since a scene may mix such shaders with others.
Lowering lowerShadertoy(const BareShader& /*shader*/, SceneBuilder& /*builder*/) {
  return {shadertoyCanvas(hostKeys("{}"))};
}

// In the order in which their signs are tried.
constexpr auto kHosts = std::to_array<Host>({
    {"isf", isForIsf, lowerIsf},
    {"shadertoy", isForShadertoy, lowerShadertoy},
    {"transition", isForTransition, lowerTransition},
    {"gpuimage", isForGpuImage, lowerGpuImage},
    {"glslviewer", isForGlslViewer, lowerGlslViewer},
});

constexpr std::string_view kNoHost = "none";

// Null for kNoHost.
const Host* hostNamed(const Json& name) {
  const std::string typed = name.isString() ? plainSpelling(name.text) : "";
  if (typed == kNoHost) return nullptr;
  const auto* host = std::ranges::find(kHosts, typed, &Host::name);
  if (host == kHosts.end()) throw unknownWord(name, hostNames());
  return host;
}

// The user's would replace the host's without a word.
void forbidOwnPasses(const Settings& settings, const Host& host) {
  for (const std::string_view key : {"passes", "targets"}) {
    if (const Json* value = settings.find(key)) {
      throw badInput(value->keyWhere(), R"("{}" cannot apply: the host "{}" makes this shader's passes)", key,
                     host.name);
    }
  }
}

// So that a message about a pass or a draw leads to the input.
void placeAt(const Json& levels, const Location& where) {
  for (Json& level : levels.children) {
    level.origin = std::make_shared<JsonOrigin>(JsonOrigin{where.file});
    level.offset = Json::kNowhere;
    if (const Json* draws = level.find("draws")) placeAt(*draws, where);
  }
}

}  // namespace

bool BareShader::mentions(std::string_view word) const {
  return source != nullptr && source->tree->source.words->contains(word);
}

// By its tokens, since a shader that lacks its host's declarations may not parse.
bool BareShader::hasFunction(std::string_view result, std::string_view name) const {
  if (!mentions(name)) return false;
  const auto isUsers = [](const glsl::Token& token, std::string_view text) {
    return token.line != glsl::kOwnLine && token.is(text);
  };
  const std::array<std::string_view, 3> start{result, name, "("};
  const std::vector<glsl::Token>& code = source->tree->source.tokens;
  return std::search(code.begin(), code.end(), start.begin(), start.end(), isUsers) != code.end();
}

std::vector<std::string> hostNames() {
  std::vector<std::string> names = namesOf(kHosts);
  names.emplace_back(kNoHost);
  return names;
}

std::optional<Lowering> lowerForHost(const Settings& settings, bool isBareShader, SceneBuilder& builder) {
  const Json* name = settings.find("host");
  const Host* host = name != nullptr ? hostNamed(*name) : nullptr;
  if (host == nullptr && (name != nullptr || !isBareShader)) return std::nullopt;

  static const ShaderText kNoText;
  const Json* fragment = settings.find("shaders", "fragment");
  const SharedShader source = builder.shaders.preview(settings);
  const BareShader shader{fragment != nullptr ? builder.shaders.textOf(*fragment) : kNoText, source.get(), settings};
  if (host == nullptr) host = std::ranges::find_if(kHosts, [&](const Host& any) { return any.isMeant(shader); });
  if (host == kHosts.end()) return std::nullopt;

  Lowering lowering = host->lower(shader, builder);
  if (const Json* passes = lowering.keys.find("passes")) {
    forbidOwnPasses(settings, *host);
    placeAt(*passes, builder.scene.where);
  }
  return lowering;
}

Json hostKeys(const std::string& json) {
  ErrorList duplicates;
  const auto file = std::make_shared<TextFile>(TextFile{"<built-in host>", json});
  return parseJson(std::make_shared<JsonOrigin>(JsonOrigin{.file = file, .isOfHost = true}), duplicates);
}

std::vector<std::string_view> uniformLinesOf(const SourcePiece& piece) {
  std::vector<std::string_view> lines;
  for (const std::string_view line : split(piece.text, '\n'))
    std::ranges::copy(split(line, '\r'), std::back_inserter(lines));
  std::erase_if(lines, [](std::string_view line) { return !trimmed(line).starts_with("uniform"); });
  return lines;
}

Json placeIn(const SourcePiece& piece, std::string_view part) {
  return {.offset = static_cast<uint32_t>(piece.where.offset + (part.data() - piece.text.data())),
          .origin = std::make_shared<JsonOrigin>(JsonOrigin{.file = piece.where.file, .isOfHost = true})};
}

Json stockShaderKey(Stage stage, GlslVersion version, std::string_view text, SceneBuilder& builder) {
  const bool isOld = !version.isAtLeast(300, 130);
  const std::string_view words = stage == Stage::Vertex ? isOld ? "#define in attribute\n#define out varying\n" : ""
                                 : isOld                ? "#define in varying\n#define COLOR gl_FragColor\n"
                                                        : "out vec4 COLOR;\n";
  builder.imports.shaders.emplace_back(
      readStockShader(fmt::format("{} shader", nameOf(stage)), stage, version, fmt::format("{}{}", words, text)));
  return hostKeys("{}").makeImported(builder.imports.shaders.size() - 1);
}

void takeSizeOfImage(Json& keys, const Settings& settings, std::initializer_list<std::string_view> samplers) {
  for (const std::string_view sampler : samplers) {
    const Json* texture = settings.find("textures", sampler);
    if (texture != nullptr && !bindsTarget(*texture)) return keys.set("size", texture->makeString(sampler));
  }
}

std::function<void(Scene&)> runProgress(const Settings& settings) {
  if (settings.find("uniforms", "progress") != nullptr) return {};
  return [](Scene& scene) {
    const Timeline& timeline = scene.timeline;
    const int last = timeline.firstFrame + timeline.frames - 1;
    if (last == 0) return;
    const Animated ramp{{{timeline.secondsAt(0), {0}}, {timeline.secondsAt(last), {1}}}};
    const auto progress = std::make_shared<Value>(Value{ramp});
    for (Pass& pass : scene.passes) {
      for (Draw& draw : pass.draws) draw.uniforms["progress"] = progress;
    }
  };
}

}  // namespace glshot
