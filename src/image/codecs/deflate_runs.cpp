#include "image/codecs/deflate_runs.h"

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "base/vectorised.h"

namespace glshot {
namespace {

constexpr size_t kStep = 8;
constexpr size_t kLongestRun = 256;
constexpr int kEndOfBlock = 256;

uint64_t wordAt(const uint8_t* bytes) {
  uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

// Calls run(length) for zeros that follow a zero, and literals(first) for each other kStep bytes. Returns where the
// few bytes that are left begin.
template <typename Run, typename Literals>
size_t scanSteps(std::span<const uint8_t> in, Run run, Literals literals) {
  size_t at = 0;
  while (at + 2 * kStep <= in.size()) {
    // Shorter runs gain little, and are hard for the CPU to predict.
    if ((wordAt(&in[at]) | wordAt(&in[at + kStep])) != 0 || at == 0 || in[at - 1] != 0) {
      literals(&in[at]);
      at += kStep;
      continue;
    }
    size_t length = 2 * kStep;
    while (length < kLongestRun && at + length + kStep <= in.size() && wordAt(&in[at + length]) == 0) length += kStep;
    run(length);
    at += length;
  }
  return at;
}

// RFC 1951, 3.2.5, for lengths of 11 to 257.
int lengthSymbol(size_t length) {
  const int extraBits = static_cast<int>(std::bit_width(length - 3)) - 3;
  return 257 + 4 * extraBits + static_cast<int>((length - 3) >> extraBits);
}

// ISA-L gives every symbol a code, so a sample of the data is enough.
void makeCodes(std::span<const uint8_t> in, isal_hufftables& codes) {
  constexpr size_t kSampleBytes = 512;
  constexpr size_t kSamples = 32;
  isal_huff_histogram counts;
  std::ranges::fill(counts.lit_len_histogram, 0);
  std::ranges::fill(counts.dist_histogram, 0);
  const auto countRun = [&](size_t length) {
    ++counts.lit_len_histogram[lengthSymbol(length)];
    ++counts.dist_histogram[0];
  };
  const auto countLiterals = [&](const uint8_t* first) {
    for (const uint8_t byte : std::span(first, kStep)) ++counts.lit_len_histogram[byte];
  };
  for (size_t at = 0; at < in.size(); at += std::max(kSampleBytes, in.size() / kSamples + 1)) {
    scanSteps(in.subspan(at, std::min(kSampleBytes, in.size() - at)), countRun, countLiterals);
  }
  isal_create_hufftables(&codes, &counts);
}

struct Bits {
  uint64_t value = 0;
  uint64_t count = 0;

  [[nodiscard]] Bits then(Bits next) const { return {value | next.value << count, count + next.count}; }
};

struct BitWriter {
  uint8_t* out;
  Bits pending;  // fewer than 8

  static constexpr uint64_t kMostAtOnce = 56;
  void put(Bits bits) {
    pending = pending.then(bits);
    std::memcpy(out, &pending.value, sizeof pending.value);
    out += pending.count / 8;
    pending = {pending.value >> (pending.count & ~uint64_t{7}), pending.count % 8};
  }
};

GLSHOT_VECTORISED BitWriter writeSymbols(std::span<const uint8_t> in, const isal_hufftables& codes, BitWriter start) {
  BitWriter writer = start;
  const auto literal = [&](int symbol) { return Bits{codes.lit_table[symbol], codes.lit_table_sizes[symbol]}; };
  const auto unpack = [](uint32_t entry) { return Bits{entry >> 5U, entry & 31U}; };
  const auto putRun = [&](size_t length) {
    writer.put(unpack(codes.len_table[length - 3]).then(unpack(codes.dist_table[0])));
  };
  const auto putLiterals = [&](const uint8_t* first) {
    const auto pair = [&](int at) { return literal(first[at]).then(literal(first[at + 1])); };
    const std::array pairs{pair(0), pair(2), pair(4), pair(6)};
    if (pairs[0].count + pairs[1].count + pairs[2].count + pairs[3].count <= BitWriter::kMostAtOnce) {
      writer.put(pairs[0].then(pairs[1]).then(pairs[2].then(pairs[3])));
    } else {
      for (const Bits& bits : pairs) writer.put(bits);
    }
  };
  for (const uint8_t byte : in.subspan(scanSteps(in, putRun, putLiterals))) writer.put(literal(byte));
  writer.put(literal(kEndOfBlock));
  return writer;
}

}  // namespace

size_t deflateRuns(std::span<const uint8_t> in, uint8_t* out) {
  isal_hufftables codes;
  makeCodes(in, codes);
  const uint32_t wholeBytes = codes.deflate_hdr_count;
  std::copy_n(codes.deflate_hdr, wholeBytes, out);
  out[0] &= ~1U;  // ISA-L's header is that of a last block
  BitWriter writer =
      writeSymbols(in, codes, {out + wholeBytes, {codes.deflate_hdr[wholeBytes], codes.deflate_hdr_extra_bits}});
  // An empty stored block ends on a whole byte.
  writer.put({0, 3});
  writer.put({0, (8 - writer.pending.count) % 8});
  writer.put({0xFFFF0000, 32});
  return writer.out - out;
}

}  // namespace glshot
