#include "io/csv/cell.h"

#include <string.h>

#include "io/base/number.h"

/* Signed numbers and angles such as -05:23:12, and the dashes that stand for a missing value, call nothing.
 */
static bool is_formula(const char *text)
{
    text += strspn(text, " \t\r\n");
    if (!*text || !strchr("=+-@", *text) || !text[strspn(text, "=+-@")]) return false;
    if (*text == '=' || *text == '@') return true;
    double number;
    return text[1 + strspn(text + 1, "0123456789.,: ")] && !kdkio_parse_number(text, &number);
}

bool kdkio_csv_is_defused(const char *text)
{
    return *text == '\'' && is_formula(text + strspn(text, "'"));
}

bool kdkio_csv_needs_apostrophe(const char *text, bool defuse)
{
    return kdkio_csv_is_defused(text) || (defuse && is_formula(text));
}

static bool needs_quotes(const char *text)
{
    return strpbrk(text, ",\"\r\n") ||
           (*text && (strchr(" \t", text[0]) || strchr(" \t", text[strlen(text) - 1])));
}

static void write_text(FILE *file, const char *text, bool has_apostrophe)
{
    bool quoted = needs_quotes(text);
    if (quoted) fputc_unlocked('"', file);
    if (has_apostrophe) fputc_unlocked('\'', file);
    for (const char *quote; (quote = strchr(text, '"')); text = quote + 1) {
        fwrite_unlocked(text, 1, (size_t)(quote + 1 - text), file);
        fputc_unlocked('"', file);
    }
    fputs_unlocked(text, file);
    if (quoted) fputc_unlocked('"', file);
}

void kdkio_csv_quote(FILE *file, const char *text)
{
    write_text(file, text, false);
}

void kdkio_csv_write_cell(FILE *file, const char *text, bool defuse)
{
    write_text(file, text, kdkio_csv_needs_apostrophe(text, defuse));
}

size_t kdkio_csv_cell_size(const char *text, bool defuse)
{
    size_t size = strlen(text) + (needs_quotes(text) ? 2 : 0) + kdkio_csv_needs_apostrophe(text, defuse);
    for (; (text = strchr(text, '"')); text++) size++;
    return size;
}
