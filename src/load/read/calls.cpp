#include "load/read/calls.h"

#include <algorithm>
#include <cmath>

#include "base/limits.h"
#include "base/text.h"
#include "glsl/values.h"
#include "load/read/key_uses.h"

namespace glshot {
namespace {

// Up to here, even a mediump gl_FragCoord is exact.
constexpr int kRowPixels = 1024;
static_assert(limits::kCallNumbers <= kRowPixels, "a number takes at most one pixel");

// The text of an option has no quotes around it.
SourcePiece expressionOf(const Json& call) {
  SourcePiece piece{call.text, call.where()};
  if (piece.where.file->text[piece.where.offset] == '"') ++piece.where.offset;
  return piece;
}

// Lists the values that stand for single numbers. `type` is null inside a list that does not follow the type.
void flatten(const Json& value, const glsl::Type* type, std::vector<const Json*>& numbers) {
  if (value.isObject() && type != nullptr && !type->members.empty()) {
    for (const Json& member : value.members()) {
      if (type->member(member.key) == nullptr)
        throw badInput(member.keyWhere(), "{} has no member \"{}\"", type->describe(), member.key);
    }
    for (const glsl::Variable* member : type->members) flatten(value.require(member->name), member->type, numbers);
  } else if (value.isList()) {
    for (const Json& item : value.items()) flatten(item, type != nullptr ? type->element : nullptr, numbers);
  } else {
    numbers.push_back(&value);
  }
}

double readPart(const Json& value, glsl::Scalar scalar) {
  if (scalar == glsl::Scalar::Bool) return value.isNumber() ? readInt(value, 0, 1) : readBool(value) ? 1 : 0;
  if (scalar == glsl::Scalar::Int) return readInt(value, INT_MIN);
  if (scalar != glsl::Scalar::Uint) return readNumber(value);
  const double number = readNumber(value, 0, UINT32_MAX);
  if (number != std::trunc(number)) throw wrongValue(value, describeRange(0, UINT32_MAX, true));
  return number;
}

}  // namespace

CallReader::CallReader(SceneBuilder& builder, const Settings& settings) : builder_(builder), settings_(settings) {
  shaders_.isIncomplete = !attempt(builder.mistakes, [&] { read(); });
}

void CallReader::read() {
  std::vector<const Json*> written;
  std::vector<SourcePiece> expressions;
  const Json* checks = settings_.find("expect");
  for (const Json& check : checks != nullptr ? std::span(checks->items()) : std::span<const Json>()) {
    const Json* call = check.find("call");
    if (call == nullptr) continue;
    if (!call->isString()) throw wrongValue(*call, R"json(a GLSL expression, such as "square(2.0)")json");
    written.push_back(call);
    expressions.push_back(expressionOf(*call));
  }
  const Json* library = settings_.find("library");
  builder_.keyUses.noteLibrary(library, !written.empty());
  if (written.empty()) return;
  checkDrawCount(written.size(), builder_.scene);

  std::vector<const ShaderText*> texts;
  for (const Json* text : library != nullptr ? oneOrSeveral(*library) : std::vector<const Json*>())
    texts.push_back(&builder_.shaders.textOf(*text));
  std::vector<ShaderCall> calls =
      readShaderCalls(texts, expressions, builder_.shaders.librarySettings(settings_), builder_.files);
  for (size_t index = 0; index < calls.size(); ++index) {
    shaders_.shaders.insert(calls[index].shader);
    calls_.emplace(written[index], std::move(calls[index]));
  }
}

const glsl::Type& CallReader::aim(const Json& call, Expectation& check) {
  if (shaders_.isIncomplete) throw Abandoned();
  const ShaderCall& made = calls_.at(&call);
  if (nextPixel_.x + made.pixels > kRowPixels) nextPixel_ = {0, nextPixel_.y + 1};
  check.subject = Expectation::Subject::Target;
  check.index = builder_.scene.targets.size();
  check.rect = {nextPixel_.x, nextPixel_.y, made.pixels, 1};
  check.call = {call.text, made.type};
  nextPixel_.x += made.pixels;
  aimed_.push_back({&made, check});
  return *made.type;
}

// The resolution is the scene's, and not that of the few pixels that a call is drawn on.
Draw CallReader::sharedDraw(const SharedShader& shader, DrawReader& draws) const {
  Draw draw = draws.fullScreenDraw(settings_, shader);
  const Size size = builder_.scene.sizes.front();
  for (const DeclaredName& uniform : shader->facts.uniforms) {
    const std::optional<BuiltInValue> builtIn = builtInNamed(uniform.name);
    if (!builtIn || builtIn->kind != BuiltIn::Resolution) continue;
    std::vector<double> numbers{1.0 * size.width, 1.0 * size.height};
    if (uniform.type->rows == 3) numbers.push_back(1);
    draw.uniforms.emplace(uniform.name, constantValue(std::move(numbers)));
  }
  return draw;
}

void CallReader::addPass(TextureReader& textures) {
  Scene& scene = builder_.scene;
  if (aimed_.empty() || !builder_.mistakes.empty()) return;
  const Size size{nextPixel_.y == 0 ? nextPixel_.x : kRowPixels, nextPixel_.y + 1};
  Pass pass{.targets = {scene.targets.size()}, .where = scene.where};
  pass.clear.emplace().fill(kUnwrittenChannel);
  DrawReader draws(builder_, textures);
  Memo<SharedShader, Draw> shared;
  for (const auto& aimed : aimed_) {
    const ShaderCall& call = *aimed.first;
    const Expectation& check = aimed.second;
    Draw& draw = pass.draws.emplace_back(shared.get(call.shader, [&] { return sharedDraw(call.shader, draws); }));
    for (const auto& [name, numbers] : call.uniforms) draw.uniforms[name] = constantValue(numbers);
    draw.uniforms[std::string(kCallLeftUniform)] = constantValue({1.0 * check.rect.x});
    draw.state.viewport = {check.rect.x, size.height - 1 - check.rect.y, check.rect.width, 1};
    draw.firstFrame = draw.lastFrame = check.frameIn(scene.timeline);
    draw.where = check.where;
  }
  scene.targets.push_back({.name = std::string(kCallsTarget),
                           .format = {Channels::Rgba, Storage::Float},
                           .size = size,
                           .where = scene.where});
  scene.passes.push_back(std::move(pass));
}

std::vector<double> readCallValues(const Json& value, const glsl::Type& type) {
  std::vector<const Json*> written;
  flatten(value, &type, written);
  const std::vector<glsl::ValuePart> parts = glsl::partsOf(type);
  if (written.size() != parts.size()) {
    throw badInput(value.where(), "the call gives {}, which has {}, and \"{}\" has {}", type.describe(),
                   counted(parts.size(), "number"), value.key, written.size());
  }
  std::vector<double> numbers;
  numbers.reserve(parts.size());
  for (size_t index = 0; index < parts.size(); ++index)
    numbers.push_back(readPart(*written[index], parts[index].scalar));
  return numbers;
}

}  // namespace glshot
