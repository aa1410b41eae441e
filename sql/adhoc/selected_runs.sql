-- Which runs are selected? The answer is kept for the views of narrow_views.sql.
INSERT INTO temp.selected_run SELECT run_id FROM main.keyed_attempts AS runs WHERE SELECTED;
