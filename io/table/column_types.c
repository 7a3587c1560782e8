#include "io/table/column_types.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "io/base/json.h"
#include "io/base/number.h"
#include "io/table/rows.h"

/* Ids such as 007, 12E3 or one of 20 digits would parse as numbers, and come back changed. */
static bool is_real(const char *cell)
{
    double value;
    if (!kdkio_parse_number(cell, &value)) return false;
    if (!isfinite(value)) return strcmp(cell, "nan") == 0 || strcmp(cell + (*cell == '-'), "inf") == 0;
    const char *digits = cell + strspn(cell, " +-");
    bool padded = digits[0] == '0' && isdigit((unsigned char)digits[1]);
    return !padded && (strpbrk(digits, ".+-") || strcmp(digits, "0") == 0);
}

static void scan_cell(const char *cell, struct column_stats *stats)
{
    size_t length = 0;
    bool ascii = true;
    for (; cell[length]; length++) ascii &= isascii(cell[length]) != 0;
    if ((double)length > stats->longest) stats->longest = (double)length;
    if (!ascii && !stats->not_utf8) stats->not_utf8 = !kdkio_is_utf8(cell);
    if (!length) stats->has_blank = 1;
    if (!stats->not_boolean && strcmp(cell, "True") != 0 && strcmp(cell, "False") != 0)
        stats->not_boolean = 1;
    if (!length || (stats->not_integer && stats->not_real && stats->not_plain)) return;
    int64_t whole;
    if (kdkio_parse_exact_integer(cell, &whole)) {
        if (fabs((double)whole) >= 0x1p53) stats->not_real = 1;
        return;
    }
    stats->not_integer = 1;
    if (!is_real(cell)) stats->not_real = 1;
    if (!ascii || strpbrk(cell, "dD") || !kdkio_parse_number(cell, &(double){0})) stats->not_plain = 1;
}

void kdkio_scan_cells(const char *text, size_t rows, int columns, struct column_stats *stats)
{
    for (size_t row = 0; row < rows; row++)
        for (int i = 0; i < columns; i++, text = kdkio_skip_cells(text, 1)) scan_cell(text, &stats[i]);
}

kdk_column_type kdkio_narrowest_type(struct column_stats stats, const char *datatype)
{
    if (stats.has_blank || (datatype && strncmp(datatype, "string", strlen("string")) == 0))
        return KDK_COLUMN_TEXT;
    if (datatype && strncmp(datatype, "float", strlen("float")) == 0 && !stats.not_plain)
        return KDK_COLUMN_REAL;
    return !stats.not_integer ? KDK_COLUMN_INTEGER : !stats.not_real ? KDK_COLUMN_REAL : KDK_COLUMN_TEXT;
}

kdk_column_type kdkio_narrowest_masked_type(struct column_stats stats, bool has_unit)
{
    if (stats.not_plain) return KDK_COLUMN_TEXT;
    stats.has_blank = 0;
    if (has_unit) stats.not_real = 0;
    return kdkio_narrowest_type(stats, NULL);
}
