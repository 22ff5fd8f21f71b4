#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <string>

#include "base/atomic_file.h"
#include "base/error.h"

namespace glshot {

// A temporary folder that is the current one while it lives, so that messages hold short paths.
class Scratch {
 public:
  Scratch() : previous_(std::filesystem::current_path()) {
    std::string pattern = std::filesystem::temp_directory_path() / "glshot-test-XXXXXX";
    folder_ = mkdtemp(pattern.data());
    std::filesystem::current_path(folder_);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::current_path(previous_, ignored);
    std::filesystem::remove_all(folder_, ignored);
  }

  Path write(const Path& name, std::string_view content) const {
    writeFile(folder_ / name, content);
    return name;
  }

 private:
  Path previous_;
  Path folder_;
};

// The text of the Error that `action` must throw.
template <typename Action>
std::string errorOf(Action&& action, Status status = Status::BadInput) {
  try {
    action();
  } catch (const Error& error) {
    EXPECT_EQ(error.status(), status) << error.what();
    return error.what();
  }
  ADD_FAILURE() << "no error was thrown";
  return {};
}

}  // namespace glshot
