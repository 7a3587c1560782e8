#include "io/checkpoint/format1.h"

#include <string.h>

#include "io/base/failure.h"
#include "io/description/description.h"

enum { PLUGIN_CHECKSUMS = 32 };

/* Then come the strings: the folder, the names of the text columns, the arguments. */
struct old_notes {
    uint32_t dimension, has_velocity, numbered, texts;
    uint32_t record_size, arguments;
    uint64_t strings_size;
    int64_t frames_done, steps, track_every, journal_size, journal_checksum;
    double source_energy;
    uint32_t plugin_checksums[PLUGIN_CHECKSUMS];
};

_Static_assert(sizeof(struct old_notes) == 208, "the layout is part of the file format");

/* The flags of that release's run, as the keys that they set. Never add one: it would change what a stored
 * abbreviation means. */
static const char *const old_keys[] = {
    "generate",         "forces",  "dt",       "steps",     "until",        "t0",    "method",
    "precision",        "backend", "threads",  "tolerance", "max_halvings", "track", "stop_beyond",
    "stop_within",      "box",     "boundary", "output",    "every",        "at",    "checkpoint",
    "checkpoint_every", "plot",    "columns",  "json"};

/* The run accepted the word, so it is a flag's name, or else the start of only one. No name starts an earlier
 * one. */
static const char *find_key(const char *word, size_t length)
{
    for (size_t i = 0; i < sizeof old_keys / sizeof *old_keys; i++)
        for (size_t same = 0; same == length || old_keys[i][same] == (word[same] == '-' ? '_' : word[same]);
             same++)
            if (same == length) return old_keys[i];
    return NULL;
}

/* The first cell is the subcommand. */
static bool parse_arguments(json_t *description, const char *word, const char *end)
{
    for (bool flags_ended = false; (word = kdkio_skip_cells(word, 1)) < end;) {
        const char *key = "bodies", *value = word;
        if (!flags_ended && strcmp(word, "--") == 0) {
            flags_ended = true;
            continue;
        }
        if (!flags_ended && strncmp(word, "-o", 2) == 0) {
            key = "output";
            value = word[2] ? word + 2 : (word = kdkio_skip_cells(word, 1));
        } else if (!flags_ended && strncmp(word, "--", 2) == 0) {
            size_t length = strcspn(word, "=");
            if (!(key = find_key(word + 2, length - 2))) return false;
            if (strcmp(key, "json") == 0) continue;
            value = word[length] ? word + length + 1 : (word = kdkio_skip_cells(word, 1));
        }
        if (value >= end || !kdkio_description_set(description, key, value)) return false;
    }
    return true;
}

static bool read_strings(const struct old_notes *old, const char *strings, struct restart_info *restart,
                         struct schema *schema)
{
    if (!kdkio_holds_cells(strings, old->strings_size, (size_t)1 + old->texts + old->arguments) ||
        !kdkio_schema_start(schema, (int)old->dimension, old->has_velocity, old->numbered))
        return false;
    const char *cell = kdkio_skip_cells(strings, 1);
    for (uint32_t i = 0; i < old->texts; i++, cell = kdkio_skip_cells(cell, 1))
        if (!kdkio_schema_add_text(schema, cell)) return false;
    return (restart->folder = kdkio_copy_string(strings)) &&
           (restart->description = kdkio_description_parse(NULL)) &&
           parse_arguments(restart->description, cell, strings + old->strings_size);
}

bool kdkio_format1_read(FILE *file, uint64_t size, struct restart_info *restart, struct input *input)
{
    struct old_notes old;
    if (fread(&old, sizeof old, 1, file) != 1 || old.dimension < 1 || old.dimension > KDK_MAX_DIMENSION ||
        !old.record_size || !old.arguments || old.strings_size > size)
        return false;
    *restart = (struct restart_info){.track_every = old.track_every,
                                     .frames_done = old.frames_done,
                                     .steps = old.steps,
                                     .snapshots = {old.journal_size, old.journal_checksum},
                                     .source_energy = {old.source_energy, 0}};
    memcpy(restart->plugin_checksums, old.plugin_checksums, sizeof old.plugin_checksums);
    input->record_size = old.record_size;
    SCOPED(free_memory) char *strings = kdkio_allocate(old.strings_size, 1);
    return strings && fread(strings, 1, old.strings_size, file) == old.strings_size &&
           read_strings(&old, strings, restart, &input->schema);
}
