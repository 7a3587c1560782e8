#include "io/csv/totals.h"

#include <string.h>

#include "io/base/c_locale.h"

static bool is_label_of_totals(const char *cell)
{
    static const char *const labels[] = {"total", "totals", "grand total", "subtotal",
                                         "sum",   "mean",   "average",     "median"};
    char word[sizeof "grand total: "];
    if (snprintf(word, sizeof word, "%s", cell + strspn(cell, " ")) >= (int)sizeof word) return false;
    for (char *end = strchr(word, '\0'); end > word && strchr(": ", end[-1]);) *--end = '\0';
    for (size_t i = 0; i < sizeof labels / sizeof *labels; i++)
        if (kdkio_same_name(word, labels[i])) return true;
    return false;
}

bool kdkio_csv_warn_of_totals(struct input *input)
{
    if (input->count < 2 || !input->schema.texts) return true;
    struct rows last = {.frame = input->frames - 1, .first = input->count - 1, .count = 1};
    if (!input->read(input, &last)) return false;
    const char *cell = last.text;
    for (int i = 0; i < input->schema.texts; i++, cell = kdkio_skip_cells(cell, 1))
        if (is_label_of_totals(cell))
            return kdkio_warn_of(&input->warnings,
                                 "the last row of %s is labelled '%s', but is taken for a body; "
                                 "delete it if it sums up the others",
                                 input->name, cell);
    return true;
}
