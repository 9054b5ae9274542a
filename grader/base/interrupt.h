/* interrupt.h: turns Ctrl-C, SIGTERM and SIGHUP into a request to stop and report.
 *
 * Until interrupt_catch is called, nothing here changes what a signal does. After it, long work
 * asks interrupt_signal now and then, and whatever sleeps in poll watches interrupt_descriptor too.
 * A further signal, over a second after the first, ends the process at once. */
#ifndef BASE_INTERRUPT_H
#define BASE_INTERRUPT_H
#include <stdbool.h>

void interrupt_catch(void); /* a signal that came ignored, as under nohup, stays so */
bool interrupt_is_one(int signal);
int interrupt_signal(void);     /* the first that was caught, or 0 */
int interrupt_descriptor(void); /* readable from then on; -1 before interrupt_catch */
/* Ends the process by that signal, so that a shell or make stops too. Returns if there was none. */
void interrupt_pass_on(void);

#endif
