/* Any bytes, through recognition, their reader, cleaning and the detectors. */
#include "ingest/batch.h"
#include "ingest/reader.h"
#include "mine/findings.h"
#include "tests/fuzz/fuzz.h"

static int by_sequence(const void *left, const void *right) {
    gint64 a = ((const TmFact *)left)->sequence, b = ((const TmFact *)right)->sequence;
    return (a > b) - (a < b);
}

static void check_piece(const TmBatch *batch, const TmPiece *piece, const TmRules *rules) {
    g_autoptr(TmArena) arena = tm_arena_new();
    g_autoptr(GArray) facts = g_array_new(FALSE, FALSE, sizeof(TmFact));
    for (guint i = piece->first; i < piece->first + piece->count; i++) {
        const TmReadyEvent *event = &g_array_index(batch->events, TmReadyEvent, i);
        g_assert_true(g_utf8_validate_len(event->payload.data, event->payload.length, NULL));
        g_assert_true(!event->text.data ||
                      g_utf8_validate_len(event->text.data, event->text.length, NULL));
        g_assert_true(tm_json_is(tm_json_read(arena, event->payload), TM_JSON_OBJECT));
        g_array_append_val(facts, event->fact);
    }
    g_array_sort(facts, by_sequence);
    TmTimeline timeline = {.facts = &g_array_index(facts, TmFact, 0), .fact_count = facts->len};
    tm_timeline_match_calls(&timeline, arena);
    TmSummary summary;
    tm_summarise(&(TmRunRecord){.defaults = piece->head.defaults}, &timeline, arena, &summary);
    TmFindings findings;
    tm_find(rules, &timeline, &summary, arena, &findings);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const TmReadOptions options = {.pass_at = 1};
    static TmPreparer preparer;
    static TmReader *reader;
    if (!reader) {
        tm_preparer_init(&preparer, tm_secret_rules_new(&no_settings, NULL),
                         tm_rules_new(&no_settings, NULL));
        reader = tm_reader_new(&preparer.sink, &options);
    }
    g_autoptr(GBytes) bytes = g_bytes_new_static(data, size);
    g_autoptr(TmEntry) archive = tm_entry_new_stream("job", "/job");
    TmMembers *members = tm_members_new();
    tm_members_add(members, "/job/run.json", bytes, TRUE);
    g_autoptr(TmEntry) folder = tm_members_root(members, archive);
    tm_members_unref(members);
    g_autoptr(TmEntry) entry = tm_entry_find(folder, "run.json");
    g_autoptr(TmInput) input = tm_input_open(entry, NULL);
    TmProbe probe = {.entry = entry, .options = &options, .named = TRUE};
    const TmFormat *format = tm_format_of(input, &probe, NULL);
    if (format) tm_reader_read(reader, format, entry, input, probe.layout);
    const TmBatch *batch = preparer.batch;
    for (guint i = 0; i < batch->pieces->len; i++)
        check_piece(batch, &g_array_index(batch->pieces, TmPiece, i), preparer.rules);
    tm_batch_clear(preparer.batch);
    return 0;
}
