# What `tracemine sql --schema` says of each view and function. A test holds it to the real views.
views:
  runs:
    about: One row for each run; of a trial that was tried again, the last attempt
    columns:
      run_id: Its id; `tracemine show` takes any start of it that is unique
      batch: The night or job
      suite: With case_id, it names the case
      case_id: The case within the suite
      case_version: Changes when the case's task, fixture, checks or rubric do
      category: The kind of task
      difficulty: How hard its author rates the case
      harness: What is being tested; for imports, the agent's name
      harness_version: The version of the harness
      workflow_rev: The revision of the workflow that started the run
      model: The language model
      trial: Which repetition of the case this is
      outcome: pass, fail, invalid (says nothing of the agent) or unjudged
      score: The source's own score
      failure_class: The suspected cause of a failed or invalid run
      date_ms: Its start, else `ingest --date`, else its arrival; ms since 1970
      duration_ms: How long it took
      tool_calls: How many calls it made
      tool_errors: How many of them failed
      input_tokens: Tokens read, cached ones included
      output_tokens: Tokens written
      cost_usd: The cost that the source gives, earlier attempts included
      source: The format that it was read from
      labels: "Further labels, as a JSON object: labels ->> 'team'"
      cached_tokens: The part of input_tokens that came from a cache
      second_class: Another suspected cause
      attempt: Which attempt at the trial this is
  attempts:
    about: Like runs, with the attempts that were tried again
    columns:
      run_id: The id of this attempt
      batch: As in runs
      suite: As in runs
      case_id: As in runs
      harness: As in runs
      model: As in runs
      trial: As in runs
      attempt: Which attempt at the trial this is
      superseded: 1 if the trial has a later attempt
      outcome: As in runs
      failure_class: As in runs
      date_ms: As in runs
      duration_ms: As in runs
      cost_usd: The cost of this attempt alone
  trace_event:
    about: Every event, redacted; the evidence of later verdicts follows the run's own
    columns:
      run_id: The run
      sequence: Its place in the run
      event_type: Such as message, tool_completed or verification_failed
      timestamp_ms: When it happened; ms since 1970
      payload_json: "Its fields: payload_json ->> 'output'"
  tool_calls:
    about: One row for each call, with its result
    columns:
      run_id: The run
      sequence: Of the request
      tool: The tool's name
      input: What was asked, as text or JSON
      output: What came back, or the reason of a denial; long ones are cut
      exit_code: The exit status, where the source gives one
      failed: 1 if it failed or was denied; an exit code alone does not decide
      duration_ms: How long it took
      pattern_id: The fingerprint of a failed call
      result_sequence: Of the result
  patterns:
    about: What runs have in common
    columns:
      pattern_id: The same in every store
      kind: error, behaviour, verdict or outage
      title: One line that says what it is
      family: The title shared by patterns that differ only in their subject
      class: The suspected cause, which tells where to fix it
      subject: The module, command or check that it is about
      ignored: 1 if a person muted it
  pattern_runs:
    about: One row for each pattern in each run
    columns:
      pattern_id: The pattern
      run_id: The run
      sequence: The first event that shows it
      times: How often the run met it
      wasted_calls: The calls that the run spent on it
  verdicts:
    about: Verdicts that came apart from their run
    columns:
      run_id: The run that is judged
      verdict_id: The verdict's own id
      authority: source, regrade or person; the last of these wins
      outcome: What it says
      score: Its score
      date_ms: When it arrived; ms since 1970
      source: The format that it was read from
  proposals:
    about: Harness Change Proposals
    columns:
      proposal_id: Such as HP-017
      pattern_id: The pattern that it answers
      status: What was decided or found
      failure_pattern: A readable name for what it answers
      file: Where it was written
      created_ms: When it was filed; ms since 1970
      decided_ms: When its status last changed
      note: What the person who decided said
      body_json: The content of its file
      verification_json: What `proposals verify` last saw
  labels:
    about: What people decided about runs and patterns
    columns:
      kind: run or pattern
      target: Its run_id or pattern_id
      class: The cause that they gave
      second_class: Another cause, of a run
      family: The family that they put a pattern in
      ignored: 1 if they muted a pattern
      note: What they said
      decided_ms: When; ms since 1970

functions:
  wilson_low(passed, total): The lower end of the 95% Wilson interval of a rate
  wilson_high(passed, total): Its upper end
  pass_at_k(n, c, k): The chance that one of k trials passes, where c of n passed
  pass_hat_k(n, c, k): The chance that all k pass
  mcnemar_p(wins, losses): The exact two-sided p-value of paired wins and losses
  median(x): An aggregate; passes over NULL
  percentile(x, p): The same for any p from 0 to 100, interpolated
  regexp(pattern, text): "Perl syntax; also written: text REGEXP pattern"
