#include "io/csv/totals.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "io/base/c_locale.h"
#include "io/base/failure.h"

enum { LONGEST_LABEL_OF_TOTALS = 80, LAST_ROWS = 4 };

enum label { NO_LABEL, MEAN, TOTAL };

/* Such as "Mean", "Total (12 stars)" or "Halo Total". */
static enum label label_in(const char *cell)
{
    static const char *const totals[] = {"total", "totals", "subtotal", "sum"};
    static const char *const means[] = {"mean", "average", "avg", "median"};
    char words[LONGEST_LABEL_OF_TOTALS];
    const size_t length = strcspn(cell, "(:");
    if (length >= sizeof words) return NO_LABEL;
    char *end = (char *)memcpy(words, cell, length) + length;
    while (end > words && end[-1] == ' ') end--;
    *end = '\0';
    const char *last = strrchr(words, ' ');
    if (last) return kdkio_same_name(last + 1, totals[0]) ? TOTAL : NO_LABEL;
    for (size_t i = 0; i < sizeof totals / sizeof *totals; i++) {
        if (kdkio_same_name(words, totals[i])) return TOTAL;
        if (kdkio_same_name(words, means[i])) return MEAN;
    }
    return NO_LABEL;
}

/* Only a row's first word can be its name. */
static enum label find_label(const struct schema *schema, const char *row, int *column)
{
    for (*column = schema->numbers; *column < schema->numbers + schema->texts;
         ++*column, row = kdkio_skip_cells(row, 1))
        if (isalpha((unsigned char)*(row += strspn(row, " ")))) return label_in(row);
    return NO_LABEL;
}

/* A row that a run has written is a body, whatever it looks like. */
static bool has_status(const struct cursor *at)
{
    const int status = kdkio_schema_find(&at->input->schema, "status");
    return status != NO_COLUMN && strcmp(kdkio_cell_of(&at->input->schema, at->text, status), "ok") == 0;
}

/* Such words from top to bottom, or an "average" far above the end, describe the bodies. */
static bool refuse_labels(struct input *input)
{
    size_t first = SIZE_MAX, suspect = SIZE_MAX;
    int column, suspects_column = NO_COLUMN;
    enum label label = NO_LABEL;
    for (struct cursor at = {input, .end = input->count}; input->schema.texts && kdkio_next_row(&at);) {
        if (!(label = find_label(&input->schema, at.text, &column)) || has_status(&at)) continue;
        if (first == SIZE_MAX) first = at.row;
        if (suspect == SIZE_MAX && (label == TOTAL || first + LAST_ROWS >= input->count))
            suspect = at.row, suspects_column = column;
    }
    return suspect == SIZE_MAX || (first == 0 && label)
               ? !kdkio_has_failed()
               : kdkio_fail_at_cell(input, suspect, suspects_column,
                                    "this row is labelled as a total or a mean, which is no body; delete it, "
                                    "or give the body another name");
}

/* A blank counts, as a sum of names has nothing to show. */
static bool hints_at_total(const struct schema *schema, const char *row)
{
    for (int i = 0; i < schema->texts; i++, row = kdkio_skip_cells(row, 1))
        if (!*row || strcasestr(row, "tot") || strcasestr(row, "sum") || strcasestr(row, "gesamt") ||
            kdkio_same_name(row, "all"))
            return true;
    return false;
}

/* In any language, and with no label. The numbers may be rounded to four digits. Bodies at 1, 2 and 3 add up
 * by chance, so it takes two columns with three terms each, or else a hint. */
static bool refuse_sums(struct input *input)
{
    const int width = input->schema.numbers;
    double sums[2 * KDK_MAX_DIMENSION] = {0}, sizes[2 * KDK_MAX_DIMENSION] = {0};
    size_t terms[2 * KDK_MAX_DIMENSION] = {0};
    struct cursor at = {input, .end = input->count};
    while (kdkio_next_row(&at) && at.next < at.end)
        for (int i = 0; i < width; i++) {
            const double value = at.block.numbers[at.index * (size_t)width + (size_t)i];
            sums[i] += value, sizes[i] += fabs(value), terms[i] += value != 0;
        }
    if (kdkio_has_failed() || input->count < 3 || has_status(&at)) return !kdkio_has_failed();
    const size_t fewest = hints_at_total(&input->schema, at.text) ? 2 : 3;
    int witnesses = 0;
    for (int i = 0; i < width; i++) {
        const double last = at.block.numbers[at.index * (size_t)width + (size_t)i], noise = 1e-9 * sizes[i];
        if (!(fabs(last - sums[i]) <= 5e-4 * fabs(sums[i]) + noise)) return true;
        witnesses += terms[i] >= fewest && fabs(sums[i]) > noise;
    }
    return witnesses < 2 ||
           kdkio_fail_at_cell(input, at.row, 0,
                              "this row is the sum of those above, as a row of totals is; delete it, or move "
                              "it up if it is a body");
}

bool kdkio_csv_refuse_totals(struct input *input)
{
    return refuse_labels(input) && refuse_sums(input);
}
