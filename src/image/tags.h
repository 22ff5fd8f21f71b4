#pragma once

#include <map>
#include <string>

#include "base/location.h"

// Short UTF-8 notes stored inside a file, where other programs pass over them.
namespace glshot {

using Tags = std::map<std::string, std::string>;

// One iTXt chunk a tag.
std::string pngTagChunks(const Tags& tags);

// The tags in one piece, or nothing if there are none: the comment at the start of a JPEG.
std::string tagBlock(const Tags& tags);

// The same with the checksum of all that comes before it. It ends every format but PNG, which has checksums of its own.
std::string closingTagBlock(Tags tags, uint32_t checksum);

// In a WebP, that block is the end of a chunk. This is the rest of it.
std::string webpTagChunkStart(const Tags& tags);

// Empty for a file that is missing or another tool's.
Tags readTags(const Path& path);

// Whether a file that has tags is still as it was written, to its last byte.
bool isIntact(const Path& path);

}  // namespace glshot
