/* estimates.h: says what an Estimate means, in words that a learner can act on. */
#ifndef ANALYSIS_ESTIMATES_H
#define ANALYSIS_ESTIMATES_H
#include "model/profile.h"
#include "result/result.h"

typedef struct {
    char text[32];
} Amount;

Amount amount_of_seconds(double seconds); /* "55.2 us" */
Amount amount_of_bytes(double bytes);     /* "67.1 MB" */
Amount amount_of_things(double count);    /* "2.10 M" */

EstimateCard estimates_card(const CardProfile *card);
/* Adds "the NVIDIA T4 (unmeasured: from published figures)". */
void estimates_name_card(const EstimateCard *card, Text *out);
/* Adds the limit, the line that pays most, what would help, and the next limit. */
void estimates_explain(const Estimate *estimate, Text *out);
/* Warns of blocks so small that starting them, or their idle lanes, is what takes the time. */
void estimates_advise(FindingList *advice, const KernelResult *kernel, const Estimate *estimate);

#endif
