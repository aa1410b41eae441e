#include "base/error.h"
#include "base/yaml.h"
#include "cli/sides.h"
#include "cli/typed.h"
#include "report/proposal_tables.h"

static gboolean add_row(TmCall *call, TmProposal *proposal, GError **error) {
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, proposal);
    if (!tm_add_proposals(call->result, call->store, alone, error)) return FALSE;
    tm_result_table(call->result, "proposals")->flags = TM_FOR_SCRIPTS;
    return TRUE;
}

static TmProposal *named_proposal(TmCall *call, GError **error) {
    g_autoptr(GPtrArray) proposals = tm_proposals_load(call->store, call->result->arena, error);
    return proposals ? tm_proposal_find(proposals, call->arguments[1], error) : NULL;
}

static gboolean list(TmCall *call, GError **error) {
    g_autoptr(GPtrArray) proposals = tm_proposals_load(call->store, call->result->arena, error);
    if (!proposals) return FALSE;
    if (proposals->len)
        tm_result_say(call->result, TM_PART_HEADLINE, "The store has %s.",
                      tm_format_count(call->result->arena, proposals->len, "proposal"));
    else
        tm_result_say(call->result, TM_PART_HEADLINE,
                      "There are no proposals yet; `tracemine propose` writes some.");
    return tm_add_proposals(call->result, call->store, proposals, error);
}

static gboolean show(TmCall *call, GError **error) {
    TmProposal *proposal = named_proposal(call, error);
    if (!proposal) return FALSE;
    g_autoptr(GString) yaml = g_string_new(NULL);
    tm_yaml_write(yaml, proposal->body);
    tm_result_say(call->result, TM_PART_HEADLINE, "%s is %s.", proposal->id,
                  tm_status_names[proposal->status]);
    tm_result_say(call->result, TM_PART_VERBATIM, "%s", yaml->str);
    return add_row(call, proposal, error);
}

static gboolean add(TmCall *call, GError **error) {
    g_autoptr(TmConfig) file = tm_config_load(call->arguments[1], error);
    if (!file || (file->root && !(file->root = tm_call_clean(call, file->root, error))))
        return FALSE;
    TmProposal *proposal = tm_proposal_add(call->store, file, call->result->arena, error);
    if (!proposal) return FALSE;
    tm_result_say(call->result, TM_PART_HEADLINE, "Stored %s as %s, which is %s.", file->path,
                  proposal->id, tm_status_names[proposal->status]);
    return add_row(call, proposal, error);
}

static gboolean record_status(TmCall *call, TmProposal *proposal, TmStatus status, GError **error) {
    const char *note = NULL;
    if (!tm_call_clean_text(call, "note", &note, error)) return FALSE;
    if (note) proposal->note = note;
    return tm_proposal_decide(call->store, proposal, status, error);
}

static gboolean decide(TmCall *call, GError **error) {
    TmStatus status = g_str_equal(call->arguments[0], "accept") ? TM_ACCEPTED : TM_REJECTED;
    TmProposal *proposal = named_proposal(call, error);
    if (!proposal || !record_status(call, proposal, status, error)) return FALSE;
    tm_result_say(call->result, TM_PART_HEADLINE, "%s is %s.", proposal->id,
                  tm_status_names[status]);
    if (status == TM_ACCEPTED)
        tm_result_say(call->result, TM_PART_HINT,
                      "Make the change, run the cases, then `tracemine proposals verify %s A B`.",
                      proposal->id);
    return add_row(call, proposal, error);
}

static gboolean verify(TmCall *call, GError **error) {
    TmProposal *proposal = named_proposal(call, error);
    if (!proposal) return FALSE;
    g_autoptr(TmSides) sides = tm_sides_load(call, call->arguments[2], call->arguments[3], error);
    if (!sides) return FALSE;
    if (sides->sides[TM_A].is_baseline || sides->sides[TM_B].is_baseline)
        return tm_fail(error, TM_ERROR_USAGE,
                       "a baseline file holds no patterns; give two sides that are in the store");
    TmVerification found;
    if (!tm_verify(call->store, proposal, sides->set, sides->sides[TM_A].count,
                   sides->comparison.pairing, call->result->arena, &found, error))
        return FALSE;
    proposal->verification = found.record;
    if (!record_status(call, proposal, found.status, error)) return FALSE;
    tm_add_verification(call->result, proposal, &found);
    tm_say_caveats(call->result, &sides->comparison);
    tm_say_sides(call->result, &sides->comparison);
    return add_row(call, proposal, error);
}

static const struct {
    const char *name, *arguments;
    guint argument_count;
    TmStoreMode mode;
    gboolean (*run)(TmCall *call, GError **error);
} verbs[] = {
    {"list", "", 0, TM_STORE_READ, list},        {"show", "ID", 1, TM_STORE_READ, show},
    {"add", "FILE", 1, TM_STORE_CREATE, add},    {"accept", "ID", 1, TM_STORE_WRITE, decide},
    {"reject", "ID", 1, TM_STORE_WRITE, decide}, {"verify", "ID A B", 3, TM_STORE_WRITE, verify}};

static gboolean run(TmCall *call, GError **error) {
    gsize verb = 0;
    while (call->argument_count && !g_str_equal(call->arguments[0], verbs[verb].name))
        if (++verb == G_N_ELEMENTS(verbs))
            return tm_fail(error, TM_ERROR_USAGE,
                           "proposals: '%s' is not list, show, add, accept, reject or verify",
                           call->arguments[0]);
    if (call->argument_count && call->argument_count != verbs[verb].argument_count + 1)
        return tm_fail(error, TM_ERROR_USAGE, "usage: tracemine proposals %s %s", verbs[verb].name,
                       verbs[verb].arguments);
    if (verbs[verb].run != verify && !tm_selection_is_everything(&call->selection))
        return tm_fail(error, TM_ERROR_USAGE, "only `proposals verify` selects runs");
    if (!tm_call_open_store(call, verbs[verb].mode, error)) return FALSE;
    if (verbs[verb].mode == TM_STORE_READ) return verbs[verb].run(call, error);
    return tm_store_begin(call->store, error) && verbs[verb].run(call, error) &&
           tm_store_commit(call->store, error);
}

const TmCommand tm_command_proposals = {
    .name = "proposals",
    .arguments = "[show ID | add FILE | accept ID | reject ID | verify ID A B]",
    .max_arguments = 4,
    .flags = TM_SELECTS_RUNS,
    .summary = "List proposals, decide on them, and check what they predicted",
    .description =
        "Without arguments, lists the proposals. `add` takes one that a person wrote or\n"
        "edited. `verify` holds a proposal against runs without its change (A) and with\n"
        "it (B): did the pattern shrink, did the affected cases gain, did others lose?\n"
        "It is then confirmed, refuted or undecided. Sides are as in `compare`.",
    .examples = "tracemine proposals\n"
                "tracemine proposals accept HP-001 --note \"in the image from 0.4.0\"\n"
                "tracemine proposals verify HP-001 0.3.0 0.4.0",
    .options = (const TmOption[]){{"note", "TEXT", "Keep these words with the decision", 0},
                                  TM_POOL_OPTION,
                                  {0}},
    .run = run,
};
