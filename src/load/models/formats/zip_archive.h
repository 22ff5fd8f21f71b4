#pragma once

#include <map>
#include <string>

#include "load/models/model_file.h"

namespace glshot {

// A model file that is a zip archive. Debian 12's minizip cannot read Zip64, which many programs write whatever the
// size, and its other libraries load OpenSSL, which would slow every start.
class ZipArchive {
 public:
  explicit ZipArchive(ModelFile& file);

  // Letter case and a leading "/" do not count.
  std::string read(std::string_view name);

 private:
  struct Entry {
    uint64_t bytes = 0;
    uint64_t packedBytes = 0;
    uint64_t offset = 0;  // of its own header
    bool isDeflated = false;
    uint32_t checksum = 0;
  };

  // Returns where the next one starts.
  uint64_t readEntry(uint64_t at);
  // Both are bad input past the end of the file.
  [[nodiscard]] std::string_view slice(uint64_t at, uint64_t length) const;
  [[nodiscard]] uint64_t number(uint64_t at, size_t width) const;

  ModelFile& file_;
  std::map<std::string, Entry> entries_;
};

}  // namespace glshot
