/* Cuts RFC 4180 text into cells. */
#include <csv.h>

static int is_blank(unsigned char c)
{
    return c == ' ' || c == '\t';
}

void csv_init(struct csv_parser *parser, unsigned char options)
{
    *parser = (struct csv_parser){.options = options, .separator = ',', .is_space = is_blank};
}

static void end_cell(struct csv_parser *parser, csv_cell_sink *take_cell, void *context)
{
    parser->cell.size = parser->kept;
    if (kdkio_buffer_append_string(&parser->cell, "")) take_cell(parser->cell.bytes, parser->kept, context);
    parser->cell.size = parser->kept = 0;
    parser->place = BETWEEN_CELLS;
}

void csv_fini(struct csv_parser *parser, csv_cell_sink *take_cell, csv_row_sink *take_row, void *context)
{
    if (parser->place == BETWEEN_ROWS) return;
    end_cell(parser, take_cell, context);
    if (take_row) take_row(0, context);
    parser->place = BETWEEN_ROWS;
}

static void add(struct csv_parser *parser, unsigned char c, bool keep)
{
    kdkio_buffer_append(&parser->cell, &c, 1);
    if (keep) parser->kept = parser->cell.size;
}

/* Takes a byte that ends no cell. False for a quote that is out of place. */
static bool take_byte(struct csv_parser *parser, unsigned char c)
{
    const bool is_quote = c == '"', is_space = parser->is_space(c);
    switch (parser->place) {
    case IN_QUOTES:
        add(parser, c, !is_quote);
        if (is_quote) parser->place = AFTER_QUOTE;
        return true;
    case AFTER_QUOTE:
        if (is_quote && parser->cell.size == parser->kept + 1) {
            parser->kept++;
            parser->place = IN_QUOTES;
            return true;
        }
        if (is_quote) parser->kept = parser->cell.size;
        add(parser, c, !is_space && !is_quote);
        if (!is_space && !is_quote) parser->place = IN_QUOTES;
        return is_space;
    case IN_CELL: add(parser, c, !is_space); return !is_quote;
    default:
        if (!is_space) parser->place = is_quote ? IN_QUOTES : IN_CELL;
        if (!is_space && !is_quote) add(parser, c, true);
        return true;
    }
}

size_t csv_parse(struct csv_parser *parser, const char *text, size_t size, csv_cell_sink *take_cell,
                 csv_row_sink *take_row, void *context)
{
    for (size_t i = 0; i < size; i++) {
        const unsigned char c = (unsigned char)text[i];
        if (parser->place != IN_QUOTES && c == parser->separator)
            end_cell(parser, take_cell, context);
        else if (parser->place != IN_QUOTES && (c == '\r' || c == '\n'))
            csv_fini(parser, take_cell, take_row, context);
        else if (!take_byte(parser, c) && parser->options & CSV_STRICT) {
            parser->has_stray_quote = true;
            return i;
        }
    }
    return size;
}
