#pragma once

// A short run spends a quarter of its time on page faults, most of them in the driver's use of malloc.
namespace glshot {

// Has malloc grow its heaps in large steps and keep what is freed. Call it before any thread starts.
void tuneHeap();

// Gives freed memory back to the system once the process has grown by much since the last time. Large textures leave
// holes in the heaps of several threads, which would otherwise add up. Call it between jobs, from one thread.
void trimHeapIfGrown();

// Asks for huge pages under the next megabytes that this thread allocates.
void preferHugePagesOnThisThread();

}  // namespace glshot
