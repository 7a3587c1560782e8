/* Most variables are written once and read at once, so a read is answered with the value itself wherever that
 * is known, and the variable never reaches the kernel. */
#include "script.h"

#include "core/base/memory.h"
#include "core/graph/trace.h"

#include <stdlib.h>
#include <string.h>

static bool make_room(script *self, void **items, size_t *room, size_t count, size_t item_size)
{
    if (count < *room) return true;
    void *grown = count < MOST_LINES ? realloc(*items, larger(2 * count, 64) * item_size) : NULL;
    self->lacks_memory |= !grown && count < MOST_LINES;
    self->recorder.is_spoilt |= !grown;
    if (!grown) return false;
    *items = grown;
    *room = larger(2 * count, 64);
    return true;
}

#define HAS_ROOM(list) make_room(self, (void **)&(list).at, &(list).room, (list).count, sizeof *(list).at)

/* Once the script is spoilt, everything is line 0. */
static uint32_t add_line(script *self, line made)
{
    if (self->recorder.is_spoilt || !HAS_ROOM(self->lines)) return 0;
    self->lines.at[self->lines.count] = made;
    return (uint32_t)self->lines.count++;
}

static void learn(script *self, uint32_t variable, uint32_t value)
{
    if (!variable) return;
    self->lines.at[variable].known.value = value;
    self->lines.at[variable].known.block = self->blocks[self->depth];
}

/* What was known outside a loop need not hold in its second round. */
static bool still_holds(const script *self, uint32_t block)
{
    for (uint32_t depth = self->depth; self->blocks[depth] != block; depth--)
        if (depth == 0 || self->lines.at[self->blocks[depth]].number == KDK_LOOP) return false;
    return true;
}

static uint32_t value_of(script *self, uint32_t variable)
{
    if (!variable) return 0;
    const line *own = &self->lines.at[variable];
    if (own->known.value && still_holds(self, own->known.block)) return own->known.value;
    const uint32_t value = add_line(self, (line){READS_VARIABLE, own->type, .operands = {variable}});
    learn(self, variable, value);
    return value;
}

static void write_variable(script *self, uint32_t variable, uint32_t value)
{
    add_line(self, (line){WRITES_VARIABLE, .operands = {variable, value}});
    learn(self, variable, value);
}

static uint32_t variable_with(script *self, uint32_t type, uint32_t value)
{
    const uint32_t variable = add_line(self, (line){IS_VARIABLE, .type = (uint8_t)type});
    write_variable(self, variable, value);
    return variable;
}

static uint32_t compute(kdk_recorder *recorder, uint32_t type, uint32_t operation, uint32_t detail,
                        const uint32_t variables[3])
{
    (void)detail;
    script *self = (script *)recorder;
    line made = {COMPUTES, (uint8_t)type, .number = operation};
    for (int i = 0; i < 3; i++) made.operands[i] = value_of(self, variables[i]);
    const line *second = &self->lines.at[made.operands[1]];
    const bool is_copy = operation == KDK_OP_COPY ||
                         (operation == KDK_OP_SUBTRACT && second->kind == IS_CONSTANT && second->number == 0);
    return variable_with(self, type, is_copy ? made.operands[0] : add_line(self, made));
}

static uint32_t constant(kdk_recorder *recorder, uint32_t type, const void *value)
{
    script *self = (script *)recorder;
    line made = {IS_CONSTANT, (uint8_t)type, .number = 0};
    memcpy(&made.number, value, size_of_type(type));
    return variable_with(self, type, add_line(self, made));
}

static void assign(kdk_recorder *recorder, uint32_t to, uint32_t from)
{
    script *self = (script *)recorder;
    write_variable(self, to, value_of(self, from));
}

static const region *region_of(const script *self, const void *address)
{
    for (const region *each = self->regions.at; each < self->regions.at + self->regions.count; each++)
        if ((uintptr_t)address - (uintptr_t)each->start < each->size) return each;
    return NULL;
}

static cell *find_cell(const script *self, const void *address)
{
    for (cell *each = self->cells.at; each < self->cells.at + self->cells.count; each++)
        if (each->address == address) return each;
    return NULL;
}

static cell *need_cell(script *self, const void *address, uint32_t type)
{
    cell *found = find_cell(self, address);
    if (found || !HAS_ROOM(self->cells)) return found;
    const region *home = region_of(self, address);
    found = &self->cells.at[self->cells.count++];
    *found =
        (cell){(void *)address, add_line(self, (line){IS_VARIABLE, .type = (uint8_t)type}), type,
               .is_row = home && home->kind == HOLDS_ROWS, .is_shared = home && home->kind == HOLDS_SHARED};
    return found;
}

static uint32_t load(kdk_recorder *recorder, uint32_t type, const void *address, uint32_t index)
{
    script *self = (script *)recorder;
    const region *home = region_of(self, address);
    if (home && home->kind >= HOLDS_TABLE) {
        const uint32_t place = value_of(self, home->start == self->sliding ? self->slide : index);
        return variable_with(
            self, type,
            add_line(self, (line){READS_TABLE, (uint8_t)type, .operands = {place},
                                  .number = home->offset + (size_t)((const char *)address - home->start)}));
    }
    recorder->is_spoilt |= index != 0;
    const cell *own = home ? need_cell(self, address, type) : find_cell(self, address);
    return own ? variable_with(self, type, value_of(self, own->variable)) : constant(recorder, type, address);
}

static void store(kdk_recorder *recorder, uint32_t type, void *address, uint32_t from)
{
    script *self = (script *)recorder;
    cell *own = need_cell(self, address, type);
    if (!own) return;
    own->is_written = true;
    write_variable(self, own->variable, value_of(self, from));
}

static void control(kdk_recorder *recorder, uint32_t what, uint32_t condition)
{
    script *self = (script *)recorder;
    const bool opens = what == KDK_IF || what == KDK_LOOP;
    recorder->is_spoilt |= what == KDK_SPOIL || (opens && self->depth + 1 == DEEPEST_BLOCK);
    const uint32_t made =
        add_line(self, (line){CONTROLS, .operands = {value_of(self, condition)}, .number = what});
    if (made && opens) self->blocks[++self->depth] = made;
    if (made && what == KDK_END) self->depth--;
}

static void report(kdk_recorder *recorder, const void *name, uint32_t condition)
{
    script *self = (script *)recorder;
    size_t place = 0;
    while (place < self->report_count && self->reports[place] != name) place++;
    recorder->is_spoilt |= place == MOST_REPORTS;
    if (place == self->report_count && place < MOST_REPORTS) self->reports[self->report_count++] = name;
    add_line(self, (line){REPORTS_IF, .operands = {value_of(self, condition)}, .number = place});
}

void kdki_begin_script(script *self)
{
    *self = (script){{compute, constant, assign, load, store, control, report, kdki_new_serial(), false},
                     .report_count = NAMED_REPORTS};
    add_line(self, (line){.kind = NO_LINE});
}

void kdki_free_script(script *self)
{
    free(self->lines.at);
    free(self->regions.at);
    free(self->cells.at);
}

void kdki_add_region(script *self, const void *start, size_t size, region_kind kind)
{
    if (!start || region_of(self, start) || !HAS_ROOM(self->regions)) return;
    self->regions.at[self->regions.count++] = (region){start, size, self->table_bytes, kind};
    if (kind >= HOLDS_TABLE) self->table_bytes += round_up(size, 64);
}

void kdki_append_row(script *self, const uint32_t *variables, size_t count)
{
    const uint32_t row = add_line(self, (line){.kind = TAKES_ROW, KDK_U32});
    self->appends = count + 1;
    for (size_t place = 0; place <= count; place++) {
        const uint32_t value = place ? value_of(self, variables[place - 1])
                                     : add_line(self, (line){.kind = NUMBERS_BODY, KDK_F64});
        add_line(self, (line){APPENDS, .operands = {row, row, value}, .number = place});
    }
}

void kdki_keep_row(script *self, void *row, uint32_t type)
{
    cell *own = need_cell(self, row, type);
    if (own) own->is_kept = true;
}
