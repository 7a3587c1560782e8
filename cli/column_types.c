#include "cli/column_types.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "cli/number.h"
#include "cli/ranks.h"

/* Each is 1 if some cell of the column rules the type out. Doubles, so that ranks can take their maximum. */
struct evidence {
    double not_integer, not_real;
};

/* Ids such as 007, 12E3 or one of 20 digits would parse as numbers, and come back changed. */
static bool is_real(const char *cell)
{
    double value;
    if (!parse_number(cell, &value)) return false;
    if (!isfinite(value)) return strcmp(cell, "nan") == 0 || strcmp(cell + (*cell == '-'), "inf") == 0;
    const char *digits = cell + strspn(cell, " +-");
    bool padded = digits[0] == '0' && isdigit((unsigned char)digits[1]);
    return !padded && (strpbrk(digits, ".+-") || strcmp(digits, "0") == 0);
}

static void weigh(const char *cell, struct evidence *evidence)
{
    if (evidence->not_integer && evidence->not_real) return;
    int64_t whole;
    if (parse_exact_integer(cell, &whole)) {
        if (fabs((double)whole) >= 0x1p53) evidence->not_real = 1;
        return;
    }
    evidence->not_integer = 1;
    if (!is_real(cell)) evidence->not_real = 1;
}

bool find_column_types(const struct job *job, enum column_type types[MAX_COLUMNS])
{
    int columns = job->bodies.schema.texts;
    struct evidence evidence[MAX_COLUMNS] = {0};
    const char *cell = job->text.bytes;
    for (size_t row = 0; row < job->share_count; row++)
        for (int i = 0; i < columns; i++, cell = skip_cells(cell, 1)) weigh(cell, &evidence[i]);
    if (!ranks_max((double *)evidence, 2 * columns)) return false;
    for (int i = 0; i < columns; i++)
        if (!job->replaced[i])
            *types++ = !evidence[i].not_integer ? INTEGER_COLUMN
                       : !evidence[i].not_real  ? REAL_COLUMN
                                                : TEXT_COLUMN;
    return true;
}
