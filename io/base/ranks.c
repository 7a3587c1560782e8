#include "io/base/ranks.h"

#include <limits.h>
#include <math.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "io/base/failure.h"

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

static bool reached_all(int result)
{
    return result == 0 || fail_with(KDK_CANCELLED, "another rank has failed");
}

bool kdkio_ranks_sum(const kdk_ranks *ranks, uint64_t *values, int count)
{
    return !kdkio_has_failed() &&
           (ranks->count == 1 || reached_all(ranks->sum(ranks->context, values, count)));
}

bool kdkio_ranks_max(const kdk_ranks *ranks, double *values, int count)
{
    return !kdkio_has_failed() &&
           (ranks->count == 1 || reached_all(ranks->max(ranks->context, values, count)));
}

bool kdkio_ranks_agree(const kdk_ranks *ranks)
{
    uint64_t nothing = 0;
    return kdkio_ranks_sum(ranks, &nothing, 1);
}

bool kdkio_ranks_place_on_machine(const kdk_ranks *ranks, size_t *place)
{
    char name[_POSIX_HOST_NAME_MAX + 1] = "";
    SCOPED(free_memory) uint64_t *machines = kdkio_allocate((size_t)ranks->count, sizeof *machines);
    if (!machines) return false;
    gethostname(name, _POSIX_HOST_NAME_MAX);
    machines[ranks->index] = crc32_z(0, (const Bytef *)name, strlen(name));
    if (!kdkio_ranks_sum(ranks, machines, ranks->count)) return false;
    *place = 0;
    for (int i = 0; i < ranks->index; i++) *place += machines[i] == machines[ranks->index];
    return true;
}

/* The value with `below` others below it, over all ranks and without sorting or moving any: positive doubles
 * are ordered as their bits are, so counting finds one digit of it at a time. NaN comes last. */
static bool select_value(const kdk_ranks *ranks, const double *values, size_t count, uint64_t below,
                         double *selected)
{
    uint64_t found = 0;
    for (int shift = 64 - DIGIT_BITS; shift >= 0; shift -= DIGIT_BITS) {
        uint64_t counts[DIGITS] = {0};
        for (size_t i = 0; i < count; i++) {
            uint64_t bits;
            memcpy(&bits, &values[i], sizeof bits);
            if ((bits ^ found) >> shift < DIGITS) counts[(bits >> shift) % DIGITS]++;
        }
        if (!kdkio_ranks_sum(ranks, counts, DIGITS)) return false;
        uint64_t digit = 0;
        while (digit < DIGITS - 1 && below >= counts[digit]) below -= counts[digit++];
        found |= digit << shift;
    }
    memcpy(selected, &found, sizeof found);
    return true;
}

bool kdkio_ranks_median_and_worst(const kdk_ranks *ranks, const double *values, size_t count, double *median,
                                  double *worst)
{
    uint64_t known = 0;
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        known += !isnan(values[i]);
        if (values[i] > largest) largest = values[i];
    }
    if (!kdkio_ranks_sum(ranks, &known, 1) || !kdkio_ranks_max(ranks, &largest, 1)) return false;
    *median = NAN;
    *worst = known ? largest : NAN;
    return !known || select_value(ranks, values, count, known / 2, median);
}

/* A sender offers a size and waits to be told to go on, so rank 0 holds one message at a time, and can turn
 * the rest away once it has failed. A size of 0 ends a rank's messages. */
static bool offer(const kdk_ranks *ranks, uint64_t size)
{
    char wanted = 0;
    return reached_all(ranks->send(ranks->context, 0, &size, sizeof size)) &&
           reached_all(ranks->receive(ranks->context, 0, &wanted, sizeof wanted)) && wanted;
}

static void receive_messages(const kdk_ranks *ranks, int sender, message_sink *sink, void *context)
{
    SCOPED(kdkio_buffer_free) struct buffer message = {0};
    for (uint64_t size; reached_all(ranks->receive(ranks->context, sender, &size, sizeof size));) {
        message.size = 0;
        char wanted = (char)(size && !kdkio_has_failed() && kdkio_buffer_extend(&message, size));
        if (!reached_all(ranks->send(ranks->context, sender, &wanted, sizeof wanted)) || !wanted ||
            !reached_all(ranks->receive(ranks->context, sender, message.bytes, size)))
            break;
        sink(context, &message);
    }
}

bool kdkio_ranks_collect(const kdk_ranks *ranks, message_source *source, void *source_context,
                         message_sink *sink, void *sink_context)
{
    if (!kdkio_ranks_agree(ranks)) return false;
    SCOPED(kdkio_buffer_free) struct buffer message = {0};
    bool is_wanted = true;
    for (; is_wanted && !kdkio_has_failed() && source(source_context, &message) && message.size;
         message.size = 0)
        if (ranks->index == 0)
            is_wanted = sink(sink_context, &message);
        else if (message.size > INT_MAX)
            fail("a block of bodies is too large to send; use shorter text columns");
        else if ((is_wanted = offer(ranks, message.size)))
            reached_all(ranks->send(ranks->context, 0, message.bytes, message.size));
    if (ranks->index != 0 && is_wanted) offer(ranks, 0);
    for (int sender = 1; ranks->index == 0 && sender < ranks->count; sender++)
        receive_messages(ranks, sender, sink, sink_context);
    return kdkio_ranks_agree(ranks);
}
