/* run.h: how the parts that execute a launch call each other. */
#ifndef SIM_RUN_RUN_H
#define SIM_RUN_RUN_H
#include "sim/machine.h"

/* launch.c: runs sim->launch, and fills sim->result. */
DeviceStatus launch_run(Sim *sim);
void launch_finish(Sim *sim, DeviceStatus status); /* also after a halt */
void launch_run_block(Sim *sim, uint64_t number);
void launch_count_instructions(Sim *sim); /* brings the program's lines up to date */
/* For grid.h: forgets who did what in global memory; runs sim->block until it ends or is parked;
 * frees what that block has to itself. */
void launch_start_phase(Sim *sim);
void launch_run_phase(Sim *sim);
void launch_free_block(Sim *sim);
/* Looks at the limit and the clock, and sets the next pause. */
void launch_pause(Sim *sim);

/* scheduler.c: runs sim->block, whose warps are set up, to its end. */
void scheduler_run_block(Sim *sim);
/* The lanes join any path that is in the same state at the same place. */
void warp_add_path(Warp *warp, Path path);
/* Takes some lanes from a path that waits, and sends them on. This may reorder the paths. */
void warp_resume(Warp *warp, Path *path, uint32_t lanes);

/* calls.c */
Frame *frame_open(Sim *sim, Routine *routine, Frame *caller, uint32_t lanes);
void frames_free(Sim *sim);

/* barriers.c */
void barrier_arrive(Sim *sim, Warp *warp); /* all of its live lanes wait at a barrier */
void barriers_note_exit(Sim *sim);         /* of a warp that they may have waited for */
_Noreturn void barriers_report_deadlock(Sim *sim);
_Noreturn void barriers_report_endless_wait(Sim *sim); /* of the running warp, at an mbarrier */

/* collectives.c: lets go the lanes whose partners are all there. */
void collectives_release(Sim *sim, Warp *warp);
/* For a warp in which nothing else can run: reports that, and lets them all go. */
void collectives_force(Sim *sim, Warp *warp);

/* async_copies.c: at a block's end, lets the copies arrive that nothing waited for. */
void async_copies_end(Sim *sim, Warp *warp);

/* scheduler.c: runs an op for the active lanes, with whatever is watching the launch. */
void watch_op(Sim *sim, const Op *op, Row *rows, Handler run);

/* taint.c: moves the taints as the op is about to move the values. */
void taint_op(Sim *sim, const Op *op, const Row *rows);

INLINE Path path_along(Frame *frame, Edge edge, uint32_t lanes)
{
    return (Path){frame, edge.to, lanes, edge.rank, PATH_READY, NULL};
}

INLINE void marks_set(Taint *taints, uint32_t lanes, Taint value)
{
    taints->direct = blend(lanes, value.direct, taints->direct);
    taints->via_shared = blend(lanes, value.via_shared, taints->via_shared);
}

#endif
