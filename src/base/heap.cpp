#include "base/heap.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>

#include "base/limits.h"

namespace glshot {
namespace {

size_t residentBytes() {
  size_t allPages = 0;
  size_t residentPages = 0;
  std::ifstream("/proc/self/statm") >> allPages >> residentPages;
  return residentPages * getpagesize();
}

}  // namespace

void tuneHeap() {
  mallopt(M_TOP_PAD, 32 * limits::kMebibyte);
  mallopt(M_MMAP_THRESHOLD, 32 * limits::kMebibyte);
}

void trimHeapIfGrown() {
  constexpr size_t kMostGrowth = 256 * limits::kMebibyte;
  static size_t afterLastTrim = 0;
  if (residentBytes() <= afterLastTrim + kMostGrowth) return;
  malloc_trim(0);
  afterLastTrim = residentBytes();
}

void preferHugePagesOnThisThread() {
  // The advice stays with the addresses, which malloc hands out next.
  constexpr size_t kBytes = 30 * limits::kMebibyte;
  void* ahead = std::aligned_alloc(getpagesize(), kBytes);
  madvise(ahead, kBytes, MADV_HUGEPAGE);
  std::free(ahead);
}

}  // namespace glshot
