#include "load/json/syntax.h"

#include <array>
#include <cctype>
#include <charconv>

namespace glshot {
namespace {

struct Slip {
  std::string_view start;
  std::string_view message;
};

constexpr std::string_view kCurlyQuotes = "curly quotes are not JSON; use straight ones (\")";
constexpr std::string_view kNotFinite = "JSON has no NaN or infinity";

// Text that no JSON value starts with.
constexpr auto kStrayText = std::to_array<Slip>({
    {"\u201C", kCurlyQuotes},
    {"\u201D", kCurlyQuotes},
    {"\u201E", kCurlyQuotes},
    {"\u2018", kCurlyQuotes},
    {"\u2019", kCurlyQuotes},
    {"'", "single quotes are not JSON; use double ones (\")"},
    {"\u00A0", "a no-break space (U+00A0) is not JSON; use an ordinary space"},
    {"\u3000", "a full-width space (U+3000) is not JSON; use an ordinary space"},
    {"\u200B", "there is an invisible character (U+200B) here; delete it"},
    {"\uFEFF", "there is an invisible character (U+FEFF) here; delete it"},
    {"\uFF0C", "a full-width comma is not JSON; use \",\""},
    {"\uFF1A", "a full-width colon is not JSON; use \":\""},
    {"\u2212", "a typographic minus is not JSON; use \"-\""},
    {"\u2013", "a dash is not JSON; use \"-\""},
    {"/*", "this comment is never closed"},
    {"#", "a comment starts with //, and a colour needs quotes"},
    {"<<<<<<<", "this is the marker of a merge conflict; resolve the conflict"},
    {"```", "this is a Markdown code fence; delete it, and the one at the end"},
    {"NaN", kNotFinite},
    {"Infinity", kNotFinite},
    {"-Infinity", kNotFinite},
    {"True", "write true in lower case"},
    {"False", "write false in lower case"},
    {"None", "write null for no value"},
});

// By words in the parser's message.
constexpr auto kBadStrings = std::to_array<Slip>({
    {"after backslash", R"(a backslash must be doubled in JSON; in a path, write / or \\)"},
    {"must be followed by 4 hex digits", R"(a backslash must be doubled in JSON; in a path, write / or \\)"},
    {"ill-formed UTF-8", "this string is not UTF-8; save the file as UTF-8"},
    {"U+0009", R"(a string cannot hold a tab; write \t or spaces)"},
    {"U+000", "this string has no closing quote (\") on its line"},
    {"missing closing quote", "this string has no closing quote (\") on its line"},
    {"invalid string", "this string holds a control character or a broken escape"},
});

bool isUtf16(std::string_view text) {
  return text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") ||
         (text.size() > 3 && ((text[0] == 0 && text[2] == 0) || (text[1] == 0 && text[3] == 0)));
}

Error explainString(const SyntaxFailure& failure, const JsonToken& string) {
  const std::string_view read = std::string_view(failure.file->text).substr(0, failure.stoppedAt).substr(string.start);
  const auto slip = std::ranges::find_if(
      kBadStrings, [&](const Slip& bad) { return failure.parserMessage.find(bad.start) != std::string_view::npos; });
  if (const size_t curly = read.find("\u201D"); curly != std::string_view::npos) {
    return badInput({failure.file, string.start + curly}, "{}", kCurlyQuotes);
  }
  return badInput({failure.file, string.start}, "{}", slip == kBadStrings.end() ? "broken string" : slip->message);
}

// The next token has the right punctuation before it, and is itself at fault.
Error explainToken(const SyntaxFailure& failure, const JsonToken& token, bool wantsKey) {
  const Location where{failure.file, token.start};
  const std::string_view word = token.in(failure.file->text).substr(0, 40);
  if (token.first == '"') return explainString(failure, token);
  if (std::isalpha(static_cast<unsigned char>(token.first)) != 0) {
    return badInput(where, "{} needs double quotes: \"{}\"", wantsKey ? "a key" : "a string", word);
  }
  if (wantsKey) return badInput(where, "expected a key in double quotes");
  if (failure.parserMessage.find("number overflow") != std::string_view::npos) {
    return badInput(where, "the number {} is too large", word);
  }
  if (token.isNumber() || token.first == '.' || token.first == '+') {
    return badInput(where, "{} is not a JSON number; write numbers like 0.5, -2 or 1e3", word);
  }
  return badInput(where, "expected a value");
}

// Where the parser took the last token to end. That is short of its last letter in 1.0f, 007 or trueish.
size_t acceptedEnd(const JsonToken& token, std::string_view text) {
  const std::string_view word = token.in(text);
  if (token.first == 't' || token.first == 'n') return token.start + 4;
  if (token.first == 'f') return token.start + 5;
  if (!token.isNumber()) return token.end;
  const size_t sign = token.first == '-' ? 1 : 0;
  if (word.substr(sign).starts_with('0') && word.find_first_of(".eE") != sign + 1) return token.start + sign + 1;
  double number = 0;
  return std::from_chars(word.begin(), word.end(), number).ptr - text.data();
}

}  // namespace

void refuseNulBytes(const std::shared_ptr<const TextFile>& file) {
  if (isUtf16(file->text)) throw badInput({file}, "this file is UTF-16; save it as UTF-8");
  const size_t nul = file->text.find('\0');
  if (nul != std::string::npos) throw badInput({file, nul}, "there is a NUL byte here; save the file as UTF-8 text");
}

Error explainSyntax(const SyntaxFailure& failure) {
  const std::string_view text = failure.file->text;
  const auto at = [&](size_t offset) { return Location{failure.file, offset}; };

  const size_t gap = skipJsonBlanks(text, acceptedEnd(failure.lastGood, text));
  const JsonToken next = nextJsonToken(text, gap);
  for (const Slip& stray : kStrayText) {
    if (text.substr(next.start).starts_with(stray.start)) return badInput(at(next.start), "{}", stray.message);
  }
  if (gap < failure.lastGood.end) return explainToken(failure, failure.lastGood, false);
  if (!failure.openBracket) {
    if (failure.lastGood.end > 0) return badInput(at(gap), "there is more text after the end of the JSON value");
    if (next.first == '\0') return badInput({failure.file}, "there is no JSON here; a scene is an object, {{...}}");
    return badInput(at(gap), "this is not JSON; a scene is an object, {{...}}");
  }

  const char opener = text[*failure.openBracket];
  const char closer = opener == '[' ? ']' : '}';
  if (next.first == '\0') {
    return badInput(at(*failure.openBracket), "this \"{}\" is never closed; the text ends before its \"{}\"", opener,
                    closer);
  }
  if (failure.afterKey) {
    return text[gap] == ':' ? explainToken(failure, next, false) : badInput(at(gap), "expected \":\" after the key");
  }
  if (next.first == closer && text[gap] == ',') {
    return badInput(at(gap), "a trailing comma is not JSON; remove the comma before \"{}\"", closer);
  }
  if (next.first == ']' || next.first == '}') {
    return badInput(at(next.start), "expected \"{}\" to close the \"{}\" on line {}", closer, opener,
                    at(*failure.openBracket).line());
  }
  const bool isFirst = failure.lastGood.start == *failure.openBracket;
  if (isFirst && gap != next.start) return badInput(at(gap), "unexpected \"{}\"", text[gap]);
  if (!isFirst && text[gap] != ',') {
    return badInput(at(failure.lastGood.end), "a comma or \"{}\" is missing here", closer);
  }
  return explainToken(failure, next, opener == '{');
}

}  // namespace glshot
