// Lists of runs, and one run's timeline beside a passing trial.

/**
 * @param {Row} run
 * @param {Query} focus `at` a sequence, or the first step that shows a pattern `of` some
 */
function runAddress(run, focus = {}) {
  return address("run", { id: run.value.run_id, ...focus });
}

/** @param {[string, Child | Child[]][]} pairs those without a value are left out */
function facts(pairs) {
  return html("dl", { class: "facts" }, pairs.map(([name, value]) => value && value !== "–" &&
    html("div", {}, html("dt", {}, name), html("dd", {}, value))));
}

/**
 * The runs that can be read here come first, and of those B's that did not pass.
 * @param {Row[]} list
 * @param {Query} [focus]
 */
function runTable(list, focus) {
  /** @param {Row} run */
  const rank = ({ place, value }) =>
    (timelines[place] ? 0 : 4) + (value.outcome === "pass" ? 2 : 0) + Number(value.side === "A");
  const rows = [...list].sort((a, b) => rank(a) - rank(b));
  const someLeftOut = list.some((run) => !timelines[run.place]);
  return tableView({ columns: runs.columns, rows }, [
    { name: "run", href: (run) => runAddress(run, focus) }, CASE_COLUMN, badgeColumn("outcome"),
    "side", ...runNamingKeys, "trial", "failure_class", "tool_calls", "tool_errors",
    "duration_ms", "cost_usd", ...(someLeftOut ? ["timeline"] : [])], "run");
}

function runsSection() {
  const kept = Object.keys(timelines).length;
  const leftOut = runs.rows.length - kept;
  return [
    leftOut > 0 && note(`To stay small, this page holds ${counted(kept, "timeline")}: the ` +
      "examples first, then other failures, each with a passing trial. The ",
    link(address("runs", { timeline: "left out" }), `${counted(leftOut, "run")} left out`),
    " can be read with ", html("code", {}, "tracemine show RUN"), "."),
    runTable(runs.rows),
  ];
}

/** @type {View} */
function runsView(query) {
  const found = runsWhere(query);
  const outcomes = groupBy(found, (run) => run.value.outcome)
    .map((alike) => [alike[0].text.outcome, alike.length.toLocaleString("en-US")]);
  return {
    title: counted(found.length, "run"),
    content: [
      facts(/** @type {[string, string][]} */ (
        [...query, ...(query.has("outcome") ? [] : outcomes)]).map(([name, value]) =>
        [name.replace(/_/g, " "), value])),
      runTable(found) || note("No run of this page meets that."),
    ],
  };
}

/**
 * @param {Step} step
 * @param {boolean} sought it is what the reader came to see
 */
function stepItem(step, sought) {
  const { marks = [] } = step;
  const evidence = sought || step.evidence;
  const classes = `${evidence ? "evidence" : ""} ${step.failed ? "failed" : ""}`;
  return html("li", { class: classes, id: sought && "sought" },
    html("details", { open: Boolean(evidence) },
      html("summary", {},
        html("span", { class: "at" }, String(step.at)),
        html("span", { class: "by", title: step.by }, step.failed && "✕ ", step.by),
        html("span", { class: step.prose ? "in prose" : "in" }, step.in),
        evidence && html("span", { class: "badge" }, "evidence")),
      (step.out || step.exit !== undefined) && html("pre", { class: "out" }, step.out,
        step.exit !== undefined && html("span", { class: "note" }, `\nexit ${step.exit}`))),
    marks.map(({ id, title }) => html("p", { class: "shows" }, "↳ ",
      patternRow(id) ? link(address("pattern", { id }), title) : title)));
}

/**
 * @param {Step[]} steps
 * @param {URLSearchParams} query
 */
function soughtStep(steps, query) {
  const at = query.has("at") ? Number(query.get("at")) : NaN;
  const ids = (query.get("of") || "").split(",");
  return steps.find((step) => step.at === at || step.to === at) ||
    steps.find(({ marks = [] }) => marks.some(({ id }) => ids.includes(id)));
}

/**
 * @param {Row} run
 * @param {string} heading
 * @param {URLSearchParams} query
 */
function timeline(run, heading, query) {
  const steps = timelines[run.place];
  const sought = steps && soughtStep(steps, query);
  return html("section", { class: "timeline" },
    html("h3", {}, heading, " ", badge(run.value.outcome), " ", html("span", { class: "note" },
      link(runAddress(run), run.text.run), ` · ${groupName(run, runNamingKeys)}`,
      run.value.trial !== null && ` · trial ${run.text.trial}`)),
    steps ? html("ol", {}, steps.map((step) => stepItem(step, step === sought)))
      : note("This timeline was left out to keep the page small. Read it with ",
        html("code", {}, `tracemine show ${run.text.run}`), "."));
}

/** @type {View} */
function runView(query) {
  const run = runs.rows.find(({ value }) => value.run_id === query.get("id"));
  if (!run) return undefined;
  const { text, value } = run;
  const partner = value.partner === null ? undefined : runs.rows[value.partner];
  return {
    title: `Run ${text.run}`,
    content: [
      facts([["case", cellContent(CASE_COLUMN, run)],
      ["side", text.side], ["model", text.model], ["batch", text.batch],
      ["suspected cause", text.failure_class], ["calls", text.tool_calls],
      ["errors", text.tool_errors], ["took", text.duration_ms], ["cost", text.cost_usd]]),
      !partner && value.outcome !== "pass" && note("There is no passing trial to set beside it."),
      html("div", { class: "timelines" }, timeline(run, "This run", query),
        partner && timeline(partner, "A passing trial", new URLSearchParams())),
    ],
  };
}
