#include "shim.h"

#include <benchmark/benchmark.h>
#include <vector>

struct bench_state {
    benchmark::State &inner;
};

void bench_initialize(int *argc, char **argv)
{
    benchmark::Initialize(argc, argv);
}

void bench_register(const char *name, void (*run)(bench_state *state, const void *argument),
                    const void *argument, unsigned argument_size)
{
    const char *bytes = static_cast<const char *>(argument);
    std::vector<char> copy(bytes, bytes + argument_size);
    auto call = [run, copy](benchmark::State &inner) {
        bench_state state{inner};
        run(&state, copy.data());
    };
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library's registry owns the benchmark
    benchmark::RegisterBenchmark(name, call)->UseRealTime()->Unit(benchmark::kMicrosecond);
}

int bench_run_all(int argc, char **argv)
{
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
    bool any = benchmark::RunSpecifiedBenchmarks() > 0;
    benchmark::Shutdown();
    return any ? 0 : 1;
}

bool bench_keep_running(bench_state *state)
{
    return state->inner.KeepRunning();
}

void bench_report_rate(bench_state *state, const char *name, double amount)
{
    state->inner.counters[name] = benchmark::Counter(amount, benchmark::Counter::kIsIterationInvariantRate);
}

void bench_skip(bench_state *state, const char *reason)
{
    state->inner.SkipWithError(reason);
}
