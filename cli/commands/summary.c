/* A finished job's summary: as text on standard error, or as JSON on standard output. */
#include "cli/commands/commands.h"

#include <math.h>
#include <string.h>

bool print_summary_json(json_t *summary)
{
    json_t *warning;
    size_t i;
    char worded[MESSAGE_SIZE];
    json_array_foreach(json_object_get(summary, "warnings"), i, warning)
        json_string_set(warning, with_flags(worded, json_string_value(warning)));
    return (json_dumpf(summary, stdout, JSON_INDENT(2)) == 0 && putchar('\n') != EOF) ||
           fail_errno("cannot write the summary to standard output");
}

static const char *text_of(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static double number_of(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static bool applies(const json_t *summary, const char *key)
{
    return json_is_number(json_object_get(summary, key));
}

static const char *plural(double count)
{
    return count == 1 ? "" : "s";
}

/* A formula that is one short line speaks for itself. */
static const char *title_of(const json_t *force)
{
    enum { LONGEST = 72 };
    const char *formula = text_of(force, "formula");
    return formula && strlen(formula) <= LONGEST && !strpbrk(formula, "\t\r\n") ? formula
                                                                                : text_of(force, "name");
}

const char *summary_forces(const json_t *summary, const char *none, char text[MESSAGE_SIZE])
{
    const json_t *force;
    size_t i;
    *text = '\0';
    json_array_foreach(json_object_get(summary, "forces"), i, force) list_item(text, " + ", title_of(force));
    return *text ? text : none;
}

static void print_bodies(const json_t *summary)
{
    json_t *statuses = json_object_get(summary, "status"), *count;
    fprintf(stderr, "bodies   %.0f", number_of(summary, "bodies"));
    const char *name, *separator = ":";
    json_object_foreach(statuses, name, count) {
        if (!json_integer_value(count) || number_of(statuses, "ok") == number_of(summary, "bodies")) continue;
        fprintf(stderr, "%s %.0f %s", separator, json_number_value(count), name);
        separator = ",";
    }
    fputc('\n', stderr);
}

static void print_method(const json_t *summary)
{
    double steps = number_of(summary, "steps");
    fprintf(stderr, "method   %s in %s", text_of(summary, "method"), text_of(summary, "precision"));
    if (applies(summary, "steps")) fprintf(stderr, ", %.0f step%s", steps, plural(steps));
    if (applies(summary, "t")) fprintf(stderr, ", to t = %.15g", number_of(summary, "t"));
    if (text_of(summary, "date") && *text_of(summary, "date"))
        fprintf(stderr, ", %s", text_of(summary, "date"));
    fputc('\n', stderr);
}

static void print_backend(const json_t *summary)
{
    const char *backend = text_of(summary, "backend");
    double threads = number_of(summary, "threads");
    fprintf(stderr, "backend  %s, %.0f thread%s", backend, threads, plural(threads));
    if (number_of(summary, "ranks") > 1)
        fprintf(stderr, " on each of %.0f ranks", number_of(summary, "ranks"));
    const json_t *force;
    size_t i;
    json_array_foreach(json_object_get(summary, "forces"), i, force)
        if (strcmp(text_of(force, "backend"), backend) != 0)
            fprintf(stderr, "; %s runs on %s, its widest", text_of(force, "name"), text_of(force, "backend"));
    fputc('\n', stderr);
}

void print_summary_text(const json_t *summary)
{
    char forces[MESSAGE_SIZE];
    print_bodies(summary);
    fprintf(stderr, "forces   %s\n", summary_forces(summary, "none", forces));
    if (text_of(summary, "units")) fprintf(stderr, "units    %s\n", text_of(summary, "units"));
    const json_t *scale = json_object_get(summary, "scale");
    if (json_is_array(scale))
        fprintf(stderr, "rescaled inside, lengths by 2^%d and times by 2^%d\n",
                -ilogb(json_number_value(json_array_get(scale, 0))),
                -ilogb(json_number_value(json_array_get(scale, 1))));
    print_method(summary);
    if (text_of(summary, "widened")) fprintf(stderr, "widened  since %s\n", text_of(summary, "widened"));
    print_backend(summary);
    fprintf(stderr, "speed    %.3g body-steps a second, %.3g s\n",
            number_of(summary, "body_steps_per_second"), number_of(summary, "seconds"));
    if (applies(summary, "crossings"))
        fprintf(stderr, "section  %.0f crossing%s\n", number_of(summary, "crossings"),
                plural(number_of(summary, "crossings")));
    if (applies(summary, "energy_error_median"))
        fprintf(stderr, "energy   relative error %.2g median, %.2g worst\n",
                number_of(summary, "energy_error_median"), number_of(summary, "energy_error_worst"));
    if (applies(summary, "energy_error_total"))
        fprintf(stderr, "energy   relative error %.2g in the sources' total\n",
                number_of(summary, "energy_error_total"));
    if (applies(summary, "error_median"))
        fprintf(stderr, "error    estimated %.2g median, %.2g worst\n", number_of(summary, "error_median"),
                number_of(summary, "error_worst"));
    fprintf(stderr, "digest   %s\n", text_of(summary, "digest"));
}
