/* ending.c: the requests with which a process starts its entry, returns, exits or crashes. */
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>

#include "runtime/calls.h"
#include "runtime/failures.h"

DeviceStatus serve_which_entry(Session *session, const uint64_t *arguments)
{
    return call_result(session, arguments[0], &session->order, sizeof session->order);
}

DeviceStatus serve_entry_returned(Session *session, const uint64_t *arguments)
{
    session->outcome.value = (int)arguments[1];
    failure_end(session, arguments[0] ? SESSION_RETURNED : SESSION_NO_ENTRY);
    return DEVICE_OK;
}

DeviceStatus serve_exiting(Session *session, const uint64_t *arguments)
{
    (void)arguments;
    session->outcome.site = failure_site(session);
    return DEVICE_OK;
}

DeviceStatus serve_unsupported(Session *session, const uint64_t *arguments)
{
    char *name = channel_fetch_name(&session->channel, arguments[0], arguments[1]);
    if (!name)
        return CALL_LOST;
    DeviceStatus status =
        failure_stop(session, FINDING_UNSUPPORTED, "labcheck's runtime lacks %.120s.", name);
    free(name);
    return status;
}

static void describe_bad_address(const Session *session, uint64_t address, Text *out)
{
    enum { NULL_PAGE_BYTES = 65536 };
    const Region *region = regions_find(&session->regions, address);
    const Region *freed = regions_find_removed(&session->regions, address);
    const Region *overrun = regions_overrun(&session->regions, address);
    if (region && !region_is_on_host(region))
        text_addf(out,
                  "followed a device pointer, to byte %" PRIu64 " of a %s of %zu bytes. "
                  "The CPU cannot read or write device memory.",
                  address - region->address, region_noun(region), region->bytes);
    else if (freed)
        text_addf(out, "followed a pointer into a %s that was freed.", region_noun(freed));
    else if (overrun)
        text_addf(out, "touched byte %" PRIu64 " of a %s of %zu bytes.", address - overrun->address,
                  region_noun(overrun), overrun->bytes);
    else if (address < NULL_PAGE_BYTES)
        text_add(out, "followed a null or uninitialised pointer.");
    else
        text_add(out, "touched memory that the program does not own: a wrong pointer, an index far "
                      "out of range, or a stack that has overflowed.");
}

static void describe_crash(const Session *session, int signal, uint64_t address, Text *out)
{
    switch (signal) {
    case SIGSEGV:
    case SIGBUS: describe_bad_address(session, address, out); break;
    case SIGFPE: text_add(out, "divided an integer by zero."); break;
    case SIGABRT:
        text_add(out, "aborted: an assert failed, an exception was not caught, or the heap is "
                      "damaged. Its output says which.");
        break;
    default: text_add(out, "ran into a trap, or off the end of a function."); break;
    }
}

DeviceStatus serve_crashed(Session *session, const uint64_t *arguments)
{
    if (arguments[2])
        text_addf(&session->crash, "A host pointer or a size given to %s is wrong: the call ",
                  call_name(arguments[2]));
    else
        text_add(&session->crash, "The host code ");
    describe_crash(session, (int)arguments[0], arguments[1], &session->crash);
    return DEVICE_OK;
}
