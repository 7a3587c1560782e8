#include "cli/terminal/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/terminal/progress.h"
#include "cli/terminal/report.h"

/* timeout(1) and MPI launchers send one signal twice: to the process, and to its group. */
static const double ECHO_SECONDS = 0.05;

static atomic_bool deferred;
static atomic_int pending;
static _Atomic double pending_since;
static const kdk_job *_Atomic watched;

/* A shell leaves a loop only if its child dies of the SIGINT. For SIGTERM, scripts count on the exit status.
 */
static void end_by(int number)
{
    if (number == SIGTERM) _exit(EXIT_SIGNAL + number);
    signal(number, SIG_DFL);
    raise(number);
}

/* A write to a pipe that nobody reads would wait for ever. Restarted on this descriptor, it fails. */
static void let_go_of_pipe(void)
{
    struct stat output;
    if (fstat(STDOUT_FILENO, &output) != 0 || !(S_ISFIFO(output.st_mode) || S_ISSOCK(output.st_mode))) return;
    int dead = open("/", O_RDONLY);
    dup2(dead, STDOUT_FILENO);
    close(dead);
}

static void on_signal(int number)
{
    int saved_errno = errno;
    if (!deferred || (number == SIGINT && pending && seconds_now() - pending_since > ECHO_SECONDS)) {
        kdk_job_abandon(watched);
        end_by(number);
    } else if (!pending) {
        pending_since = seconds_now();
        pending = number;
        let_go_of_pipe();
    }
    errno = saved_errno;
}

void interrupts_install(void)
{
    /* Open MPI follows the others with SIGKILL, but passes SIGUSR1 on and waits. */
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGUSR1};
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART}, inherited;
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (sigaction(numbers[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    /* A limit on file size is then a failed write, like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    /* If it were ignored, gnuplot's exit status would be lost. */
    signal(SIGCHLD, SIG_DFL);
}

void interrupts_defer(void)
{
    deferred = true;
}

void interrupts_watch(const kdk_job *job)
{
    watched = job;
}

int pending_interrupt(void)
{
    return pending;
}

bool fail_interrupted(const char *resume_command)
{
    if (resume_command) return fail_with(EXIT_SIGNAL + pending, "interrupted; to go on: %s", resume_command);
    return fail_with(EXIT_SIGNAL + pending,
                     "interrupted, and no file was changed; a run with --checkpoint FILE can be resumed");
}

void interrupts_deliver(void)
{
    if (pending && pending != SIGTERM) end_by(pending);
}
