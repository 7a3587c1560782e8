/* SIGINT, SIGTERM, SIGHUP and SIGUSR1. One that was inherited as ignored stays so. */
#pragma once

#include <stdbool.h>

#include <kickdrift/io_private.h>

/* From now on they end the process at once. */
void interrupts_install(void);
/* From now on they are only noted, because there is work to save and there are partial files to remove.
 * A second Ctrl-C still ends the process. */
void interrupts_defer(void);
/* The job whose unfinished output that second Ctrl-C removes, or NULL. */
void interrupts_watch(const kdk_job *job);
/* The signal that was noted, or 0. */
int pending_interrupt(void);
/* Fails with 128 + that signal, and says how to go on, unless that is NULL. */
bool fail_interrupted(const char *resume_command);
/* Ends the process by the signal that was noted, unless there is none or it is SIGTERM. */
void interrupts_deliver(void);
