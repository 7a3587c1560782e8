#include "io/csv/cell.h"

#include <string.h>

#include "io/base/number.h"

/* Signed numbers and angles such as -05:23:12, and the dashes that stand for a missing value, call nothing.
 */
bool kdkio_csv_is_formula(const char *text)
{
    text += strspn(text, " \t\r\n");
    if (!*text || !strchr("=+-@", *text) || !text[strspn(text, "=+-@")]) return false;
    if (*text == '=' || *text == '@') return true;
    double number;
    return text[1 + strspn(text + 1, "0123456789.,: ")] && !kdkio_parse_number(text, &number);
}

static bool needs_quotes(const char *text)
{
    return strpbrk(text, ",\"\r\n") ||
           (*text && (strchr(" \t", text[0]) || strchr(" \t", text[strlen(text) - 1])));
}

void kdkio_csv_write_cell(FILE *file, const char *text, bool defuse)
{
    bool quoted = needs_quotes(text);
    if (quoted) fputc_unlocked('"', file);
    if (defuse && kdkio_csv_is_formula(text)) fputc_unlocked('\'', file);
    for (const char *quote; (quote = strchr(text, '"')); text = quote + 1) {
        fwrite_unlocked(text, 1, (size_t)(quote + 1 - text), file);
        fputc_unlocked('"', file);
    }
    fputs_unlocked(text, file);
    if (quoted) fputc_unlocked('"', file);
}

size_t kdkio_csv_cell_size(const char *text, bool defuse)
{
    size_t size = strlen(text) + (needs_quotes(text) ? 2 : 0) + (defuse && kdkio_csv_is_formula(text));
    for (; (text = strchr(text, '"')); text++) size++;
    return size;
}
