-- Shows a verdict's :event in :run, at :sequence.
INSERT OR REPLACE INTO borrowed_event VALUES (:run, :sequence, :event);
