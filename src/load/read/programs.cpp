#include "load/read/programs.h"

#include <algorithm>
#include <cctype>

namespace glshot {
namespace {

bool isIdentifier(std::string_view name) {
  return !name.empty() && std::isdigit(static_cast<unsigned char>(name.front())) == 0 &&
         std::ranges::all_of(name, [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; });
}

std::string readDefine(const Json& value) {
  if (!isIdentifier(std::string_view(value.key).substr(0, value.key.find('(')))) {
    throw badInput(value.keyWhere(), "\"{}\" cannot be the name of a #define", value.key);
  }
  if (value.isBool()) return value.isFalse() ? "0" : "1";
  // A number keeps its spelling, since GLSL tells 1.0 from 1.
  if (value.isNumber() || (value.isString() && value.text.find_first_of("\r\n") == std::string::npos))
    return value.text;
  throw wrongValue(value, "a number, a boolean or one line of text");
}

SourcePiece readSourceLine(const Json& line) {
  if (!line.isString()) throw wrongValue(line, "a path, or a list of source lines");
  Location where = line.where();
  ++where.offset;  // past the quote
  return {line.text, where};
}

}  // namespace

std::optional<ShadertoyPass> shadertoyEntryOf(const ShaderSource& shader) {
  if (shader.declared.hasMain) return std::nullopt;
  if (shader.declared.hasMainImage || shader.mentions("mainImage")) return ShadertoyPass::Image;
  return shader.mentions("mainCubemap") ? std::optional(ShadertoyPass::Cube) : std::nullopt;
}

const SharedShader& ProgramReader::shader(const Json& value) {
  return written_.get(&value, [&] { return readShader(value); });
}

SharedShader ProgramReader::readShader(const Json& value) {
  if (const auto* imported = std::any_cast<ImportedShader>(&value.imported)) return imported->shader;
  const std::vector<Path> folders(builder_.overrides.includeFolders.begin(), builder_.overrides.includeFolders.end());
  if (value.isString()) {
    if (value.text.find(';') != std::string::npos && value.text.find('{') != std::string::npos) {
      throw badInput(value.where(), "a string here is a file's path; put source text in a list of lines: [\"...\"]");
    }
    const Path path = readPath(value);
    return files_.get(path, [&] { return loadShader(path, folders, builder_.files, value.where()); });
  }
  std::vector<SourcePiece> lines;
  for (const Json& line : readItems(value, 1, SIZE_MAX, "a path, or a list of source lines")) {
    lines.push_back(readSourceLine(line));
  }
  return assembleShader(lines, value.origin->folder, folders, builder_.files);
}

// Includes were read on the assumption that only the shader's own text defines their guards.
SharedShader ProgramReader::underDefines(const SharedShader& shader, const Settings& settings) {
  std::vector<std::string> guards;
  for (const auto& named : settings.names("defines")) {
    if (shader->mayGuardIncludes(named.second.value->key)) guards.push_back(named.second.value->key);
  }
  if (guards.empty()) return shader;
  return reread_.get({shader.get(), guards}, [&] {
    const std::vector<Path> folders(builder_.overrides.includeFolders.begin(), builder_.overrides.includeFolders.end());
    return withGuardsDefined(*shader, guards, folders, builder_.files);
  });
}

GivenShaders ProgramReader::given(const Settings& settings, const Pass& pass, TextureReader& textures) {
  GivenShaders shaders;
  bool good = true;
  const auto load = [&](std::string_view stage, SharedShader& into) {
    const Json* value = settings.find("shaders", stage);
    if (value != nullptr) good &= attempt(builder_.mistakes, [&] { into = underDefines(shader(*value), settings); });
  };
  load("vertex", shaders.vertex);
  load("fragment", shaders.fragment);
  load("compute", shaders.compute);
  if (!good) throw Abandoned();
  if (!shaders.fragment || pass.dispatch) return shaders;

  const ShaderSource* code = shaders.fragment.get();
  const auto entry = shadertoyEntries_.get(code, [&] { return shadertoyEntryOf(*code); });
  const auto* imported = std::any_cast<ImportedShader>(&settings.find("shaders", "fragment")->imported);
  const bool isExported = imported != nullptr && imported->isExported;
  shaders.isShadertoy = isExported || entry;
  if (!shaders.isShadertoy) return shaders;

  const bool isCube = isExported ? !pass.faces.empty() : entry == ShadertoyPass::Cube;
  if (isCube && pass.faces.empty()) throw badInput(code->where, "mainCubemap needs a pass onto a cube target");
  const ShadertoyPass kind = isCube                 ? ShadertoyPass::Cube
                             : pass.targets.empty() ? ShadertoyPass::Image
                                                    : ShadertoyPass::Buffer;
  std::array<ChannelType, 4> channels{};
  for (size_t channel = 0; channel < channels.size(); ++channel) {
    const Json* texture = settings.find("textures", fmt::format("iChannel{}", channel));
    builder_.read(texture, channels.at(channel), [&](const Json& value) { return textures.channelType(value); });
  }
  shaders.fragment = wrapped_.get({code, kind, channels}, [&] { return wrapShadertoy(*code, kind, channels); });
  return shaders;
}

SharedShader ProgramReader::fullScreenVertex(const SharedShader& fragment) {
  return fullScreenVertices_.get(fragment.get(), [&] { return fullScreenVertexShader(*fragment); });
}

SharedShader ProgramReader::geometryVertex(const SharedShader& fragment, const VertexSet& vertexSet) {
  const bool isMesh = vertexSet.part != nullptr;  // which gets zeros for what it lacks
  const GeometryInputs inputs{.normal = isMesh || vertexSet.has("a_normal"),
                              .color = vertexSet.has("a_color"),
                              .texcoord = isMesh || vertexSet.has("a_texcoord"),
                              .texcoord1 = vertexSet.has("a_texcoord1")};
  return geometryVertices_.get({fragment.get(), inputs}, [&] { return geometryVertexShader(*fragment, inputs); });
}

SharedShader ProgramReader::builtInFragment(const EffectFeatures& features, int version) {
  return builtInFragments_.get({features, version}, [&] { return builtInFragmentShader(features, version); });
}

std::shared_ptr<const ProgramSource> ProgramReader::program(ProgramSource source, const Settings& settings) {
  source.highPrecision = builder_.highPrecision;
  for (const auto& named : settings.names("defines")) {
    const Json& value = *named.second.value;
    attempt(builder_.mistakes,
            [&] { source.defines[value.key] = defines_.get(&value, [&] { return readDefine(value); }); });
  }
  return programs_.get({{source.vertex.get(), source.fragment.get(), source.compute.get()}, source.defines},
                       [&] { return std::make_shared<ProgramSource>(source); });
}

}  // namespace glshot
