#include "io/csv/lammps.h"

#include <stdlib.h>

#include "io/base/failure.h"

#define ATOMS "ITEM: ATOMS"
#define ELEMENTARY_CHARGE "1.602176634e-19 C"

/* Those of LAMMPS' command `units`. A gram per mole is one u for each atom. */
static const struct dump_units {
    const char *style, *length, *speed, *mass, *charge;
} styles[] = {
    {.style = "lj"},
    {"real", "Angstrom", "Angstrom/fs", "u", ELEMENTARY_CHARGE},
    {"metal", "Angstrom", "Angstrom/ps", "u", ELEMENTARY_CHARGE},
    {"si", "m", "m/s", "kg", "C"},
    {"cgs", "cm", "cm/s", "g", "3.3356409519815204e-10 C"},
    {"electron", "5.29177210544e-11 m", "5.29177210544e-11 m/(1.03275e-15 s)", "u", ELEMENTARY_CHARGE},
    {"micro", "um", "um/us", "pg", "pC"},
    {"nano", "nm", "nm/ns", "ag", ELEMENTARY_CHARGE},
};

bool kdkio_is_dump_item(const char *text)
{
    return starts_with(text, "ITEM: TIME") || starts_with(text, "ITEM: UNITS");
}

static bool take_style(struct dump *dump, const struct csv_lines *lines)
{
    for (const struct dump_units *one = styles; one < styles + sizeof styles / sizeof *styles; one++)
        if (strcmp(lines->text, one->style) == 0)
            return (!*dump->columns || dump->units == one ||
                    fail("%s, line %zu: the frames above are not in the units %s; keep only the frame that "
                         "you want",
                         lines->name, lines->number, one->style)) &&
                   (dump->units = one);
    return fail("%s, line %zu: '%.80s' is no style of units that kickdrift knows", lines->name, lines->number,
                lines->text);
}

static bool take_columns(struct dump *dump, const struct csv_lines *lines)
{
    const char *names = lines->text + strlen(ATOMS);
    if (!*dump->columns) snprintf(dump->columns, sizeof dump->columns, "%s", names);
    return strcmp(dump->columns, names) == 0 || fail("%s, line %zu: this frame has the columns%.200s, but "
                                                     "the first has%.200s; keep only the frame that you want",
                                                     lines->name, lines->number, names, dump->columns);
}

bool kdkio_dump_begin_frame(struct dump *dump, struct csv_lines *lines)
{
    dump->atoms = 0;
    for (bool is_count = false, is_style = false;;) {
        kdkio_csv_squeeze_spaces(lines->text, MAX_COLUMNS);
        if (starts_with(lines->text, ATOMS)) return take_columns(dump, lines);
        if (is_count) dump->atoms = strtoull(lines->text, NULL, 10);
        if (is_style && !take_style(dump, lines)) return false;
        is_count = starts_with(lines->text, "ITEM: NUMBER OF ATOMS");
        is_style = starts_with(lines->text, "ITEM: UNITS");
        if (!kdkio_csv_next_line(lines))
            return fail("%s is a LAMMPS dump, but its last frame has no " ATOMS, lines->name);
    }
}

bool kdkio_dump_give_units(const struct dump *dump, struct schema *schema)
{
    const struct dump_units *units = dump->units;
    for (int column = 0; units && column < schema->numbers + schema->texts; column++) {
        const char *name = schema->names[column];
        const bool is_length =
            column < schema->dimension || strcmp(name, "radius") == 0 || strcmp(name, "diameter") == 0;
        const char *unit = is_length                   ? units->length
                           : column < schema->numbers  ? units->speed
                           : strcmp(name, "mass") == 0 ? units->mass
                           : strcmp(name, "q") == 0    ? units->charge
                                                       : NULL;
        if (!schema->units[column] && !kdkio_schema_set_unit(schema, column, unit)) return false;
    }
    return true;
}

bool kdkio_dump_check_end(const struct dump *dump, const struct csv_lines *lines, size_t rows)
{
    if (rows != dump->atoms)
        return fail(
            "%s: its last frame declares %zu atoms, but has %zu; if it was cut short, delete that frame",
            lines->name, dump->atoms, rows);
    return !lines->ends_in_a_line ||
           fail(
               "%s has no line break at its end, so its last number may be cut short; add one if it is whole",
               lines->name);
}
