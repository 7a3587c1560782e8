/* A graph as instructions on registers, for the interpreter. */
#pragma once

#include "core/base/backend.h"
#include "simd/recorder.h"

struct graph;

/* So many vectors of a register are computed at a time, unless there are very many registers. */
enum { LONGEST_BLOCK = 8, MOST_REGISTERS = 8192 };

/* An operation, and a bit for each operand that the instruction before it made: see chain.h. */
#define CHAINED(operation, bits) (5 * (operation) + (bits))

/* Registers are counted in vectors. One that is the same for all bodies has only one. */
typedef struct {
    uint16_t result, operands[3];
    uint8_t strides[3]; /* 0 for such a one, or else 1 */
    uint8_t chained;    /* or 0 */
    bool is_stored;     /* or else only the next instruction takes it */
} wiring;

typedef struct {
    wiring wiring;
    uint16_t code;
    uint32_t detail;
    double constant;
} instruction;

typedef struct {
    uint32_t shared, count; /* so many instructions come first, and are run once for all bodies */
    uint32_t block, vectors;
    instruction at[]; /* and one of zeros */
} routine;

/* By the first that the bodies do not share: the parameters, the time, or the state. */
typedef struct {
    routine *by_variation[3];
    uint32_t parameter_count; /* up to the last that it reads */
    bool is_pair;             /* it is run for each source */
} program;

/* The context of the interpreter's kernels. */
typedef struct {
    program value, potential;
} law_programs;

/* Fills a zeroed program. Free it even after a failure. */
kdk_status kdki_compile(program *made, const struct graph *g, size_t width);
void kdki_free_program(program *own);
/* NULL for a backend of another architecture. */
const kdk_kernels *kdki_interpreter(kdk_backend_id backend, size_t width);
