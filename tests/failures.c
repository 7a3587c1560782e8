/* Makes every allocation and thread creation of a long scenario fail in turn. The linker routes the static
 * library's calls here. A failed call must say so, leak nothing, and leave the run as it would have been. */
#include "unit/support.h"

#include <errno.h>
#include <pthread.h>

static long calls, failing_call, live_blocks;

static bool fails_now(void)
{
    return ++calls == failing_call;
}

static void *counted(void *block)
{
    live_blocks += block != NULL;
    return block;
}

void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
char *__real_strdup(const char *text);
void __real_free(void *block);
int __real_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument);

void *__wrap_calloc(size_t count, size_t size)
{
    return fails_now() ? NULL : counted(__real_calloc(count, size));
}

void *__wrap_realloc(void *block, size_t size)
{
    if (fails_now()) return NULL;
    live_blocks += block == NULL;
    return __real_realloc(block, size);
}

char *__wrap_strdup(const char *text)
{
    return fails_now() ? NULL : counted(__real_strdup(text));
}

void __wrap_free(void *block)
{
    live_blocks -= block != NULL;
    __real_free(block);
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument)
{
    return fails_now() ? EAGAIN : __real_pthread_create(thread, attributes, run, argument);
}

/* Only one call fails, so trying again works; and the result is the usual one only if nothing was half done.
 */
#define RETRY(call) RETRY_WHOLE(call, false)
#define RETRY_WHOLE(call, may_have_moved)                                                                    \
    do {                                                                                                     \
        uint64_t before = kdk_system_digest(system);                                                         \
        kdk_status first = (call);                                                                           \
        if (first == KDK_OK) break;                                                                          \
        REQUIRE(first == KDK_ERROR_MEMORY && strstr(kdk_error_message(), "memory"), "%s: %s", #call,         \
                kdk_error_message());                                                                        \
        REQUIRE(kdk_system_digest(system) == before || (may_have_moved), "%s failed and changed the system", \
                #call);                                                                                      \
        OK(call);                                                                                            \
    } while (0)

enum { BODIES = 200 };

/* The run then needs a new plan. */
static bool has_lost_a_source(kdk_system *system)
{
    double status[2];
    OK(kdk_system_get(system, KDK_STATUS, 0, 2, status));
    return status[0] == KDK_BODY_ESCAPED || status[1] == KDK_BODY_ESCAPED;
}

static uint64_t fixed_scenario(bool with_sources)
{
    kdk_system *system = NULL, *other = NULL;
    double values[3 * BODIES] = {1e-3, 1e-3};
    char record[256];
    RETRY(kdk_system_create(&system, BODIES, 3, KDK_COMPENSATED));
    RETRY(kdk_system_generate(system, "cloud", 1, 0));
    RETRY(kdk_system_set_threads(system, 3));
    RETRY(kdk_system_set_dt(system, 0.01));
    RETRY(kdk_system_set_column(system, "gm", 0, BODIES, values));
    RETRY(kdk_system_add_force(system, "kepler"));
    RETRY(kdk_system_track(system, with_sources ? "rmin" : "energy"));
    if (with_sources) {
        RETRY(kdk_system_add_force(system, "gravity"));
        RETRY(kdk_system_bind_parameter(system, 1, "gm", "gm"));
        RETRY(kdk_system_stop_beyond(system, 2));
        RETRY(kdk_system_source_energy(system, values));
    } else {
        RETRY(kdk_system_set(system, KDK_DT, 1, 1, VALUES(0.02)));
    }
    RETRY(kdk_system_check_range(system));
    RETRY(kdk_system_keep_accelerations(system, 1));
    RETRY(kdk_system_resize(system, BODIES + 1));
    RETRY(kdk_system_resize(system, BODIES));
    RETRY(kdk_system_step(system, with_sources ? 1 : 1200));
    /* Energies are judged once the bodies have moved. */
    if (!with_sources && kdk_system_step_to(system, 24) == KDK_ERROR_MEMORY)
        OK(kdk_system_step_to(system, 24));
    RETRY_WHOLE(kdk_system_sample(system, with_sources ? 0.123 : 24.123, &other),
                with_sources && has_lost_a_source(system));
    RETRY(kdk_system_record_at(system, 1, VALUES(kdk_system_time(other) + 0.1), values, NULL));
    RETRY(kdk_system_get(system, KDK_ENERGY, 0, BODIES, values));
    RETRY(kdk_system_save(other, 0, 1, record));
    RETRY(kdk_system_restore(system, 0, 1, record));
    if (!with_sources) {
        RETRY(kdk_system_set_tolerance(system, 1e-3, 2));
        RETRY(kdk_system_step(system, 2));
    }
    uint64_t digest = kdk_system_digest(system) + kdk_system_digest(other);
    kdk_system_destroy(other);
    kdk_system_destroy(system);
    return digest;
}

static uint64_t adaptive_scenario(void)
{
    kdk_system *system = NULL, *sample = NULL;
    double error;
    RETRY(kdk_system_create(&system, 70, 3, KDK_FLOAT64));
    RETRY(kdk_system_generate(system, "cloud", 1, 0));
    RETRY(kdk_system_set_threads(system, 2));
    RETRY(kdk_system_add_force(system, "kepler"));
    const kdk_array path[] = {{"t", 1, {2}, VALUES(0, 2)},
                              {"x", 1, {2}, VALUES(0, 1)},
                              {"y", 1, {2}, VALUES(0, 0)},
                              {"z", 1, {2}, VALUES(0, 0)}};
    RETRY(kdk_system_set_center(system, 0, &(kdk_data){"a path", 4, path, NULL}));
    RETRY(kdk_system_set_method(system, "adaptive"));
    RETRY(kdk_system_estimate_error(system));
    RETRY(kdk_system_set_end(system, 1, 0));
    RETRY(kdk_system_set(system, KDK_END_TIME, 0, 1, VALUES(2)));
    RETRY(kdk_system_sample(system, 0.3, &sample));
    RETRY(kdk_system_sample_again(system, 0.6, sample));
    /* The errors are worked out once the bodies have moved, and the same call again makes up for that. */
    if (kdk_system_step_to_end(system) == KDK_ERROR_MEMORY) OK(kdk_system_step_to_end(system));
    uint64_t digest;
    OK(kdk_system_get_output(system, "error", 69, 1, &error));
    memcpy(&digest, &error, sizeof digest);
    digest += kdk_system_digest(system) + kdk_system_digest(sample);
    kdk_system_destroy(sample);
    kdk_system_destroy(system);
    return digest;
}

static uint64_t scenario(int which)
{
    return which < 2 ? fixed_scenario(which) : adaptive_scenario();
}

TEST_EACH(every_failure_is_survived, 3)
{
    calls = 0;
    const uint64_t expected = scenario(_i);
    const long call_count = calls;
    for (long call = 1; call <= call_count; call++) {
        const long live_before = live_blocks;
        calls = 0;
        failing_call = call;
        uint64_t digest = scenario(_i);
        failing_call = 0;
        REQUIRE(digest == expected, "the failure of call %ld changed the result", call);
        REQUIRE(live_blocks == live_before, "the failure of call %ld leaked", call);
    }
    ck_assert_int_gt(call_count, 100);
}
