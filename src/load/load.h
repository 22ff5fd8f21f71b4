#pragma once

#include <memory>
#include <string>
#include <vector>

#include "load/input.h"
#include "scene/scene.h"

// From any kind of input to a Scene.
namespace glshot {

// An input, parsed once, from which each variant's Scene is made.
class Document {
 public:
  Document(const Input& input, const Overrides& overrides, InputFiles& files);
  Document(Document&&) noexcept;
  Document& operator=(Document&&) noexcept;
  ~Document();

  // What each variant, or each shader of a Shadertoy list, adds to NAME: "_dark_cat". Just "" where there are none.
  [[nodiscard]] const std::vector<std::string>& variants() const;

  // Throws all independent mistakes as one Error. `files` starts as a copy of what the constructor filled.
  [[nodiscard]] Scene scene(size_t variant, InputFiles& files, const DriverMacros& driverMacros = {}) const;

  // Of the keys that changed nothing in any Scene made so far. Ask once every variant has loaded.
  [[nodiscard]] Diagnostics idleKeyWarnings() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace glshot
