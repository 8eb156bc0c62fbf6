//go:build libtorch

package torch

// When glibc's malloc, on which libtorch's tensors lie, gives memory back to the system.

/*
#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>

static void keep_freed(void) {
	mallopt(M_MMAP_THRESHOLD, 32 << 20);
	mallopt(M_TRIM_THRESHOLD, 1 << 30);
	mallopt(M_TOP_PAD, 64 << 20);
}
static void return_freed(void) { malloc_trim(0); }
#else
static void keep_freed(void) {}
static void return_freed(void) {}
#endif
*/
import "C"

// keepFreedMemory spares page faults, since each step frees and takes the same large blocks.
func keepFreedMemory() { C.keep_freed() }

// returnFreedMemory also empties the holes within the heap, which malloc never does by itself.
func returnFreedMemory() { C.return_freed() }
