/* The loop of one thread of a GPU around the worker's sequence, as kdki_work is a CPU's. A part of
 * recording.cc. */

kdk_mask goes_on(const worker *worker)
{
    return kdk_load(worker->step.outcome, 0) == 0;
}

kdk_wide read(kdk_operand operand)
{
    return kdk_operand_wide(operand, 0, true);
}

thread_local struct {
    const step_counter *counter;
    const kdk_index *repeats;
} present;

void tell_time(double step, double fraction, double *times)
{
    const step_counter *counter = present.counter;
    const kdk_wide before =
        (read(counter->steps_before) + load_wide(counter->taken, 0)) + KDK_NUMBER(*present.repeats);
    store_wide(times, 0, read(counter->origin) + ((before + step) + fraction) * read(counter->dt));
}

/* A fixed step that follows another has less to do than the first. So the first two are recorded, and the
 * second is repeated with the time and the sources' stage log moved on. Gives the number of steps. */
kdk_index record_loop(worker *worker, step_counter *counter, script *into, kdk_index most, bool is_fixed)
{
    tile *tile = worker->tile;
    const stepper *stepper = worker->engine->stepper;
    kdk_index repeats = 0, slide = 0, taken = 0;
    present = {counter, &repeats};
    into->sliding = tile->laws->sources.stage_log;
    into->slide = slide.number();
    double *piece = is_fixed ? tile->view.pieces : NULL;
    if (piece) store_wide(piece, 0, 0);

    kdki_begin(worker);
    if (stepper->finish)
        IF_ANY(goes_on(worker) & (KDK_REAL(KDK_NUMBER(most)) == 0)) stepper->finish(tile, &worker->step);
    IF_ANY(goes_on(worker)) IF_ANY(most > 0)
    {
        if (is_fixed) take_steps(worker, 1);
        const size_t log_cursor = tile->view.log_cursor;
        KDK_BLOCK(KDK_LOOP, 0)
        {
            if (!is_fixed) take_steps(worker, 1);
            if (piece) store_wide(piece, 0, KDK_NUMBER(repeats + 1));
            kdki_observe_step(worker);
            if (must_begin_again(worker))
                IF_ANY(goes_on(worker) & (kdk_load(worker->step.jumped, 0) != 0)) kdki_begin(worker);
            KDK_LEAVE_UNLESS(goes_on(worker));
            KDK_LEAVE_UNLESS(repeats + 1 < most);
            if (is_fixed) take_steps(worker, 1);
            repeats += 1;
            slide += KDK_INDEX(load_wide(&counter->log_stride, 0));
        }
        counter->log_stride = 3.0 * (tile->view.log_cursor - log_cursor) * tile->laws->sources.count;
        tile->view.log_cursor = log_cursor;
        worker->step.number = 1;
        if (stepper->finish) IF_ANY(goes_on(worker)) stepper->finish(tile, &worker->step);
        taken = repeats + 1;
    }
    return taken;
}

void record(worker *worker, step_counter *counter, script *into)
{
    const bool is_fixed = !worker->engine->method->info.adaptive;
    kdk_recording = &into->recorder;
    worker->tile->tell_time = tell_time;
    IF_ANY(goes_on(worker))
    {
        const kdk_wide done = load_wide(counter->taken, 0), left = read(counter->steps) - done;
        kdk_wide most = load_wide(&counter->most, 0);
        if (is_fixed) most = KDK_PICK(left < most, left, most);
        const kdk_index taken = record_loop(worker, counter, into, KDK_INDEX(most), is_fixed);
        if (is_fixed)
            store_wide(counter->taken, 0, done + KDK_NUMBER(taken));
        else
            kdk_recording->report(kdk_recording, NULL, goes_on(worker).number());
    }
    worker->tile->tell_time = NULL;
    kdk_recording = NULL;
}
