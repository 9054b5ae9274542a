/* builtins.c: what a kernel can call without defining it, and the ops that speak to the user. */
#include "sim/memory/access.h"
#include "sim/memory/junk.h"
#include "sim/memory/kernel_heap.h"
#include "sim/print.h"
#include "sim/run/handlers.h"
#include "sim/run/repeats.h"

typedef struct {
    Sim *sim;
    unsigned lane;
} Reader;

static bool read_bytes(void *context, uint64_t address, void *bytes, size_t count)
{
    const Reader *reader = context;
    reader->sim->spent += count;
    for (size_t i = 0; i < count; i++)
        if (!access_peek(reader->sim, reader->lane, address + i, (uint8_t *)bytes + i))
            return false;
    return true;
}

static uint64_t pointer_argument(const Op *op, const Row *rows, unsigned index, unsigned lane)
{
    size_t at = op->call->result_count + index;
    if (at >= op->call->span_count || op->call->spans[at].count < 2)
        return 0;
    return row_wide(&rows[op->call->spans[at].first], lane);
}

static void run_printf(Sim *sim, const Op *op, Row *rows)
{
    sim->obstacle = "the kernel prints";
    const DeviceOutput *output = &sim->options.output;
    const FunctionCall *call = op->call;
    sim->op = op;
    FOR_EACH_BIT (lane, sim->lanes) {
        PrintMemory memory = {read_bytes, &(Reader){sim, lane}};
        sim->printed.length = 0;
        int result = print_format(&sim->printed, &memory, pointer_argument(op, rows, 0, lane),
                                  pointer_argument(op, rows, 1, lane));
        if (call->result_count && call->spans[0].count)
            rows[call->spans[0].first].lane[lane] = (uint32_t)result;
        if (output->write && sim->printed.length)
            output->write(output->context, sim->printed.data, sim->printed.length);
        repeats_note_printed(sim, &sim->printed);
        sim->spent += CHARGE_PRINTF + sim->printed.length / 16;
        if (sim_is_out_of_time(sim))
            sim_time_out(sim);
    }
}

static void run_failed_assertion(Sim *sim, const Op *op, Row *rows)
{
    unsigned lane = first_lane(sim->lanes);
    uint64_t address = pointer_argument(op, rows, 0, lane);
    uint8_t condition[200] = {0};
    sim->op = op;
    for (size_t i = 0; i + 1 < sizeof condition; i++)
        if (!access_peek(sim, lane, address + i, &condition[i]) || !condition[i])
            break;
    sim_report(sim, FINDING_KERNEL_TRAP, sim_line(sim), "%s failed the assertion `%s`",
               name_of_lane(sim, lane).text, (const char *)condition);
    sim_halt(sim, DEVICE_ASSERT);
}

static void run_malloc(Sim *sim, const Op *op, Row *rows)
{
    const FunctionCall *call = op->call;
    sim->op = op;
    FOR_EACH_BIT (lane, sim->lanes) {
        uint64_t address = kernel_heap_allocate(sim, pointer_argument(op, rows, 0, lane));
        for (uint32_t i = 0; call->result_count && i < call->spans[0].count && i < 2; i++) {
            rows[call->spans[0].first + i].lane[lane] = (uint32_t)(address >> 32 * i);
            junk_set(sim, sim->frame, call->spans[0].first + i, lane, (Doubt){0});
        }
    }
}

static void run_free(Sim *sim, const Op *op, Row *rows)
{
    sim->op = op;
    FOR_EACH_BIT (lane, sim->lanes)
        kernel_heap_release(sim, lane, pointer_argument(op, rows, 0, lane));
}

bool builtin_bind(Op *op)
{
    if (strcmp(op->name, "vprintf") == 0)
        op->run = run_printf;
    else if (strcmp(op->name, "__assertfail") == 0)
        op->run = run_failed_assertion;
    else if (strcmp(op->name, "malloc") == 0)
        op->run = run_malloc;
    else if (strcmp(op->name, "free") == 0)
        op->run = run_free;
    else
        return false;
    return true;
}

/* Cooperative groups trap where they find no workspace for the grid. */
static void report_ordinary_launch(Sim *sim)
{
    sim_report(sim, FINDING_KERNEL_TRAP, sim_line(sim),
               "%s calls grid.sync(), which stops the kernel unless the launch is cooperative",
               name_of_lane(sim, first_lane(sim->lanes)).text);
    sim_hint(sim, FINDING_KERNEL_TRAP, sim_line(sim),
             "<<<...>>> does not promise that all blocks run at once. Launch the kernel with "
             "cudaLaunchCooperativeKernel.");
}

void run_trap(Sim *sim, const Op *op, Row *rows)
{
    (void)rows;
    sim->op = op;
    if (op->is_groups_own && sim->program->uses_grid_workspace && !sim->launch.is_cooperative)
        report_ordinary_launch(sim);
    else
        sim_report(sim, FINDING_KERNEL_TRAP, sim_line(sim), "%s ran into a trap",
                   name_of_lane(sim, first_lane(sim->lanes)).text);
    sim_halt(sim, DEVICE_LAUNCH_FAILURE);
}

void run_unsupported(Sim *sim, const Op *op, Row *rows)
{
    (void)rows;
    char what[120];
    if (text_starts_with(op->name, "__cudaCDP"))
        TEXT_SET(what, "launches and runtime calls from a kernel (`%s`)", op->name);
    else
        TEXT_SET(what, "`%s`", op->name);
    sim->op = op;
    sim_unsupported(sim, what);
}
