#pragma once

#include <gmock/gmock.h>

#include <array>
#include <cstdio>

#include "glsl/shader.h"
#include "glsl/syntax/tree.h"
#include "support/scratch.h"

// What the tests of glsl/ share.
namespace glshot {

inline SharedShader shaderOf(const std::string& text, Stage stage = Stage::Fragment,
                             const ShaderSettings& settings = {}) {
  InputFiles files;
  return readShader(ShaderText::named(stage == Stage::Vertex ? "a.vert" : "a.frag", text), stage, settings, files);
}

inline std::string spellingOf(const glsl::Tree& tree, glsl::Span span) {
  std::string text;
  for (uint32_t index = span.first; index < span.end; ++index) {
    text.append(text.empty() ? "" : " ").append(tree.token(index).text());
  }
  return text;
}

// After preprocessing, with one space between each two.
inline std::string tokensOf(const SharedShader& shader) {
  return spellingOf(*shader->tree, {0, static_cast<uint32_t>(shader->tree->source.tokens.size() - 1)});
}

inline std::string repeated(std::string_view text, int times) {
  std::string all;
  for (int turn = 0; turn < times; ++turn) all += text;
  return all;
}

// All that Khronos's reference compiler prints, run in the current folder.
inline std::string glslang(const std::string& arguments) {
  const std::unique_ptr<FILE, int (*)(FILE*)> pipe(popen(("glslangValidator " + arguments + " 2>&1").c_str(), "r"),
                                                   pclose);
  std::string output;
  std::array<char, 4096> chunk{};
  while (const size_t count = fread(chunk.data(), 1, chunk.size(), pipe.get())) output.append(chunk.data(), count);
  EXPECT_THAT(output, testing::Not(testing::HasSubstr("glslangValidator: not found")));
  return output;
}

}  // namespace glshot
