#include <algorithm>
#include <charconv>
#include <optional>

#include "base/text.h"
#include "glsl/program.h"
#include "glsl/syntax/tree.h"

// From the driver's logs back to the user's lines.
namespace glshot {
namespace {

// Later errors mostly follow from the first ones.
constexpr size_t kMostErrors = 10;

struct LogEntry {
  int line = 0;  // from 1, in the driver's text
  std::string message;
};

bool holds(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

std::optional<std::string_view> textAfter(std::string_view text, std::string_view marker) {
  if (!holds(text, marker)) return std::nullopt;
  return text.substr(text.find(marker) + marker.size());
}

int leadingNumber(std::string_view text) {
  int number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

// Mesa writes "0:10(14): error: text", NVIDIA "0(10) : error C1008: text", and others "ERROR: 0:10: text".
std::optional<LogEntry> parseError(std::string_view text) {
  const bool startsWithKind = text.starts_with("ERROR: ");
  if (startsWithKind) text.remove_prefix(std::string_view("ERROR: ").size());
  if (!text.starts_with("0:") && !text.starts_with("0(")) return std::nullopt;
  const int line = leadingNumber(text.substr(2));
  std::optional<std::string_view> message = textAfter(text, ": ");
  if (message && !startsWithKind) {
    const std::string_view kind = message->substr(0, message->find(':'));
    message = holds(kind, "error") ? textAfter(*message, ":") : std::nullopt;
  }
  if (!message) return std::nullopt;
  return LogEntry{line, std::string(trimmed(*message))};
}

std::string withAdvice(const ShaderSource& source, const std::string& message) {
  const bool wantsVersion300 = holds(message, "GLSL ES 3.00") || holds(message, "function with name 'texture'") ||
                               holds(message, "only valid for function parameters in GLSL ES 1.00");
  if (source.version.number == 100 && wantsVersion300) {
    return message + "; this shader is GLSL ES 1.00, so start it with \"#version 300 es\"";
  }
  if (!source.version.isEs) return message;
  if (source.version.number >= 300 && holds(message, "`gl_FragColor' undeclared")) {
    return message + "; from #version 300 es on, declare \"out vec4 color;\" and write that";
  }
  if (source.version.number >= 300 && holds(message, "function with name 'texture2D'")) {
    return message + "; from #version 300 es on, it is called \"texture\"";
  }
  return message;
}

// The last line of the user's, if the driver's line comes after it.
std::optional<uint32_t> lastLineBefore(const PreparedStage& stage, size_t driverLine) {
  const auto isUsers = [](uint32_t line) { return line != glsl::kOwnLine; };
  const auto last = std::find_if(stage.lines.rbegin(), stage.lines.rend(), isUsers);
  if (last == stage.lines.rend() || static_cast<size_t>(stage.lines.rend() - last) >= driverLine) return std::nullopt;
  return *last;
}

// Where the user first wrote the name that a message quotes, as in "`v'", "'v'" or "`float f(float)'".
std::optional<uint32_t> lineOfQuotedName(const ShaderSource& source, std::string_view message) {
  std::string_view name = message.substr(std::min(message.find_first_of("`'"), message.size() - 1) + 1);
  name = name.substr(0, name.find_first_of("('"));
  name.remove_prefix(name.rfind(' ') + 1);
  for (const glsl::Token& token : source.tree->source.tokens) {
    if (token.isName() && token.is(name) && token.line != glsl::kOwnLine && !source.isStock) return token.line;
  }
  return std::nullopt;
}

Diagnostic errorAt(const ShaderSource& source, std::optional<uint32_t> line, std::string_view message) {
  return source.tree->source.lines.errorAt(line.value_or(glsl::kOwnLine), message);
}

Diagnostic describe(const PreparedStage& stage, const LogEntry& entry) {
  const ShaderSource& source = *stage.source;
  const std::string message = withAdvice(source, userName(entry.message));
  if (entry.line <= 0) return errorAt(source, lineOfQuotedName(source, message), message);
  if (const auto last = lastLineBefore(stage, entry.line)) {
    if (holds(message, "syntax error"))
      return errorAt(source, last, R"(syntax error, unexpected end of file; is a "}" or ";" missing?)");
    return errorAt(source, lineOfQuotedName(source, message).value_or(*last), message);
  }
  const size_t index = std::min<size_t>(entry.line, stage.lines.size()) - 1;
  Diagnostic error = errorAt(source, stage.lines[index], message);
  const std::vector<std::string_view> lines =
      stage.lines[index] == glsl::kOwnLine ? split(stage.text, '\n') : std::vector<std::string_view>{};
  if (index < lines.size()) error.notes.push_back("in a line that glshot adds: " + userName(trimmed(lines[index])));
  return error;
}

// The driver's lines that are not warnings, on one line.
std::string summary(std::string_view log) {
  std::vector<std::string> messages;
  for (std::string_view line : split(log, '\n')) {
    if (line.starts_with("error:")) line.remove_prefix(std::string_view("error:").size());
    line = trimmed(line.substr(std::min(line.find_first_not_of(" .\r"), line.size())));
    if (!line.empty() && !holds(line, "warning")) messages.push_back(userName(line));
  }
  return messages.empty() ? "the driver gives no reason" : join(messages, "; ");
}

}  // namespace

Error compileError(const PreparedStage& stage, std::string_view driverLog) {
  Diagnostics errors;
  int lastLine = -1;
  bool listsCandidates = false;
  for (const std::string_view text : split(driverLog, '\n')) {
    const std::optional<LogEntry> entry = parseError(text);
    if (!entry) continue;
    if (entry->line == lastLine) {
      listsCandidates &= entry->message.ends_with(')');
      if (listsCandidates) errors.back().notes.push_back("candidate: " + userName(entry->message));
      continue;
    }
    if (errors.size() == kMostErrors) break;
    const Diagnostic error = describe(stage, *entry);
    if (std::ranges::find(errors, error) == errors.end()) errors.push_back(error);
    lastLine = entry->line;
    listsCandidates = entry->message.ends_with("candidates are:");
  }
  if (!errors.empty()) return Error(errors);
  return badInput(stage.source->where, "the {} shader does not compile: {}", nameOf(stage.source->stage),
                  summary(driverLog));
}

Error linkError(std::span<const PreparedStage> stages, std::string_view driverLog) {
  const ShaderSource& first = *stages.front().source;
  const ShaderSource& last = *stages.back().source;
  const std::string reason = summary(driverLog);
  if (stages.size() == 1) {
    return Error({errorAt(last, lineOfQuotedName(last, reason),
                          fmt::format("cannot link the {} shader: {}", nameOf(last.stage), reason))});
  }

  std::vector<std::string> names;
  const ShaderSource* blamed = last.isStock ? &first : &last;
  std::optional<uint32_t> line;
  for (const PreparedStage& stage : stages) {
    const ShaderSource& source = *stage.source;
    names.push_back(source.isStock ? fmt::format("the built-in {} shader", nameOf(source.stage))
                                   : fmt::format("the {} shader ({})", nameOf(source.stage), source.where.describe()));
    if (const auto found = lineOfQuotedName(source, reason)) std::tie(blamed, line) = std::pair(&source, found);
  }
  const bool lacksInput = first.isStock && (holds(reason, "input") || holds(reason, "varying"));
  return Error({errorAt(
      *blamed, line,
      fmt::format("cannot link {}: {}{}", join(names, " with "), reason,
                  lacksInput ? "; without a vertex shader there is only v_texcoord, and with geometry v_position, "
                               "v_color, v_normal (from a_normal) and v_texcoord (from a_texcoord)"
                             : ""))});
}

}  // namespace glshot
