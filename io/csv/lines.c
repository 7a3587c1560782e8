#include "io/csv/lines.h"

#include <ctype.h>

#include "io/base/failure.h"

static const char byte_order_mark[] = "\xEF\xBB\xBF";

/* The next byte, which stays unread, or EOF. */
static int peek(struct csv_lines *lines)
{
    if (lines->read == lines->filled) {
        lines->filled = fread(lines->ahead, 1, sizeof lines->ahead - 1, lines->file);
        lines->ahead[lines->filled] = '\0';
        lines->read = 0;
    }
    return lines->filled ? (unsigned char)lines->ahead[lines->read] : EOF;
}

static bool take(struct csv_lines *lines, int byte)
{
    bool found = peek(lines) == byte;
    lines->read += found;
    return found;
}

static const char *read_ending(struct csv_lines *lines)
{
    bool carriage_return = take(lines, '\r'), line_feed = take(lines, '\n');
    return !carriage_return ? "\n" : line_feed ? "\r\n" : "\r";
}

const char *kdkio_csv_preview(struct csv_lines *lines)
{
    peek(lines);
    if (!lines->read && starts_with(lines->ahead, byte_order_mark)) lines->read = strlen(byte_order_mark);
    return lines->ahead + lines->read;
}

bool kdkio_csv_next_line(struct csv_lines *lines)
{
    if (lines->repeats) {
        lines->repeats = false;
        return true;
    }
    size_t length = 0;
    int c;
    lines->number++;
    while ((c = peek(lines)) != EOF && c != '\n' && c != '\r') {
        if (c == '\0')
            return fail(
                "%s, line %zu: a NUL byte, so this is a binary or UTF-16 file; save it as CSV in UTF-8",
                lines->name, lines->number);
        size_t part = strcspn(lines->ahead + lines->read, "\r\n");
        if (length + part > MAX_ROW_BYTES)
            return fail("%s, line %zu: longer than the limit of %d bytes", lines->name, lines->number,
                        MAX_ROW_BYTES);
        memcpy(lines->text + length, lines->ahead + lines->read, part);
        length += part;
        lines->read += part;
    }
    if (ferror(lines->file)) return fail_errno("cannot read %s", lines->name);
    lines->text[length] = '\0';
    lines->length = length;
    lines->ending = read_ending(lines);
    lines->ends_in_a_line |= c == EOF && length > 0;
    return c != EOF || length > 0;
}

const char *kdkio_csv_comment(const char *line)
{
    line += strspn(line, " \t");
    return *line == '#' ? line + strspn(line, "# \t") : NULL;
}

/* Other languages have #WERT!, #NV, #N/D or #¡VALOR!. A comment goes on with a word. */
bool kdkio_csv_starts_with_error(const char *text)
{
    text += strspn(text, " \t");
    const size_t length = strcspn(text, CSV_SEPARATORS);
    const char *next = text + length + strspn(text + length, " ");
    if (*text != '#' || length < strlen("#NV") || !*next ||
        (text[length] == ' ' && isalpha((unsigned char)*next)) ||
        strcspn(text, "abcdefghijklmnopqrstuvwxyz") < length)
        return false;
    return strchr("!?", text[length - 1]) || starts_with(text, "#N/") ||
           (length == strlen("#NV") && starts_with(text, "#NV"));
}

bool kdkio_csv_refuse_error(const struct csv_lines *lines)
{
    return fail("%s, line %zu: the first cell holds a spreadsheet's error; mend it, or remove the row",
                lines->name, lines->number);
}

bool kdkio_csv_is_blank(const char *text)
{
    while (*text == ' ' || *text == '\t') text++;
    return *text == '\0';
}

bool kdkio_csv_ends_in_quotes(const char *line, bool open)
{
    for (const char *c = line; (c = strchr(c, '"')); c++) {
        if (!open)
            open = c == line || strchr(CSV_SEPARATORS, c[-1]);
        else if (c[1] == '"')
            c++;
        else
            open = false;
    }
    return open;
}

size_t kdkio_csv_squeeze_spaces(char *line, int cells)
{
    size_t length = 0;
    bool quoted = false, gap = false;
    for (const char *c = line; *c; c++) {
        if (!quoted && (*c == ' ' || *c == '\t')) {
            gap = length > 0;
            continue;
        }
        if (gap && --cells <= 0 && *c == '#') break;
        if (gap) line[length++] = ' ';
        gap = false;
        quoted ^= *c == '"';
        line[length++] = *c;
    }
    line[length] = '\0';
    return length;
}

int kdkio_csv_is_never_space(unsigned char c)
{
    (void)c;
    return 0;
}
