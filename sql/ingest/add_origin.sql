-- From now on, the runs from :origin go to :batch.
INSERT INTO batch_origin VALUES (NULL, :origin, :stem, :batch, :report_form);
