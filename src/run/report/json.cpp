#include "run/report/json.h"

#include <nlohmann/json.hpp>

#include "base/limits.h"

namespace glshot {

std::string jsonString(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string validUtf8(std::string_view text) { return nlohmann::json::parse(jsonString(text)); }

std::string pictureKeysOfJob(const std::string& line) {
  // As a tree, a large inline scene would take many times its size.
  if (line.empty() || line.size() > limits::kMebibyte) return line;
  nlohmann::json job = nlohmann::json::parse(line, nullptr, /*allow_exceptions=*/false, /*ignore_comments=*/true);
  if (!job.is_object()) return line;
  job.erase("id");
  job.erase("output");
  if (!job["scene"].is_object()) job.erase("scene");
  return job.empty() ? "" : job.dump();
}

}  // namespace glshot
