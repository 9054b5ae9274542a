/* variables.c: __device__, __constant__ and __managed__ variables, as the host names them. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "ptx/link.h"
#include "ptx/module.h"
#include "runtime/calls.h"
#include "runtime/failures.h"
#include "runtime/mirror.h"

static const PtxSymbol *symbols_of(const Session *session, size_t *count)
{
    return ptx_symbols(session->options.program->module, count);
}

static bool find_symbol(const Session *session, const char *name, size_t *index)
{
    size_t count;
    const PtxSymbol *symbols = symbols_of(session, &count);
    for (*index = 0; *index < count && strcmp(symbols[*index].name, name) != 0;)
        ++*index;
    return *index < count;
}

/* The index of the symbol that a registration names. A variable that the compiler has dropped has
 * none, which is no fault until it is used. */
static bool find_named(Session *session, const uint64_t *arguments, size_t *index)
{
    char *name = channel_fetch_name(&session->channel, arguments[0], arguments[1]);
    if (!name)
        return false;
    char *changed = ptx_name_in_unit(name, arguments[3]);
    bool is_found = find_symbol(session, changed, index) || find_symbol(session, name, index);
    free(changed);
    free(name);
    return is_found;
}

static bool find_registered(const Session *session, uint64_t host_address, size_t *index)
{
    size_t count;
    symbols_of(session, &count);
    for (*index = 0; *index < count; ++*index)
        if (host_address && session->host_variables[*index] == host_address)
            return true;
    return false;
}

/* Lists the variable as a region, if it is not one yet. */
static DeviceStatus locate(Session *session, size_t index, RegionKind kind, Region *variable)
{
    size_t count;
    Device *device = session->options.device;
    *variable = (Region){.kind = kind, .is_mirrored = kind == REGION_MANAGED_VARIABLE};
    DeviceStatus status = device->ops->find_symbol(device, symbols_of(session, &count)[index].name,
                                                   &variable->twin, &variable->bytes);
    variable->address = variable->twin;
    if (status == DEVICE_OK && variable->bytes > 0 &&
        !regions_find(&session->regions, variable->address))
        regions_add(&session->regions, *variable);
    return failure_from_device(session, status);
}

DeviceStatus serve_register_variable(Session *session, const uint64_t *arguments)
{
    size_t index;
    if (find_named(session, arguments, &index))
        session->host_variables[index] = arguments[2];
    return DEVICE_OK;
}

/* An entry's kernels may use the variable like any other; only its host code may not. */
DeviceStatus serve_register_managed(Session *session, const uint64_t *arguments)
{
    size_t index;
    Region variable;
    if (session->is_lab || !find_named(session, arguments, &index))
        return DEVICE_OK;
    DeviceStatus status = locate(session, index, REGION_MANAGED_VARIABLE, &variable);
    const Region *listed = regions_find(&session->regions, variable.address);
    if (status != DEVICE_OK || !listed)
        return status;
    if (!mirror_map(session, listed)) {
        error_format(&session->outcome.error,
                     "the address of a __managed__ variable is taken on the host; try again");
        failure_end(session, SESSION_GRADER_FAILED);
        return CALL_LOST;
    }
    session->host_variables[index] = variable.address;
    status = mirror_copy(session, listed, false);
    if (status == DEVICE_OK && session->options.device->is_simulated)
        status = sim_add_host_memory(session->options.device, &variable.twin, variable.bytes);
    return status != DEVICE_OK ? status : call_result_word(session, arguments[2], variable.address);
}

DeviceStatus serve_use_managed(Session *session, const uint64_t *arguments)
{
    (void)arguments;
    return session->is_lab ? transfer_forbid(session, "a __managed__ variable in host code")
                           : DEVICE_OK;
}

/* An address among the initial values stays as it is now. */
static void reset_variable(Session *session, const PtxVariable *variable)
{
    Device *device = session->options.device;
    DeviceAddress address;
    size_t bytes, known = variable->initial.length;
    if (device->ops->find_symbol(device, variable->name, &address, &bytes) != DEVICE_OK ||
        bytes < known)
        return;
    char *initial = memory_copy(text_string(&variable->initial), known);
    for (const PtxRelocation *part = variable->relocations;
         part < variable->relocations + variable->relocation_count; part++)
        if (part->offset + part->bytes <= known)
            device->ops->read(device, address + part->offset, initial + part->offset, part->bytes);
    device->ops->write(device, address, initial, known);
    if (bytes > known)
        device->ops->fill(device, (DeviceRows){address + known, bytes - known, bytes - known, 1},
                          0);
    free(initial);
    const Region *region = regions_find(&session->regions, address);
    if (region && region->kind == REGION_MANAGED_VARIABLE)
        mirror_copy(session, region, false);
}

void variables_reset(Session *session)
{
    const PtxModule *module = session->options.program->module;
    for (size_t i = 0; i < module->variable_count; i++)
        if (module->variables[i].space == PTX_GLOBAL || module->variables[i].space == PTX_CONST)
            reset_variable(session, &module->variables[i]);
}

bool variable_is_at(const Session *session, uint64_t host_address)
{
    size_t index;
    return find_registered(session, host_address, &index);
}

DeviceStatus variable_find(Session *session, uint64_t symbol, Region *variable)
{
    size_t index;
    if (find_registered(session, symbol, &index))
        return locate(session, index, REGION_VARIABLE, variable);
    *variable = (Region){0};
    return failure_fail(session, DEVICE_INVALID_SYMBOL,
                        "the symbol must be a __device__ or __constant__ variable itself, by its "
                        "bare name: not its address (&name), an element, a pointer or a string");
}

DeviceStatus serve_symbol_address(Session *session, const uint64_t *arguments)
{
    Region variable;
    DeviceStatus status = variable_find(session, arguments[1], &variable);
    return status != DEVICE_OK ? status : call_result_word(session, arguments[0], variable.address);
}

DeviceStatus serve_symbol_size(Session *session, const uint64_t *arguments)
{
    Region variable;
    DeviceStatus status = variable_find(session, arguments[1], &variable);
    return status != DEVICE_OK ? status : call_result_word(session, arguments[0], variable.bytes);
}
