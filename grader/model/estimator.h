/* estimator.h: gives each launch on the simulator an Estimate for one card.
 *
 *     SimListener *listener = estimator_open(card, assembly, false);
 *     Device *device = sim_open(&(SimOptions){..., .listener = listener});
 *
 * While the blocks run, it logs their accesses for L2 (l2.h), and follows those blocks that one SM
 * would get (sm.h). When the launch ends, it replays both. docs/estimate.md has the whole model. */
#ifndef MODEL_ESTIMATOR_H
#define MODEL_ESTIMATOR_H
#include "model/profile.h"
#include "toolchain/program.h"

/* Both outlive it. With `is_sampled`, the simulator needs sample_blocks too, and runs only the few
 * blocks that the estimate needs. */
struct SimListener *estimator_open(const CardProfile *card, const Assembly *assembly,
                                   bool is_sampled);
void estimator_close(struct SimListener *listener); /* accepts NULL */

#endif
