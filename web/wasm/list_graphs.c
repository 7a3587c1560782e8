/* Prints the graphs of the plugins that it is given, as C for web/wasm/port/graphs.c. A browser needs them to
 * pick the method that a CPU picks, and this is a tenth of the size of the code that traces them. */
#include "core/graph/graph.h"
#include "core/law/graphs.h"

#include <stdio.h>
#include <string.h>

/* Seven bits a byte, the lowest first. */
static void put_number(uint64_t number)
{
    for (; number > 127; number >>= 7) printf("%d,", (int)(number & 127) | 128);
    printf("%d,", (int)number);
}

/* The nodes, and after a 0 the outputs. A constant's bytes are reversed, which makes a round one short. */
static void put_graph(const graph *g)
{
    printf(" (const unsigned char[]){");
    FOR_NODES(n, g) {
        const node *own = &g->nodes[n];
        uint64_t bits;
        memcpy(&bits, &own->constant, sizeof bits);
        put_number(CODE(own->operation, own->type));
        put_number(own->operation == KDK_OP_CONSTANT ? __builtin_bswap64(bits) : own->detail);
        for (int k = 0; k < kdki_operations[own->operation].facts.operands; k++) put_number(own->operands[k]);
    }
    put_number(0);
    for (int i = 0; i < KDK_GRAPH_OUTPUTS; i++)
        if (g->outputs[i]) put_number(g->outputs[i]), put_number((uint64_t)i);
    printf("0},\n");
}

static kdk_status put_law(const kdk_force *force)
{
    if (force->plugin.table_count || force->plugin.paths) return KDK_OK;
    printf("{\"%s\", {\n", force->plugin.name);
    for (size_t width = sizeof(float); width <= sizeof(double); width *= 2) {
        OWNED graph law = {0};
        TRY(kdki_graph_of(&law, force, NULL, width, false));
        put_graph(&law);
    }
    printf("}},\n");
    return KDK_OK;
}

int main(int count, char **paths)
{
    printf("#include \"web/wasm/port/forces.h\"\nconst listed_graph listed_graphs[] = {\n");
    for (int i = 1; i < count; i++) {
        kdk_force *force = NULL;
        if (kdk_force_open(&force, paths[i]) || put_law(force)) {
            fprintf(stderr, "%s\n", kdk_error_message());
            return 1;
        }
        kdk_force_close(force);
    }
    /* The module tracks nothing, but its reader must know an output's columns. */
    printf(
        "{0}};\nconst char *listed_tracked_name(size_t index)\n{\n    static const char *const names[] = {");
    for (size_t i = 0; kdk_tracked_name(i); i++) printf("\"%s\", ", kdk_tracked_name(i));
    return printf("NULL};\n    return names[index];\n}\n") < 0 || fflush(stdout) != 0;
}
