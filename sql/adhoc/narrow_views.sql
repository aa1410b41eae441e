-- Hides each view behind one of the same name that holds the selected runs alone.
CREATE TEMP TABLE selected_run (run_id TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE TEMP VIEW runs AS SELECT * FROM main.runs WHERE run_id IN selected_run;
CREATE TEMP VIEW attempts AS SELECT * FROM main.attempts WHERE run_id IN selected_run;
CREATE TEMP VIEW trace_event AS SELECT * FROM main.trace_event WHERE run_id IN selected_run;
CREATE TEMP VIEW tool_calls AS SELECT * FROM main.tool_calls WHERE run_id IN selected_run;
CREATE TEMP VIEW pattern_runs AS SELECT * FROM main.pattern_runs WHERE run_id IN selected_run;
CREATE TEMP VIEW verdicts AS SELECT * FROM main.verdicts WHERE run_id IN selected_run;
CREATE TEMP VIEW patterns AS
SELECT * FROM main.patterns WHERE pattern_id IN (SELECT pattern_id FROM temp.pattern_runs);
