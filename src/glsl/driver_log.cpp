#include <algorithm>
#include <charconv>
#include <optional>

#include "base/text.h"
#include "glsl/passes/rewrite.h"
#include "glsl/program.h"
#include "glsl/source/includes.h"

// From the driver's logs back to the user's lines.
namespace glshot {
namespace {

using glsl::split;

// Later errors mostly follow from the first ones.
constexpr size_t kMostErrors = 10;

struct LogEntry {
  int line = 0;  // from 1, in the driver's text
  std::string message;
};

bool holds(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

std::string_view trimmed(std::string_view text, std::string_view unwanted = " \r") {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(unwanted)));
  return text.substr(0, text.find_last_not_of(" \r") + 1);
}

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

std::string_view stageName(Stage stage) {
  return stage == Stage::Vertex ? "vertex" : stage == Stage::Fragment ? "fragment" : "compute";
}

std::string withAdvice(const ShaderSource& source, const std::string& message) {
  const bool wantsVersion300 = holds(message, "GLSL ES 3.00") || holds(message, "function with name 'texture'") ||
                               holds(message, "only valid for function parameters in GLSL ES 1.00");
  if (source.declared.version == 100 && wantsVersion300) {
    return message + "; this shader is GLSL ES 1.00, so start it with \"#version 300 es\"";
  }
  if (source.declared.version >= 300 && holds(message, "`gl_FragColor' undeclared")) {
    return message + "; from #version 300 es on, declare \"out vec4 color;\" and write that";
  }
  if (source.declared.version >= 300 && holds(message, "function with name 'texture2D'")) {
    return message + "; from #version 300 es on, it is called \"texture\"";
  }
  return message;
}

// Negative in the lines that glshot puts before the user's.
LineOrigin originOf(const PreparedStage& stage, size_t driverLine) {
  const int index = driverLine - 1 < stage.sourceLines.size() ? stage.sourceLines[driverLine - 1] : -1;
  return index < 0 ? LineOrigin() : stage.source->map.lines[index];
}

// The user's last line, if the driver's comes after it.
std::optional<LineOrigin> lastLineBefore(const PreparedStage& stage, size_t driverLine) {
  for (size_t line = stage.sourceLines.size(); line > 0; --line) {
    const LineOrigin origin = originOf(stage, line);
    if (origin.inclusion >= 0) return line < driverLine ? std::optional(origin) : std::nullopt;
  }
  return std::nullopt;
}

// Where the user first wrote the name that a message quotes, as in "`v'" or "`float f(float)'".
std::optional<LineOrigin> originOfQuotedName(const ShaderSource& source, std::string_view message) {
  std::string_view name = textAfter(message, "`").value_or("");
  name = name.substr(0, name.find_first_of("('"));
  name.remove_prefix(name.rfind(' ') + 1);
  for (const glsl::Token* use : source.syntax->code.uses(name)) {
    const LineOrigin origin = source.map.originOf(use->text, source.syntax->text);
    if (origin.inclusion >= 0 && !source.isStock) return origin;
  }
  return std::nullopt;
}

Error errorAtQuotedName(const ShaderSource& source, const std::string& message) {
  const std::optional<LineOrigin> origin = originOfQuotedName(source, message);
  return origin ? Error({source.map.errorAt(*origin, message)}) : badInput(source.where, "{}", message);
}

Error describe(const PreparedStage& stage, const LogEntry& entry) {
  const ShaderSource& source = *stage.source;
  if (const auto number = textAfter(entry.message, glsl::kMistakeMarker)) {
    if (const size_t index = leadingNumber(*number); index < source.mistakes.size()) {
      const Mistake& mistake = source.mistakes[index];
      return Error({source.map.errorAt(mistake.origin, mistake.message, mistake.culprit)});
    }
  }
  const std::string message = withAdvice(source, userName(entry.message));
  if (holds(message, "no function with name 'main'")) {
    return badInput(source.where, "the shader has no main function that the preprocessor keeps");
  }
  if (entry.line == 0) return errorAtQuotedName(source, message);
  if (const auto last = lastLineBefore(stage, entry.line)) {
    const bool isUnfinished = holds(message, "syntax error");
    return Error({source.map.errorAt(
        originOfQuotedName(source, message).value_or(*last),
        isUnfinished ? "syntax error, unexpected end of file; is a \"}\" or \";\" missing?" : message)});
  }
  const LineOrigin origin = originOf(stage, entry.line);
  if (origin.inclusion < 0) {
    const std::vector<std::string_view> lines = split(stage.text, '\n');
    const size_t index = entry.line - 1;
    return badInput(source.where, "{}\n  in a line that glshot adds: {}", message,
                    index < lines.size() ? userName(lines[index]) : "");
  }
  if (const auto name = textAfter(message, glsl::kMissingExtensionMarker)) {
    Diagnostic lack = source.map.errorAt(origin, fmt::format("the driver lacks the extension {}", *name));
    lack.status = Status::Environment;
    return Error({lack});
  }
  return Error({source.map.errorAt(origin, message)});
}

// The driver's lines that are not warnings, on one line.
std::string summary(std::string_view log) {
  std::vector<std::string> messages;
  for (std::string_view line : split(log, '\n')) {
    if (line.starts_with("error:")) line.remove_prefix(std::string_view("error:").size());
    line = trimmed(line, " .\r");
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
    const Diagnostic error = describe(stage, *entry).diagnostics().front();
    if (std::ranges::find(errors, error) == errors.end()) errors.push_back(error);
    lastLine = entry->line;
    listsCandidates = entry->message.ends_with("candidates are:");
  }
  if (!errors.empty()) return Error(errors);
  return badInput(stage.source->where, "the {} shader does not compile: {}", stageName(stage.stage),
                  summary(driverLog));
}

Error linkError(const PreparedProgram& program, std::string_view driverLog) {
  const ShaderSource& first = *program.stages.front().source;
  const ShaderSource& last = *program.stages.back().source;
  const std::string reason = summary(driverLog);
  if (program.stages.size() == 1) return errorAtQuotedName(last, "cannot link the compute shader: " + reason);

  const auto name = [](const ShaderSource& source, std::string_view stage) {
    return source.isStock ? fmt::format("the built-in {} shader", stage)
                          : fmt::format("the {} shader ({})", stage, source.where.describe());
  };
  const bool lacksInput = first.isStock && (holds(reason, "input") || holds(reason, "varying"));
  const bool isInVertexStage = last.isStock || (!originOfQuotedName(last, reason) && originOfQuotedName(first, reason));
  return errorAtQuotedName(
      isInVertexStage ? first : last,
      fmt::format("cannot link {} with {}: {}{}", name(first, "vertex"), name(last, "fragment"), reason,
                  lacksInput ? "; without a vertex shader there is only v_texcoord, and with geometry v_position, "
                               "v_color, v_normal (from a_normal) and v_texcoord (from a_texcoord)"
                             : ""));
}

}  // namespace glshot
