/* The kernels of a law for a GPU, which record what they would do to one body. kickdrift-cc compiles this
 * after the law, as C++, once for each width, and otherwise as it does cpu/kernels.h. */
#include "cpu/loop.h"

static void kdk_record_value(const kdk_tile *tile, kdk_loop *loop)
{
    kdk_real value[KDK_AXES];
    kdk_law_at(loop, 1, NULL, value, 0);
    kdk_finish(loop, 1, (kdk_action){.add = tile->add}, value, 0);
}

/* A pair law is recorded for each source in turn. */
static void kdk_record(const kdk_tile *tile, void (*record)(const kdk_tile *, kdk_loop *))
{
    kdk_recording = tile->recorder;
    kdk_tile one = *tile;
    for (size_t source = 0; source < (KDK_LAW_IS(PAIR) ? tile->source_count : 1); source++) {
        kdk_loop loop;
        kdk_mask outside = {0};
        if (KDK_LAW_IS(PAIR)) kdk_choose_source(&one, tile, source);
        kdk_loop_start(&loop, 1, &one);
        kdk_load_operands(&loop, 1, 0);
        loop.p.kdk_outside = &outside;
        record(&one, &loop);
        if (record == kdk_record_value) kdk_mark_outside(tile, outside, 0);
    }
    for (uint32_t axis = 0; KDK_LAW_IS(PAIR) && !tile->add && !tile->source_count && axis < tile->dimension;
         axis++)
        kdk_store(tile->out[axis], 0, kdk_splat(0));
    kdk_recording = NULL;
}

extern "C" const kdk_kernels KDK_VARIANT(kdk_kernels, KDK_BACKEND, KDK_WIDTH) = {
    .backend = KDK_BACKEND_ID,
    .width = KDK_WIDTH,
    .evaluate = [](const kdk_tile *tile) { kdk_record(tile, kdk_record_value); },
#ifdef KDK_LAW_HAS_POTENTIAL
    .potential =
        [](const kdk_tile *tile) {
            kdk_record(tile, [](const kdk_tile *, kdk_loop *loop) { kdk_add_potential(loop, 0); });
        },
#endif
};
