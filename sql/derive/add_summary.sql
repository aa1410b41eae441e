-- Adds the summary of :run.
INSERT OR FAIL INTO summary
VALUES (:run, 0, :figures, :cost_usd, :detail, :cohort, :eval_case, :trial, :outcome, :score,
        :date_ms, :duration_ms, :tool_calls, :tool_errors, :input_tokens, :cached_tokens,
        :output_tokens, :content, :attempt, :cost_usd, :class, :second_class, :class_evidence,
        :awaits_verdict);
