/* Lists a law's graph, by calling it on lanes that record. A law may branch on the shape of its tables, so a
 * plugin holds its graph as these two functions. kickdrift-cc compiles this after the law, as C++ with
 * KDK_TRACES, once for each width. */

template <class T> static T kdk_named(kdk_input input, int index)
{
    return T::make(KDK_OP_INPUT, 0, 0, 0, KDK_DETAIL(input, index));
}

template <class T> static void kdk_give(int output, const T &value)
{
    T::make(KDK_OP_OUTPUT, value.number(), 0, 0, KDK_DETAIL(0, output));
}

static void kdk_trace(const kdk_tile *tile, bool is_potential)
{
    const bool is_pair = (int)KDK_LAW_KIND == KDK_LAW_PAIR;
    kdk_recording = tile->recorder;
    kdk_traced_tables = tile->tables;
    kdk_real x[KDK_ARRAY_LENGTH], v[KDK_ARRAY_LENGTH], value[KDK_ARRAY_LENGTH], b[KDK_ARRAY_LENGTH],
        rounded[KDK_PARAMETER_COUNT + 1];
    kdk_wide exact[KDK_PARAMETER_COUNT + 1];
    for (int axis = 0; axis < KDK_AXES; axis++) {
        x[axis] = kdk_named<kdk_real>(KDK_IN_POSITION, axis);
        v[axis] = kdk_named<kdk_real>(KDK_IN_VELOCITY, axis);
        if (is_pair) x[axis] = kdk_named<kdk_real>(KDK_IN_SOURCE, axis) - x[axis];
    }
    for (int k = 0; k < KDK_PARAMETER_COUNT; k++) {
        const bool is_strength = is_pair && k == 0;
        rounded[k] = kdk_named<kdk_real>(is_strength ? KDK_IN_SOURCE : KDK_IN_PARAMETER, is_strength ? 3 : k);
        exact[k] = is_strength ? __builtin_convertvector(rounded[k], kdk_wide)
                               : kdk_named<kdk_wide>(KDK_IN_PARAMETER, k);
    }
    const kdk_wide t = kdk_named<kdk_wide>(KDK_IN_TIME, 0);
    kdk_mask outside = {0};
    kdk_parameters p;
    kdk_parameters_fill(&p, rounded, exact);
    p.kdk_tables = tile->tables;
    p.kdk_outside = &outside;

    if (is_potential) {
#ifdef KDK_LAW_HAS_POTENTIAL
        kdk_give(0, kdk_law_potential(x, t, p));
#endif
    } else {
        kdk_law(value, b, x, v, t, p);
        for (int axis = 0; axis < ((int)KDK_LAW_KIND == KDK_LAW_EVENT ? 1 : KDK_AXES); axis++)
            kdk_give(axis, value[axis]);
        for (int axis = 0; (int)KDK_LAW_KIND == KDK_LAW_FIELDS && axis < 3; axis++)
            kdk_give(KDK_OUT_MAGNETIC + axis, b[axis]);
        if (tile->tables) kdk_give(KDK_OUT_OUTSIDE, outside);
    }
    kdk_recording = NULL;
}

extern "C" const kdk_kernels KDK_VARIANT(kdk_kernels, KDK_BACKEND, KDK_WIDTH) = {
    .backend = KDK_GRAPH,
    .width = KDK_WIDTH,
    .evaluate = [](const kdk_tile *tile) { kdk_trace(tile, false); },
#ifdef KDK_LAW_HAS_POTENTIAL
    .potential = [](const kdk_tile *tile) { kdk_trace(tile, true); },
#endif
};
