/* kernel_heap.h: malloc and free in a kernel, and so new and delete.
 *
 * Each malloc gives an allocation of its own, so it is checked as one from cudaMalloc is. No
 * address is ever given out twice, and every malloc stays on record. So a stale pointer is always
 * caught, and its message names the line of the malloc and that of the free. */
#ifndef SIM_MEMORY_KERNEL_HEAP_H
#define SIM_MEMORY_KERNEL_HEAP_H
#include "sim/memory/places.h"

/* Both act for one lane of the running op. */
uint64_t kernel_heap_allocate(Sim *sim, uint64_t bytes); /* 0: the heap is full */
void kernel_heap_release(Sim *sim, unsigned lane, uint64_t address);

bool kernel_heap_is_near(const Sim *sim, uint64_t address);
/* For such an address: "the malloc on line 7", and "byte 8 of" that, with what is wrong there. */
Phrase kernel_heap_name(const Sim *sim, uint64_t address);
Phrase kernel_heap_place(const Sim *sim, uint64_t address);
/* A hint for a stray access that the heap may explain; else empty. */
Phrase kernel_heap_cause(const Sim *sim, uint64_t address);

#endif
