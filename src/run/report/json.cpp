#include "run/report/json.h"

#include <nlohmann/json.hpp>

namespace glshot {

std::string jsonString(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string validUtf8(std::string_view text) { return nlohmann::json::parse(jsonString(text)); }

}  // namespace glshot
