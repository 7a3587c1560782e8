/* The proofs of `kickdrift verify`. */
#include "cli/self_test/proofs.h"
#include "cli/terminal/report.h"
#include "export.h"

static kdk_status failure;

bool library_ok(kdk_status status)
{
    if (status) failure = status;
    return !status;
}

/* Measures one and gives its finding, or nothing past the last. */
EXPORT(give_proof)
kdk_status give_proof(size_t index, const char *first_order, const char *second_order, double omega,
                      double dt)
{
    const proof *proof = proof_at(index);
    if (!proof) return KDK_OK;
    failure = KDK_OK;
    const finding found = proof->measure(&(premises){"auto", first_order, second_order, omega, dt});
    give_text(proof->name);
    give_text(proof->figure);
    give_text(proof->bound);
    give_number(found.holds);
    for (int i = 0; i < found.count; i++) give_number(found.figures[i]);
    return failure;
}
