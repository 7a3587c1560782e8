/* A command's arguments, cut into flags and their values. */
#include "cli/options/options.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_FLAG = 256 }; /* past the letters of short flags */

static bool refuse_flag(int code, char **argv)
{
    const char *word = argv[optind - 1];
    if (code == ':') return fail_usage("%s needs a value; see kickdrift %s --help", word, argv[0]);
    if (optopt >= FIRST_FLAG)
        return fail_usage("--%s takes no value", flag_at((size_t)optopt - FIRST_FLAG)->name);
    if (optopt) return fail_usage("unknown flag -%c; see kickdrift %s --help", optopt, argv[0]);
    return fail_usage("unknown or ambiguous flag %s; see kickdrift %s --help", word, argv[0]);
}

bool arguments_parse(struct arguments *arguments, unsigned command, int argc, char **argv)
{
    *arguments = (struct arguments){.list = calloc((size_t)argc, sizeof *arguments->list)};
    if (!arguments->list) return fail_memory();
    struct option list[MOST_FLAGS + 1] = {0}, *next = list;
    int output = 0;
    const struct flag *flag;
    for (int i = 0; (flag = flag_at((size_t)i)); i++) {
        if (!(flag->commands & command)) continue;
        if (strcmp(flag->name, "output") == 0) output = FIRST_FLAG + i;
        *next++ =
            (struct option){flag->name, flag->value ? required_argument : no_argument, NULL, FIRST_FLAG + i};
    }
    optind = 0; /* restarts getopt_long */
    for (int code; (code = getopt_long(argc, argv, output ? ":o:" : ":", list, NULL)) != -1;) {
        if (code == 'o') code = output;
        if (code < FIRST_FLAG) return refuse_flag(code, argv);
        flag = flag_at((size_t)code - FIRST_FLAG);
        if (flag->value && !*optarg) return fail_usage("--%s needs a value, %s", flag->name, flag->value);
        if (flag->value && strcmp(flag->value, "EVENT") == 0 && arguments_find(arguments, flag->name))
            return fail_usage("--%s is given twice, but takes one event; make a run for each", flag->name);
        arguments->list[arguments->count++] = (struct argument){flag, flag->value ? optarg : "true"};
    }
    arguments->file = argv[optind];
    arguments->extra = arguments->file ? argv[optind + 1] : NULL;
    return true;
}

const char *arguments_find(const struct arguments *arguments, const char *name)
{
    for (int i = arguments->count - 1; i >= 0; i--)
        if (strcmp(arguments->list[i].flag->name, name) == 0) return arguments->list[i].value;
    return NULL;
}

bool arguments_apply(const struct arguments *arguments, kdk_job *job)
{
    for (const struct argument *given = arguments->list; given < arguments->list + arguments->count; given++)
        if (given->flag->key && !io_ok(kdk_job_set(job, given->flag->key, given->value))) return false;
    return true;
}
