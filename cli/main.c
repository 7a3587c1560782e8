#include <stdio.h>
#include <string.h>

#include "cli/help.h"
#include "cli/interrupt.h"
#include "cli/ranks.h"
#include "cli/report.h"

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

static int dispatch(int argc, char **argv)
{
    bool speaks = ranks_index() == 0;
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
    if (ranks_count() > 1 && !(command->flags & (FOR_RUN | FOR_RESUME)))
        return record_failure(EXIT_USAGE, "ranks share only run and resume; use kickdrift %s", command->name);
    return command->run(argc, argv);
}

int main(int argc, char **argv)
{
    ranks_start(&argc, &argv);
    interrupts_install();
    int status = dispatch(argc - 1, argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout)) fail("cannot write to standard output: %m");
    return ranks_finish(status ? status : exit_status());
}
