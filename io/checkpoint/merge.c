#include "io/checkpoint/merge.h"

#include <stdlib.h>

#include "io/base/failure.h"

/* So many runs are merged at once, each through a window of so many doubles. */
enum { MOST_RUNS = 128, WINDOW_SIZE = 4096 };

struct run {
    uint64_t next, end; /* the rows that have yet to enter the window */
    const double *head, *tail;
    double window[WINDOW_SIZE];
};

struct merger {
    const struct merge *merge;
    size_t row_size;
    const struct journal *from;
    struct journal *to; /* NULL in the last pass */
    struct journal spares[2];
    size_t run_count, waiting;
    struct run runs[MOST_RUNS];
    double block[]; /* of the rows that are waiting */
};

/* Leaves the window empty only at the run's end. */
static bool refill(const struct merger *merger, struct run *run)
{
    if (run->head != run->tail || run->next == run->end) return true;
    const size_t width = merger->merge->width, room = WINDOW_SIZE / width,
                 count = run->end - run->next < room ? run->end - run->next : room;
    run->head = run->window;
    run->tail = run->window + count * width;
    run->next += count;
    return kdkio_journal_read(merger->from, (run->next - count) * merger->row_size, count * merger->row_size,
                              run->window);
}

static void start_run(struct run *run, uint64_t first, uint64_t end)
{
    run->next = first;
    run->end = end;
    run->head = run->tail = run->window;
}

/* Takes up as many runs as fit, from the row `*next` on, and moves that past them. */
static bool find_runs(struct merger *merger, uint64_t *next, uint64_t rows)
{
    uint64_t starts[MOST_RUNS + 1];
    size_t count = 0;
    struct run *scan = merger->runs;
    start_run(scan, *next, rows);
    for (double last = INFINITY; *next < rows; ++*next, scan->head += merger->merge->width) {
        if (!refill(merger, scan)) return false;
        if (!isfinite(*scan->head)) return fail("%s is damaged", merger->from->path);
        if (*scan->head < last && count == MOST_RUNS) break;
        if (*scan->head < last) starts[count++] = *next;
        last = *scan->head;
    }
    starts[merger->run_count = count] = *next;
    for (size_t i = 0; i < count; i++) {
        start_run(&merger->runs[i], starts[i], starts[i + 1]);
        if (!refill(merger, &merger->runs[i])) return false;
    }
    return true;
}

static bool pass_on(struct merger *merger)
{
    const struct merge *merge = merger->merge;
    const size_t count = merger->waiting;
    merger->waiting = 0;
    return !count ||
           (merge->goes_on(merge->context) &&
            (merger->to ? kdkio_summed_write(&merger->to->summed, merger->block, count * merger->row_size)
                        : merge->sink(merge->context, merger->block, count)));
}

static bool take_rows(struct merger *merger, struct run *run, double key)
{
    const size_t width = merger->merge->width;
    while (run->head != run->tail && *run->head == key) {
        memcpy(merger->block + merger->waiting++ * width, run->head, merger->row_size);
        run->head += width;
        if (!refill(merger, run) || (merger->waiting == BLOCK_ROWS && !pass_on(merger))) return false;
    }
    return true;
}

static bool merge_runs(struct merger *merger)
{
    double least = -INFINITY;
    while (least < INFINITY) {
        const double key = least;
        least = INFINITY;
        for (struct run *run = merger->runs; run < merger->runs + merger->run_count; run++) {
            if (!take_rows(merger, run, key)) return false;
            if (run->head != run->tail && *run->head < least) least = *run->head;
        }
    }
    return pass_on(merger);
}

static bool merge_in_passes(struct merger *merger)
{
    const uint64_t rows = merger->from->summed.size / merger->row_size;
    for (int pass = 0;; pass++) {
        uint64_t next = 0;
        merger->to = NULL;
        if (!find_runs(merger, &next, rows)) return false;
        if (next == rows) return merge_runs(merger);
        merger->to = &merger->spares[pass % 2];
        if (!kdkio_journal_open_temporary(merger->to, CROSSINGS, merger->merge->beside) ||
            !merge_runs(merger))
            return false;
        while (next < rows)
            if (!find_runs(merger, &next, rows) || !merge_runs(merger)) return false;
        kdkio_journal_close(&merger->spares[(pass + 1) % 2]);
        merger->from = merger->to;
    }
}

bool kdkio_merge(const struct journal *journal, const struct merge *merge)
{
    const size_t row_size = merge->width * sizeof(double);
    struct merger *merger = kdkio_allocate(1, sizeof *merger + BLOCK_ROWS * row_size);
    if (!merger) return false;
    merger->merge = merge;
    merger->row_size = row_size;
    merger->from = journal;
    const bool merged = merge_in_passes(merger);
    for (int i = 0; i < 2; i++) kdkio_journal_close(&merger->spares[i]);
    free(merger);
    return merged;
}
