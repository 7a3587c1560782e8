#include "io/csv/decimal.h"

#include <string.h>

#include "io/base/failure.h"
#include "io/base/number.h"
#include "io/csv/lines.h"
#include "io/table/rows.h"

static bool could_be_thousands(const char *cell, const char *mark)
{
    const char *digits = cell + strspn(cell, " \t+-");
    return mark > digits && mark - digits <= 3 && *digits != '0' && strspn(mark + 1, "0123456789") == 3 &&
           kdkio_csv_is_blank(mark + 4);
}

bool kdkio_read_decimal(char *cell, size_t line, struct decimal_marks *marks, double *value)
{
    char *comma = strchr(cell, ',');
    if (!comma) {
        const char *point = strchr(cell, '.');
        if (point && !marks->point) marks->point = line;
        if (point && !marks->ambiguous_point && could_be_thousands(cell, point))
            marks->ambiguous_point = line;
        return kdkio_parse_number(cell, value);
    }
    if (!marks->comma) marks->comma = line;
    if (!marks->certain_comma && !could_be_thousands(cell, comma)) marks->certain_comma = line;
    *comma = '.';
    bool is_number = kdkio_parse_number(cell, value);
    *comma = ',';
    return is_number;
}

/* Spreadsheets separate by semicolons because the comma is their decimal mark. */
static bool commas_are_decimal(const struct decimal_marks *marks, char separator)
{
    return separator == ';' ? !marks->ambiguous_point : marks->certain_comma && !marks->point;
}

bool kdkio_check_decimal_marks(const struct decimal_marks *marks, char separator, const char *file)
{
    if (!marks->comma || commas_are_decimal(marks, separator)) return true;
    if (marks->point)
        return fail("%s has a number with a comma on line %zu and one with a point on line %zu; "
                    "use one decimal mark, and no thousands separators",
                    file, marks->comma, marks->ambiguous_point ? marks->ambiguous_point : marks->point);
    return fail("%s, line %zu: the comma in a number could mark decimals or thousands; "
                "use decimal points, and no thousands separators",
                file, marks->comma);
}

void kdkio_respell_decimal_commas(char *text, size_t rows, int columns, const struct decimal_marks *state,
                                  char separator)
{
    if (!state->comma && separator != ';') return;
    bool numeric[MAX_COLUMNS];
    memset(numeric, true, sizeof numeric);
    struct decimal_marks marks[MAX_COLUMNS] = {0};
    char *cell = text;
    double value;
    for (size_t row = 0; row < rows; row++)
        for (int i = 0; i < columns; i++, cell += strlen(cell) + 1)
            numeric[i] =
                numeric[i] && (kdkio_csv_is_blank(cell) || kdkio_read_decimal(cell, 1, &marks[i], &value));
    cell = text;
    for (size_t row = 0; row < rows; row++)
        for (int i = 0; i < columns; i++, cell += strlen(cell) + 1) {
            char *comma = strchr(cell, ',');
            bool decimal =
                commas_are_decimal(&marks[i], separator) || (state->certain_comma && !marks[i].point);
            if (comma && numeric[i] && decimal) *comma = '.';
        }
}
