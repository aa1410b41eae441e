// Classes, families, patterns and proposals: their sections, and their views in the panel.

const filed = unpack(report.filed, "proposals");

/**
 * A trend is taken from the history, which has more batches than the tables.
 * @param {Table} table
 * @param {Mined[]} list
 */
function takeTrends(table, list) {
  for (const row of table.rows) {
    const { trend } = list[row.place];
    if (trend) row.value.trend = row.text.trend = trend;
  }
}

takeTrends(patterns, report.patterns);
takeTrends(families, report.families);

/** @param {Row} row */
function excessInWords({ text, value }) {
  return value.interval === null ? text.excess : `${text.excess} (${text.interval})`;
}

/**
 * @param {(row: Row) => string} href
 * @returns {(Column | string)[]}
 */
function minedColumns(href) {
  return [
    { name: "title", kind: "wide", href },
    { name: "standing", cell: (row) => strengthBadge(row.text.standing) },
    { name: "excess_failures", heading: "excess failures", cell: excessInWords },
    { name: "runs", href }, { name: "failed_runs", heading: "failed" },
    { name: "cases", kind: "optional" },
    { name: "wasted_calls", heading: "wasted calls", kind: "optional" },
    badgeColumn("trend"), { name: "class", kind: "optional" }];
}

/** @param {Row} row */
function patternAddress(row) {
  return address("pattern", { id: row.value.pattern_id });
}

/** @param {Row[]} rows */
function patternTable(rows) {
  return tableView({ columns: patterns.columns, rows }, minedColumns(patternAddress), "pattern");
}

function classTable() {
  const classes = unpack(report.mine, "classes");
  const most = Math.max(1, ...classes.rows.map((row) => row.value.failed_runs));
  /** @type {(outcome?: string) => (row: Row) => string} */
  const ofClass = (outcome) => (row) =>
    address("runs", { failure_class: row.value.class, outcome });
  return tableView(classes, [
    { name: "class", href: ofClass() },
    { name: "invalid_runs", heading: "invalid", href: ofClass("invalid") },
    { name: "failed_runs", heading: "failed", href: ofClass("fail") },
    {
      name: "failed_runs", heading: "failed runs", kind: "chart",
      cell: (row) => shareBar(row.value.failed_runs / most),
    }]);
}

function failuresSection() {
  const large = families.rows.filter((row) => row.value.patterns > 1);
  const [title, ...figures] = minedColumns((row) => address("family", { place: row.place }));
  return [
    html("p", {}, report.mine.words.filter((words) => !words.startsWith("Suspected")).join(" ")),
    block("Patterns", patternTable(patterns.rows),
      "Strong: failing trials meet it more than passing trials of the same case, allowing for " +
      "run length. Weak: it goes with failure, but may only mark the hard cases."),
    report.patternCount > patterns.rows.length &&
      note(`These are the first of ${counted(report.patternCount, "pattern")}; `,
        html("code", {}, "tracemine mine --limit 0"), " lists all."),
    block("Patterns that differ between A and B", tableView(unpack(report.compare, "patterns"),
      [{ name: "title", kind: "wide", href: patternAddress }, "a_rate", "b_rate", "q_value"])),
    block("Families", tableView({ columns: families.columns, rows: large },
      [title, "patterns", ...figures], "family"), "One fix often cures a whole family."),
    block("Suspected causes", classTable()),
  ];
}

/** @param {number} place */
function draftItem(place) {
  const draft = report.drafts[place];
  const known = filed.rows.find((row) => row.value.slug === draft.slug);
  const href = address("proposal", { id: draft.slug });
  const ofB = draft.runs.filter((run) => runs.rows[run].value.side === "B").length;
  return html("li", {},
    html("div", {},
      html("h3", {}, link(href, draft.title)),
      html("p", {}, draft.change)),
    html("div", { class: "stakes" },
      html("p", {}, html("span", { class: "note" }, "Gain: "), draft.gain),
      note(draft.link !== "none" && [strengthBadge(draft.link), " · "],
        link(href, counted(draft.runs.length, "run")), report.sides.length > 0 && ` (B: ${ofB})`,
        ` in ${counted(draft.cases, "case")}`,
        known && ` · ${known.text.proposal_id}, ${known.text.status}`)));
}

/** @param {number[]} places */
function draftList(places) {
  return places.length ? html("ol", { class: "drafts" }, places.map(draftItem))
    : note("Nothing recurs enough to propose a fix.");
}

function proposalsSection() {
  return [
    note("The best drafts. ", html("code", {}, "tracemine propose"), " writes them all as files."),
    draftList(report.drafts.map((_, place) => place)),
    block("Filed proposals", plainTableView(filed, [badgeColumn("status")])),
  ];
}

/** @param {Example} example */
function exampleItem({ run, sequence, call, quote }) {
  const row = runs.rows[run];
  return html("li", {},
    html("p", {}, link(runAddress(row, { at: sequence }), `${row.text.run}, step ${sequence}`), " ",
      badge(row.value.outcome),
      html("span", { class: "note" }, ` case ${row.text.case_id}, ${row.text.harness}`)),
    html("pre", {}, call && call !== quote && html("span", { class: "note" }, `${call}\n`), quote));
}

/** @param {Mined} mined */
function historyChart({ history = [] }) {
  const points = history.map(({ batch, runs: all, met }, x) =>
    ({ x, y: met / all, words: `${batch}: ${met} of ${counted(all, "run")}` }));
  const top = [0.04, 0.2, 0.4, 1].find((each) => points.every(({ y }) => y <= each));
  return history.length > 1 &&
    lineChart("Share of runs", history.map(({ batch }) => batch), [{ name: "", points }], top);
}

/**
 * What patterns, families and proposals show alike.
 * @param {Mined} mined
 * @param {string[]} ids of its patterns
 */
function minedDetails(mined, ids) {
  const members = patterns.rows.filter((row) => ids.includes(row.value.pattern_id));
  const { examples = [] } = mined;
  return [
    html("div", { class: "columns" },
      block("Examples", examples.length > 0 &&
        html("ul", { class: "examples" }, examples.map(exampleItem))),
      block("Share of runs by batch", historyChart(mined))),
    block("Patterns", mined.members && patternTable(members)),
    block("Runs", runTable(mined.runs.map((run) => runs.rows[run]), { of: ids.join(",") })),
  ];
}

/** @param {Row} row */
function minedFacts(row) {
  const { text, value } = row;
  return facts([["kind", text.kind], ["link", strengthBadge(text.link)],
    ["excess failures", excessInWords(row)], ["q", text.q_value], ["runs", text.runs],
    ["failed", text.failed_runs], ["cases", text.cases], ["wasted calls", text.wasted_calls],
    ["trend", value.trend && badge(value.trend)], ["suspected cause", text.class],
    ["id", text.pattern_id]]);
}

/** @type {View} */
function patternView(query) {
  const row = patternRow(query.get("id") || "");
  return row && {
    title: row.text.title,
    content: [minedFacts(row), ...minedDetails(report.patterns[row.place], [row.value.pattern_id])],
  };
}

/** @type {View} */
function familyView(query) {
  const row = families.rows[Number(query.get("place"))];
  if (!row) return undefined;
  const family = report.families[row.place];
  return {
    title: row.text.title,
    content: [minedFacts(row), ...minedDetails(family, family.members || [])],
  };
}

/** @type {View} */
function proposalView(query) {
  const draft = report.drafts.find(({ slug }) => slug === query.get("id"));
  return draft && {
    title: draft.title,
    content: [
      html("p", { class: "lead" }, draft.change),
      facts([["expected", draft.gain], ["link", strengthBadge(draft.link)],
        ["pattern", !draft.members && patternRow(draft.id) &&
          link(address("pattern", { id: draft.id }), draft.id)]]),
      ...minedDetails(draft, draft.members || [draft.id]),
      block("The proposal", html("pre", {}, draft.yaml))],
  };
}
