#pragma once

#include <map>
#include <span>
#include <string_view>

#include "load/read/image_replacer.h"

namespace glshot {

// The keys in force at one level of a scene: objects laid over one another, the later winning. It points into them.
class Settings {
 public:
  struct Entry {
    const Json* value = nullptr;
    int layer = 0;  // later layers have higher numbers
  };
  using Names = std::map<std::string_view, Entry>;

  // Lays all of an object over these settings, as a file does over the one that it extends. With `replacer`, its
  // textures go through that.
  void lay(const Json& object, ErrorList& mistakes, ImageReplacer* replacer = nullptr);
  // Lays one key without checking it.
  void layMember(const Json& member, ImageReplacer* replacer);
  // The settings of a pass or a draw inside this level.
  [[nodiscard]] Settings nested(const Json& object, ErrorList& mistakes) const;

  // Null where the key is not given.
  [[nodiscard]] const Json* find(std::string_view key) const { return entry(key).value; }
  [[nodiscard]] Entry entry(std::string_view key) const;
  [[nodiscard]] std::vector<const Json*> findEach(std::span<const std::string_view> keys) const;
  // As find, but not what was inherited.
  [[nodiscard]] const Json* findOwn(std::string_view key) const;
  [[nodiscard]] bool isOwn(const Entry& entry) const { return entry.layer >= firstOwnLayer_; }

  // Of a key that merges by name.
  [[nodiscard]] const Names& names(std::string_view key) const;
  [[nodiscard]] const Json* find(std::string_view key, std::string_view name) const;

 private:
  Names values_;
  std::map<std::string_view, Names> merged_;
  int layer_ = 0;
  int firstOwnLayer_ = 0;
};

}  // namespace glshot
