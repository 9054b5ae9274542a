/* places.h: names threads and addresses for a person to read. */
#ifndef SIM_MEMORY_PLACES_H
#define SIM_MEMORY_PLACES_H
#include "sim/machine.h"

typedef struct {
    char text[320];
} Phrase;

Phrase phrase(const char *format, ...) PRINTF_LIKE(1);
Dim3 dim3_unflatten(uint64_t index, Dim3 size);

Phrase name_of_block(const Sim *sim, Dim3 index);       /* "(0,3)" */
Phrase name_of_thread(const Sim *sim, unsigned thread); /* "thread (5,1)" */
Phrase name_of_lane(const Sim *sim, unsigned lane);     /* "thread (5,1) of block (0,3)" */

Phrase name_of_variable(const PtxVariable *variable); /* "`tile`" */
Phrase name_of_allocation(const Sim *sim, const Allocation *allocation);
bool history_of(const Sim *sim, const Allocation *allocation, SimHistory *history);

/* Each says what lies at the place, or how it is out of bounds. */
Phrase place_of_byte(const Sim *sim, uint64_t address); /* within bounds */
Phrase place_in_allocation(const Sim *sim, const Allocation *allocation, int64_t offset);
Phrase place_in_heap(const Sim *sim, uint64_t address);
Phrase place_in_shared(const Sim *sim, int64_t offset);
Phrase place_near_window(const Sim *sim, uint32_t address);

/* causes.c: a hint that fits the evidence about this stray global access; empty if none does. */
Phrase cause_of_overrun(const Sim *sim, const Site *site, unsigned lane, uint64_t address);

#endif
