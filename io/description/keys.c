/* Every key of the description, in the order in which it is printed. */
#include "io/description/key.h"

#include <pthread.h>
#include <string.h>

#include "io/base/failure.h"

#define MEMBER(name)                                                                                         \
    .member = offsetof(struct options, name), .size = sizeof(__typeof__(((struct options *)NULL)->name))
/* A key with a member of that name, its type, and then the rest of its kdk_setting from `value` on. */
#define KEY(name, value_type, ...)                                                                           \
    MEMBER(name), .type = &kdkio_##value_type##_value, .info = {.key = #name, .kind = NULL, __VA_ARGS__}
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

enum { BODIES = 1, END, FRAMES };
enum { MOST_KEYS = 256 };

static const struct key input_keys[] = {
    {KEY(version, whole, .minimum = 1, .maximum = DESCRIPTION_VERSION), .traits = RESUMABLE, .fallback = "1"},
    {KEY(bodies, file, .help = NULL), .choice = BODIES},
    {KEY(group, text, "NAME", "the group in /particles of an H5MD file", .needs = "bodies")},
    {KEY(header, text, "NAMES", "the columns of a file that has no header: m,x,y,z,vx,vy,vz",
         .needs = "bodies")},
    {KEY(units, length_and_time, "LENGTH,TIME", "such as kpc,Myr; any value may then carry a unit: 3Gyr")},
    {KEY(generate, generator, "KIND[:n=N,seed=S]", "make the bodies: disc, cloud or plummer"),
     .choice = BODIES},
    {KEY(forces, forces, "NAME[:KEY=VALUE,...]",
         "add a force; VALUE is a number, @column, FILE or FILE@column"),
     .traits = RESUMABLE},
    {KEY(dt, step, "DT", "a fixed step: a number or @column; negative goes back", .dimension = "T")},
    {KEY(steps, whole, "N", "take N steps", .maximum = LARGEST_COUNT), .choice = END},
    {KEY(until, time, "T", "step to time T: a number, a date or @column", .dimension = "T"), .choice = END},
    {KEY(t0, time, "T", "the starting time: a number, a date or @column (0)", .dimension = "T")},
    {KEY(dates, switch, .help = "times are Julian dates in TDB, and bodies start at their epochs")},
    {KEY(precision, precision, "float32|compensated|float64",
         "of the state (float32 where that can do the job)")},
};

/* The system's settings come between these two lists. */
static const struct key other_keys[] = {
    {KEY(box, box, "LO:HI[,LO:HI...]", "walls on all axes, or on each; inf leaves a side open",
         .dimension = "L")},
    {KEY(boundary, text, "periodic|reflect|absorb", "what the walls do (periodic)", .needs = "box")},
    {KEY(track, track, "LIST", "follow quantities at every step, such as rmin,lyapunov,closest:SOURCE")},
    {KEY(evaluate, switch, .help = NULL)},
    {KEY(every, whole, "K", "write the start and every Kth step too", .minimum = 1, .maximum = LARGEST_COUNT),
     .choice = FRAMES},
    {KEY(at, times, "T1,T2,...", "write snapshots at these times too", .dimension = "T"), .choice = FRAMES},
    {KEY(samples, whole, "N", "write N evenly spaced snapshots, from start to end", .minimum = 2,
         .maximum = LARGEST_COUNT),
     .choice = FRAMES},
    {KEY(final_frame, switch, .help = NULL)},
    {KEY(output, file, "FILE", "write .csv, .ecsv, .h5, or - for CSV on standard output"),
     .traits = RESUMABLE | DELIVERY | WRITTEN},
    {KEY(events, file, "FILE", "write a section's crossings to .csv, .ecsv, .h5 or -", .needs = "section"),
     .traits = RESUMABLE | DELIVERY | WRITTEN},
    {KEY(defuse_formulas, switch,
         .help = "put ' before text that a spreadsheet would run in ECSV too, as in CSV"),
     .traits = RESUMABLE | DELIVERY},
    {KEY(checkpoint, file, "FILE", "keep a checkpoint for kickdrift resume"), .traits = DELIVERY},
    {KEY(checkpoint_every, positive, "SECONDS", "how often to write the checkpoint (300)",
         .needs = "checkpoint"),
     .traits = RESUMABLE | DELIVERY},
    {KEY(plot, file, "FILE", "draw the result or the section to .png or .svg, or animate in .gif"),
     .traits = RESUMABLE | DELIVERY | WRITTEN},
    {KEY(columns, two_names, "X,Y", "the columns to draw (x,y), or r, R, speed, phi, vr, lz, ...",
         .needs = "plot"),
     .traits = DELIVERY},
    {KEY(range, range, "LO:HI[,LO:HI...]", "the view: on both axes, or on x, y and the colours",
         .needs = "plot"),
     .traits = DELIVERY},
    {KEY(color, text, "COLUMN", "colour the bodies by a column of names or numbers", .needs = "plot"),
     .traits = DELIVERY},
    {KEY(allow_changed_force, switch, .help = NULL), .traits = RESUMABLE | DELIVERY | LOCAL},
};

static struct key keys[MOST_KEYS];
static size_t key_count;

static void add_key(struct key key)
{
    key.info.kind = key.type->kind;
    if (key_count < MOST_KEYS) keys[key_count++] = key;
}

static struct key key_of_setting(const kdk_setting *setting)
{
    struct key key = {MEMBER(unread), .type = kdkio_type_of_kind(setting->kind)};
    key.info = *setting;
    if (strcmp(setting->key, "stop_within") == 0) key.type = &kdkio_radius_value;
    if (key.type == &kdkio_event_value) key.traits = RESUMABLE; /* to name its plugin again */
    if (setting->is_of_machine) {
        key.traits = RESUMABLE | DELIVERY | LOCAL;
        key.fallback = key.type == &kdkio_text_value ? "auto" : "0";
    }
    return key;
}

static void list_keys(void)
{
    for (size_t i = 0; i < COUNT_OF(input_keys); i++) add_key(input_keys[i]);
    for (size_t i = 0; kdk_setting_at(i); i++) add_key(key_of_setting(kdk_setting_at(i)));
    for (size_t i = 0; i < COUNT_OF(other_keys); i++) add_key(other_keys[i]);
}

const struct key *kdkio_key_at(size_t index)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, list_keys);
    return index < key_count ? &keys[index] : NULL;
}

const kdk_setting *kdk_key_at(size_t index)
{
    return kdkio_key_at(index) ? &keys[index].info : NULL;
}

int kdk_key_is_resumable(size_t index)
{
    return kdkio_key_at(index) && keys[index].traits & RESUMABLE;
}

const struct key *kdkio_key_named(const char *name)
{
    for (size_t i = 0; kdkio_key_at(i); i++)
        if (strcmp(keys[i].info.key, name) == 0) return &keys[i];
    char choices[MESSAGE_SIZE / 2] = "";
    for (size_t i = 0; i < key_count; i++) {
        size_t used = strlen(choices);
        snprintf(choices + used, sizeof choices - used, "%s%s", i ? ", " : "", keys[i].info.key);
    }
    fail_usage("unknown key '%.80s'; choose from %s", name, choices);
    return NULL;
}
