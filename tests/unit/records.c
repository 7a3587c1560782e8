/* Saved records and outputs: both are loops over the per-body arrays. */
#include "support.h"

static kdk_system *spring(const char *tracked, double tolerance)
{
    kdk_system *system = new_system(2, 1, KDK_FLOAT64, "spring", "verlet", 0.1);
    OK(kdk_system_set(system, KDK_POSITION, 0, 2, VALUES(1, 2)));
    OK(kdk_system_set_tolerance(system, tolerance, 0));
    OK(kdk_system_track(system, tracked));
    return system;
}

TEST_EACH(a_record_keeps_the_time_and_every_output, 2)
{
    kdk_system *ran = spring("rmin", _i * 1e-4), *fresh = spring("rmin", _i * 1e-4);
    char records[2 * 128];
    OK(kdk_system_step_to(ran, 0.3));
    OK(kdk_system_save(ran, 0, 2, records));
    OK(kdk_system_restore(fresh, 0, 2, records));
    ck_assert_double_eq(kdk_system_time(fresh), 0.3);
    const kdk_output *output;
    size_t outputs = 0;
    for (; (output = kdk_system_output(ran, outputs)); outputs++) {
        double before[2], after[2];
        OK(kdk_system_get_output(ran, output->name, 0, 2, before));
        OK(kdk_system_get_output(fresh, output->name, 0, 2, after));
        ck_assert(before[0] == after[0] && before[1] == after[1]);
    }
    ck_assert_uint_eq(outputs, _i ? 3 : 1);
    kdk_system_destroy(ran);
    kdk_system_destroy(fresh);
}

TEST(records_of_other_settings_are_refused_by_their_layout)
{
    kdk_system *least = spring("rmin", 0), *most = spring("rmax", 0);
    char records[2 * 128];
    const size_t size = 2 * kdk_system_saved_size(least);
    const char *layout = kdk_system_saved_layout(least);
    ck_assert_str_eq(layout,
                     "kickdrift records 3, float64, 1-D, state 2x8, rmin2 1x8, clock 4x8, status 1x1");
    OK(kdk_system_save(least, 0, 2, records));
    OK(kdk_system_restore_from(least, layout, 0, 2, records, size));
    OK(kdk_system_restore_from(least, NULL, 0, 2, records, size));
    REFUSED(kdk_system_restore_from(most, layout, 0, 2, records, size), KDK_ERROR_ARGUMENT, "rmin2");
    REFUSED(kdk_system_restore_from(least, layout, 0, 2, records, size - 1), KDK_ERROR_ARGUMENT, "114 bytes");
    REFUSED(kdk_system_restore_from(least, "kickdrift records 4", 0, 2, records, size), KDK_ERROR_ARGUMENT,
            "upgrade");
    REFUSED(kdk_system_restore_from(least, "x,vx", 0, 2, records, size), KDK_ERROR_ARGUMENT,
            "not the layout");
    kdk_system_destroy(least);
    kdk_system_destroy(most);
}

/* With step halving, version 2 has half a clock, and so another size than today's records. */
TEST(records_of_version_2_restore_with_or_without_their_layout)
{
    const struct __attribute__((packed)) {
        double x, v, dt, time, taken_dt, error;
        uint8_t status;
    } record = {1, 2, 0.1, 0.3, 0.025, 1e-5, 128 + KDK_BODY_OK};
    const char *const layouts[] = {NULL, "kickdrift records 2, float64, 1-D, state 2x8, clock 2x8, "
                                         "taken_dt 1x8, halving_error 1x8, status 1x1"};
    for (int i = 0; i < COUNT(layouts); i++) {
        kdk_system *system = new_system(1, 1, KDK_FLOAT64, "spring", "verlet", 0.1);
        OK(kdk_system_set_tolerance(system, 1e-4, 0));
        OK(kdk_system_restore_from(system, layouts[i], 0, 1, &record, sizeof record));
        ck_assert_double_eq(value_of(system, KDK_VELOCITY, 0, 0), 2);
        ck_assert_double_eq(value_of(system, KDK_TIME, 0, 0), 0.3);
        ck_assert_double_eq(value_of(system, KDK_ERROR_ESTIMATE, 0, 0), 1e-5);
        kdk_system_destroy(system);
    }
}

TEST(outputs_keep_their_order_however_they_were_asked_for)
{
    kdk_system *system = spring("energy", 0);
    OK(kdk_system_track(system, "rmax"));
    OK(kdk_system_set_tolerance(system, 1e-4, 0));
    static const char *const names[] = {"dt", "error", "rmax", "energy"};
    for (int i = 0; i < COUNT(names); i++) ck_assert_str_eq(kdk_system_output(system, i)->name, names[i]);
    ck_assert_int_eq(kdk_system_output(system, 0)->kind, KDK_OUTPUT_TIME);
    OK(kdk_system_set_tolerance(system, 0, 0));
    ck_assert_ptr_null(kdk_system_output(system, 2));
    REFUSED(kdk_system_get_output(system, "rmin", 0, 0, NULL), KDK_ERROR_CONFLICT,
            "choose from rmax, energy");
    ck_assert_str_eq(kdk_tracked_name(2), "zmax");
    kdk_system_destroy(system);
}
