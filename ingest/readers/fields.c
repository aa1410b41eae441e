#include "ingest/readers/fields.h"

#include "base/config.h"
#include "base/error.h"

/* Usual names are in small letters without punctuation, the likeliest first. */
static const struct {
    const char *key; /* for --map */
    const char *name;
    const char *usual;
} fields[TM_FIELDS] = {
    [TM_FIELD_CASE] =
        {"case", "case_id",
         "caseid case taskid instanceid testid sampleid questionid problemid evalcaseid "
         "scenarioid testcase casename testname taskname task test problem scenario "
         "instance id name"},
    [TM_FIELD_RUN_ID] = {"run_id", "run_id", "runid"},
    [TM_FIELD_OUTCOME] = {"verdict", "outcome",
                          "outcome verdict passed pass resolved isresolved issolved solved success "
                          "issuccess succeeded iscorrect correct passfail result status ok"},
    [TM_FIELD_SCORE] = {"score", "score", "score reward grade"},
    [TM_FIELD_ERROR] =
        {"error", "error",
         "error errormessage errormsg failurereason failuremessage failure exception "
         "reason stderr result message"},
    [TM_FIELD_TRIAL] = {"trial", "trial",
                        "trial trialid trialindex trialnumber epoch repeat repetition attempt rep"},
    [TM_FIELD_HARNESS] = {"harness", "harness",
                          "harness harnessname agent agentname variant scaffold harnessversion"},
    [TM_FIELD_MODEL] = {"model", "model", "model modelname modelid modelnameorpath llm"},
    [TM_FIELD_SUITE] = {"suite", "suite", "suite benchmark dataset"},
    [TM_FIELD_BATCH] = {"batch", "batch", "batch batchid night job jobname"},
    [TM_FIELD_CATEGORY] = {"category", "category", "category"},
    [TM_FIELD_DIFFICULTY] = {"difficulty", "difficulty", "difficulty"},
    [TM_FIELD_DATE] =
        {"date", "date_ms",
         "datems date startedat starttime timestamp timestampms datetime createdat rundate"},
    [TM_FIELD_COST] = {"cost", "cost_usd", "costusd cost totalcostusd totalcost usd"},
    [TM_FIELD_INPUT_TOKENS] = {"input_tokens", "input_tokens", "inputtokens prompttokens tokensin"},
    [TM_FIELD_CACHED_TOKENS] = {"cached_tokens", "cached_tokens", "cachedtokens cachedinputtokens"},
    [TM_FIELD_OUTPUT_TOKENS] = {"output_tokens", "output_tokens",
                                "outputtokens completiontokens tokensout"},
    [TM_FIELD_DURATION_MS] = {"duration_ms", "duration_ms",
                              "durationms latencyms elapsedms timems"},
    [TM_FIELD_DURATION_S] =
        {"duration_s", "duration_s",
         "durations durationsec durationseconds seconds latencys elapseds elapsedseconds times"},
};

/* For each usual name, and each field, its place in that field's list from 1; 0 if it is not in it.
 */
typedef struct {
    guint8 rank[TM_FIELDS];
} Ranks;

static GHashTable *usual_names(void) {
    static GHashTable *table;
    if (!g_once_init_enter(&table)) return table;
    GHashTable *made = g_hash_table_new(g_str_hash, g_str_equal);
    for (TmField field = 0; field < TM_FIELDS; field++) {
        g_auto(GStrv) names = g_strsplit(fields[field].usual, " ", 0);
        for (guint i = 0; names[i]; i++) {
            Ranks *ranks = g_hash_table_lookup(made, names[i]);
            if (!ranks) g_hash_table_insert(made, g_strdup(names[i]), ranks = g_new0(Ranks, 1));
            ranks->rank[field] = i + 1;
        }
    }
    g_once_init_leave(&table, made);
    return table;
}

static const Ranks *ranks_of(const char *key) {
    char plain[32];
    gsize length = 0;
    for (; *key && length + 1 < sizeof plain; key++)
        if (g_ascii_isalnum(*key)) plain[length++] = g_ascii_tolower(*key);
    plain[length] = '\0';
    return g_hash_table_lookup(usual_names(), plain);
}

const char *tm_field_name(TmField field) {
    return fields[field].name;
}

static gboolean is_key_of(const char *key, TmField field) {
    return tm_config_same_key(key, fields[field].key) ||
           tm_config_same_key(key, fields[field].name);
}

const char *tm_field_mapped(const TmReadOptions *options, TmField field) {
    TM_JSON_EACH (pair, options->map)
        if (is_key_of(pair->key, field)) return pair->as.string.data;
    return NULL;
}

gboolean tm_fields_check_map(const TmReadOptions *options, gboolean event_types, GError **error) {
    TM_JSON_EACH (pair, options->map) {
        g_autoptr(GString) keys = g_string_new(NULL);
        gboolean known = event_types && tm_event_type_named(tm_json_key(pair)) != TM_EVENT_OTHER;
        for (TmField field = 0; field < TM_FIELDS; field++) {
            known |= is_key_of(pair->key, field);
            g_string_append_printf(keys, "%s%s", field ? ", " : "", fields[field].key);
        }
        if (!known)
            return tm_fail(error, TM_ERROR_USAGE,
                           "--map: there is no field '%s'; the fields are %s", pair->key,
                           keys->str);
    }
    return TRUE;
}

static const TmJson *mapped_member(const TmJson *record, const char *name) {
    TM_JSON_EACH (member, record)
        if (tm_config_same_key(member->key, name)) return member;
    return tm_json_get(record, name);
}

static gboolean is_taken(const TmJson *const *found, const TmJson *member) {
    for (TmField field = 0; field < TM_FIELDS; field++)
        if (found[field] == member) return TRUE;
    return FALSE;
}

/* An `outcome` such as "completed" yields to `passed` and its like, but not to a `status`. */
static guint8 rank_as_verdict(const TmJson *member, guint8 rank) {
    TmOutcome outcome = TM_OUTCOME_UNJUDGED;
    gboolean is_other_word = tm_json_is(member, TM_JSON_STRING) &&
                             g_ascii_isalpha(*member->as.string.data) &&
                             !tm_verdict_in_words(member, &outcome);
    return is_other_word ? MAX(rank, ranks_of("passfail")->rank[TM_FIELD_OUTCOME]) : rank;
}

static gboolean says_only_that_it_ran(const TmJson *verdict) {
    const char *word = tm_json_string(verdict, NULL);
    return word && tm_config_same_key(verdict->key, "status") &&
           (tm_config_same_key(word, "ok") || !g_ascii_strncasecmp(word, "succe", strlen("succe")));
}

void tm_fields_find(const TmReadOptions *options, const TmJson *record,
                    const TmJson *found[TM_FIELDS]) {
    enum { MAPPED = 0, NONE = G_MAXUINT8 };
    guint8 best[TM_FIELDS];
    const TmJson *mapped[TM_FIELDS];
    for (TmField field = 0; field < TM_FIELDS; field++) {
        const char *name = tm_field_mapped(options, field);
        found[field] = mapped[field] = name ? mapped_member(record, name) : NULL;
        best[field] = name ? MAPPED : NONE;
    }
    /* A score that is named is what the user wants judged by. */
    if (mapped[TM_FIELD_SCORE]) best[TM_FIELD_OUTCOME] = MAPPED;
    TM_JSON_EACH (member, record) {
        const Ranks *ranks = member->type < TM_JSON_ARRAY ? ranks_of(member->key) : NULL;
        for (TmField field = 0; ranks && field < TM_FIELDS; field++) {
            guint8 rank = ranks->rank[field];
            if (rank && field == TM_FIELD_OUTCOME) rank = rank_as_verdict(member, rank);
            if (rank && rank < best[field] && !is_taken(mapped, member))
                found[field] = member, best[field] = rank;
        }
    }
    if (best[TM_FIELD_OUTCOME] != MAPPED && tm_json_get(found[TM_FIELD_SCORE], NULL) &&
        says_only_that_it_ran(found[TM_FIELD_OUTCOME]))
        found[TM_FIELD_OUTCOME] = NULL;
    /* `result` is the verdict if nothing else is, and else says why. */
    if (found[TM_FIELD_ERROR] == found[TM_FIELD_OUTCOME]) found[TM_FIELD_ERROR] = NULL;
}

gboolean tm_verdict_in_words(const TmJson *value, TmOutcome *outcome) {
    static const char *const passes[] = {"y", "t",    "p",    "✓",         "✔",
                                         "✅", "wahr", "vrai", "verdadero", NULL};
    static const char *const failures[] = {"n",    "f",     "✗",     "✘",  "❌", "falsch",
                                           "faux", "falso", "notok", "ko", NULL};
    if (tm_json_is(value, TM_JSON_BOOLEAN))
        return *outcome = value->as.boolean ? TM_OUTCOME_PASS : TM_OUTCOME_FAIL, TRUE;
    const char *text = tm_json_string(value, NULL);
    if (!text) return FALSE;
    char word[32];
    g_strlcpy(word, text, MIN(sizeof word, strcspn(text, ":(\n") + 1));
    if (tm_outcome_parse(word, outcome)) return TRUE;
    for (const char *const *known = passes; *known; known++)
        if (tm_config_same_key(word, *known)) return *outcome = TM_OUTCOME_PASS, TRUE;
    for (const char *const *known = failures; *known; known++)
        if (tm_config_same_key(word, *known)) return *outcome = TM_OUTCOME_FAIL, TRUE;
    return FALSE;
}
