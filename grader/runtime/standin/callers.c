/* callers.c: finds the return addresses from which the session works out a source line. */
#include <unwind.h>

#include "runtime/standin/standin.h"

/* The linker's mark after the executable's own code. Frames in libraries have no line. */
extern const char code_end[] __asm__("etext");

typedef struct {
    uint64_t *frames;
    int count;
} Trace;

uint64_t standin_code_address(uint64_t address)
{
    return standin_image.e_type == ET_DYN ? address - ADDRESS(&standin_image) : address;
}

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *argument)
{
    Trace *trace = argument;
    int was_interrupted = 0;
    uint64_t address = _Unwind_GetIPInfo(context, &was_interrupted);
    /* A return address lies just past its instruction; make a faulting one look the same. */
    if (address >= ADDRESS(&standin_image) && address < ADDRESS(code_end))
        trace->frames[trace->count++] = standin_code_address(address) + (was_interrupted ? 1 : 0);
    return trace->count < PROTOCOL_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void standin_trace(uint64_t *frames)
{
    Trace trace = {frames, 0};
    _Unwind_Backtrace(add_frame, &trace);
}
