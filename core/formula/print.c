/* Prints graphs in the vocabulary of <kickdrift/law.h>. A user's words stand only in escaped strings. */
#include "core/formula/formula.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Nothing in it can end the string or begin a trigraph. */
static void print_string(FILE *out, const char *text)
{
    fputc('"', out);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        fprintf(out, *at < ' ' || *at > '~' || strchr("\"\\?", *at) ? "\\%03o" : "%c", *at);
    fputc('"', out);
}

/* Exactly, and with no point that a locale could change. */
static void print_number(FILE *out, double value)
{
    int exponent;
    const double mantissa = ldexp(frexp(fabs(value), &exponent), 53);
    fputs(signbit(value) ? "-" : "", out);
    if (isfinite(value))
        fprintf(out, "0x%llxp%d", (unsigned long long)mantissa, exponent - 53);
    else
        fputs(isnan(value) ? "__builtin_nan(\"\")" : "__builtin_inf()", out);
}

static void print_value(FILE *out, const node *own)
{
    const operation_facts *facts = &kdki_operations[own->operation].facts;
    const char *form = facts->form;
    if (own->operation == KDK_OP_CONSTANT) {
        fputs(own->type == WIDE ? "kdk_splat_wide((" : "kdk_splat(KDK_C(", out);
        print_number(out, own->constant);
        form = own->type == MASK ? ")) > 0" : "))";
    } else if (is_input(own, KDK_IN_TIME)) {
        form = "t";
    } else if (own->operation == KDK_OP_INPUT) {
        fprintf(out,
                !is_input(own, KDK_IN_PARAMETER) ? is_input(own, KDK_IN_POSITION) ? "x[%u]" : "v[%u]"
                : own->type == WIDE              ? "p.exact.p%u"
                                                 : "p.p%u",
                index_of(own->detail));
        form = "";
    } else if (own->operation == KDK_OP_CONVERT) {
        form = own->type == WIDE ? "__builtin_convertvector($, kdk_wide)" : "kdk_narrow($)";
    } else if (!form) {
        fprintf(out, "kdk_%s", facts->name);
        form = (const char *[]){"($)", "($, $)", "($, $, $)"}[facts->operands - 1];
    }
    for (const node_id *operand = own->operands; *form; form++)
        *form == '$' ? fprintf(out, "n%u", *operand++) : fputc(*form, out);
}

static void print_nodes(FILE *out, const graph *g)
{
    static const char *const types[] = {[REAL] = "real", [WIDE] = "wide", [MASK] = "mask"};
    fputs("\n{\n", out);
    FOR_NODES(n, g) {
        const node *own = &g->nodes[n];
        if (own->operation == KDK_OP_SINCOS && !own->head) {
            fprintf(out, "    kdk_real n%u, cosine%u;\n    kdk_sincos(n%u, &n%u, &cosine%u);\n", n, n,
                    own->operands[0], n, n);
            continue;
        }
        fprintf(out, "    const kdk_%s n%u = ", types[own->type], n);
        own->head ? (void)fprintf(out, "cosine%u", own->head) : print_value(out, own);
        fputs(";\n", out);
    }
}

static void print_declarations(FILE *out, const kdk_plugin *law)
{
    fputs("#include <kickdrift/law.h>\n\nKDK_LAW(\"formula\", ", out);
    fprintf(out, law->min_dimension == 1 && law->max_dimension == 3 ? "KDK_SPATIAL" : "KDK_DIMENSION(%u)",
            law->max_dimension);
    fprintf(out, "%s%s, \"%s\", ", law->flags & KDK_READS_TIME ? " | KDK_READS_TIME" : "",
            law->flags & KDK_READS_VELOCITY ? " | KDK_READS_VELOCITY" : "", law->description);
    print_string(out, law->formula);
    fputs(strcmp(law->units, KDK_NO_DIMENSIONS) ? ");\n" : ");\nKDK_DIMENSIONLESS();\n", out);
    /* A name may be a keyword of C, so it stands in the description's place. */
    fputs(law->parameter_count
              ? "#undef KDK_PARAMETER_ENTRY\n"
                "#define KDK_PARAMETER_ENTRY(member, dimension, value, low, high, flags, name) \\\n"
                "    {name, dimension, \"as in the formula\", value, low, high, flags},\nKDK_PARAMETERS("
              : "KDK_NO_PARAMETERS(",
          out);
    for (uint32_t k = 0; k < law->parameter_count; k++) {
        fprintf(out, "%s(p%u, ", k ? ",\n               " : "", k);
        print_string(out, law->parameters[k].dimension);
        fputs(", ", out);
        print_number(out, law->parameters[k].default_value);
        fputs(", KDK_ANY, ", out);
        print_string(out, law->parameters[k].name);
        fputc(')', out);
    }
    fputs(");\n\n", out);
}

char *kdki_print_law(const kdk_plugin *law, const graph *value, const graph *potential)
{
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out) return NULL;
    const bool is_event = law->kind == KDK_LAW_EVENT;
    print_declarations(out, law);
    fputs(is_event ? "KDK_EVENT(x, v, t, p)" : "KDK_ACCELERATION(a, x, v, t, p)", out);
    print_nodes(out, value);
    for (int axis = 0; !is_event && value->outputs[axis]; axis++)
        fprintf(out, "    a[%d] = n%u;\n", axis, value->outputs[axis]);
    if (potential->count) {
        fputs("}\n\nKDK_POTENTIAL(x, t, p)", out);
        print_nodes(out, potential);
    }
    if (is_event || potential->count)
        fprintf(out, "    return n%u;\n", (is_event ? value : potential)->outputs[0]);
    fputs("}\n", out);
    if (!(ferror(out) | fclose(out))) return text;
    free(text);
    return NULL;
}
