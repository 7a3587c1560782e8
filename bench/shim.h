/* Google Benchmark for C. */
#pragma once

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bench_state bench_state;

/* Takes the --benchmark_* flags out of argv. */
void bench_initialize(int *argc, char **argv);
/* The name and argument are copied; the time is the wall clock's, since the work may be on several threads.
 */
void bench_register(const char *name, void (*run)(bench_state *state, const void *argument),
                    const void *argument, unsigned argument_size);
/* The exit status. */
int bench_run_all(int argc, char **argv);

/* while (bench_keep_running(state)) { the work to time } */
bool bench_keep_running(bench_state *state);
/* Reports `amount` in each iteration as a rate. */
void bench_report_rate(bench_state *state, const char *name, double amount);
void bench_skip(bench_state *state, const char *reason);

#ifdef __cplusplus
}
#endif
