/* One body's way through a stretch on a GPU, as walk.c and roam.c take a tile through it. A part of
 * recording.cc. */

kdk_mask goes_on(const worker *worker)
{
    return kdk_load(worker->step.outcome, 0) == 0;
}

kdk_wide read(kdk_operand operand)
{
    return kdk_operand_wide(operand, 0, true);
}

/* ---- Fixed steps ---- */

/* The stepper is recorded for a stretch's first two steps. The second is then repeated, with time and the
 * sources' trail moved on by `lap` steps. */
thread_local struct {
    const ledger *book;
    const kdk_index *lap;
} present;

void tell_time(double step, double fraction, double *times)
{
    const ledger *book = present.book;
    const kdk_wide before = (read(book->steps_before) + load_wide(book->taken, 0)) + KDK_NUMBER(*present.lap);
    store_wide(times, 0, read(book->origin) + ((before + step) + fraction) * read(book->dt));
}

void record_fixed_steps(worker *worker, ledger *book, script *into)
{
    tile *tile = worker->tile;
    const stepper *stepper = worker->engine->stepper;
    const kdk_wide left = read(book->steps) - load_wide(book->taken, 0), most = load_wide(&book->most, 0);
    const kdk_index count = KDK_INDEX(KDK_PICK(left < most, left, most));
    kdk_index lap = 0, slide = 0, taken = 0;
    present = {book, &lap};
    tile->tell_time = tell_time;
    into->sliding = tile->laws->sources.trail;
    into->slide = slide.number();

    kdki_set_out(worker);
    IF_ANY(goes_on(worker))
    {
        IF_ANY(count > 0)
        {
            kdki_take_one_step(worker);
            const size_t relayed = tile->view.relayed;
            KDK_BLOCK(KDK_LOOP, 0)
            {
                if (worker->engine->watchers.count) kdki_watch(worker);
                KDK_LEAVE_UNLESS(goes_on(worker));
                KDK_LEAVE_UNLESS(lap + 1 < count);
                kdki_take_one_step(worker);
                lap += 1;
                slide += KDK_INDEX(load_wide(&book->trail_stride, 0));
            }
            book->trail_stride = 3.0 * (tile->view.relayed - relayed) * tile->laws->sources.count;
            tile->view.relayed = relayed;
            if (stepper->settle) IF_ANY(goes_on(worker)) stepper->settle(tile, worker->stepper, 1);
            taken = lap + 1;
        }
        if (stepper->settle) IF_ANY(count == 0) stepper->settle(tile, worker->stepper, 0);
    }
    lap = taken;
    if (worker->engine->watchers.traits & STOPS_BODIES) tell_time(0, 0, book->stop_time);
    store_wide(book->taken, 0, load_wide(book->taken, 0) + KDK_NUMBER(taken));
    tile->tell_time = NULL;
}

/* ---- Adaptive steps ---- */

/* Gives whether the body was moved. */
kdk_mask let_movers_look(worker *worker)
{
    if (!worker->step.jumped) return 0;
    kdk_store(worker->step.jumped, 0, 0);
    IF_ANY(goes_on(worker)) kdki_let_look(worker, true);
    const kdk_mask moved = kdk_load(worker->step.jumped, 0) != 0;
    kdk_store(worker->step.jumped, 0, 0);
    return moved;
}

void heed_news(worker *worker, const ledger *book)
{
    static notice place;
    worker->engine->stepper->aim(worker->tile, worker->stepper, &place);
    const kdk_real news = kdk_load(&place, 0);
    const kdk_mask arrives = (news == ARRIVED) | ((news == ABOUT_TO_ARRIVE) &
                                                  (kdk_narrow(load_wide(&book->leaves_early, 0)) != 0));
    store_if(goes_on(worker), worker->step.outcome, 0,
             kdk_select(arrives, -1, kdk_select(news == FAILED, KDK_BODY_UNCONVERGED, 0)));
}

void open_lane(worker *worker, const ledger *book)
{
    worker->step.is_instant = true;
    let_movers_look(worker);
    worker->engine->stepper->open(worker->tile, worker->stepper, &worker->step);
    kdki_let_look(worker, false);
    heed_news(worker, book);
}

/* Among a group of threads some body nearly always needs the step's interpolant, so all find it. */
void record_adaptive_steps(worker *worker, ledger *book)
{
    const watcher_set *watchers = &worker->engine->watchers;
    kdk_index left = KDK_INDEX(load_wide(&book->most, 0));
    kdk_mask is_closed = -1;
    if (!worker->step.jumped) open_lane(worker, book);
    KDK_BLOCK(KDK_LOOP, 0)
    {
        if (worker->step.jumped) IF_ANY(is_closed & goes_on(worker)) open_lane(worker, book);
        KDK_LEAVE_UNLESS(goes_on(worker));
        KDK_LEAVE_UNLESS(left > 0);
        left -= 1;
        worker->engine->stepper->attempt(worker->tile, worker->stepper, &worker->step);
        if (watchers->traits & (READS_RATES | MOVES_BODIES)) worker->step.trace(&worker->step);
        kdki_cut_at_events(worker);
        kdki_let_look(worker, false);
        is_closed = let_movers_look(worker);
        heed_news(worker, book);
    }
    kdk_recording->report(kdk_recording, NULL, goes_on(worker).number());
}

void record(worker *worker, ledger *book, script *into)
{
    kdk_recording = &into->recorder;
    IF_ANY(goes_on(worker))
    {
        if (worker->tile->system->settings.adapts)
            record_adaptive_steps(worker, book);
        else
            record_fixed_steps(worker, book, into);
    }
    kdk_recording = NULL;
}
