#include "io/csv/header_writer.h"

#include <stdlib.h>

#include "io/base/buffer.h"
#include "io/csv/cell.h"

static char *label_of(const struct output_header *header, const struct ecsv_column *column)
{
    const char *guard = header->defuses && kdkio_csv_is_formula(column->name) ? "'" : "";
    char *label;
    const int length = column->unit && !header->is_ecsv
                           ? asprintf(&label, "%s%s (%s)", guard, column->name, column->unit)
                           : asprintf(&label, "%s%s", guard, column->name);
    return kdkio_allocated(length < 0 ? NULL : label);
}

bool kdkio_csv_write_header(FILE *file, const struct output_header *header)
{
    struct ecsv_column *labelled = kdkio_allocate(header->count, sizeof *labelled);
    bool written = labelled != NULL;
    for (size_t i = 0; written && i < header->count; i++) {
        labelled[i] = header->columns[i];
        written = (labelled[i].name = label_of(header, &header->columns[i])) != NULL;
    }
    written = written && (!header->is_ecsv || kdkio_ecsv_write_metadata(file, labelled, header->count));
    for (size_t i = 0; written && i < header->count; i++) {
        kdkio_csv_write_cell(file, labelled[i].name, false);
        fputc(i + 1 < header->count ? ',' : '\n', file);
    }
    for (size_t i = 0; labelled && i < header->count; i++) free((void *)labelled[i].name);
    free(labelled);
    return written;
}
