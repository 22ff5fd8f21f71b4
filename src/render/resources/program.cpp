#include "render/resources/program.h"

#include <algorithm>

#include "render/resources/gl_enums.h"

namespace glshot {
namespace {

constexpr GLsizei kLogBytes = 1 << 16;

gl::Shader submit(Stage stage, std::string_view text) {
  gl::Shader shader = gl::Shader::create(toGl(stage));
  const char* start = text.data();
  const auto length = static_cast<GLint>(text.size());
  GL(glShaderSource, shader.get(), 1, &start, &length);
  GL(glCompileShader, shader.get());
  return shader;
}

bool isCompiled(const gl::Shader& shader) {
  GLint compiled = GL_FALSE;
  GL(glGetShaderiv, shader.get(), GL_COMPILE_STATUS, &compiled);
  if (compiled != GL_TRUE) gl::throwIfError("compiling a shader");  // a lost context is not the user's mistake
  return compiled == GL_TRUE;
}

gl::Shader compile(const PreparedStage& stage) {
  gl::Shader shader = submit(stage.source->stage, stage.text);
  if (isCompiled(shader)) return shader;
  std::vector<char> log(kLogBytes);
  GL(glGetShaderInfoLog, shader.get(), kLogBytes, nullptr, log.data());
  throw compileError(stage, log.data());
}

// Where some stages are stock ones, linking adds nothing: they fit whatever the others are.
void checkAsDeclared(const PreparedProgram& prepared) {
  if (prepared.asDeclared.size() == prepared.stages.size()) {
    linkStages(prepared.asDeclared);
  } else {
    for (const PreparedStage& stage : prepared.asDeclared) compile(stage);
  }
}

// The driver lists a member as "Block.member" where the block has an instance name, and once for a whole array of
// blocks. It becomes "member", of each of them.
void addBlockMember(gl::Uniform member, Program& program) {
  const auto arrayOf = [](const gl::Block& block) { return block.name.substr(0, block.name.find('[')); };
  const std::string owner = arrayOf(program.uniformBlocks.at(member.block));
  if (member.name.starts_with(owner + '.')) member.name.erase(0, owner.size() + 1);
  for (const gl::Block& block : program.uniformBlocks) {
    if (arrayOf(block) == owner) program.uniforms.emplace_back(member).block = block.binding;
  }
}

void addSamplers(const gl::Uniform& uniform, Program& program) {
  std::vector<GLint> units;
  for (int element = 0; element < uniform.elements; ++element) {
    units.push_back(static_cast<GLint>(program.samplers.size()));
    program.samplers.push_back(
        {uniform.isArray ? fmt::format("{}[{}]", uniform.name, element) : uniform.name, uniform.type});
  }
  GL(glUniform1iv, uniform.location, uniform.elements, units.data());
}

// `uniform` still has the driver's name.
std::vector<uint32_t> initialValueOf(const gl::Uniform& uniform, const ProgramSource& source, GLuint program) {
  const bool hasInitialiser = std::ranges::any_of(source.stages, [&](const SharedShader& shader) {
    const DeclaredName* declared = findDeclared(shader->facts.uniforms, userName(uniform.name));
    return declared != nullptr && declared->hasInitialiser;
  });
  const bool isReadable = uniform.block < 0 && uniform.type.kind == gl::Type::Kind::Numbers;
  return hasInitialiser && isReadable ? gl::valueOf(program, uniform) : std::vector<uint32_t>{};
}

void reflectUniforms(const ProgramSource& source, Program& program) {
  const GLuint object = program.object.get();
  program.uniformBlocks = gl::uniformBlocksOf(object);
  // Binding points are glshot's to give, so blocks that name none do not meet at 0.
  for (gl::Block& block : program.uniformBlocks) {
    GL(glUniformBlockBinding, object, block.binding, block.binding);
    block.name = userName(block.name);
  }
  program.use();
  for (gl::Uniform& uniform : gl::uniformsOf(object)) {
    std::vector<uint32_t> initial = initialValueOf(uniform, source, object);
    uniform.name = userName(uniform.name);
    if (uniform.block >= 0) {
      addBlockMember(std::move(uniform), program);
    } else if (uniform.name == kTileOffsetUniform) {
      program.tileOffset = uniform.location;
    } else if (uniform.name == kTileTransformUniform) {
      program.tileTransform = uniform.location;
    } else if (uniform.name == kViewUniform) {
      program.channelView = uniform.location;
    } else if (uniform.name == kRoundUniform) {
      program.channelRound = uniform.location;
    } else if (uniform.name == kDrawUniform) {
      program.channelDraw = uniform.location;
    } else if (uniform.name == kLayerUniform) {
      program.layer = uniform.location;
    } else if (uniform.type.kind == gl::Type::Kind::Sampler) {
      addSamplers(uniform, program);
    } else if (uniform.name != kNeverUniform) {
      program.uniforms.push_back(std::move(uniform));
    }
    program.initial.resize(program.uniforms.size(), initial);
  }
  program.uploaded = program.initial;
}

void reflectStorage(Program& program) {
  for (gl::Block& block : gl::storageBlocksOf(program.object.get())) {
    if (block.name.starts_with(kChannelBlock)) continue;
    block.name = userName(block.name);
    program.storageBlocks.push_back(std::move(block));
  }
}

void requireStage(const ShaderSource& shader, const gl::Capabilities& driver) {
  const std::string feature = fmt::format("a {} shader", nameOf(shader.stage));
  if (shader.stage == Stage::Compute) driver.requireVersion(310, feature, shader.where);
  if (shader.stage == Stage::Geometry) driver.require(driver.hasGeometry, 320, 320, feature, shader.where);
  if (shader.stage == Stage::TessControl || shader.stage == Stage::TessEvaluation)
    driver.require(driver.patchSize > 0, 320, 400, feature, shader.where);
  if (shader.isStock) return;
  const int number = shader.version.number;
  driver.require(number <= (driver.isDesktop() ? driver.desktopVersion : driver.version), number, number, "this shader",
                 shader.placeOfVersion());
}

}  // namespace

bool driverDefines(const GlslVersion& version, std::string_view macro) {
  return isCompiled(submit(Stage::Fragment, fmt::format("#version {}\n#ifndef {}\n#error\n#endif\nvoid main() {{}}\n",
                                                        version.name(), macro)));
}

gl::Program linkStages(std::span<const PreparedStage> stages, bool isSeparable) {
  gl::Program program = gl::Program::create();
  if (isSeparable) GL(glProgramParameteri, program.get(), GL_PROGRAM_SEPARABLE, GL_TRUE);
  ErrorList errors;
  // An attached shader lives as long as its program.
  for (const PreparedStage& stage : stages)
    errors.attempt([&] { GL(glAttachShader, program.get(), compile(stage).get()); });
  errors.throwIfAny();
  GL(glLinkProgram, program.get());
  GLint linked = GL_FALSE;
  GL(glGetProgramiv, program.get(), GL_LINK_STATUS, &linked);
  if (linked == GL_TRUE) return program;
  std::vector<char> log(kLogBytes);
  GL(glGetProgramInfoLog, program.get(), kLogBytes, nullptr, log.data());
  gl::throwIfError("linking a program");
  throw linkError(stages, log.data());
}

void Program::use() const {
  GL(glUseProgram, pipeline ? 0 : object.get());
  if (pipeline) GL(glBindProgramPipeline, pipeline.get());
}

std::pair<std::shared_ptr<Program>, std::shared_ptr<const ChannelPlan>> ProgramCache::get(const ProgramSource& source,
                                                                                          ProgramOptions options) {
  if (!source.inspection.isEmpty())
    driver_.requireVersion(310, "following a shader for --sanitize, --coverage, assert or debug",
                           source.stages.back()->where);
  for (const SharedShader& shader : source.stages) requireStage(*shader, driver_);
  options.probeLoops = driver_.has(gl::Quirk::LoopBudget) && driver_.version >= 310;
  options.hideZeroDivisors = driver_.has(gl::Quirk::DivisionByConstantZero);
  options.setPointSize = !driver_.has(gl::Quirk::DefaultPointSize) && !driver_.isDesktop();
  options.keepStores = driver_.has(gl::Quirk::StoreBeforeDiscard);
  const PreparedProgram prepared = prepareProgram(source, options);
  std::string key;
  for (const auto* stages : {&prepared.stages, &prepared.asDeclared}) {
    for (const PreparedStage& stage : *stages) key.append(stage.text).push_back('\0');
  }
  if (const auto* cached = programs_.find(key)) return {*cached, prepared.channel};
  try {
    return {programs_.insert(std::move(key), build(source, prepared), 1), prepared.channel};
  } catch (const ContextLost&) {
    throw;
  } catch (const Error& error) {
    if (source.inspection.isEmpty()) throw;
    Diagnostic refusal = error.diagnostics().front();
    refusal.status = Status::Environment;
    refusal.notes.emplace_back("the driver refuses the shader with the code that glshot adds to follow it");
    throw Error({refusal});
  }
}

std::shared_ptr<Program> ProgramCache::build(const ProgramSource& source, const PreparedProgram& prepared) {
  auto program = std::make_shared<Program>();
  const bool isCompute = prepared.stages.front().source->stage == Stage::Compute;
  checkAsDeclared(prepared);
  if (prepared.vertexIsShareable && driver_.has(gl::Quirk::RecompilesVertexStage) && driver_.version >= 310) {
    program->object = linkStages(std::span(prepared.stages).last(1), true);
    program->sharedVertex = sharedVertex(prepared);
    program->pipeline = gl::Pipeline::create();
    GL(glUseProgramStages, program->pipeline.get(), GL_VERTEX_SHADER_BIT, program->sharedVertex->get());
    GL(glUseProgramStages, program->pipeline.get(), GL_FRAGMENT_SHADER_BIT, program->object.get());
    GL(glActiveShaderProgram, program->pipeline.get(), program->object.get());
  } else {
    program->object = linkStages(prepared.stages);
  }

  if (!isCompute)
    program->attributes = gl::attributesOf(program->pipeline ? program->sharedVertex->get() : program->object.get());
  for (gl::Variable& attribute : program->attributes) attribute.name = userName(attribute.name);
  if (const ShaderSource* last = source.lastBeforeFragment()) {
    program->sizesPoints = driver_.isDesktop() && last->facts.writesPointSize;
    program->clipDistances = last->facts.clipDistances;
  }
  reflectUniforms(source, *program);
  if (driver_.version >= 310) reflectStorage(*program);
  gl::throwIfError("building a program");
  return program;
}

std::shared_ptr<const gl::Program> ProgramCache::sharedVertex(const PreparedProgram& prepared) {
  const std::string& text = prepared.stages.front().text;
  if (const auto* cached = vertexStages_.find(text)) return *cached;
  return vertexStages_.insert(text,
                              std::make_shared<gl::Program>(linkStages(std::span(prepared.stages).first(1), true)), 1);
}

}  // namespace glshot
