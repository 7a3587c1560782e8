#include "cli/plot/gnuplot.h"

#include <ctype.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <jansson.h>

#include "cli/options/options.h"
#include "cli/terminal/interrupt.h"

enum { COULD_NOT_EXECUTE = 127 };

static bool fail_to_start(void)
{
    return fail("pictures need gnuplot, which could not be started; on Debian, install gnuplot-nox, and with "
                "Homebrew gnuplot");
}

static bool spawn(char *option, int input, int output, int remarks, pid_t *child)
{
    extern char **environ; /* NOLINT(readability-redundant-declaration): only some systems declare it */
    char *arguments[] = {"gnuplot", option, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, remarks, STDERR_FILENO);
    int error = posix_spawnp(child, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return !error || fail_to_start();
}

/* The picture comes back through a pipe, because gnuplot does not report a full disk. */
static bool run_gnuplot(char *option, int input, int remarks, FILE *picture)
{
    int ends[2];
    if (pipe(ends) != 0) return fail_errno("cannot start gnuplot");
    for (int i = 0; i < 2; i++) fcntl(ends[i], F_SETFD, FD_CLOEXEC);
    pid_t child;
    bool started = spawn(option, input, ends[1], remarks, &child);
    close(ends[1]);
    char bytes[BUFSIZ];
    ssize_t size;
    while ((size = read(ends[0], bytes, sizeof bytes)) > 0)
        if (picture) fwrite(bytes, 1, (size_t)size, picture);
    close(ends[0]);
    if (!started) return false;
    int status = 0;
    bool done = waitpid(child, &status, 0) == child && status == 0 && size == 0;
    if (pending_interrupt()) return fail_with(EXIT_SIGNAL + pending_interrupt(), "interrupted while drawing");
    if (done) return true;
    if (WIFEXITED(status) && WEXITSTATUS(status) == COULD_NOT_EXECUTE) return fail_to_start();
    return fail("gnuplot failed to draw; on Debian, gnuplot-nox has all that is needed");
}

static bool is_kind(const char *path, const char *kind)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot + 1, kind) == 0;
}

bool gnuplot_animates(const char *path)
{
    return is_kind(path, "gif");
}

bool gnuplot_check(const char *path)
{
    if (!is_kind(path, "png") && !is_kind(path, "svg") && !gnuplot_animates(path))
        return fail_usage("cannot tell what kind of picture %s is; end its name with .png or .svg, or .gif "
                          "for an animation",
                          path);
    kdk_atomic_file *trial = NULL;
    bool writable = io_ok(kdk_atomic_file_open(&trial, path));
    kdk_atomic_file_close(trial);
    return writable && run_gnuplot("--version", STDIN_FILENO, STDERR_FILENO, NULL);
}

FILE *gnuplot_begin(const char *path, int width, int height)
{
    FILE *script = tmpfile();
    if (!script) {
        fail_errno("cannot make a temporary file for gnuplot");
        return NULL;
    }
    bool svg = is_kind(path, "svg");
    fprintf(script,
            "set encoding utf8\nset terminal %s size %d,%d noenhanced background 'white' font 'sans,%d'\n",
            svg                      ? "svg"
            : gnuplot_animates(path) ? "gif animate delay 8"
                                     : "pngcairo",
            width, height, svg ? 15 : 12);
    return script;
}

/* In octal gnuplot substitutes nothing, and no quote needs doubling, which it gets wrong. */
static void write_octal(FILE *script, const char *text)
{
    for (; *text; text++) fprintf(script, "\\%03o", (unsigned char)*text);
}

/* gnuplot escapes SVG's text, but for "]]>", and for "&#x", which lets us escape both. */
void gnuplot_quote(FILE *script, const char *path, const char *text)
{
    json_t *utf8 = json_string(text);
    fputc('"', script);
    for (const char *c = text; *c; c++) {
        unsigned char byte = (unsigned char)*c;
        char spelled[sizeof "&#x00;"] = {iscntrl(byte) ? ' ' : *c};
        bool is_markup = strncmp(c, "&#x", 3) == 0 || (c - text >= 2 && strncmp(c - 2, "]]>", 3) == 0);
        if (is_markup && is_kind(path, "svg")) snprintf(spelled, sizeof spelled, "&#x%02X;", byte);
        if (!isascii(byte) && !utf8) snprintf(spelled, sizeof spelled, "\\x%02X", byte);
        write_octal(script, spelled);
    }
    fputc('"', script);
    json_decref(utf8);
}

/* Passes on what gnuplot said, but for its count of an animation's frames. */
static void repeat_remarks(FILE *remarks)
{
    if (fseek(remarks, 0, SEEK_SET) != 0) return;
    for (char line[BUFSIZ]; fgets(line, sizeof line, remarks);)
        if (!strstr(line, " frames in animation")) fputs(line, stderr);
}

bool gnuplot_finish(FILE *script, const char *path)
{
    kdk_atomic_file *picture = NULL;
    FILE *remarks = tmpfile();
    interrupts_defer();
    bool written =
        remarks && fflush(script) == 0 && !ferror(script) && lseek(fileno(script), 0, SEEK_SET) == 0;
    bool drawn =
        (written || fail_errno("cannot write a temporary file for gnuplot")) &&
        io_ok(kdk_atomic_file_open(&picture, path)) &&
        run_gnuplot("--default-settings", fileno(script), fileno(remarks), kdk_atomic_file_stream(picture)) &&
        io_ok(kdk_atomic_file_commit(picture));
    kdk_atomic_file_close(picture);
    if (remarks) {
        repeat_remarks(remarks);
        fclose(remarks);
    }
    fclose(script);
    return drawn;
}
