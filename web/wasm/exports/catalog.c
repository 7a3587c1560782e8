/* What there is to choose from. Each gives one entry, or nothing past the last. */
#include "export.h"
#include "web/wasm/port/forces.h"

EXPORT(give_force)
void give_force(size_t index)
{
    const kdk_plugin *law = linked_law(index);
    if (!law) return;
    give_text(law->name);
    give_text(law->description);
    give_text(law->formula);
    give_number(law->kind);
    for (const kdk_parameter *each = law->parameters; each < law->parameters + law->parameter_count; each++) {
        give_text(each->name);
        give_text(each->description);
        give_number(each->default_value);
    }
}

EXPORT(give_method)
void give_method(size_t index)
{
    const kdk_method_info *method = kdk_method_at(index);
    if (!method) return;
    give_text(method->name);
    give_text(method->description);
    give_number(method->order);
    give_number(method->symplectic);
    give_number(method->adaptive);
}
