#include "cli/options.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/report.h"

enum { MAX_FLAGS = 64, FIRST_FLAG = 256 /* past the letters of short flags */ };

void options_init(struct options *options)
{
    *options = (struct options){
        .generated = 1000000,
        .seed = 1,
        .dt = {.value = NAN},
        .steps = NOT_GIVEN,
        .until = NAN,
        .t0 = NAN,
        .method = "verlet",
        .backend = "auto",
        .precision = KDK_FLOAT32,
        .tolerance = NAN,
        .max_halvings = NOT_GIVEN,
        .stop_beyond = NAN,
        .stop_within = NAN,
        .every = NOT_GIVEN,
        .checkpoint_every = NAN,
    };
}

char *options_keep(struct options *options, const char *text)
{
    char **slot = buffer_extend(&options->owned, sizeof *slot);
    return slot ? (*slot = copy_string(text)) : NULL;
}

void options_free(struct options *options)
{
    char **owned = (char **)options->owned.bytes;
    for (size_t i = 0; i < options->owned.size / sizeof *owned; i++) free(owned[i]);
    buffer_free(&options->owned);
    buffer_free(&options->at);
}

size_t options_at_count(const struct options *options)
{
    return options->at.size / sizeof(double);
}

double options_at(const struct options *options, size_t index)
{
    return ((const double *)options->at.bytes)[index];
}

bool options_want_snapshots(const struct options *options)
{
    return options->every != NOT_GIVEN || options_at_count(options) > 0;
}

/* Lists the command's flags for getopt_long, and gives the code of --output, which -o stands for. */
static int list_flags(enum command_set command, struct option *list)
{
    int output = 0;
    for (int i = 0; flags[i].name; i++) {
        if (!(flags[i].commands & command)) continue;
        *list++ = (struct option){flags[i].name, flags[i].value ? required_argument : no_argument, NULL,
                                  FIRST_FLAG + i};
        if (strcmp(flags[i].name, "output") == 0) output = FIRST_FLAG + i;
    }
    return output;
}

static bool refuse_flag(int code, char **argv)
{
    const char *word = argv[optind - 1];
    if (code == ':') return fail_usage("%s needs a value; see kickdrift %s --help", word, argv[0]);
    if (optopt >= FIRST_FLAG) return fail_usage("--%s takes no value", flags[optopt - FIRST_FLAG].name);
    if (optopt) return fail_usage("unknown flag -%c; see kickdrift %s --help", optopt, argv[0]);
    return fail_usage("unknown or ambiguous flag %s; see kickdrift %s --help", word, argv[0]);
}

bool options_parse(struct options *options, enum command_set command, int argc, char **argv)
{
    struct option list[MAX_FLAGS] = {0};
    int output = list_flags(command, list);
    optind = 0; /* restarts getopt_long */
    for (int code; (code = getopt_long(argc, argv, ":o:", list, NULL)) != -1;) {
        if (code == 'o') code = output;
        if (code < FIRST_FLAG) return refuse_flag(code, argv);
        const struct flag *flag = &flags[code - FIRST_FLAG];
        if (flag->value && !*optarg) return fail_usage("--%s needs a value, %s", flag->name, flag->value);
        if (!flag->parse(options, flag, optarg)) return false;
    }
    if (argc - optind > 1)
        return fail_usage("%s takes one file, but both %s and %s were given", argv[0], argv[optind],
                          argv[optind + 1]);
    options->file = argv[optind];
    return options->file || command == FOR_RUN ||
           fail_usage("%s needs a file; see kickdrift %s --help", argv[0], argv[0]);
}
