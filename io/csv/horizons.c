#include "io/csv/horizons.h"

#include "io/base/failure.h"
#include "io/base/number.h"
#include "io/csv/cell.h"
#include "io/csv/split.h"
#include "io/table/rows.h"

#define START "$$SOE"
#define END "$$EOE"

enum { STATE = 6, FACT_SIZE = 160 };
/* All tables of a file must agree in those from UNITS on. */
enum { TARGET, TYPE, UNITS, CENTER, SITE, FRAME, PLANE, TIME_SCALE, FACTS };

static const char *const fact_names[FACTS] = {"Target body name", "Output type",      "Output units",
                                              "Center body name", "Center-site name", "Reference frame",
                                              "Coordinate systm", "time scale"};
static const char *const state_names[STATE] = {"X", "Y", "Z", "VX", "VY", "VZ"};

struct translator {
    struct csv_lines *lines;
    FILE *csv;
    char facts[FACTS][FACT_SIZE], first_facts[FACTS][FACT_SIZE];
    size_t tables, records, first_line; /* the last is the present record's */
    bool in_table, in_titles, is_csv, has_several_dates;
    /* The titles follow the last line that starts with JD, and are laid out as a record is. */
    int titles, places[STATE], values;
    char state[STATE][KDK_NUMBER_SIZE], date[KDK_NUMBER_SIZE], first_date[KDK_NUMBER_SIZE];
    struct cells cells;
};

bool kdkio_is_horizons(const char *start)
{
    const char *mark = strstr(start, START);
    return mark && (mark == start || strchr("\r\n", mark[-1])) && strchr(" \r\n", mark[strlen(START)]);
}

static void note_fact(struct translator *self, const char *line)
{
    for (int i = 0; i < TIME_SCALE; i++) {
        const char *value = starts_with(line, fact_names[i]) ? strchr(line, ':') : NULL;
        if (!value) continue;
        value += 1 + strspn(value + 1, " ");
        int length = (int)strcspn(value, "{");
        while (length && value[length - 1] == ' ') length--;
        snprintf(self->facts[i], FACT_SIZE, "%.*s", length, value);
    }
}

/* In the plain layouts, a record's first line has the dates alone, and "VX=-7.8" is one value. */
static bool split(struct translator *self, char *line)
{
    for (char *sign = line; !self->is_csv && (sign = strchr(sign, '='));) {
        char *label = sign;
        while (label > line && label[-1] == ' ') label--;
        while (label > line && label[-1] != ' ') label--;
        memset(label, ' ', (size_t)(++sign - label));
    }
    return kdkio_csv_split(line, self->is_csv ? ',' : ' ', &self->cells);
}

static bool note_titles(struct translator *self, char *line)
{
    const bool begins = starts_with(line + strspn(line, " "), "JD");
    if (begins) {
        const char *title = line + strspn(line, " ");
        snprintf(self->facts[TIME_SCALE], FACT_SIZE, "%.*s", (int)strcspn(title, " ,"), title);
        self->is_csv = strchr(line, ',');
        self->titles = 0;
        for (int i = 0; i < STATE; i++) self->places[i] = NO_COLUMN;
    }
    self->in_titles = begins || (self->in_titles && *line != '*');
    if (!self->in_titles || (begins && !self->is_csv)) return true;
    if (!split(self, line)) return false;
    for (int cell = 0; cell < kdkio_csv_count_filled(&self->cells); cell++, self->titles++)
        for (int i = 0; i < STATE; i++)
            if (strcmp(self->cells.at[cell], state_names[i]) == 0) self->places[i] = self->titles;
    return true;
}

static bool write_header(struct translator *self)
{
    static const char *const systems[][3] = {{"AU-D", "au", "d"}, {"KM-S", "km", "s"}, {"KM-D", "km", "d"}};
    for (size_t k = 0; k < sizeof systems / sizeof *systems; k++) {
        if (!starts_with(self->facts[UNITS], systems[k][0])) continue;
        for (int i = 0; i < STATE; i++)
            fprintf(self->csv, i < STATE / 2 ? "%s (%s)," : "%s (%s/%s),", state_names[i], systems[k][1],
                    systems[k][2]);
        fputs("name,jd (d)", self->csv);
        memcpy(self->first_facts, self->facts, sizeof self->facts);
        return true;
    }
    return fail(
        "%s, line %zu: no line above says \"Output units : AU-D\", KM-S or KM-D; keep the text that Horizons "
        "puts above its table",
        self->lines->name, self->lines->number);
}

static bool begin_table(struct translator *self)
{
    const struct csv_lines *lines = self->lines;
    for (int i = 0; i < STATE; i++)
        if (!self->titles || self->places[i] == NO_COLUMN)
            return fail(
                "%s, line %zu: this Horizons table has no title %s above it; ask for a vector table with "
                "positions and velocities, and keep its text whole",
                lines->name, lines->number, state_names[i]);
    if (*self->facts[TYPE] && !starts_with(self->facts[TYPE], "GEOMETRIC"))
        return fail(
            "%s, line %zu: this table has %s, which show where a body is seen and not where it is; ask "
            "Horizons for geometric states, with VEC_CORR=NONE",
            lines->name, lines->number, self->facts[TYPE]);
    if (!self->tables++ && !write_header(self)) return false;
    for (int i = UNITS; i < FACTS; i++)
        if (strcmp(self->facts[i], self->first_facts[i]) != 0)
            return fail("%s, line %zu: this table's %s is %s, but the first one's is %s", lines->name,
                        lines->number, fact_names[i], self->facts[i], self->first_facts[i]);
    self->values = self->titles;
    return self->in_table = true;
}

static bool check_record_is_whole(const struct translator *self)
{
    return self->values == self->titles ||
           fail("%s, line %zu: this record has %d values under %d titles", self->lines->name,
                self->first_line, self->values, self->titles);
}

static bool begin_record(struct translator *self, const char *line)
{
    if (!check_record_is_whole(self)) return false;
    self->first_line = self->lines->number;
    self->values = 0;
    line += strspn(line, " ");
    snprintf(self->date, sizeof self->date, "%.*s", (int)strcspn(line, " ,"), line);
    if (!self->records++) memcpy(self->first_date, self->date, sizeof self->date);
    self->has_several_dates |= strcmp(self->date, self->first_date) != 0;
    return true;
}

static bool take_values(struct translator *self, char *line)
{
    const bool begins = self->is_csv || strstr(line, "A.D.") || strstr(line, "B.C.");
    if (begins && !begin_record(self, line)) return false;
    if (begins && !self->is_csv) return true;
    if (!split(self, line)) return false;
    for (int cell = 0; cell < kdkio_csv_count_filled(&self->cells); cell++, self->values++)
        for (int i = 0; i < STATE; i++) {
            const char *value = self->cells.at[cell];
            if (self->places[i] == self->values &&
                (!kdkio_parse_number(value, &(double){0}) ||
                 snprintf(self->state[i], KDK_NUMBER_SIZE, "%s", value) >= KDK_NUMBER_SIZE))
                return fail("%s, line %zu: '%.80s', for %s, is not a number", self->lines->name,
                            self->lines->number, value, state_names[i]);
        }
    if (self->values != self->titles) return true;
    for (int i = 0; i < STATE; i++) fprintf(self->csv, "%s,", self->state[i]);
    kdkio_csv_write_cell(self->csv, self->facts[TARGET], MARK_DEFUSED);
    fprintf(self->csv, ",%s", self->date);
    return true;
}

static bool take_line(struct translator *self, char *line)
{
    if (kdkio_csv_is_blank(line)) return true;
    if (self->in_table && !starts_with(line, END)) return take_values(self, line);
    if (self->in_table) {
        self->in_table = false;
        return check_record_is_whole(self);
    }
    note_fact(self, line);
    return starts_with(line, START) ? begin_table(self) : note_titles(self, line);
}

bool kdkio_horizons_translate(struct csv_lines *lines, FILE *csv, const char **unclear_start)
{
    struct translator self = {.lines = lines, .csv = csv};
    while (kdkio_csv_next_line(lines) && take_line(&self, lines->text)) fputc('\n', csv);
    kdkio_csv_free_cells(&self.cells);
    if (self.in_table) fail("%s ends before " END ", so its table may have been cut short", lines->name);
    if (self.has_several_dates)
        *unclear_start = "has states at several dates; give `t0` @jd to start each at its own, or a number "
                         "to start all together";
    return !kdkio_has_failed();
}
