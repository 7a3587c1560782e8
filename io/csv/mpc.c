/* The Minor Planet Center's one-line formats: that of MPCORB.DAT and its extracts, and that of CometEls.txt.
 * Both have heliocentric elements on the ecliptic of J2000, and dates in TT. */
#include "io/csv/translation.h"

#include <ctype.h>
#include <math.h>

#include "io/base/failure.h"
#include "io/base/number.h"
#include "io/csv/cell.h"
#include "io/units/dates.h"

enum { MOST_FIELDS = 12, FIELD_SIZE = 64 };

/* Those from ELEMENT on have a blank on either side. */
enum kind { TEXT, NAME, MAGNITUDE, ELEMENT, PACKED_EPOCH, EPOCH, PERIHELION };

struct field {
    const char *name;
    enum kind kind;
    size_t first, last; /* its columns, from 1 as in the MPC's documentation */
};

static const struct layout {
    const char *name;
    size_t points[2], shortest; /* the columns of two decimal points, and that where the orbit ends */
    struct field fields[MOST_FIELDS];
} layouts[] = {
    {"MPCORB.DAT",
     {63, 72},
     103,
     {{"packed", TEXT, 1, 7},
      {"name", NAME, 167, 194},
      {"H", MAGNITUDE, 9, 13},
      {"G", MAGNITUDE, 15, 19},
      {"U", TEXT, 106, 106},
      {"epoch (d)", PACKED_EPOCH, 21, 25},
      {"ma", ELEMENT, 27, 35},
      {"peri", ELEMENT, 38, 46},
      {"node", ELEMENT, 49, 57},
      {"inc", ELEMENT, 60, 68},
      {"e", ELEMENT, 71, 79},
      {"a (au)", ELEMENT, 93, 103}}},
    {"CometEls.txt",
     {43, 75},
     76,
     {{"packed", TEXT, 1, 12},
      {"name", NAME, 103, 158},
      {"H", MAGNITUDE, 92, 95},
      {"slope", MAGNITUDE, 97, 100},
      {"epoch (d)", EPOCH, 82, 89},
      {"tp (d)", PERIHELION, 15, 29},
      {"q (au)", ELEMENT, 31, 39},
      {"e", ELEMENT, 42, 49},
      {"peri", ELEMENT, 52, 59},
      {"node", ELEMENT, 62, 69},
      {"inc", ELEMENT, 72, 79}}},
};

#define FOR_FIELDS(one, layout)                                                                              \
    for (const struct field *(one) = (layout)->fields;                                                       \
         (one) < (layout)->fields + MOST_FIELDS && (one)->name; (one)++)

static const struct layout *layout_of(const char *line, size_t length)
{
    for (const struct layout *layout = layouts; layout < layouts + sizeof layouts / sizeof *layouts;
         layout++) {
        bool fits = length >= layout->shortest && line[layout->points[0] - 1] == '.' &&
                    line[layout->points[1] - 1] == '.';
        FOR_FIELDS(field, layout)
        fits = fits && (field->kind < ELEMENT || ((field->first > length || line[field->first - 2] == ' ') &&
                                                  (field->last >= length || line[field->last] == ' ')));
        if (fits) return layout;
    }
    return NULL;
}

static char *cut(const struct csv_lines *lines, const struct field *field, char text[FIELD_SIZE])
{
    const size_t end = field->last < lines->length ? field->last : lines->length,
                 length = end < field->first ? 0 : end + 1 - field->first;
    memcpy(text, lines->text + field->first - 1, length);
    text[length] = '\0';
    return kdkio_trim(text);
}

/* Digits, and then the capitals for 10 and on. */
static int unpacked(char c)
{
    return c >= '0' && c <= '9' ? c - '0' : c >= 'A' && c <= 'Z' ? c - 'A' + 10 : 0;
}

/* K25BL, 20251121 and "2025 11 21.5000". NaN for anything else. */
static double date_of(const char *text, enum kind kind)
{
    const size_t length = strlen(text);
    if (kind == PACKED_EPOCH)
        return length == 5 && text[0] >= 'A' && text[0] <= 'Z' && strspn(text + 1, "0123456789") >= 2
                   ? kdkio_julian_date(100 * unpacked(text[0]) + 10 * unpacked(text[1]) + unpacked(text[2]),
                                       unpacked(text[3]), unpacked(text[4]))
                   : NAN;
    char *rest;
    const long first = strtol(text, &rest, 10);
    if (labs(first) > (kind == EPOCH ? 99991231 : 9999)) return NAN;
    if (kind == EPOCH)
        return length == 8 && !*rest
                   ? kdkio_julian_date((int)(first / 10000), (int)(first / 100 % 100), (int)(first % 100))
                   : NAN;
    const long month = strtol(rest, &rest, 10);
    double day;
    return kdkio_parse_number(rest, &day) && day >= 0 && day < 33 && labs(month) <= 12
               ? kdkio_julian_date((int)first, (int)month, 1) + (day - 1)
               : NAN;
}

static bool write_record(const struct translation *job, const struct layout *layout)
{
    fputs(NO_STATE, job->rows);
    FOR_FIELDS(field, layout)
    {
        char text[FIELD_SIZE], number[KDK_NUMBER_SIZE];
        const char *cell = cut(job->lines, field, text);
        if (!*cell && field->kind != TEXT) {
            cell = field->kind == NAME ? cut(job->lines, layout->fields, text) : "nan";
        } else if (field->kind > ELEMENT) {
            const double date = date_of(cell, field->kind);
            if (isnan(date))
                return fail("%s, line %zu, columns %zu to %zu: '%s' is no date in the format of %s",
                            job->lines->name, job->lines->number, field->first, field->last, cell,
                            layout->name);
            cell = kdk_io_format_number(number, date);
        }
        putc_unlocked(',', job->rows);
        kdkio_csv_write_cell(job->rows, cell, MARK_DEFUSED);
    }
    fputs(",TT", job->rows);
    return true;
}

/* Above the first record, it tells a damaged one from the file's own heading. */
static bool has_decimals(const char *line)
{
    while ((line = strchr(line, '.')) && strspn(++line, "0123456789") < 4) continue;
    return line;
}

static bool translate(const struct translation *job)
{
    struct csv_lines *lines = job->lines;
    const struct layout *first = NULL;
    for (; kdkio_csv_next_line(lines); putc_unlocked('\n', job->rows)) {
        if (kdkio_csv_is_blank(lines->text) || kdkio_csv_comment(lines->text)) continue;
        const struct layout *layout = layout_of(lines->text, lines->length);
        if (!layout && !first && !has_decimals(lines->text)) continue;
        if (!first) first = layout;
        if (!layout || layout != first)
            return fail("%s, line %zu: this is no whole record in the fixed columns of %s, as the others are",
                        lines->name, lines->number, first ? first->name : "the Minor Planet Center");
        if (!write_record(job, layout)) return false;
    }
    if (!first) return fail("%s has no bodies", lines->name);
    fputs(NO_STATE_NAMES, job->header);
    FOR_FIELDS(field, first) fprintf(job->header, ",%s", field->name);
    fputs(",time_scale", job->header);
    return !kdkio_has_failed();
}

translator *kdkio_mpc_translator(const char *start)
{
    if (starts_with(start, "MINOR PLANET CENTER ORBIT DATABASE")) return translate;
    for (int line = 0; *start && line < MAX_TITLE_LINES; line++) {
        const size_t length = strcspn(start, "\r\n");
        /* A table of numbers in aligned columns has neither a packed epoch nor a comet's letter. */
        const struct layout *layout = layout_of(start, length);
        if (layout &&
            (layout == layouts ? !isdigit((unsigned char)start[20]) : isupper((unsigned char)start[4])))
            return translate;
        start += length + strspn(start + length, "\r\n");
    }
    return NULL;
}
