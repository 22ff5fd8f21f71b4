#pragma once

#include <gmock/gmock.h>

#include <cstring>
#include <sstream>

#include "load/load.h"
#include "support/scratch.h"

namespace glshot {

// Scenes in a scratch folder that holds a few shaders and files.
class SceneTest : public testing::Test {
 protected:
  SceneTest() {
    scratch.write("a.frag",
                  "uniform vec4 tint; uniform float gain; uniform sampler2D picture;\n"
                  "void main() { gl_FragColor = tint * gain * texture2D(picture, vec2(0)); }");
    scratch.write("a.vert", "attribute vec4 p, q; void main() { gl_Position = p + q; }");
    scratch.write("a.comp", "#version 310 es\nlayout(local_size_x = 1) in; buffer Data { float v[]; }; void main() {}");
    scratch.write("a.png", "never decoded");
    scratch.write("b.png", "never decoded");
    scratch.write("ten.bin", std::string(10, '\1'));
  }

  Document open(std::string_view text, const Overrides& overrides = {}) const {
    files = {};
    return {{scratch.write("s.json", text)}, overrides, files};
  }

  Scene load(std::string_view text, const Overrides& overrides = {}) const {
    return open(text, overrides).scene(0, files);
  }

  // The first line of each error, without the excerpts.
  template <typename Action>
  static std::string headlinesOf(const Action& action) {
    std::istringstream text(errorOf(action));
    std::string headlines;
    for (std::string line; std::getline(text, line);) {
      if (!line.starts_with("  ")) headlines += (headlines.empty() ? "" : "\n") + line;
    }
    return headlines;
  }

  std::string refusalOf(std::string_view text, const Overrides& overrides = {}) const {
    return headlinesOf([&] { load(text, overrides); });
  }

  Scratch scratch;
  mutable InputFiles files;  // of the latest document
};

template <typename Number>
std::vector<Number> numbersIn(const SharedBytes& bytes) {
  std::vector<Number> numbers(bytes->size() / sizeof(Number));
  std::memcpy(numbers.data(), bytes->data(), numbers.size() * sizeof(Number));
  return numbers;
}

inline std::vector<double> uniformOf(const Draw& draw, const std::string& name, double seconds = 0) {
  return std::get<Animated>(draw.uniforms.at(name)->content).at(seconds);
}

}  // namespace glshot
