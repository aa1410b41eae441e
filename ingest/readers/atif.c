/* ATIF trajectories outside a Harbor trial. There is no case and no verdict. */
#include "ingest/readers/atif.h"

static gboolean recognises(const TmProbe *probe) {
    return tm_atif_is_trajectory(probe->first);
}

static void identify(TmReader *reader, const TmJson *trajectory) {
    const TmJson *opening = tm_json_get(trajectory, "steps.0");
    if (!tm_json_any(trajectory, "session_id", "trajectory_id", "steps.0.timestamp")) {
        tm_emit_id_from(reader, trajectory);
        return;
    }
    /* Sub-agents may share the session's id, and some converters write one id for all. */
    tm_emit_id_from(reader, tm_json_get(trajectory, "session_id"));
    tm_emit_id_from(reader, tm_json_get(trajectory, "trajectory_id"));
    tm_emit_id_from(reader, tm_json_get(trajectory, "agent.name"));
    tm_emit_id_from(reader, tm_json_get(opening, "timestamp"));
    tm_emit_id_from(reader, tm_json_get(opening, "message"));
}

static gboolean read_trajectories(TmReader *reader, G_GNUC_UNUSED GError **error) {
    if (tm_atif_is_part_of_another(reader)) return TRUE;
    for (const TmJson *json; (json = tm_reader_next(reader));) {
        g_autoptr(TmAtif) atif = tm_atif_new(reader);
        identify(reader, json);
        tm_set(reader, reader->started, "harness", tm_json_get(json, "agent.name"));
        tm_set(reader, reader->started, "harness_version", tm_json_get(json, "agent.version"));
        tm_atif_emit_own_file(atif, json);
        tm_atif_fill_in(atif);
        tm_emit_origin_of_single_run(reader);
        if (tm_json_is(tm_json_get(json, "steps"), TM_JSON_ARRAY))
            tm_emit_end(reader);
        else
            tm_emit_drop(reader);
    }
    return TRUE;
}

const TmFormat tm_format_atif = {.name = "atif",
                                 .summary =
                                     "trajectories in the Agent Trajectory Interchange Format",
                                 .recognises = recognises,
                                 .read = read_trajectories,
                                 .joins_folder = TRUE};
