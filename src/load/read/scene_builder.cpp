#include "load/read/scene_builder.h"

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"

namespace glshot {
namespace {

size_t lookUp(const NameIndex& index, const Json& name, std::string_view noun) {
  if (!name.isString()) throw wrongValue(name, fmt::format("a {}'s name", noun));
  if (const auto found = index.find(name.text); found != index.end()) {
    const std::optional<size_t>& position = found->second;
    if (!position) throw Abandoned();
    return *position;
  }
  std::vector<std::string> known;
  for (const auto& entry : index) known.push_back(entry.first);
  throw badInput(
      name.where(), "unknown {} \"{}\"{}", noun, name.text,
      known.empty() ? fmt::format("; define it in the scene's \"{}s\"", noun) : suggestion(name.text, known));
}

}  // namespace

SharedBytes SceneBuilder::binaryFile(const Json& value) {
  const Path path = readPath(value);
  return binaries.get(path, [&]() -> SharedBytes {
    std::string bytes = files.read(path, limits::kBufferBytes, value.where());
    if (bytes.empty()) throw badInput(value.where(), "\"{}\" is empty", path.string());
    return std::make_shared<std::string>(std::move(bytes));
  });
}

size_t SceneBuilder::target(const Json& name) const { return lookUp(targets, name, "target"); }

size_t SceneBuilder::buffer(const Json& name) const { return lookUp(buffers, name, "buffer"); }

}  // namespace glshot
