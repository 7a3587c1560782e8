#include "io/h5md/metadata.h"

#include <math.h>
#include <string.h>

#include "io/base/json.h"
#include "io/base/number.h"
#include "io/h5md/objects.h"

/* A count of 0 makes a scalar. */
static bool set_attribute(hid_t object, const char *name, hid_t type, hsize_t count, const void *values)
{
    SCOPED_ID space = count ? H5Screate_simple(1, &count, NULL) : H5Screate(H5S_SCALAR);
    SCOPED_ID attribute = H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    return H5Awrite(attribute, type, values) >= 0;
}

static bool set_text(hid_t object, const char *name, const char *text)
{
    SCOPED_ID type = kdkio_h5_text_type(H5T_VARIABLE, kdkio_is_utf8(text));
    return set_attribute(object, name, type, 0, (const void *)&text);
}

/* H5MD's own attributes have a fixed length. Each word takes `size` bytes, its NUL included. */
static bool set_words(hid_t object, const char *name, hsize_t count, size_t size, const char *words)
{
    SCOPED_ID type = kdkio_h5_text_type(size, false);
    return set_attribute(object, name, type, count, words);
}

static bool set_word(hid_t object, const char *name, const char *word)
{
    return set_words(object, name, 0, strlen(word) + 1, word);
}

static bool set_integer(hid_t object, const char *name, int64_t value)
{
    return set_attribute(object, name, H5T_NATIVE_INT64, 0, &value);
}

/* Leaves out a number that was not given. */
static bool set_number(hid_t object, const char *name, double value)
{
    return isnan(value) || set_attribute(object, name, H5T_NATIVE_DOUBLE, 0, &value);
}

static bool set_quantity(hid_t object, const char *name, struct quantity quantity)
{
    if (quantity.file) return set_text(object, name, quantity.file);
    if (!quantity.column) return set_number(object, name, quantity.value);
    SCOPED(free_memory) char *text = kdkio_allocate(strlen(quantity.column) + sizeof "@", 1);
    return text && sprintf(text, "@%s", quantity.column) && set_text(object, name, text);
}

bool kdkio_h5_write_unit(hid_t dataset, const char *unit)
{
    return !unit || set_word(dataset, "unit", unit);
}

bool kdkio_h5_write_datatype(hid_t dataset, const char *datatype)
{
    return !datatype || set_word(dataset, "datatype", datatype);
}

/* Only a file whose units are all SI's may name that system. */
static bool describe_units(hid_t h5md, const struct schema *schema)
{
    static const int version[] = {1, 0};
    bool any = false, all_si = true;
    struct unit unit;
    for (int column = 0; column < schema->numbers + schema->texts; column++) {
        const char *text = schema->units[column];
        any |= text != NULL;
        all_si &= !text || (kdkio_is_unit(text, &unit) && kdkio_unit_is_si(&unit));
    }
    if (!any) return true;
    hid_t module = kdkio_h5_make_group(kdkio_h5_make_group(h5md, "modules"), "units");
    return set_attribute(module, "version", H5T_NATIVE_INT, 2, version) &&
           (!all_si || set_word(module, "system", "SI"));
}

static bool describe_format(hid_t h5md, const struct schema *schema)
{
    static const int version[] = {1, 1};
    hid_t creator = kdkio_h5_make_group(h5md, "creator");
    return set_attribute(h5md, "version", H5T_NATIVE_INT, 2, version) &&
           set_word(kdkio_h5_make_group(h5md, "author"), "name", "unknown") &&
           set_word(creator, "name", "kickdrift") && set_word(creator, "version", kdk_version()) &&
           describe_units(h5md, schema);
}

static bool describe_forces(hid_t forces, const struct contents *contents)
{
    for (int i = 0; i < contents->forces->list->count; i++) {
        char number[KDK_NUMBER_SIZE];
        hid_t force = kdkio_h5_make_group(forces, kdk_io_format_number(number, i));
        hid_t parameters = kdkio_h5_make_group(force, "parameters");
        if (!set_text(force, "name", kdkio_force_name(contents->forces, i))) return false;
        const kdk_parameter *parameter;
        for (size_t k = 0; (parameter = kdk_force_parameter(contents->forces->laws[i], k)); k++)
            if (!set_quantity(parameters, parameter->name, kdkio_force_parameter(contents->forces, i, k)))
                return false;
        const struct force_entry *entry = &contents->forces->list->entries[i];
        if (entry->formula && !set_text(force, entry->kind, entry->formula)) return false;
        FOR_ASSIGNMENTS(set, entry)
            if (!kdkio_is_parameter(contents->forces->laws[i], set->parameter) &&
                !set_quantity(parameters, set->parameter, set->quantity))
                return false;
    }
    return forces >= 0;
}

bool kdkio_h5_describe_run(hid_t file, const struct contents *contents)
{
    const struct options *options = contents->options;
    hid_t run = kdkio_h5_make_group(kdkio_h5_make_group(file, "parameters"), "kickdrift");
    return describe_format(kdkio_h5_make_group(file, "h5md"), contents->schema) &&
           set_integer(run, "format_version", H5_FORMAT_VERSION) && set_text(run, "release", kdk_version()) &&
           set_text(run, "job", contents->description) && set_text(run, "method", contents->method) &&
           set_text(run, "precision", kdk_precision_name(options->precision)) &&
           (!options->units.text || set_text(run, "units", options->units.text)) &&
           set_quantity(run, "dt", options->dt) && set_quantity(run, "t0", options->t0) &&
           set_number(run, "tolerance", setting_number(options, "tolerance")) &&
           set_number(run, "stop_beyond", setting_number(options, "stop_beyond")) &&
           set_quantity(run, "stop_within",
                        (struct quantity){
                            setting_number(options, "stop_within"),
                            setting_text(options, "stop_within") ? options_radii(options) : NULL, NULL}) &&
           (!options->box.axes || (set_text(run, "boundary", options->boundary) &&
                                   set_attribute(run, "box", H5T_NATIVE_DOUBLE,
                                                 2 * (hsize_t)options->box.axes, options->box.walls))) &&
           set_integer(run, "numbered_axes", contents->schema->numbered) &&
           describe_forces(kdkio_h5_make_group(run, "forces"), contents);
}

bool kdkio_h5_describe_box(hid_t box, const struct contents *contents)
{
    int axes = contents->schema->dimension;
    char kinds[KDK_MAX_DIMENSION][sizeof "periodic"] = {0};
    for (int axis = 0; axis < axes; axis++)
        snprintf(kinds[axis], sizeof *kinds, options_period(contents->options, axis) ? "periodic" : "none");
    return set_integer(box, "dimension", axes) &&
           set_words(box, "boundary", (hsize_t)axes, sizeof *kinds, (const char *)kinds);
}
