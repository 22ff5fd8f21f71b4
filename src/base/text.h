#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace glshot {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

std::string lowerCase(std::string_view text);

// Without the blanks and line ends around it.
std::string_view trimmed(std::string_view text);

std::string join(std::span<const std::string> parts, std::string_view separator);

// A separator at the very end starts no empty part.
std::vector<std::string_view> split(std::string_view text, char separator);

// As one word of a POSIX shell command that is shown to the user.
std::string shellQuoted(std::string_view word);

// So that a command does not take the path for an option.
std::string notAnOption(std::string_view path);

// "1 frame", "2 frames".
std::string counted(size_t count, std::string_view noun);

// Whether it starts as a name in a shader does, and so is no number.
bool looksLikeName(std::string_view text);

// All of `text` as a finite number, in any locale. People type .5, +1 and 2., which JSON does not take.
std::optional<double> typedNumber(std::string_view text);

// 30, 29.97 or 30000/1001, if that is above 0.
std::optional<double> typedRate(std::string_view text);

// The known name that `unknown` is most likely a slip for: one that it starts or that starts it, or one with about a
// mistake in every three letters, and at most `mostMistakes`.
std::optional<std::string> nearestName(std::string_view unknown, std::span<const std::string> known,
                                       size_t mostMistakes = 3);

// The end of a message about an unknown name: `; did you mean "size"?` for the nearestName, else nothing.
std::string didYouMean(std::string_view unknown, std::span<const std::string> known);

// didYouMean when a known name is near, else a list of the known ones if that is short, else nothing.
std::string suggestion(std::string_view unknown, std::span<const std::string> known);

}  // namespace glshot
