#include "verify/report/accept_command.h"

#include "base/text.h"

namespace glshot {
namespace {

std::string literalPattern(std::string_view path) {
  // Without a slash it would match that name in every sub-folder.
  std::string pattern = path.find('/') == std::string_view::npos ? "./" : "";
  for (const char letter : path) {
    if (letter == '*' || letter == '?' || letter == '[' || letter == '\\') pattern += '\\';
    pattern += letter;
  }
  return pattern;
}

}  // namespace

void appendOption(std::vector<std::string>& words, const std::string& name, const std::string& value) {
  if (value.starts_with('-') && name.starts_with("--")) {
    words.push_back(name + "=" + value);
  } else {
    words.insert(words.end(), {name, value});
  }
}

std::string acceptCommand(const VerifyOptions& options, const Job& job, const Verdict& verdict) {
  const std::string& input = job.folder.empty() ? job.input.path : job.folder;
  std::vector<std::string> words{"glshot", "verify", notAnOption(input)};
  if (!job.folder.empty()) {
    appendOption(words, "--match", literalPattern(Path(job.input.path).lexically_relative(job.folder).string()));
  }
  words.insert(words.end(), options.repeatedWords.begin(), options.repeatedWords.end());
  for (const Path& folder : options.goldenFolders) appendOption(words, "--golden", folder);
  const bool isPlain = verdict.name.find_first_of("*?[\\") == std::string::npos;
  appendOption(words, "--only", isPlain ? verdict.name : literalPattern(verdict.name));
  words.emplace_back("--update");
  for (std::string& word : words) word = shellQuoted(word);
  return join(words, " ");
}

}  // namespace glshot
