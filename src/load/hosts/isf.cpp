#include <algorithm>

#include "base/file.h"
#include "base/text.h"
#include "load/hosts/host.h"

// The Interactive Shader Format, version 2, and what files of version 1 spell differently. Where the specification is
// silent, this follows its authors' library, VVISF.
namespace glshot {
namespace {

constexpr std::string_view kIsfHeader =
#include "embedded/isf.glsl.inc"
    ;

// Copies one row of a sound's texture, averaged to the target's width.
constexpr std::string_view kSoundRow = R"(
uniform sampler2D {0};
uniform vec2 u_resolution;
void main() {{
  int first = int(floor(gl_FragCoord.x) * 512.0 / u_resolution.x);
  int end = max(int(ceil(gl_FragCoord.x) * 512.0 / u_resolution.x), first + 1);
  float sum = 0.0;
  for (int at = first; at < end; ++at) sum += texture({0}, vec2((float(at) + 0.5) / 512.0, {1})).r;
  COLOR = vec4(vec3(sum / float(end - first)), 1.0);
}})";

constexpr std::string_view kCopyOfTarget = R"(
uniform sampler2D {0};
in vec2 v_texcoord;
void main() {{ COLOR = texture({0}, v_texcoord); }})";

enum class InputType { Event, Bool, Long, Float, Point, Color, Image, Wave, Spectrum };

constexpr auto kInputTypes = std::to_array<Word<InputType>>({{"event", InputType::Event},
                                                             {"bool", InputType::Bool},
                                                             {"long", InputType::Long},
                                                             {"float", InputType::Float},
                                                             {"point2D", InputType::Point},
                                                             {"color", InputType::Color},
                                                             {"image", InputType::Image},
                                                             {"audio", InputType::Wave},
                                                             {"audioFFT", InputType::Spectrum}});

// What is inside the first block comment, if only line comments come before that.
std::string_view topComment(const ShaderText& shader) {
  if (shader.pieces.size() != 1 || !shader.path) return {};
  std::string_view text = trimmed(shader.pieces.front().text);
  while (text.starts_with("//")) text = trimmed(text.substr(std::min(text.find_first_of("\r\n"), text.size())));
  return text.starts_with("/*") ? text.substr(2, text.find("*/", 2) - 2) : std::string_view();
}

// As a text of its own, in which each value lies where it does in the file.
Json readHeader(const ShaderText& shader) {
  const std::string_view comment = topComment(shader);
  if (!trimmed(comment).starts_with('{'))
    throw badInput(shader.where(), "an ISF file starts with a comment that holds a JSON object: /*{{ ... }}*/");
  const SourcePiece& piece = shader.pieces.front();
  std::string before = piece.text.substr(0, comment.data() - piece.text.data());
  std::ranges::replace_if(
      before, [](char letter) { return letter != '\n' && letter != '\r'; }, ' ');
  const auto file = std::make_shared<TextFile>(TextFile{piece.where.file->name, before.append(comment)});
  ErrorList duplicates;  // which hosts allow
  return parseJson(std::make_shared<JsonOrigin>(JsonOrigin{file, shader.folder, true}), duplicates);
}

const std::string& checkedName(const std::string& name, const Location& where) {
  if (looksLikeName(name) && std::ranges::all_of(name, glsl::isNameCharacter)) return name;
  throw badInput(where, "\"{}\" cannot be the name of a variable", name);
}

// Files have numbers for truths, truths for numbers, and either in quotes.
double numberIn(const Json& object, std::string_view key, double otherwise) {
  const Json* value = object.find(key);
  if (value == nullptr) return otherwise;
  if (value->isBool()) return value->number;
  if (!value->isString()) return readNumber(*value);
  if (value->text == "true" || value->text == "false") return value->text == "true" ? 1 : 0;
  if (const std::optional<double> number = typedNumber(value->text)) return *number;
  throw wrongValue(*value, "a number");
}

// A uniform's type and its value.
std::pair<std::string_view, Json> defaultOf(const Json& input, InputType type) {
  const Json* given = input.find("DEFAULT");
  const Json* choices = input.find("VALUES");
  switch (type) {
    case InputType::Float: {
      const double middle = (numberIn(input, "MIN", 0) + numberIn(input, "MAX", 1)) / 2;
      return {"float", input.makeNumber(numberIn(input, "DEFAULT", middle))};
    }
    case InputType::Long: {
      const double first = choices != nullptr && !choices->items().empty() ? choices->items().front().number : 0;
      return {"int", input.makeNumber(std::trunc(numberIn(input, "DEFAULT", first)))};
    }
    case InputType::Point: return {"vec2", given != nullptr ? *given : input.makeNumbers({0, 0})};
    case InputType::Color: return {"vec4", given != nullptr ? *given : input.makeNumbers({0, 0, 0, 0})};
    default: return {"bool", input.makeBool(type == InputType::Bool && numberIn(input, "DEFAULT", 0) > 0)};
  }
}

class IsfImporter {
 public:
  IsfImporter(const BareShader& shader, SceneBuilder& builder)
      : shader_(shader), builder_(builder), header_(readHeader(shader.text)) {}

  Lowering run() {
    if (const Json* inputs = header_.find("INPUTS")) {
      for (const Json& input : inputs->items()) addInput(input);
    }
    if (const Json* imported = header_.find("IMPORTED")) {
      for (const Json& image : imported->isList() ? imported->items() : imported->members()) addImported(image);
    }
    addPasses();
    Json keys = hostKeys("{}");
    keys.set("uniforms", uniforms_);
    keys.set("textures", textures_);
    if (passes_.items().size() > 1) {
      keys.set("targets", targets_);
      keys.set("passes", passes_);
    }
    if (const std::optional<Path> vertex = findVertexShader())
      keys.set("shaders", keys.makeObject("vertex", placeNamed(vertex->string()).makeString(vertex->string())));
    takeSizeOfImage(keys, shader_.settings, {"inputImage", "startImage"});

    const bool isTransition = std::ranges::all_of(std::array{"startImage", "endImage", "progress"},
                                                  [&](const char* name) { return declared_.contains(name); });
    const std::string header = std::string(kIsfHeader) + declarations_;
    return {.keys = std::move(keys),
            .wrappers = {{Stage::Vertex, {"#define GLSHOT_VERTEX_STAGE\n" + header, "", true}},
                         {Stage::Fragment, {header, "", true}}},
            .finish = isTransition ? runProgress(shader_.settings) : nullptr};
  }

 private:
  void declare(std::string_view type, const std::string& name, const Location& where) {
    if (!declared_.insert(checkedName(name, where)).second) return;
    declarations_ += fmt::format("uniform {} {};\n", type, name);
    if (type != "sampler2D") return;
    declarations_ += fmt::format(
        "#define _{0}_imgSize IMG_SIZE({0})\n#define _{0}_imgRect vec4(0.0, 0.0, IMG_SIZE({0}))\n"
        "#define _{0}_flip false\n",
        name);
  }

  void addInput(const Json& input) {
    const Json& name = input.require("NAME");
    const InputType type = readWord(input.require("TYPE"), kInputTypes);
    if (type >= InputType::Image) {
      declare("sampler2D", readString(name), name.where());
      if (type != InputType::Image) addSound(input, name.text, type == InputType::Wave);
      return;
    }
    auto [glslType, value] = defaultOf(input, type);
    declare(glslType, readString(name), name.where());
    uniforms_.set(name.text, std::move(value));
  }

  // A sound's texture holds both a spectrum and a wave, so a pass first makes an image of the one that is wanted.
  void addSound(const Json& input, const std::string& name, bool isWave) {
    if (shader_.settings.find("textures", name) == nullptr) {
      const int silence = isWave ? 128 : 0;
      return textures_.set(name, hostKeys(fmt::format(R"({{"data": [{0}, {0}, {0}, 255], "size": [1, 1]}})", silence)));
    }
    const Json size = input.makeNumbers({std::clamp(std::trunc(numberIn(input, "MAX", 512)), 1.0, 512.0), 1});
    targets_.set(name, input.makeObject("size", size));
    Json pass = stockPass(fmt::format(kSoundRow, name, isWave ? 0.75 : 0.25));
    pass.set("target", input.makeString(name));
    passes_.append(std::move(pass));
    passTextures_.set(name, input.makeObject("target", input.makeString(name)));
  }

  // Version 1 has a list of them, each with its name.
  void addImported(const Json& image) {
    const Json* listedName = image.find("NAME");
    const std::string& name = listedName != nullptr ? readString(*listedName) : image.key;
    declare("sampler2D", name, image.keyWhere());
    textures_.set(name, image.require("PATH"));
  }

  [[nodiscard]] bool isPersistent(const std::string& target) const {
    const auto keepsIt = [&](const Json& pass) {
      return pass.find("TARGET") != nullptr && pass.find("TARGET")->text == target &&
             numberIn(pass, "PERSISTENT", 0) > 0;
    };
    const auto namesIt = [&](const Json& buffer) { return buffer.key == target || buffer.text == target; };
    const Json* listed = header_.find("PERSISTENT_BUFFERS");  // of version 1
    return std::ranges::any_of(header_.require("PASSES").items(), keepsIt) ||
           (listed != nullptr && std::ranges::any_of(listed->children, namesIt));
  }

  // A buffer that is not persistent is empty until a pass of the frame has drawn on it.
  void addTarget(const Json& pass, const Json& name) {
    if (targets_.find(readString(name)) != nullptr) return;
    declare("sampler2D", name.text, name.where());
    Json target = name.makeObject("format", name.makeString(numberIn(pass, "FLOAT", 0) > 0 ? "rgba32f" : "rgba8"));
    if (pass.find("WIDTH") != nullptr || pass.find("HEIGHT") != nullptr) {
      target.set("size", pass.makeString(fmt::format("vec2({}, {})", sideOf(pass, "WIDTH"), sideOf(pass, "HEIGHT"))));
    }
    targets_.set(name.text, std::move(target));
    passTextures_.set(name.text, isPersistent(name.text) ? name.makeObject("target", name)
                                                         : hostKeys(R"({"data": [0, 0, 0, 0], "size": [1, 1]})"));
  }

  void addPasses() {
    const Json* listed = header_.find("PASSES");
    const std::vector<Json> passes =
        listed != nullptr && !listed->items().empty() ? listed->items() : std::vector{hostKeys("{}")};
    for (const Json& pass : passes) {
      if (const Json* name = pass.find("TARGET")) addTarget(pass, *name);
    }
    for (size_t index = 0; index < passes.size(); ++index) {
      // As a macro, the index lets the driver drop the other passes' code.
      Json pass = hostKeys(fmt::format(R"({{"defines": {{"GLSHOT_PASS": {}}}}})", index));
      pass.set("textures", passTextures_);
      if (const Json* name = passes[index].find("TARGET")) {
        pass.set("target", *name);
        if (isPersistent(name->text)) pass.set("clear", pass.makeBool(false));
        passTextures_.set(name->text, name->makeObject("target", *name));
      }
      passes_.append(std::move(pass));
    }
    // The last pass is shown, even if it has a target.
    if (const Json* name = passes.back().find("TARGET")) {
      Json pass = stockPass(fmt::format(kCopyOfTarget, "glshot_last"));
      pass.set("textures", name->makeObject("glshot_last", name->makeObject("target", *name)));
      passes_.append(std::move(pass));
    }
  }

  Json stockPass(const std::string& fragment) {
    Json shaders = hostKeys(R"({"vertex": null})");
    shaders.set("fragment", stockShaderKey(Stage::Fragment, {300}, fragment, builder_));
    return shaders.makeObject("shaders", shaders);
  }

  // "floor($WIDTH/4)" as GLSL, in which a division of whole numbers would drop its remainder.
  [[nodiscard]] std::string sideOf(const Json& pass, std::string_view key) const {
    const Json* value = pass.find(key);
    if (value != nullptr && !value->isNumber() && !value->isString()) throw wrongValue(*value, "an equation in quotes");
    const std::string equation = value != nullptr ? value->text : fmt::format("${}", key);
    const auto endsWord = [](char letter) { return !glsl::isNameCharacter(letter) && letter != '.'; };
    std::string text;
    for (auto at = equation.begin(); at != equation.end();) {
      const auto end = *at == '$' || !endsWord(*at) ? std::find_if(at + 1, equation.end(), endsWord) : at + 1;
      const std::string word(at, end);
      text += word[0] == '$' ? variableOfSide(word.substr(1), pass) : word;
      if (std::ranges::all_of(word, glsl::isDigit)) text += ".0";
      at = end;
    }
    return text;
  }

  [[nodiscard]] std::string variableOfSide(const std::string& name, const Json& pass) const {
    if (name == "WIDTH" || name == "HEIGHT") return name == "WIDTH" ? "u_resolution.x" : "u_resolution.y";
    if (uniforms_.find(name) == nullptr)
      throw badInput(pass.where(), "this pass's size names \"${}\", which is no input", name);
    const Json* given = shader_.settings.find("uniforms", name);
    const Json& value = given != nullptr ? *given : *uniforms_.find(name);
    if (!value.isNumber() && !value.isBool()) throw wrongValue(value, "one number, since a buffer's size follows it");
    return fmt::format("float({})", value.number);
  }

  [[nodiscard]] std::optional<Path> findVertexShader() const {
    for (const char* extension : {".vs", ".vert"}) {
      const Path path = Path(shader_.text.path.value()).replace_extension(extension);
      if (!isGone(path)) return path;
      builder_.files.note(path);
    }
    return std::nullopt;
  }

  const BareShader& shader_;
  SceneBuilder& builder_;
  const Json header_;
  std::set<std::string> declared_;
  std::string declarations_;
  Json uniforms_ = hostKeys(R"json({"RENDERSIZE": "u_resolution", "TIME": "u_time", "FRAMEINDEX": "u_frame",
                                "TIMEDELTA": "u_frame == 0 ? 0.0 : u_delta", "DATE": "u_date + vec4(0, 1, 0, 0)"})json");
  Json textures_ = hostKeys("{}");
  Json passTextures_ = hostKeys("{}");  // what the next pass samples of the targets
  Json targets_ = hostKeys("{}");
  Json passes_ = hostKeys("[]");
};

}  // namespace

// By its words, so that a broken header is reported as one.
bool isForIsf(const BareShader& shader) {
  const std::string_view comment = trimmed(topComment(shader.text));
  const auto holds = [&](const char* key) {
    return comment.find(fmt::format("\"{}\"", key)) != std::string_view::npos;
  };
  return comment.starts_with('{') &&
         std::ranges::any_of(
             std::array{"ISFVSN", "INPUTS", "PASSES", "IMPORTED", "CATEGORIES", "CREDIT", "DESCRIPTION"}, holds);
}

Lowering lowerIsf(const BareShader& shader, SceneBuilder& builder) { return IsfImporter(shader, builder).run(); }

}  // namespace glshot
