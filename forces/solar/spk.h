/* Reads NAIF's SPK kernels where they lie, through a mapping: see NAIF's "DAF Required Reading" and "SPK
 * Required Reading". A segment of type 2 is a run of equally long records, each with a Chebyshev series for
 * x, y and z in km. Times here are in days from J2000, in TDB. */
#pragma once

#include <errno.h>
#include <fcntl.h>
#include <kickdrift/plugin.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define SPK_DAY 86400.0
#define SPK_LARGEST_JUMP 0.01 /* in km, from one record to the next. JPL's are below a metre. */
/* Leaves a message, and is false. */
#define REFUSE(message, ...) (snprintf(message, KDK_MESSAGE_SIZE, __VA_ARGS__), false)

enum { SPK_BLOCK = 1024, SPK_COMMENT_BLOCK = 1000, SPK_SUMMARIES_IN_BLOCK = 25 };
enum { SPK_MOST_SEGMENTS = 256, SPK_MOST_TERMS = 32, SPK_J2000_FRAME = 1 };

typedef struct {
    char kind[8];
    int32_t doubles, integers; /* in a summary */
    char name[60];
    int32_t first_summaries, last_summaries, free; /* blocks and words count from 1 */
    char format[8];
} spk_header;

typedef struct {
    double next, previous, count;
    struct spk_summary {
        double first, last; /* in seconds */
        int32_t target, center, frame, type, first_word, last_word;
    } summaries[SPK_SUMMARIES_IN_BLOCK];
} spk_summaries;

typedef struct {
    const char *file;
    int target, center;
    double first, last;   /* for which it holds */
    double start, length; /* of its first record */
    double rate;          /* at which a record's time goes from −1 to 1 */
    size_t terms, count;
    const double *records; /* each starts with its middle and half its length, in seconds */
} spk_segment;

typedef struct {
    char *file;
    const char *bytes;
    size_t size, count;
    spk_segment segments[SPK_MOST_SEGMENTS];
} spk_kernel;

static inline const double *spk_record(const spk_segment *segment, size_t index)
{
    return segment->records + index * (2 + 3 * segment->terms);
}

static inline size_t spk_record_at(const spk_segment *segment, double t)
{
    const double place = (t - segment->start) * (0.5 * segment->rate);
    return place < 1 ? 0 : place < (double)(int)segment->count ? (size_t)(int)place : segment->count - 1;
}

static inline bool spk_is_whole(double number, double least, double most)
{
    return number >= least && number <= most && number == (double)(int64_t)number;
}

static inline bool spk_add_segment(spk_kernel *kernel, const struct spk_summary *summary, char *message)
{
    const char *file = kernel->file;
    if (summary->type != 2)
        return REFUSE(message,
                      "%s has a segment of type %d, for body %d; only type 2 is read, as in JPL's de440.bsp "
                      "and sb441-n16.bsp",
                      file,
                      summary->type,
                      summary->target);
    if (summary->frame != SPK_J2000_FRAME)
        return REFUSE(message,
                      "%s gives body %d in the frame %d; only 1, which is J2000, is read",
                      file,
                      summary->target,
                      summary->frame);
    if (kernel->count == SPK_MOST_SEGMENTS)
        return REFUSE(message, "%s has more than %d segments", file, SPK_MOST_SEGMENTS);
    const double words = (double)summary->last_word - summary->first_word + 1;
    if (summary->first_word < 1 || words < 4)
        return REFUSE(message,
                      "%s is damaged: the segment of body %d has no place in it",
                      file,
                      summary->target);
    if ((size_t)summary->last_word > kernel->size / sizeof(double))
        return REFUSE(message,
                      "%s is cut short: it has %zu bytes, and the segment of body %d ends at %.0f",
                      file,
                      kernel->size,
                      summary->target,
                      8.0 * summary->last_word);

    const double *all = (const double *)kernel->bytes, *tail = all + summary->last_word - 4;
    const double start = tail[0], length = tail[1], terms = (tail[2] - 2) / 3, count = tail[3];
    if (!(spk_is_whole(terms, 1, SPK_MOST_TERMS) && spk_is_whole(count, 1, words) &&
          count * tail[2] + 4 == words && length >= 1 && fabs(start) + length < 1e15 &&
          summary->first >= start - 1 && summary->first <= summary->last &&
          summary->last <= start + count * length + 1))
        return REFUSE(message,
                      "%s is damaged: the records of body %d do not fill their segment",
                      file,
                      summary->target);
    kernel->segments[kernel->count++] = (spk_segment){file,
                                                      summary->target,
                                                      summary->center,
                                                      summary->first / SPK_DAY,
                                                      summary->last / SPK_DAY,
                                                      start / SPK_DAY,
                                                      length / SPK_DAY,
                                                      2 * SPK_DAY / length,
                                                      (size_t)terms,
                                                      (size_t)count,
                                                      all + summary->first_word - 1};
    return true;
}

static inline bool spk_read_segments(spk_kernel *kernel, char *message)
{
    const spk_header *header = (const spk_header *)kernel->bytes;
    const char *file = kernel->file;
    if (kernel->size < 8 ||
        (memcmp(header->kind, "DAF/SPK ", 8) != 0 && memcmp(header->kind, "NAIF/DAF", 8) != 0))
        return REFUSE(message, "%s is no binary SPK kernel, such as de440.bsp", file);
    if (kernel->size < SPK_BLOCK) return REFUSE(message, "%s is cut short, within its header", file);
    if (memcmp(header->format, "BIG-IEEE", 8) == 0)
        return REFUSE(message, "%s is big-endian; convert it with NAIF's bingo", file);
    if (header->doubles != 2 || header->integers != 6)
        return REFUSE(message, "%s has a damaged header", file);
    double block = header->first_summaries;
    for (int taken = 0; taken == 0 || block != 0; taken++) {
        if (!spk_is_whole(block, 2, INT32_MAX) || taken > SPK_MOST_SEGMENTS)
            return REFUSE(message, "%s is damaged: its list of segments is broken", file);
        if ((size_t)block > kernel->size / SPK_BLOCK)
            return REFUSE(message,
                          "%s is cut short: it has %zu bytes, and its list of segments ends at %.0f",
                          file,
                          kernel->size,
                          block * SPK_BLOCK);
        const spk_summaries *list = (const spk_summaries *)(kernel->bytes + ((size_t)block - 1) * SPK_BLOCK);
        if (!spk_is_whole(list->count, 0, SPK_SUMMARIES_IN_BLOCK))
            return REFUSE(message, "%s is damaged: its list of segments is broken", file);
        for (int i = 0; i < (int)list->count; i++)
            if (!spk_add_segment(kernel, &list->summaries[i], message)) return false;
        block = list->next;
    }
    return kernel->count || REFUSE(message, "%s has no segments", file);
}

/* Takes a zeroed kernel. Close it even after a failure. */
static inline bool spk_open(spk_kernel *kernel, const char *file, char *message)
{
    if (!(kernel->file = strdup(file))) return REFUSE(message, "out of memory");
    struct stat status;
    const int descriptor = open(file, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const bool is_open = descriptor >= 0 && fstat(descriptor, &status) == 0;
    const bool has_bytes = is_open && S_ISREG(status.st_mode) && status.st_size > 0;
    void *bytes =
        has_bytes ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0) : MAP_FAILED;
    const int cause = errno;
    if (descriptor >= 0) close(descriptor);
    if (is_open && !has_bytes) return REFUSE(message, "%s is empty, or is no ordinary file", file);
    if (bytes == MAP_FAILED) return REFUSE(message, "cannot read %s: %s", file, strerror(cause));
    kernel->bytes = bytes;
    kernel->size = (size_t)status.st_size;
    return spk_read_segments(kernel, message);
}

static inline void spk_close(spk_kernel *kernel)
{
    if (kernel->bytes) munmap((void *)kernel->bytes, kernel->size);
    free(kernel->file);
}

/* Copies the line of the comments that starts at `place`, and moves that on. False past the last. */
static inline bool spk_next_comment(const spk_kernel *kernel, size_t *place, char *line, size_t room)
{
    const size_t end = (size_t)(((const spk_header *)kernel->bytes)->first_summaries - 2) * SPK_COMMENT_BLOCK;
    for (size_t length = 0; *place < end;) {
        const char next =
            kernel->bytes[(1 + *place / SPK_COMMENT_BLOCK) * SPK_BLOCK + *place % SPK_COMMENT_BLOCK];
        ++*place;
        if (next == '\4') break;
        line[length] = next;
        if (!next) return true;
        length += length + 1 < room;
    }
    return false;
}

/* Of one axis, at the start of a record or at its end. */
static inline double spk_edge(const spk_segment *segment, size_t index, size_t axis, double side)
{
    const double *series = spk_record(segment, index) + 2 + axis * segment->terms;
    double sum = 0;
    for (size_t k = segment->terms; k--;) sum = sum * side + series[k];
    return sum;
}

/* A kernel has no checksum, but each record says its own times, and has to meet its neighbours. */
static inline bool spk_is_sound(const spk_segment *segment, size_t index)
{
    const double *record = spk_record(segment, index), half = 0.5 * segment->length * SPK_DAY;
    const double middle = segment->start * SPK_DAY + (double)(2 * index + 1) * half;
    bool is_sound = fabs(record[0] - middle) + fabs(record[1] - half) < 1e-6 * half;
    for (size_t axis = 0; axis < 3; axis++) {
        const double start = spk_edge(segment, index, axis, -1), end = spk_edge(segment, index, axis, 1);
        is_sound &=
            fabs((index ? spk_edge(segment, index - 1, axis, 1) : start) - start) < SPK_LARGEST_JUMP &&
            fabs((index + 1 < segment->count ? spk_edge(segment, index + 1, axis, -1) : end) - end) <
                SPK_LARGEST_JUMP;
    }
    return is_sound;
}

/* A value and its slope. */
typedef double spk_dual __attribute__((vector_size(16)));

/* Chebyshev's polynomials at s. Most bodies have records of the same length, and so can share them. */
typedef struct {
    double s;
    size_t terms;
    spk_dual at[SPK_MOST_TERMS];
} spk_basis;

/* Adds the position in km and the velocity in km a day, at t + rest, to each axis. */
static inline __attribute__((always_inline)) void
spk_add_state(const spk_segment *segment, double t, double rest, spk_basis *basis, spk_dual sums[3])
{
    const size_t index = spk_record_at(segment, t), terms = segment->terms;
    const double rate = segment->rate;
    const double s = ((t - (segment->start + ((int)index + 0.5) * segment->length)) + rest) * rate;
    spk_dual *at = basis->at;
    if (s != basis->s) at[0] = (spk_dual){1, 0}, at[1] = (spk_dual){s, 1}, basis->s = s, basis->terms = 2;
    /* NOLINTNEXTLINE(*.UndefinedBinaryOperatorResult): a new basis has a NaN for s */
    spk_dual older = at[basis->terms - 2], newer = at[basis->terms - 1];
    for (size_t k = basis->terms; k < terms; basis->terms = ++k) {
        at[k] = 2 * s * newer + ((spk_dual){0, 2 * newer[0]} - older);
        older = newer, newer = at[k];
    }
    const double *series = spk_record(segment, index) + 2;
    spk_dual x = {0}, y = {0}, z = {0};
    for (size_t k = terms; k--;)
        x += series[k] * at[k], y += series[terms + k] * at[k], z += series[2 * terms + k] * at[k];
    const spk_dual scale = {1, rate};
    sums[0] += x * scale, sums[1] += y * scale, sums[2] += z * scale;
}
