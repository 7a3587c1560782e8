#include "printer.h"

#include "core/graph/operation.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const type_names[] = {"f32", "f64", "i32", "i64", "u32", "u64"};

static bool goes_back(const cell *own)
{
    return own->is_kept && own->is_written;
}

/* A loop's end may be needed by its start, so this goes on until nothing changes. */
static void mark_needed(script *recorded)
{
    line *lines = recorded->lines.at;
    for (const cell *own = recorded->cells.at; own < recorded->cells.at + recorded->cells.count; own++)
        lines[own->variable].is_needed = goes_back(own);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (line *each = lines + recorded->lines.count; --each > lines;) {
            each->is_needed |= each->kind > WRITES_VARIABLE ||
                               (each->kind == WRITES_VARIABLE && lines[each->operands[0]].is_needed);
            for (int i = 0; each->is_needed && i < 3 && each->operands[i]; i++) {
                line *operand = &lines[each->operands[i]];
                has_changed |= operand->kind == IS_VARIABLE && !operand->is_needed;
                operand->is_needed = true;
            }
        }
    }
}

static void print_value(FILE *out, const script *recorded, uint32_t place)
{
    const line *own = &recorded->lines.at[place];
    if (own->kind == IS_CONSTANT)
        fprintf(out, "as_%s(0x%" PRIx64 "%s)", type_names[own->type], own->number,
                own->type % 2 ? "UL" : "U");
    else
        fprintf(out, "v%" PRIu32, place);
}

static void print_formula(FILE *out, const script *recorded, const char *formula, const uint32_t *operands)
{
    for (; *formula; formula++)
        if (*formula == '$')
            print_value(out, recorded, *operands++);
        else
            fputc(*formula, out);
}

enum { SPELLING_SIZE = 96 };

/* With a $ for each operand. A comparison gives all ones, as it does in lanes. */
static void spell(char text[SPELLING_SIZE], kdk_operation which, const char *type)
{
    static const char *const forms[KDK_OPERATION_COUNT] = {
        [KDK_OP_SHIFT_LEFT] = "$ << $", [KDK_OP_SHIFT_RIGHT] = "$ >> $", [KDK_OP_SELECT] = "$ ? $ : $"};
    const operation_facts *facts = &kdki_operations[which].facts;
    const char *form = forms[which] ? forms[which] : facts->form;
    if (which == KDK_OP_SAME_BITS || which == KDK_OP_CONVERT)
        snprintf(text, SPELLING_SIZE, which == KDK_OP_CONVERT ? "(%s)$" : "as_%s($)", type);
    else if (form)
        snprintf(text, SPELLING_SIZE, "%s%s", form, facts->compares ? " ? -1 : 0" : "");
    else
        snprintf(text, SPELLING_SIZE, "%s(%.*s)", facts->name, 3 * facts->operands - 2, "$, $, $");
}

static void print_line(FILE *out, const script *recorded, const line *own)
{
    static const char *const controls[] = {[KDK_IF] = "if ($) {",
                                           [KDK_LOOP] = "for (;;) {",
                                           [KDK_LEAVE_UNLESS] = "if (!$) break;",
                                           [KDK_END] = "}"};
    const char *type = type_names[own->type];
    char text[SPELLING_SIZE];
    const char *formula = text;
    switch (own->kind) {
    case COMPUTES: spell(text, (kdk_operation)own->number, type); break;
    case TAKES_ROW: snprintf(text, sizeof text, "atomic_inc(reports + %d)", APPENDED_ROWS); break;
    case NUMBERS_BODY: formula = "(f64)i"; break;
    case READS_VARIABLE: formula = "$"; break;
    case READS_TABLE:
        snprintf(text, sizeof text, "((GLOBAL const %s *)tables + %" PRIu64 "UL)[%s]", type,
                 own->number / size_of_type(own->type), own->operands[0] ? "$" : "0");
        break;
    case WRITES_VARIABLE: formula = "$ = $;"; break;
    case CONTROLS: formula = controls[own->number]; break;
    case REPORTS_IF:
        snprintf(text, sizeof text,
                 own->number ? "if ($) reports[%" PRIu64 "] = 1;"
                             : "if ($) atomic_inc(reports + %" PRIu64 ");",
                 own->number);
        break;
    case APPENDS:
        snprintf(text, sizeof text, "if ($ < reports[%d]) appended[(u64)$ * %zu + %" PRIu64 "] = $;",
                 ROOM_FOR_ROWS, recorded->appends, own->number);
        break;
    default: return;
    }
    if (own->kind < IS_VARIABLE) fprintf(out, "const %s v%td = ", type, own - recorded->lines.at);
    print_formula(out, recorded, formula, own->operands);
    fputs(own->kind < IS_VARIABLE ? ";\n" : "\n", out);
}

static void print_row(FILE *out, const cell *own)
{
    fprintf(out, "%s[%zu * pitch + i]", own->type == KDK_F32 ? "lanes" : "wides", own->slot);
}

static void print_inputs(FILE *out, script *recorded, printed_kernel *kernel)
{
    for (cell *own = recorded->cells.at; own < recorded->cells.at + recorded->cells.count; own++) {
        own->slot = SIZE_MAX;
        if (!recorded->lines.at[own->variable].is_needed || !(own->is_row || own->is_shared) ||
            (own->is_written && !own->is_kept))
            continue;
        own->slot = own->is_shared         ? kernel->shared_values++
                    : own->type == KDK_F32 ? kernel->lane_rows++
                                           : kernel->wide_rows++;
        fprintf(out, "v%" PRIu32 " = ", own->variable);
        if (own->is_shared)
            fprintf(out, "(%s)shared[%zu]", type_names[own->type], own->slot);
        else
            print_row(out, own);
        fputs(";\n", out);
    }
}

printed_kernel kdki_print_kernel(script *recorded)
{
    printed_kernel kernel = {0};
    size_t size;
    FILE *out = open_memstream(&kernel.text, &size);
    if (!out) return kernel;
    const line *lines = recorded->lines.at, *end = lines + recorded->lines.count;
    mark_needed(recorded);
    fputs("KERNEL\n{\nBODY;\n", out);
    for (const line *each = lines; each < end; each++)
        if (each->is_needed && each->kind == IS_VARIABLE)
            fprintf(out, "%s v%td = 0;\n", type_names[each->type], each - lines);
    print_inputs(out, recorded, &kernel);
    for (const line *each = lines; each < end; each++) {
        if (!each->is_needed) continue;
        kernel.is_inexact |= each->kind == COMPUTES && kdki_operations[each->number].facts.is_sleefs;
        print_line(out, recorded, each);
    }
    for (const cell *own = recorded->cells.at; own < recorded->cells.at + recorded->cells.count; own++) {
        if (!goes_back(own)) continue;
        print_row(out, own);
        fprintf(out, " = v%" PRIu32 ";\n", own->variable);
    }
    fputs("}\n", out);
    if (ferror(out) | fclose(out)) {
        free(kernel.text);
        kernel.text = NULL;
    }
    return kernel;
}
