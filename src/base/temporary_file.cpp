#include "base/temporary_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

namespace glshot {
namespace {

Path temporaryFolder() {
  const char* chosen = std::getenv("TMPDIR");
  return chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
}

Error cannotWriteTemporary() {
  const std::string cause = std::strerror(errno);
  return environmentFailure({}, "cannot write a temporary file in \"{}\": {}; set TMPDIR to another folder",
                            temporaryFolder().string(), cause);
}

}  // namespace

TemporaryFile::TemporaryFile() {
  std::string name = temporaryFolder() / "glshot-XXXXXX";
  file_ = Descriptor(mkostemp(name.data(), O_CLOEXEC));
  if (!file_) throw cannotWriteTemporary();
  unlink(name.c_str());
}

void TemporaryFile::write(std::string_view bytes) {
  if (!writeAll(file_.get(), bytes)) throw cannotWriteTemporary();
}

Path TemporaryFile::path() const { return fmt::format("/proc/{}/fd/{}", getpid(), file_.get()); }

}  // namespace glshot
