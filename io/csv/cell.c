#include "io/csv/cell.h"

#include <string.h>

#include "io/base/number.h"

/* Signed numbers and angles such as -05:23:12, and the dashes that stand for a missing value, call nothing.
 */
static bool is_formula(const char *text)
{
    text += strspn(text, " \t\r\n");
    /* Spreadsheets for East Asia take the full-width ＝, ＋, － and ＠ too. */
    if (strncmp(text, "\xEF\xBC", 2) == 0 && text[2] && strchr("\x9D\x8B\x8D\xA0", text[2])) return text[3];
    if (!*text || !strchr("=+-@", *text) || !text[strspn(text, "=+-@")]) return false;
    if (*text == '=' || *text == '@') return true;
    double number;
    return text[1 + strspn(text + 1, "0123456789.,: ")] && !kdkio_parse_number(text, &number);
}

bool kdkio_csv_is_defused(const char *text)
{
    return *text == '\'' && is_formula(text + strspn(text, "'"));
}

bool kdkio_csv_needs_apostrophe(const char *text, unsigned marks)
{
    return ((marks & MARK_DEFUSED) && kdkio_csv_is_defused(text)) ||
           ((marks & MARK_FORMULAS) && is_formula(text));
}

static bool needs_quotes(const char *text)
{
    return strpbrk(text, ",\"\r\n") ||
           (*text && (strchr(" \t", text[0]) || strchr(" \t", text[strlen(text) - 1])));
}

void kdkio_csv_write_cell(FILE *file, const char *text, unsigned marks)
{
    bool quoted = needs_quotes(text);
    if (quoted) putc_unlocked('"', file);
    if (kdkio_csv_needs_apostrophe(text, marks)) putc_unlocked('\'', file);
    for (const char *quote; (quote = strchr(text, '"')); text = quote + 1) {
        fwrite(text, 1, (size_t)(quote + 1 - text), file);
        putc_unlocked('"', file);
    }
    fputs(text, file);
    if (quoted) putc_unlocked('"', file);
}

size_t kdkio_csv_cell_size(const char *text, unsigned marks)
{
    size_t size = strlen(text) + (needs_quotes(text) ? 2 : 0) + kdkio_csv_needs_apostrophe(text, marks);
    for (; (text = strchr(text, '"')); text++) size++;
    return size;
}
