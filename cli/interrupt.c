#include "cli/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "cli/report.h"

static atomic_bool deferred;
static atomic_int pending;

static void on_signal(int number)
{
    if (!deferred) _exit(EXIT_SIGNAL + number);
    pending = number;
}

void interrupts_install(void)
{
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    /* A limit on file size is then a failed write, like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
}

void interrupts_defer(void)
{
    deferred = true;
}

int pending_interrupt(void)
{
    return pending;
}

bool fail_interrupted(int signal, const char *checkpoint)
{
    if (checkpoint)
        return fail_with(EXIT_SIGNAL + signal, "interrupted; to go on: kickdrift resume %s", checkpoint);
    return fail_with(EXIT_SIGNAL + signal,
                     "interrupted, and no file was changed; a run with --checkpoint FILE can be resumed");
}
