/* SIGINT and SIGTERM. */
#ifndef CLI_INTERRUPT_H
#define CLI_INTERRUPT_H

#include <stdbool.h>

/* From now on they end the process at once, with 128 + the signal. */
void interrupts_install(void);
/* From now on they are only noted, because there is work to save and there are partial files to remove. */
void interrupts_defer(void);
/* The signal that was noted, or 0. */
int pending_interrupt(void);
/* Fails with 128 + that signal, and says how to go on. checkpoint may be NULL. */
bool fail_interrupted(int signal, const char *checkpoint);

#endif
