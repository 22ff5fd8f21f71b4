// The offsets are those of PKWARE's APPNOTE.TXT, section 4.3.
#include "load/models/formats/zip_archive.h"

#include <zlib.h>

#include <cstring>

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"

namespace glshot {
namespace {

// Returns whether `packed` fills `bytes` exactly.
bool inflateInto(std::string& bytes, std::string_view packed) {
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data())),
                  .avail_in = static_cast<uInt>(packed.size()),
                  .next_out = reinterpret_cast<Bytef*>(bytes.data()),
                  .avail_out = static_cast<uInt>(bytes.size())};
  const bool isWhole = inflateInit2(&stream, -MAX_WBITS) == Z_OK && inflate(&stream, Z_FINISH) == Z_STREAM_END;
  inflateEnd(&stream);
  return isWhole && stream.avail_out == 0;
}

}  // namespace

ZipArchive::ZipArchive(ModelFile& file) : file_(file) {
  constexpr size_t kLocatorBytes = 20;
  const size_t end = file.content->text.rfind("PK\5\6");
  constexpr size_t kEndBytes = 22;
  if (end == std::string::npos || file.content->text.size() - end < kEndBytes)
    throw damagedMesh(file.whole, "it is no whole zip archive");
  const bool isZip64 = end >= kLocatorBytes && slice(end - kLocatorBytes, 4) == "PK\6\7";
  uint64_t at = isZip64 ? number(number(end - kLocatorBytes + 8, 8) + 48, 8) : number(end + 16, 4);
  while (slice(at, 4) == "PK\1\2") at = readEntry(at);
}

uint64_t ZipArchive::readEntry(uint64_t at) {
  Entry entry{number(at + 24, 4), number(at + 20, 4), number(at + 42, 4), number(at + 10, 2) == Z_DEFLATED,
              static_cast<uint32_t>(number(at + 16, 4))};
  const std::string_view name = slice(at + 46, number(at + 28, 2));
  const uint64_t extrasEnd = at + 46 + name.size() + number(at + 30, 2);
  for (uint64_t extra = at + 46 + name.size(); extra + 4 <= extrasEnd; extra += 4 + number(extra + 2, 2)) {
    if (number(extra, 2) != 1) continue;
    // Zip64 keeps here each of the three whose own place is full.
    uint64_t next = extra + 4;
    for (uint64_t* field : {&entry.bytes, &entry.packedBytes, &entry.offset}) {
      if (*field == UINT32_MAX) *field = number(std::exchange(next, next + 8), 8);
    }
  }
  entries_[lowerCase(name)] = entry;
  return extrasEnd + number(at + 32, 2);
}

std::string ZipArchive::read(std::string_view name) {
  if (name.starts_with('/')) name.remove_prefix(1);
  const auto found = entries_.find(lowerCase(name));
  if (found == entries_.end()) throw damagedMesh(file_.whole, fmt::format("it holds no \"{}\"", name));
  const Entry& entry = found->second;
  requireSize(file_.path / name, entry.bytes, limits::kMeshFileBytes, file_.whole);
  file_.countUnpacked(entry.bytes);
  const std::string_view packed =
      slice(entry.offset + 30 + number(entry.offset + 26, 2) + number(entry.offset + 28, 2), entry.packedBytes);
  std::string bytes = entry.isDeflated ? std::string(entry.bytes, '\0') : std::string(packed);
  if ((entry.isDeflated && !inflateInto(bytes, packed)) ||
      crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()) != entry.checksum) {
    throw damagedMesh(file_.whole, fmt::format("\"{}\" cannot be unpacked", name));
  }
  return bytes;
}

std::string_view ZipArchive::slice(uint64_t at, uint64_t length) const {
  const std::string_view bytes = file_.content->text;
  if (at > bytes.size() || length > bytes.size() - at) throw damagedMesh(file_.whole, "it is no whole zip archive");
  return bytes.substr(at, length);
}

uint64_t ZipArchive::number(uint64_t at, size_t width) const {
  uint64_t value = 0;
  std::memcpy(&value, slice(at, width).data(), width);
  return value;
}

}  // namespace glshot
