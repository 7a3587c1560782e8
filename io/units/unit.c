#include "io/units/unit.h"

#include <stdlib.h>
#include <string.h>

#include "io/units/vocabulary.h"

/* Products and one quotient have the same bits everywhere, which pow need not. */
static void raise_onto(double sides[2], double base, int power)
{
    for (int i = 0; i < abs(power); i++) sides[power < 0] *= base;
}

struct unit kdkio_unit_times(struct unit unit, const struct unit *factor, int power)
{
    double sides[2] = {unit.number, 1};
    raise_onto(sides, factor->number, power);
    unit.number = sides[0] / sides[1];
    for (const struct part *part = factor->parts; part < factor->parts + factor->count; part++) {
        int i = 0;
        while (i < unit.count && (unit.parts[i].word != part->word || unit.parts[i].prefix != part->prefix))
            i++;
        if (i == MOST_PARTS) return (struct unit){.number = __builtin_nan("")};
        if (i == unit.count) unit.parts[unit.count++] = (struct part){part->word, part->prefix, 0};
        unit.parts[i].power = (short)(unit.parts[i].power + power * part->power);
        if (!unit.parts[i].power)
            memmove(&unit.parts[i], &unit.parts[i + 1], (size_t)(--unit.count - i) * sizeof *unit.parts);
    }
    return unit;
}

kdk_dimension kdkio_unit_dimension(const struct unit *unit)
{
    kdk_dimension sum = {0};
    for (const struct part *part = unit->parts; part < unit->parts + unit->count; part++) {
        const kdk_dimension own = kdkio_words[part->word].dimension;
        sum.length += part->power * own.length;
        sum.time += part->power * own.time;
        sum.mass += part->power * own.mass;
        sum.charge += part->power * own.charge;
    }
    return sum;
}

double kdkio_unit_size(const struct unit *unit)
{
    double sides[2] = {unit->number, 1};
    for (const struct part *part = unit->parts; part < unit->parts + unit->count; part++)
        raise_onto(sides, kdkio_prefixes[part->prefix].size * kdkio_words[part->word].size, part->power);
    return sides[0] / sides[1];
}

double kdkio_unit_ratio(const struct unit *from, const struct unit *to)
{
    const struct unit quotient = kdkio_unit_times(*from, to, -1);
    return kdkio_unit_size(&quotient);
}

bool kdkio_unit_is_si(const struct unit *unit)
{
    for (int i = 0; i < unit->count; i++)
        if (!(kdkio_words[unit->parts[i].word].traits & IS_SI)) return false;
    return true;
}

static char *append_first(char *end, const char *list)
{
    const size_t length = strcspn(list, " ");
    return (char *)memcpy(end, list, length) + length;
}

char *kdkio_unit_spell(char text[KDK_UNIT_SIZE], const struct unit *unit)
{
    _Static_assert(KDK_NUMBER_SIZE + MOST_PARTS * sizeof " jupiterMass-32768" <= KDK_UNIT_SIZE, "room");
    char *end = unit->number == 1 ? text : strchr(kdk_io_format_number(text, unit->number), '\0');
    for (int sign = 1; sign >= -1; sign -= 2)
        for (const struct part *part = unit->parts; part < unit->parts + unit->count; part++) {
            if (sign * part->power < 0) continue;
            if (end > text) *end++ = ' ';
            end = append_first(end, kdkio_prefixes[part->prefix].symbols);
            end = append_first(end, kdkio_words[part->word].symbols);
            if (part->power != 1) end += sprintf(end, "%d", part->power);
        }
    *end = '\0';
    return text;
}
