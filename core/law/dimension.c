#include "dimension.h"

#include "core/law/parameters.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

enum { BASES = 4, MOST_POWER = 16, MOST_DEPTH = 4 };
static const char letters[] = "MLQT";

static bool read_power(const char **text, int *power)
{
    *power = 1;
    if (**text != '^') return true;
    char *end;
    const long number = strtol(++*text, &end, 10);
    if (end == *text || labs(number) > MOST_POWER) return false;
    *power = (int)number;
    *text = end;
    return true;
}

/* Adds the powers up to a closing bracket, a semicolon or the end. A slash divides by all that follows it. */
static bool read_product(const char **text, int *powers, int depth) /* NOLINT(misc-no-recursion): bounded */
{
    bool wants_factor = true;
    for (int sign = 1; !strchr(");", *(*text += strspn(*text, " *")));) {
        const char mark = *(*text)++, *letter = strchr(letters, mark);
        int factor[BASES] = {0}, power;
        if (mark == '/' && !wants_factor) {
            sign = -1;
            wants_factor = true;
            continue;
        }
        if (letter) factor[letter - letters] = 1;
        const bool known =
            mark == '(' ? depth < MOST_DEPTH && read_product(text, factor, depth + 1) && *(*text)++ == ')'
                        : letter || (mark == '1' && wants_factor);
        if (!known || !read_power(text, &power)) return false;
        for (int i = 0; i < BASES; i++)
            if (abs(powers[i] += sign * power * factor[i]) > MOST_POWER) return false;
        wants_factor = false;
    }
    return !wants_factor;
}

static bool read_dimension(const char *text, const char *ends, kdk_dimension *dimension)
{
    int powers[BASES] = {0};
    const bool read = read_product(&text, powers, 0) && strchr(ends, *text);
    *dimension =
        (kdk_dimension){.mass = powers[0], .length = powers[1], .charge = powers[2], .time = powers[3]};
    return read;
}

kdk_status kdk_dimension_parse(const char *text, kdk_dimension *dimension)
{
    if (!text || !dimension) return FAIL_NULL("text and dimension");
    if (read_dimension(text, "", dimension)) return KDK_OK;
    return FAIL(KDK_ERROR_ARGUMENT,
                "'%s' is no dimension: write whole powers of L, T, M and Q, as in L^3/T^2", text);
}

/* Writes the bases whose powers have this sign, and counts them. */
static int write_side(char *text, kdk_dimension dimension, int sign)
{
    const int powers[BASES] = {dimension.mass, dimension.length, dimension.charge, dimension.time};
    int count = 0;
    *text = '\0';
    for (int i = 0; i < BASES; i++) {
        const int power = sign * (powers[i] % 1000);
        if (power > 0) text += sprintf(text, "%s%c", count++ ? " " : "", letters[i]);
        if (power > 1) text += sprintf(text, "^%d", power);
    }
    return count;
}

char *kdk_dimension_format(char text[KDK_DIMENSION_SIZE], kdk_dimension dimension)
{
    char above[BASES * sizeof " L^999"], below[sizeof above];
    const int multiplied = write_side(above, dimension, 1), divided = write_side(below, dimension, -1);
    snprintf(text, KDK_DIMENSION_SIZE, "%s%s%s%s", multiplied ? above : "1",
             divided > 1 ? "/("
             : divided   ? "/"
                         : "",
             below, divided > 1 ? ")" : "");
    return text;
}

kdk_status kdk_force_parameter_dimension(const kdk_force *force, const char *name, kdk_dimension *dimension)
{
    if (!force || !name || !dimension) return FAIL_NULL("force, name and dimension");
    size_t index;
    kdk_status status = kdki_find_parameter(force, name, &index);
    if (status || read_dimension(force->parameters[index].dimension, "", dimension)) return status;
    return FAIL(KDK_ERROR_CONFLICT,
                "%s declares the dimension of %s as '%s', and not in whole powers of L, T, M and Q",
                force->plugin.name, name, force->parameters[index].dimension);
}

static kdk_status find_array_group(const kdk_plugin *law, const char *name, size_t length, int *group,
                                   kdk_dimension *dimension)
{
    const char *at = law->table_dimensions ? law->table_dimensions : "";
    for (*group = 0; *group < MAX_ARRAY_GROUPS && *(at += strspn(at, " ,;"));) {
        const size_t size = strcspn(at, " ,:;");
        const char *colon = strchr(at, ':');
        if (size && size == length && strncasecmp(at, name, length) == 0 && colon &&
            read_dimension(colon + 1, ";", dimension))
            return KDK_OK;
        *group += *at == ':';
        at += *at == ':' ? strcspn(at, ";") : size;
    }
    return FAIL(KDK_ERROR_CONFLICT,
                "%s declares no dimension for %.*s in its tables: see KDK_TABLE_DIMENSIONS", law->name,
                (int)length, name);
}

kdk_status kdk_force_array_dimension(const kdk_force *force, const char *name, kdk_dimension *dimension)
{
    if (!force || !name || !dimension) return FAIL_NULL("force, name and dimension");
    return find_array_group(&force->plugin, name, strlen(name), &(int){0}, dimension);
}

kdk_status kdki_make_scaled_table(table **made, const kdk_force *force, size_t index, const kdk_data *data,
                                  array_factor *factor, void *context)
{
    table_form form;
    TRY(kdki_choose_form(&form, force->tables[index].forms, data));
    for (int i = 0, group; i < form.axis_count + form.value_count; i++) {
        form_name *name = i < form.axis_count ? &form.axes[i] : &form.values[i - form.axis_count];
        kdk_dimension dimension;
        if (!name->array) continue;
        TRY(find_array_group(&force->plugin, name->text, (size_t)name->length, &group, &dimension));
        name->scale = factor(context, group, dimension);
    }
    return kdki_make_table(made, &form, data);
}
