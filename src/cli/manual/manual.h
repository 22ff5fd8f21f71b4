#pragma once

#include <span>
#include <sstream>
#include <string>
#include <vector>

#include "cli/command.h"

// Files that the build writes from the definitions that the command line is parsed by, so they cannot drift from it.
namespace glshot {

std::string manPage(std::span<const Command> commands);
std::string bashCompletion(std::span<const Command> commands);
std::string zshCompletion(std::span<const Command> commands);

// "-o" and "--output".
inline std::vector<std::string> spellingsOf(const Option& option) {
  std::vector<std::string> spellings;
  std::istringstream names(option.names);
  for (std::string name; std::getline(names, name, ',');) spellings.push_back(name);
  return spellings;
}

// `text` with a backslash before each character that is in `special`.
inline std::string backslashed(std::string_view text, std::string_view special) {
  std::string result;
  for (const char character : text) {
    if (special.find(character) != std::string_view::npos) result += '\\';
    result += character;
  }
  return result;
}

}  // namespace glshot
