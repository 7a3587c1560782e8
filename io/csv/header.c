#include "io/csv/header.h"

#include "io/base/failure.h"
#include "io/table/element_names.h"
#include "io/table/rows.h"

/* Added to the score of a row that has a cell for each name. */
enum { FITS = 1 << 20 };

struct search {
    struct csv_lines *lines;
    unsigned rules;
    struct csv_header *best, trial;
    int best_score;
    bool best_is_comment;
    struct cells row;
    /* For a table, the lines so far. For bodies, those since a quote opened, which may be one header with a
     * line break in a name, or a careless title. */
    struct buffer above;
    size_t first_above;
    bool in_quotes;
};

static int find_first_axis(const struct cells *cells)
{
    int x = kdkio_csv_find_cell(cells, "x");
    return x != NO_COLUMN ? x : kdkio_csv_find_cell(cells, "x0");
}

int kdkio_csv_count_elements(const struct cells *cells)
{
    if (find_first_axis(cells) != NO_COLUMN || kdkio_csv_find_cell(cells, "e") == NO_COLUMN ||
        (kdkio_csv_find_cell(cells, "a") == NO_COLUMN && kdkio_csv_find_cell(cells, "q") == NO_COLUMN))
        return 0;
    int count = 0;
    for (int i = 0; i < cells->count; i++) count += kdkio_element_named(cells->at[i]) != ELEMENTS;
    return count > 3 ? count : 0;
}

/* The cell under which a body has a number. */
static int find_lead(const struct cells *cells)
{
    return kdkio_csv_count_elements(cells) ? kdkio_csv_find_cell(cells, "e") : find_first_axis(cells);
}

int kdkio_csv_count_axes(const struct cells *cells, bool velocity, int *axes)
{
    bool numbered = kdkio_csv_find_cell(cells, "x") == NO_COLUMN;
    int count = 0;
    for (int i = 0; i < cells->count; i++) {
        int axis = kdkio_axis_of(cells->at[i], numbered, velocity);
        count += axis != NO_COLUMN;
        if (axis >= *axes) *axes = axis + 1;
    }
    return count;
}

/* How much sense the separator makes of a line of names, a row of numbers, or both. With no line, the names
 * are those of the best header. */
static int score(struct search *self, const char *line, const char *row, char separator)
{
    struct csv_header *trial = &self->trial;
    const struct cells *names = line ? &trial->names : &self->best->names;
    trial->separator = separator;
    trial->padded = separator != ' ' && strstr(line ? line : row, (char[]){separator, ' ', '\0'});
    if (line && !kdkio_csv_split_labels(line, separator, self->rules, &trial->names, &trial->units)) return 0;
    if (!row)
        return find_lead(names) == NO_COLUMN
                   ? 0
                   : kdkio_csv_count_axes(names, false, &(int){0}) +
                         kdkio_csv_count_axes(names, true, &(int){0}) + kdkio_csv_count_elements(names);
    if (!kdkio_csv_split(row, separator, &self->row)) return 0;
    const int numbers = kdkio_csv_count_numbers(&self->row), filled = kdkio_csv_count_filled(&self->row),
              named = kdkio_csv_count_filled(names);
    if (!numbers) return 0;
    return (filled <= named && named <= self->row.count ? FITS : 0) + 2 * numbers + (numbers == filled);
}

/* Leaves the trial header and the row split by the separator with the highest score, and gives that score. */
static int guess_separator(struct search *self, const char *line, const char *row)
{
    /* Tabs that align columns leave empty cells between them. */
    const char *tabs = strstr(line ? line : row, "\t\t");
    char likeliest = ',';
    int highest = 0;
    for (const char *separator = CSV_SEPARATORS; *separator; separator++) {
        const bool aligns = *separator == '\t' && tabs && !kdkio_csv_is_blank(tabs);
        const int found = aligns ? 0 : score(self, line, row, *separator);
        if (found > highest) highest = found, likeliest = *separator;
    }
    return highest ? score(self, line, row, likeliest) : 0;
}

static bool is_all_numbers(const struct cells *row)
{
    return kdkio_csv_count_numbers(row) > 1 && kdkio_csv_count_numbers(row) == kdkio_csv_count_filled(row);
}

static bool is_mostly_numbers(const struct cells *row)
{
    return is_all_numbers(row) || (row->count > 1 && 2 * kdkio_csv_count_numbers(row) >= row->count);
}

/* Makes the line the best header if it is as good. A comment has to be better than a line that is none. `row`
 * is a table's first, and NULL for bodies. */
static void consider(struct search *self, const char *line, size_t number, const char *row)
{
    struct csv_header *best = self->best, *trial = &self->trial;
    const char *comment = kdkio_csv_comment(line);
    int found = guess_separator(self, comment ? comment : line, row);
    if (!found ||
        (row && (found < FITS || !is_mostly_numbers(&self->row) || kdkio_csv_count_numbers(&trial->names))))
        return;
    /* Of the lines that fit, that with the rarer separator is less likely to be prose. */
    if (row) found = (int)strlen(strchr(CSV_SEPARATORS, trial->separator));
    const bool wins_tie = best->line != number && (!comment || self->best_is_comment),
               has_elements = kdkio_csv_count_elements(&trial->names);
    /* Elements in a comment may be a remark below a state's header. */
    if (!row && best->line && has_elements == !kdkio_csv_count_elements(&best->names)
            ? comment && (has_elements || !wins_tie)
            : found + wins_tie <= self->best_score)
        return;
    const struct csv_header spare = *best;
    *best = *trial;
    *trial = spare;
    best->line = number;
    self->best_score = found;
    self->best_is_comment = comment != NULL;
}

/* False for any other line too. A body has a number under x, and a comment may be prose. In a table, names
 * such as "a,m" could be units, so most of the cells must be. */
static bool take_unit_row(struct search *self, const char *line, bool in_table)
{
    const char *comment = kdkio_csv_comment(line);
    struct csv_header *best = self->best;
    struct cells *units = &self->trial.units;
    if (!kdkio_csv_split_units(comment ? comment : line, best->separator, units)) return false;
    const int named = kdkio_csv_count_filled(&best->names), filled = kdkio_csv_count_filled(units),
              known = kdkio_csv_count_units(units);
    if (filled > named || (in_table ? 2 * known <= filled : kdkio_csv_count_filled(&best->units)) ||
        known <= kdkio_csv_count_numbers(units) ||
        ((comment || in_table) && (units->count < named || 2 * known < filled)))
        return false;
    if (best->separator == ' ' && units->count < named)
        return fail("%s, line %zu: %d units for the %d columns above; write - for a column that has none",
                    self->lines->name, self->lines->number, units->count, named);
    const struct cells spare = best->units;
    best->units = *units;
    *units = spare;
    return true;
}

static bool is_text(const char *line)
{
    return !kdkio_csv_is_blank(line) && !kdkio_csv_comment(line);
}

/* Gives the outcome, unless something has failed on the way. */
static bool end_search(struct search *self, bool found)
{
    kdkio_csv_free_header(&self->trial);
    kdkio_csv_free_cells(&self->row);
    kdkio_buffer_free(&self->above);
    return found && !kdkio_has_failed();
}

static bool follow_quotes(struct search *self)
{
    const struct csv_lines *lines = self->lines;
    struct buffer *quoted = &self->above;
    const bool was_open = self->in_quotes;
    self->in_quotes =
        (was_open || !kdkio_csv_comment(lines->text)) && kdkio_csv_ends_in_quotes(lines->text, was_open);
    if (!was_open && !self->in_quotes) return true;
    if (!was_open) {
        self->first_above = lines->number;
        quoted->size = 0;
    }
    if (quoted->size + lines->length > MAX_ROW_BYTES)
        return fail("%s, line %zu: a quote is still open after %d bytes, the limit for a row", lines->name,
                    self->first_above, MAX_ROW_BYTES);
    if (!kdkio_buffer_append(quoted, lines->text, lines->length)) return false;
    if (self->in_quotes) return kdkio_buffer_append(quoted, lines->ending, strlen(lines->ending));
    if (kdkio_buffer_append_string(quoted, "")) consider(self, quoted->bytes, lines->number, NULL);
    return !kdkio_has_failed();
}

/* A first row that starts with "#1" or "#N/A" counts, and is left for the reader to refuse. */
static bool is_body(struct search *self, const char *line)
{
    const int lead = find_lead(&self->best->names);
    return kdkio_csv_starts_with_error(line) ||
           ((lead > 0 || !kdkio_csv_comment(line)) &&
            kdkio_csv_split(line, self->best->separator, &self->row) && lead < self->row.count &&
            kdkio_csv_is_number(self->row.at[lead]));
}

static bool search_bodies(struct search *self)
{
    struct csv_lines *lines = self->lines;
    const struct csv_header *best = self->best;
    const char *line = lines->text;
    bool header_goes_on = false;
    for (int titles = 0; titles <= MAX_TITLE_LINES && !kdkio_has_failed() && kdkio_csv_next_line(lines);) {
        if (best->line && !header_goes_on && is_body(self, line)) return true;
        if (!follow_quotes(self)) return false;
        if (header_goes_on) {
            header_goes_on = self->in_quotes;
            continue;
        }
        consider(self, line, lines->number, NULL);
        if (best->line == lines->number)
            header_goes_on = self->in_quotes && kdkio_csv_ends_in_quotes(line, false);
        else if (!best->line)
            titles += is_text(line);
        else if (!kdkio_csv_is_rule(line) && !take_unit_row(self, line, false) && is_text(line))
            return true;
    }
    if (header_goes_on) return fail("%s, line %zu: a quote is never closed", lines->name, self->first_above);
    if (best->line) return fail("%s has no bodies below its header on line %zu", lines->name, best->line);
    return fail(
        "%s has no header with a column x or x0; it needs one such as x,y,z,vx,vy,vz or x0,x1,v0,v1, "
        "or else a,e,inc,node,peri,mean_anomaly; or name its columns with `header`, as in m,x,y,z,vx,vy,vz",
        lines->name);
}

bool kdkio_csv_find_body_header(struct csv_lines *lines, unsigned rules, struct csv_header *header)
{
    struct search search = {lines, rules, .best = header};
    return end_search(&search, search_bodies(&search));
}

/* Looks among the lines above for one that names the cells of this one. Only the last can hold units. */
static bool names_this_row(struct search *self, size_t last)
{
    const struct csv_header *best = self->best;
    const char *line = self->above.bytes;
    size_t skipped = 0;
    for (size_t number = self->first_above; number <= last; number++, line = kdkio_skip_cells(line, 1)) {
        if (number == last && best->line && best->line + 1 == last && take_unit_row(self, line, true)) break;
        if (!kdkio_csv_is_rule(line)) consider(self, line, number, self->lines->text);
        if (best->line == number)
            skipped = 0;
        else if (best->line && !skipped && is_text(line) && score(self, NULL, line, best->separator) >= FITS)
            skipped = number;
    }
    if (skipped)
        return fail("%s, line %zu: most cells of this row are missing or no numbers", self->lines->name,
                    skipped);
    return best->line;
}

static bool search_table(struct search *self)
{
    struct csv_lines *lines = self->lines;
    const char *line = lines->text;
    size_t last = 0;
    for (int titles = 0; titles <= MAX_TITLE_LINES && !kdkio_has_failed() && kdkio_csv_next_line(lines);) {
        if (!self->first_above) self->first_above = lines->number;
        if (kdkio_csv_starts_with_error(line)) return kdkio_csv_refuse_error(lines);
        if (is_text(line) && guess_separator(self, NULL, line)) {
            const bool is_row = is_all_numbers(&self->row);
            if (names_this_row(self, last)) return true;
            if (is_row)
                return fail(
                    "%s, line %zu: no header above has a name for each of these numbers, such as t,x,y,z",
                    lines->name, lines->number);
        }
        kdkio_buffer_append_string(&self->above, line);
        if (!kdkio_csv_is_blank(line) && !kdkio_csv_is_rule(line)) last = lines->number;
        titles += is_text(line);
    }
    return fail("%s has no table: a header such as t,x,y,z, and rows of numbers below it", lines->name);
}

bool kdkio_csv_find_table_header(struct csv_lines *lines, struct csv_header *header)
{
    struct search search = {lines, TAKES_ALL_UNITS, .best = header};
    return end_search(&search, search_table(&search));
}

bool kdkio_csv_parse_header(const char *file, const char *names, unsigned rules, struct csv_header *header)
{
    struct search search = {.rules = rules, .best = header};
    consider(&search, names, 0, NULL);
    return end_search(&search,
                      search.best_score || fail("%s: there is no x or x0 among the columns %.200s; name "
                                                "them with `header`, as in m,x,y,z,vx,vy,vz",
                                                file, names));
}

bool kdkio_csv_find_first_row(struct csv_lines *lines, int state_columns, struct csv_header *header,
                              struct warnings *warnings)
{
    struct search search = {lines, .best = header};
    int titles = 0;
    bool found = false;
    /* A row that only nearly fits must not pass for a title. */
    while (!found && titles <= MAX_TITLE_LINES && kdkio_csv_next_line(lines)) {
        found = is_text(lines->text) && guess_separator(&search, NULL, lines->text) >= 2 * state_columns;
        titles += !found && is_text(lines->text);
    }
    header->separator = search.trial.separator;
    header->padded = search.trial.padded;
    if (!end_search(&search, found))
        return fail("%s has no row with numbers in the %d columns that `header` names", lines->name,
                    kdkio_csv_count_filled(&header->names));
    return !titles || kdkio_warn_of(warnings, "%s is read from line %zu, the first that fits `header`",
                                    lines->name, lines->number);
}

void kdkio_csv_free_header(struct csv_header *header)
{
    kdkio_csv_free_cells(&header->names);
    kdkio_csv_free_cells(&header->units);
}
