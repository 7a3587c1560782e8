#include "io/csv/ecsv.h"

#include <yaml.h>

#include "io/base/buffer.h"
#include "io/base/failure.h"
#include "io/base/json.h"
#include "io/table/schema.h"

#define SIGNATURE "# %ECSV"

enum { MOST_METADATA_BYTES = 1 << 24, MOST_DEPTH = 64, MOST_REFERENCES = 4096, DATATYPE_SIZE = 128 };

/* A line that is no YAML stays as an empty one, so that the parser counts lines as the file does. */
static bool gather_yaml(struct csv_lines *lines, struct buffer *yaml)
{
    while (kdkio_csv_next_line(lines)) {
        const char *text = lines->text;
        if ((lines->repeats = *text != '#' && !kdkio_csv_is_blank(text))) break;
        text = starts_with(text, "# ") && lines->number > 1 ? text + 2 : "";
        if (yaml->size > MOST_METADATA_BYTES)
            return fail("%s has over %d bytes of metadata, the limit", lines->name, MOST_METADATA_BYTES);
        if (!kdkio_buffer_append(yaml, text, strlen(text)) || !kdkio_buffer_append(yaml, "\n", 1))
            return false;
    }
    return !kdkio_has_failed();
}

static const char *text_of(const yaml_node_t *node)
{
    return node && node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : "";
}

static const yaml_node_t *member_of(yaml_document_t *document, const yaml_node_t *mapping, const char *key)
{
    if (!mapping || mapping->type != YAML_MAPPING_NODE) return NULL;
    for (const yaml_node_pair_t *pair = mapping->data.mapping.pairs.start;
         pair < mapping->data.mapping.pairs.top; pair++)
        if (strcmp(text_of(yaml_document_get_node(document, pair->key)), key) == 0)
            return yaml_document_get_node(document, pair->value);
    return NULL;
}

static void list_columns(const char *file, yaml_document_t *document, json_t *listed)
{
    const yaml_node_t *columns = member_of(document, yaml_document_get_root_node(document), "datatype");
    if (!columns || columns->type != YAML_SEQUENCE_NODE) {
        fail("%s starts as ECSV does, but its metadata has no list under datatype", file);
        return;
    }
    const yaml_node_item_t *item = columns->data.sequence.items.start,
                           *end = columns->data.sequence.items.top;
    if (end - item > MAX_COLUMNS)
        fail("%s lists %td columns, past the limit of %d", file, end - item, MAX_COLUMNS);
    for (; item < end && !kdkio_has_failed(); item++) {
        const yaml_node_t *column = yaml_document_get_node(document, *item);
        const char *name = text_of(member_of(document, column, "name")),
                   *unit = text_of(member_of(document, column, "unit")),
                   *subtype = text_of(member_of(document, column, "subtype"));
        char datatype[DATATYPE_SIZE];
        snprintf(datatype, sizeof datatype, *subtype ? "%s %s" : "%s",
                 text_of(member_of(document, column, "datatype")), subtype);
        kdkio_put_item(listed,
                       json_pack("[o, o, o]", json_stringn_nocheck(name, strnlen(name, MAX_ROW_BYTES)),
                                 json_stringn_nocheck(unit, strnlen(unit, MAX_ROW_BYTES)),
                                 json_string_nocheck(datatype)));
    }
}

/* libyaml's time grows with the square of the depth, and of the number of anchors or of tags. What is no YAML
 * is left for its loader to refuse. */
static bool check_limits(const char *file, const struct buffer *yaml)
{
    yaml_parser_t parser;
    if (!kdkio_allocated(yaml_parser_initialize(&parser) ? &parser : NULL)) return false;
    yaml_parser_set_input_string(&parser, (const unsigned char *)yaml->bytes, yaml->size);
    int depth = 0, references = 0;
    yaml_token_t token;
    while (depth <= MOST_DEPTH && references <= MOST_REFERENCES && yaml_parser_scan(&parser, &token) &&
           token.type != YAML_NO_TOKEN) {
        switch (token.type) {
        case YAML_BLOCK_SEQUENCE_START_TOKEN:
        case YAML_BLOCK_MAPPING_START_TOKEN:
        case YAML_FLOW_SEQUENCE_START_TOKEN:
        case YAML_FLOW_MAPPING_START_TOKEN: depth++; break;
        case YAML_BLOCK_END_TOKEN:
        case YAML_FLOW_SEQUENCE_END_TOKEN:
        case YAML_FLOW_MAPPING_END_TOKEN: depth -= depth > 0; break;
        case YAML_ANCHOR_TOKEN:
        case YAML_ALIAS_TOKEN:
        case YAML_TAG_DIRECTIVE_TOKEN: references++; break;
        default: break;
        }
        yaml_token_delete(&token);
    }
    yaml_parser_delete(&parser);
    if (depth > MOST_DEPTH)
        return fail("%s: its metadata is nested deeper than the limit of %d", file, MOST_DEPTH);
    return references <= MOST_REFERENCES ||
           fail("%s: its metadata has more anchors and aliases than the limit of %d", file, MOST_REFERENCES);
}

static void parse_columns(const char *file, const struct buffer *yaml, json_t *listed)
{
    yaml_parser_t parser;
    yaml_document_t document;
    if (!kdkio_allocated(yaml_parser_initialize(&parser) ? &parser : NULL)) return;
    yaml_parser_set_input_string(&parser, (const unsigned char *)yaml->bytes, yaml->size);
    if (yaml_parser_load(&parser, &document)) {
        list_columns(file, &document, listed);
        yaml_document_delete(&document);
    } else if (parser.error == YAML_READER_ERROR) {
        fail("%s: the metadata of this ECSV file is not text in UTF-8: %s", file, parser.problem);
    } else {
        fail("%s, line %zu: the metadata of this ECSV file is not YAML: %s", file,
             parser.problem_mark.line + 1, parser.problem ? parser.problem : "out of memory");
    }
    yaml_parser_delete(&parser);
}

json_t *kdkio_ecsv_read_columns(struct csv_lines *lines)
{
    json_t *listed = kdkio_allocated(json_array());
    SCOPED(kdkio_buffer_free) struct buffer yaml = {0};
    if (listed && starts_with(kdkio_csv_preview(lines), SIGNATURE) && gather_yaml(lines, &yaml) &&
        check_limits(lines->name, &yaml))
        parse_columns(lines->name, &yaml, listed);
    return kdkio_unless_failed(listed);
}

/* A node that could not be made is 0, which libyaml must not be given. */
static bool put(yaml_document_t *document, int mapping, const char *key, int value)
{
    const int name =
        yaml_document_add_scalar(document, NULL, (const yaml_char_t *)key, -1, YAML_PLAIN_SCALAR_STYLE);
    return mapping && name && value && yaml_document_append_mapping_pair(document, mapping, name, value);
}

/* In quotes, or a column called "no" or "1" would not come back as text. */
static bool put_text(yaml_document_t *document, int mapping, const char *key, const char *text)
{
    return put(document, mapping, key,
               yaml_document_add_scalar(document, NULL, (const yaml_char_t *)text, -1,
                                        YAML_DOUBLE_QUOTED_SCALAR_STYLE));
}

static bool describe(yaml_document_t *document, const struct ecsv_column *columns, size_t count)
{
    const int root = yaml_document_add_mapping(document, NULL, YAML_BLOCK_MAPPING_STYLE),
              list = yaml_document_add_sequence(document, NULL, YAML_BLOCK_SEQUENCE_STYLE);
    bool made = put_text(document, root, "delimiter", ",") && put(document, root, "datatype", list);
    for (const struct ecsv_column *column = columns; made && column < columns + count; column++) {
        const int entry = yaml_document_add_mapping(document, NULL, YAML_FLOW_MAPPING_STYLE);
        char datatype[DATATYPE_SIZE], *subtype = datatype;
        snprintf(datatype, sizeof datatype, "%s", column->datatype);
        strsep(&subtype, " ");
        made = put_text(document, entry, "name", column->name) &&
               (!column->unit || put_text(document, entry, "unit", column->unit)) &&
               put_text(document, entry, "datatype", datatype) &&
               (!subtype || put_text(document, entry, "subtype", subtype)) &&
               yaml_document_append_sequence_item(document, list, entry);
    }
    return made;
}

struct commenter {
    FILE *file;
    bool in_line;
};

static int write_as_comments(void *context, unsigned char *bytes, size_t size)
{
    struct commenter *commenter = context;
    for (size_t i = 0; i < size; i++) {
        if (!commenter->in_line) fputs("# ", commenter->file);
        fputc(bytes[i], commenter->file);
        commenter->in_line = bytes[i] != '\n';
    }
    return 1;
}

bool kdkio_ecsv_write_metadata(FILE *file, const struct ecsv_column *columns, size_t count)
{
    yaml_emitter_t emitter;
    yaml_document_t document = {0};
    if (!kdkio_allocated(yaml_emitter_initialize(&emitter) ? &emitter : NULL)) return false;
    struct commenter commenter = {file, false};
    yaml_emitter_set_output(&emitter, write_as_comments, &commenter);
    yaml_emitter_set_width(&emitter, -1);
    fputs(SIGNATURE " 1.0\n", file);
    const bool written = yaml_document_initialize(&document, NULL, NULL, NULL, 0, 1) &&
                         describe(&document, columns, count) && yaml_emitter_dump(&emitter, &document);
    yaml_document_delete(&document);
    yaml_emitter_delete(&emitter);
    return written ||
           fail("ECSV takes only names and units in UTF-8; write .csv or .h5, or mend the columns");
}
