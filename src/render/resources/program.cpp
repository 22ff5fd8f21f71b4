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

// Linking adds nothing for one stage, since the stock ones fit whatever it is.
void checkAsDeclared(const PreparedProgram& prepared) {
  if (prepared.asDeclared.size() == 1) compile(prepared.asDeclared.front());
  if (prepared.asDeclared.size() > 1) linkStages(prepared.asDeclared);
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

void reflectUniforms(Program& program) {
  const GLuint object = program.object.get();
  program.uniformBlocks = gl::uniformBlocksOf(object);
  // Binding points are glshot's to give, so blocks that name none do not meet at 0.
  for (gl::Block& block : program.uniformBlocks) {
    GL(glUniformBlockBinding, object, block.binding, block.binding);
    block.name = userName(block.name);
  }
  program.use();
  for (gl::Uniform& uniform : gl::uniformsOf(object)) {
    uniform.name = userName(uniform.name);
    if (uniform.block >= 0) {
      addBlockMember(std::move(uniform), program);
    } else if (uniform.name == kTileOffsetUniform) {
      program.tileOffset = uniform.location;
    } else if (uniform.name == kTileTransformUniform) {
      program.tileTransform = uniform.location;
    } else if (uniform.type.kind == gl::Type::Kind::Sampler) {
      addSamplers(uniform, program);
    } else if (uniform.name != kNeverUniform) {
      program.uniforms.push_back(std::move(uniform));
    }
  }
  program.uploaded.resize(program.uniforms.size());
}

void reflectStorage(Program& program) {
  for (gl::Block& block : gl::storageBlocksOf(program.object.get())) {
    if (block.name == kLoopProbeBlock) {
      program.probesLoops = true;
    } else {
      block.name = userName(block.name);
      program.storageBlocks.push_back(std::move(block));
    }
  }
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

std::shared_ptr<Program> ProgramCache::get(const ProgramSource& source, bool tiled) {
  for (const SharedShader& shader : source.stages) {
    if (shader->stage == Stage::Compute) driver_.requireVersion(310, "a compute shader", shader->where);
    if (shader->version.isEs && !shader->isStock)
      driver_.requireVersion(shader->version.number, "this shader", shader->where);
  }
  const PreparedProgram prepared = prepareProgram(source, {.probeLoops = driver_.isLlvmpipe() && driver_.version >= 310,
                                                           .hideZeroDivisors = driver_.isLlvmpipe(),
                                                           .setPointSize = !driver_.isLlvmpipe(),
                                                           .tiled = tiled});
  std::string key;
  for (const auto* stages : {&prepared.stages, &prepared.asDeclared}) {
    for (const PreparedStage& stage : *stages) key.append(stage.text).push_back('\0');
  }
  if (const auto* cached = programs_.find(key)) return *cached;
  return programs_.insert(std::move(key), build(prepared), 1);
}

std::shared_ptr<Program> ProgramCache::build(const PreparedProgram& prepared) {
  auto program = std::make_shared<Program>();
  const bool isCompute = prepared.stages.front().source->stage == Stage::Compute;
  checkAsDeclared(prepared);
  // llvmpipe generates a vertex stage's code again for every program that it is linked into.
  if (prepared.vertexIsShareable && driver_.isLlvmpipe() && driver_.version >= 310) {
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
  reflectUniforms(*program);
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
