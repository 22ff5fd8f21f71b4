#include "glsl/calls/calls.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>

#include "base/text.h"
#include "glsl/calls/library.h"
#include "glsl/syntax/constants.h"
#include "glsl/values.h"

// Drivers inline every call, so a thousand calls in one shader would take minutes to compile. Instead, the numbers in
// a call's arguments become uniforms, and the calls that differ in nothing else share one "form", compiled once.
namespace glshot {
namespace glsl {
namespace {

constexpr size_t kFormsInShader = 128;
constexpr size_t kArgumentsOfType = 32;  // any more stay in the text

struct ArgumentArray {
  Scalar scalar;
  std::string_view name;
};

constexpr auto kArgumentArrays = std::to_array<ArgumentArray>(
    {{Scalar::Float, "glshot_floats"}, {Scalar::Int, "glshot_ints"}, {Scalar::Uint, "glshot_uints"}});

bool passesNumbersOn(const Expression& operation) {
  using enum Expression::Kind;
  if (operation.kind == Binary) return isListed(operation.text, "+ - * < <= > >= == !=");
  return operation.kind == Construct || operation.kind == Prefix;
}

// Whether a uniform can stand for this literal. Sizes of arrays, indices and arguments of built-in functions may have
// to be constant, and a finding in one of those operations must name the call's own line.
bool isArgument(const Expression& literal) {
  const Expression* value = &literal;
  while (value->parent != nullptr && passesNumbersOn(*value->parent)) value = value->parent;
  if (value->parent == nullptr) return value->statement != nullptr && value->statement->expression == value;
  return value->parent->kind == Expression::Kind::Call && !value->parent->isBuiltInCall();
}

// Floats carry every value, since ES 1.00 has nothing else to write. An integer takes two, and a double four.
void addChannels(const std::string& number, Scalar scalar, std::vector<std::string>& channels) {
  if (scalar == Scalar::Double) {
    for (const char half : {'y', 'x'})
      addChannels(fmt::format("glshot_bits({}).{}", number, half), Scalar::Uint, channels);
  } else if (scalar == Scalar::Int || scalar == Scalar::Uint) {
    const std::string_view base = scalar == Scalar::Int ? "65536" : "65536u";
    channels.push_back(fmt::format("float({} / {})", number, base));
    channels.push_back(fmt::format("float({0} - {0} / {1} * {1})", number, base));
  } else {
    channels.push_back(fmt::format("float({})", number));
  }
}

// Four to a pixel.
std::vector<std::string> channelsOf(const Type& type) {
  std::vector<std::string> channels;
  for (const ValuePart& part : partsOf(type)) addChannels("glshot_value" + part.path, part.scalar, channels);
  channels.resize((channels.size() + 3) / 4 * 4, "0.0");
  return channels;
}

double takeNumber(Scalar scalar, std::span<const double>& channels) {
  if (scalar == Scalar::Double) {
    const auto high = static_cast<uint64_t>(takeNumber(Scalar::Uint, channels));
    return std::bit_cast<double>(high << 32U | static_cast<uint64_t>(takeNumber(Scalar::Uint, channels)));
  }
  const bool isInteger = scalar == Scalar::Int || scalar == Scalar::Uint;
  assert(channels.size() >= (isInteger ? 2U : 1U));
  const double number = isInteger ? channels[0] * 65536 + channels[1] : channels[0];
  channels = channels.subspan(isInteger ? 2 : 1);
  return number;
}

class CallWriter {
 public:
  explicit CallWriter(const Library& library) : library_(library), version_(library.tree()->dialect.version) {
    for (const Expression& literal : library.tree()->expressions) {
      if (literal.kind == Expression::Kind::Literal && isArgument(literal)) arguments_[literal.token] = &literal;
    }
  }

  std::vector<ShaderCall> run() {
    std::vector<ShaderCall> calls;
    std::vector<size_t> formOfCall;
    for (const Expression* expression : library_.expressions()) {
      ShaderCall& call = calls.emplace_back(ShaderCall{.type = {library_.tree(), expression->type}});
      formOfCall.push_back(addForm(*expression, call));
    }
    std::vector<SharedShader> shaders;
    for (size_t first = 0; first < forms_.size(); first += kFormsInShader)
      shaders.push_back(shaderOf(std::span(forms_).subspan(first, std::min(kFormsInShader, forms_.size() - first))));
    for (size_t index = 0; index < calls.size(); ++index) {
      const size_t form = formOfCall[index];
      calls[index].shader = shaders[form / kFormsInShader];
      calls[index].uniforms["glshot_form"] = {static_cast<double>(form % kFormsInShader)};
      calls[index].pixels = static_cast<int>(forms_[form].channels.size() / 4);
    }
    return calls;
  }

 private:
  struct Form {
    std::vector<Token> tokens;
    const Type* type = nullptr;
    std::vector<std::string> channels;
  };

  // Gives the call its arguments, and returns the index of its form.
  size_t addForm(const Expression& expression, ShaderCall& call) {
    std::vector<Token> tokens;
    for (uint32_t at = expression.span.first; at < expression.span.end; ++at) {
      const Token& token = library_.tree()->token(at);
      const std::optional<std::string> uniform = takeArgument(at, call);
      std::ranges::copy(uniform ? library_.tokensOf(*uniform, token.line) : std::vector{token},
                        std::back_inserter(tokens));
    }
    for (const ArgumentArray& array : kArgumentArrays) call.uniforms[std::string(array.name)].resize(kArgumentsOfType);
    std::string spelling;
    for (const Token& token : tokens) spelling.append(token.text()).push_back(' ');
    const auto [known, isNew] = formsBySpelling_.try_emplace(std::move(spelling), forms_.size());
    if (isNew) forms_.push_back({std::move(tokens), expression.type, channelsOf(*expression.type)});
    return known->second;
  }

  // The uniform that stands for the token, if any.
  std::optional<std::string> takeArgument(uint32_t token, ShaderCall& call) const {
    const auto found = arguments_.find(token);
    if (found == arguments_.end()) return std::nullopt;
    const auto* array = std::ranges::find(kArgumentArrays, found->second->type->scalar, &ArgumentArray::scalar);
    const std::optional<double> number = evaluateScalar(*found->second);
    if (array == kArgumentArrays.end() || !number || !std::isfinite(static_cast<float>(*number))) return std::nullopt;
    std::vector<double>& numbers = call.uniforms[std::string(array->name)];
    if (numbers.size() == kArgumentsOfType) return std::nullopt;
    numbers.push_back(*number);
    return fmt::format("{}[{}]", array->name, numbers.size() - 1);
  }

  // The library may have set a lower default.
  [[nodiscard]] std::string_view highp() const { return version_.isEs ? "highp" : ""; }
  [[nodiscard]] bool isModern() const { return version_.isAtLeast(300, 130); }

  [[nodiscard]] std::string declarations() const {
    std::string text = fmt::format("uniform {0} int glshot_form; uniform {0} float {1};", highp(), kCallLeftUniform);
    for (const auto& [scalar, name] : kArgumentArrays) {
      if (scalar != Scalar::Uint || isModern())
        text += fmt::format("uniform {} {} {}[{}];", highp(), numericType(scalar)->name, name, kArgumentsOfType);
    }
    if (isModern()) text += fmt::format("out {} vec4 glshot_channels;", highp());
    if (!version_.isEs && version_.number >= 400) text += "uvec2 glshot_bits(double x) { return unpackDouble2x32(x); }";
    return text;
  }

  [[nodiscard]] SharedShader shaderOf(std::span<const Form> forms) const {
    std::vector<Token> code;
    const auto write = [&](std::string text) {
      std::ranges::copy(library_.tokensOf(std::move(text)), std::back_inserter(code));
    };
    write(fmt::format("{} void main() {{ {} int glshot_pixel = int(gl_FragCoord.x - {});", declarations(), highp(),
                      kCallLeftUniform));
    for (size_t index = 0; const Form& form : forms) {
      const Type& base = form.type->base();
      write(fmt::format("if (glshot_form == {}) {{ {} {} glshot_value =", index++,
                        base.isReal() || base.isInteger() ? highp() : "", form.type->describe()));
      std::ranges::copy(form.tokens, std::back_inserter(code));
      std::string stores;
      for (size_t first = 0; first < form.channels.size(); first += 4) {
        stores += fmt::format("if (glshot_pixel == {}) {} = vec4({});", first / 4,
                              isModern() ? "glshot_channels" : "gl_FragColor",
                              join(std::span(form.channels).subspan(first, 4), ", "));
      }
      write("; " + stores + "}");
    }
    write("}");
    return std::make_shared<ShaderSource>(library_.shaderWith(code));
  }

  const Library& library_;
  GlslVersion version_;
  std::unordered_map<uint32_t, const Expression*> arguments_;  // by token
  std::vector<Form> forms_;
  std::unordered_map<std::string, size_t> formsBySpelling_;
};

}  // namespace
}  // namespace glsl

std::vector<ShaderCall> readShaderCalls(std::span<const ShaderText* const> library,
                                        std::span<const SourcePiece> expressions, const ShaderSettings& settings,
                                        InputFiles& files) {
  assert(!expressions.empty());
  const glsl::Library parsed(library, expressions, settings, files);
  return glsl::CallWriter(parsed).run();
}

std::optional<std::vector<double>> valueOfCall(const glsl::Type& type, std::span<const double> channels) {
  if (std::ranges::count(channels.first(4), kUnwrittenChannel) == 4) return std::nullopt;
  std::vector<double> numbers;
  for (const glsl::ValuePart& part : glsl::partsOf(type)) numbers.push_back(glsl::takeNumber(part.scalar, channels));
  return numbers;
}

}  // namespace glshot
