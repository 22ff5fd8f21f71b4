#include "render/resources/program.h"

#include <algorithm>

#include "glsl/syntax/code.h"
#include "render/resources/gl_enums.h"

namespace glshot {
namespace {

constexpr GLsizei kLogBytes = 1 << 16;

gl::Shader compile(const PreparedStage& stage) {
  gl::Shader shader = gl::Shader::create(toGl(stage.stage));
  const char* text = stage.text.data();
  const auto length = static_cast<GLint>(stage.text.size());
  GL(glShaderSource, shader.get(), 1, &text, &length);
  GL(glCompileShader, shader.get());
  GLint compiled = GL_FALSE;
  GL(glGetShaderiv, shader.get(), GL_COMPILE_STATUS, &compiled);
  if (compiled == GL_TRUE) return shader;
  std::vector<char> log(kLogBytes);
  GL(glGetShaderInfoLog, shader.get(), kLogBytes, nullptr, log.data());
  gl::throwIfError("compiling a shader");  // a lost context is not the user's mistake
  throw compileError(stage, log.data());
}

// A member of a block with an instance name is reported as "Block.member", and users name it "member".
std::string memberName(std::string_view name, const gl::Block& block) {
  const std::string prefix = block.name.substr(0, block.name.find('[')) + '.';
  return userName(name.substr(name.starts_with(prefix) ? prefix.size() : 0));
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
  for (const gl::Block& block : program.uniformBlocks) GL(glUniformBlockBinding, object, block.binding, block.binding);
  program.use();
  for (gl::Uniform& uniform : gl::uniformsOf(object)) {
    uniform.name =
        uniform.block < 0 ? userName(uniform.name) : memberName(uniform.name, program.uniformBlocks[uniform.block]);
    if (uniform.name == kTileOffsetUniform) {
      program.tileOffset = uniform.location;
    } else if (uniform.name == kTileTransformUniform) {
      program.tileTransform = uniform.location;
    } else if (uniform.type.kind == gl::Type::Kind::Sampler) {
      addSamplers(uniform, program);
    } else {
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
      for (std::string& member : block.members) member = memberName(member, block);
      block.name = userName(block.name);
      program.storageBlocks.push_back(std::move(block));
    }
  }
}

}  // namespace

gl::Program linkStages(const PreparedProgram& prepared, std::span<const PreparedStage> stages) {
  gl::Program program = gl::Program::create();
  if (stages.size() < prepared.stages.size()) GL(glProgramParameteri, program.get(), GL_PROGRAM_SEPARABLE, GL_TRUE);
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
  throw linkError(prepared, log.data());
}

void Program::use() const {
  GL(glUseProgram, pipeline ? 0 : object.get());
  if (pipeline) GL(glBindProgramPipeline, pipeline.get());
}

std::shared_ptr<Program> ProgramCache::get(const ProgramSource& source, bool tiled) {
  if (source.compute) driver_.requireVersion(310, "a compute shader", source.compute->where);
  for (const SharedShader& shader : {source.vertex, source.fragment, source.compute}) {
    const int version = shader ? shader->declared.version : 0;
    if (version == 310 || version == 320) driver_.requireVersion(version, "this shader", shader->where);
  }
  const PreparedProgram prepared = prepareProgram(source, {.probeLoops = driver_.isLlvmpipe() && driver_.version >= 310,
                                                           .tiled = tiled,
                                                           .setPointSize = !driver_.isLlvmpipe()});
  std::string key;
  for (const PreparedStage& stage : prepared.stages) key.append(stage.text).push_back('\0');
  if (const auto* cached = programs_.find(key)) return *cached;
  return programs_.insert(std::move(key), build(prepared), 1);
}

std::shared_ptr<Program> ProgramCache::build(const PreparedProgram& prepared) {
  auto program = std::make_shared<Program>();
  const bool isCompute = prepared.stages.front().stage == Stage::Compute;
  // llvmpipe generates a vertex stage's code again for every program that it is linked into.
  if (prepared.vertexIsShareable && driver_.isLlvmpipe() && driver_.version >= 310) {
    program->object = linkStages(prepared, std::span(prepared.stages).last(1));
    program->sharedVertex = sharedVertex(prepared);
    program->pipeline = gl::Pipeline::create();
    GL(glUseProgramStages, program->pipeline.get(), GL_VERTEX_SHADER_BIT, program->sharedVertex->get());
    GL(glUseProgramStages, program->pipeline.get(), GL_FRAGMENT_SHADER_BIT, program->object.get());
    GL(glActiveShaderProgram, program->pipeline.get(), program->object.get());
  } else {
    program->object = linkStages(prepared, prepared.stages);
  }

  if (!isCompute)
    program->attributes = gl::attributesOf(program->pipeline ? program->sharedVertex->get() : program->object.get());
  for (gl::Variable& attribute : program->attributes) attribute.name = userName(attribute.name);
  reflectUniforms(*program);
  if (driver_.version >= 310) {
    reflectStorage(*program);
    if (!isCompute) program->outputs = gl::outputsOf(program->object.get());
  } else {
    const glsl::Code fragment(prepared.stages.back().text);
    program->outputs =
        gl::outputsAmong(program->object.get(), fragment.wordsThat([](std::string_view) { return true; }));
  }
  gl::throwIfError("building a program");
  return program;
}

std::shared_ptr<const gl::Program> ProgramCache::sharedVertex(const PreparedProgram& prepared) {
  const std::string& text = prepared.stages.front().text;
  if (const auto* cached = vertexStages_.find(text)) return *cached;
  return vertexStages_.insert(
      text, std::make_shared<gl::Program>(linkStages(prepared, std::span(prepared.stages).first(1))), 1);
}

}  // namespace glshot
