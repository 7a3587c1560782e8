#include "io/csv/totals.h"

#include <ctype.h>
#include <string.h>

#include "io/base/c_locale.h"
#include "io/base/failure.h"

enum { LONGEST_LABEL_OF_TOTALS = 80, LAST_ROWS = 4 };

enum label { NO_LABEL, MEAN, TOTAL };

/* Such as "Mean", "Total (12 stars)" or "Halo Total". */
static enum label label_in(const char *cell)
{
    static const char *const totals[] = {"total", "totals", "subtotal", "sum"}, *const means[] = {
                                                                                    "mean", "average", "avg",
                                                                                    "median"};
    char words[LONGEST_LABEL_OF_TOTALS];
    const size_t length = strcspn(cell, "(:");
    if (length >= sizeof words) return NO_LABEL;
    char *end = mempcpy(words, cell, length);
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

/* Such words from top to bottom, or an "average" far above the end, describe the bodies. */
bool kdkio_csv_refuse_totals(struct input *input)
{
    size_t first = SIZE_MAX, suspect = SIZE_MAX;
    int column, suspects_column = NO_COLUMN;
    enum label label = NO_LABEL;
    for (struct cursor at = {input, .end = input->count}; input->schema.texts && kdkio_next_row(&at);) {
        if (!(label = find_label(&input->schema, at.text, &column))) continue;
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
