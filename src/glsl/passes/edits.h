#pragma once

#include <fmt/format.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "glsl/syntax/tree.h"

namespace glshot::glsl {

// Text for the driver, and for each of its lines the line of the LineMap that it came from.
struct DriverText {
  std::string text;
  std::vector<uint32_t> lines;
};

// Changes to a shader's tokens, gathered from every pass and made when it is printed.
//
// Formatting a Span quotes it. The quote is printed as those tokens with all their own edits, whichever pass makes them
// and whenever, so passes compose:
//
//   edits.replace(division.span, fmt::format("divide({}, {})", division.operand(0).span, division.operand(1).span));
//
// Any two spans that are edited must nest or lie apart, as those of the tree do.
class Edits {
 public:
  explicit Edits(const Tree& tree) : tree_(tree), tokens_(tree.source.tokens.size()) {}

  // Another spelling for one token, with no quotes in it. The last one counts.
  void respell(uint32_t token, std::string_view text);
  // Once for each span. Where `text` quotes that same span, it means what the span was before this.
  void replace(Span span, std::string text);
  void erase(Span span) { replace(span, ""); }
  // Goes around the span's replacement and its earlier wraps.
  void wrap(Span span, std::string_view before, std::string_view after);
  void insertBefore(Span span, std::string_view text) { wrap(span, text, ""); }
  void insertAfter(Span span, std::string_view text) { wrap(span, "", text); }

  // The whole shader, between two texts of glshot's own, which may hold quotes too.
  [[nodiscard]] DriverText print(std::string_view before, std::string_view after) const;

 private:
  class Printer;

  struct Edit {
    std::string before;
    std::optional<std::string> replacement;
    std::string after;
  };
  struct OuterFirst {
    bool operator()(const Span& one, const Span& other) const {
      return one.first != other.first ? one.first < other.first : one.end > other.end;
    }
  };
  struct TokenEdit {
    uint32_t spelling = 0;  // where it starts in spellings_; 0 for the token's own
    uint32_t length = 0;
    bool startsEdit = false;
  };

  Edit& editOf(Span span);

  const Tree& tree_;
  std::map<Span, Edit, OuterFirst> edits_;
  std::vector<TokenEdit> tokens_;
  std::string spellings_ = " ";
};

[[noreturn]] void failAsTooLarge(const Tree& tree, uint32_t line);

// No token holds these.
constexpr char kQuoteStart = '\1';
constexpr char kQuoteEnd = '\2';

}  // namespace glshot::glsl

template <>
struct fmt::formatter<glshot::glsl::Span> {
  static constexpr auto parse(format_parse_context& context) { return context.begin(); }
  static auto format(const glshot::glsl::Span& span, format_context& context) {
    return fmt::format_to(context.out(), "{}{},{}{}", glshot::glsl::kQuoteStart, span.first, span.end,
                          glshot::glsl::kQuoteEnd);
  }
};
