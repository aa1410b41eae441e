-- Adds the proposal :id, or replaces it.
INSERT OR REPLACE INTO proposal
VALUES (:id, :pattern_id, :status, :slug, :body, :file, :written, :created_ms, :decided_ms, :note,
        :verification);
