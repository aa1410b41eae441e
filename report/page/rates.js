// The sections on pass rates, the comparison and the gate.

/**
 * @param {Row} row
 * @param {string[]} keys
 */
function groupName(row, keys) {
  return keys.map((key) => row.text[key]).join(" · ") || row.value.harness || "all runs";
}

/**
 * @param {string} name of a count of runs in a table of groups
 * @param {string} [outcome]
 * @returns {Column}
 */
function runCountColumn(name, outcome) {
  return { name, href: (row) => address("runs", { ...groupQuery(row), outcome }) };
}

/**
 * @param {Row} row
 * @param {number} x
 * @param {string} name of a rate
 * @param {string} prefix of the names of its interval's ends
 * @returns {Point}
 */
function ratePoint(row, x, name, prefix) {
  const [y, low, high] = [name, `${prefix}low`, `${prefix}high`].map((each) => row.value[each]);
  return {
    x, y, low, high,
    words: `${percent(y)} (${percent(low)} to ${percent(high)})`,
    href: address("runs", groupQuery(row)),
  };
}

/**
 * A curve ends where most cases have too few trials, as it would then be about other cases.
 * @param {Row[]} groups
 * @param {"pass_at" | "pass_hat"} kind
 */
function repeatChart(groups, kind) {
  const keys = namingKeys(groups);
  const series = groups.map((row) => {
    const points = [];
    for (let k = 1; row.value[`${kind}_${k}`] !== undefined; k++) {
      if (2 * row.value[`left_out_${k}`] >= row.value.cases) break;
      const name = `${kind}_${k}`;
      points.push(ratePoint(row, k - 1, name, name === "pass_at_1" ? "" : `${name}_`));
    }
    return { name: groupName(row, keys), points };
  });
  const most = Math.max(...series.map(({ points }) => points.length));
  const labels = Array.from({ length: most }, (_, i) => `k = ${i + 1}`);
  return most > 1 && lineChart(kind === "pass_at" ? "pass@k" : "pass^k", labels, series);
}

function trendChart() {
  const rows = unpack(report.trend, "groups").rows.filter((row) => row.value.pass_at_1 !== null)
    .sort((a, b) => a.value.first_date_ms - b.value.first_date_ms);
  const labels = [...new Set(rows.map((row) => row.text.batch))];
  if (labels.length < 2) return null;
  const keys = namingKeys(rows, varyingKeys(rows).filter((key) => key !== "batch"));
  const inPage = new Set(runs.rows.map((run) => run.text.batch));
  const series = groupBy(rows, (row) => groupName(row, keys)).map((group) => ({
    name: groupName(group[0], keys),
    points: group.map((row) => {
      const point = ratePoint(row, labels.indexOf(row.text.batch), "pass_at_1", "");
      return {
        ...point,
        words: `${row.text.batch}: ${point.words}`,
        href: inPage.has(row.text.batch) ? point.href : undefined,
        flag: row.value.change === null ? undefined : row.text.change,
      };
    }),
  }));
  return html("div", {}, lineChart("pass@1 by batch", labels, series), note(report.trend.words[1]));
}

function ratesSection() {
  const groups = unpack(report.stats, "groups");
  const keys = varyingKeys(groups.rows);
  const keyColumns = (keys.length ? keys : ["harness"]).map((key) => runCountColumn(key));
  return [
    tableView(groups, [
      ...keyColumns, "pass_at_1",
      { name: "low", heading: "95% interval", cell: (row) => row.text.interval },
      {
        name: "pass_at_1", heading: "0 to 100%", kind: "chart",
        cell: ({ value: { pass_at_1: value, low, high } }) =>
          intervalBar({ value, low, high }, { from: 0, to: 1, tone: "rate" }),
      },
      "cases", runCountColumn("runs"), runCountColumn("passed", "pass"),
      runCountColumn("failed", "fail"), runCountColumn("invalid", "invalid"),
      runCountColumn("unjudged", "unjudged")], "group"),
    note("pass@1 is the mean over cases. Invalid and unjudged runs are in no rate."),
    html("div", { class: "columns" },
      block("pass@k", repeatChart(groups.rows, "pass_at"), "At least one of k trials passes."),
      block("pass^k", repeatChart(groups.rows, "pass_hat"), "All of k trials pass."),
      block("Trend", trendChart(), "pass@1 of the last batches.")),
    block("Exam and review scores", plainTableView(unpack(report.stats, "scores"), keyColumns)),
    block("Effort", plainTableView(unpack(report.stats, "effort"), [...keyColumns,
      { name: "attempts_to_success", heading: "trials to first pass" },
      { name: "cost_per_run", heading: "cost per run" },
      { name: "cost_per_solved_case", heading: "per solved case" },
      { name: "median_duration_ms", heading: "median time" },
      { name: "p95_duration_ms", heading: "p95 time" }]),
    report.stats.words.find((words) => words.startsWith("Costs"))),
    block("Help from people", plainTableView(unpack(report.stats, "people"), keyColumns)),
    block("Soundness", plainTableView(unpack(report.soundness, "soundness"), [
      runCountColumn("runs"), runCountColumn("invalid", "invalid"),
      runCountColumn("unjudged", "unjudged")]), report.soundness.words[0]),
  ];
}

/** @param {Row} summary */
function discordance(summary) {
  return html("div", { class: "tiles" }, [
    ["b_regressions", "regression", "B regressions"], ["b_wins", "win", "B wins"],
    ["both_pass", "both_pass", "both pass"], ["both_mixed", "both_mixed", "equally mixed"],
    ["both_fail", "both_fail", "both fail"],
  ].map(([name, change, label]) => html(summary.value[name] ? "a" : "div",
    { class: toneOf(change), href: summary.value[name] > 0 && address("runs", { change }) },
    html("strong", {}, summary.text[name]), label)));
}

function forestPlot() {
  const slices = unpack(report.compare, "slices");
  const scale = differenceScale(slices.rows);
  return tableView(slices, [
    {
      name: "value",
      href: ({ value }) => address("runs", { [value.key]: value.value, paired: "yes" }),
    },
    { name: "key", heading: "of", kind: "optional" }, { name: "cases", kind: "optional" },
    { name: "a_rate", kind: "optional" }, { name: "b_rate", kind: "optional" },
    {
      name: "delta", heading: "← worse · better →", kind: "chart",
      cell: (row) => differenceBar(row, scale),
    },
    "delta", { name: "low", heading: "95% interval", cell: (row) => row.text.interval },
    "q_value", badgeColumn("verdict")], "slice");
}

/** @type {Column} */
const CASE_COLUMN = {
  name: "case_id",
  href: ({ value }) => address("runs", { suite: value.suite, case_id: value.case_id }),
};

function comparisonSection() {
  const [summary] = unpack(report.compare, "summary").rows;
  if (!summary) return [];
  const changes = unpack(report.compare, "changes");
  changes.rows = changes.rows.filter((row) => row.value.cases);
  return [
    html("p", {}, report.compare.words.join(" ")),
    block(`The ${counted(summary.value.cases, "paired case")}`,
      summary.value.cases > 0 && discordance(summary),
      "A win is a case in which B's pass rate is higher."),
    block("Slices", forestPlot(),
      "q allows for the number of slices tested. A filled point differs beyond chance."),
    block("Exam and review scores", plainTableView(unpack(report.compare, "scores"))),
    block("Cost and time", plainTableView(changes)),
    block("Cases left out", plainTableView(unpack(report.compare, "left_out"), [CASE_COLUMN])),
  ];
}

function gateSection() {
  const rules = unpack(report.gate, "rules");
  if (!rules.rows.length) return [];
  return [
    tableView(rules, ["rule", badgeColumn("verdict"), "limit_words", "observed_words",
      { name: "reason", kind: "wide" }], "rule"),
    block("Trials that break a hard rule",
      plainTableView(unpack(report.gate, "incidents"), [CASE_COLUMN])),
    block("Critical categories", plainTableView(unpack(report.gate, "categories"), [
      { name: "category", href: ({ value }) => address("runs", { category: value.category }) },
      badgeColumn("verdict")])),
  ];
}
