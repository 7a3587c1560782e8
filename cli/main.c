#include <kickdrift/private.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands/help.h"
#include "cli/ranks/ranks.h"
#include "cli/terminal/interrupt.h"
#include "cli/terminal/progress.h"

static bool is_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static bool asks_for_help(int argc, char **argv)
{
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++)
        if (is_help(argv[i])) return true;
    return false;
}

static void run_command(const struct command *command, const struct arguments *given)
{
    const char *name = command->name, *operand = command->operand;
    if (given->file && !operand)
        fail_usage("unexpected argument '%s'; see kickdrift %s --help", given->file, name);
    else if (given->extra)
        fail_usage("%s takes one %s, but both %s and %s were given", name, operand, given->file,
                   given->extra);
    else if (!given->file && command->needs)
        fail_usage("%s needs %s; see kickdrift %s --help", name, command->needs, name);
    else
        command->run(given);
}

static int dispatch(int argc, char **argv)
{
    bool speaks = ranks()->index == 0;
    if (argc == 0) {
        if (speaks) print_overview(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(argv[0], "--version") == 0) {
        if (speaks) printf("kickdrift %s\n", kdk_version());
        return 0;
    }
    bool help_first = is_help(argv[0]) || strcmp(argv[0], "help") == 0;
    if (help_first && argc == 1) {
        if (speaks) print_overview(stdout);
        return 0;
    }
    const struct command *command = find_command(argv[help_first]);
    if (!command) return exit_status();
    if (help_first || asks_for_help(argc, argv)) {
        if (speaks) print_command_help(command);
        return 0;
    }
    if (ranks()->count > 1 && !(command->flags & (FOR_RUN | FOR_RESUME)))
        return record_failure(EXIT_USAGE, "ranks share only run and resume; use kickdrift %s", command->name);
    struct arguments arguments;
    if (arguments_parse(&arguments, command->flags, argc, argv)) run_command(command, &arguments);
    free(arguments.list);
    return exit_status();
}

int main(int argc, char **argv)
{
    kdk_io_reserve_standard_descriptors();
    ranks_start(&argc, &argv);
    interrupts_install();
    if (ranks()->index == 0) kdk_observe_builds(progress_of_build);
    int status = dispatch(argc - 1, argv + 1);
    if (!status && pending_interrupt())
        status = record_failure(EXIT_SIGNAL + pending_interrupt(), "interrupted, after the work was done");
    if (fflush(stdout) != 0 || ferror(stdout)) fail_errno("cannot write to standard output");
    status = ranks_finish(status ? status : exit_status());
    /* A launcher takes a rank that dies of a signal for a crash. */
    if (ranks()->count == 1) interrupts_deliver();
    return status;
}
