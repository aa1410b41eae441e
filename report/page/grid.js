// The grid of cases by trials.

const FIRST_CASES = 60;
const MOST_LANES = 3;

/** @typedef {{name: string, trials: Row[], pair?: Row, failures: number, words: string}} Case */

/** @type {Record<string, (a: Case, b: Case) => number>} */
const CASE_ORDERS = {
  "Regressions first": (a, b) =>
    compareValues(a.pair ? a.pair.place : null, b.pair ? b.pair.place : null, 1),
  "Most failures first": (a, b) => b.failures - a.failures,
  "By name": (a, b) => collator.compare(a.name, b.name),
};

/** @param {string} outcome */
function outcomeSign(outcome) {
  return outcome === "pass" ? "" : SIGNS[toneOf(outcome)];
}

/** @param {string} outcome */
function outcomeMark(outcome) {
  return html("span", { class: `mark ${toneOf(outcome)}` }, outcomeSign(outcome));
}

/**
 * The keyboard reaches a trial through its case, which saves thousands of stops.
 * @param {Row} run
 */
function trialMark(run) {
  const { outcome } = run.value;
  const words = `${run.text.harness}, trial ${run.text.trial}: ${outcome}`;
  return html("a",
    { class: `mark ${toneOf(outcome)}`, href: runAddress(run), title: words, "aria-label": words,
      tabindex: -1 },
    outcomeSign(outcome));
}

/**
 * @param {Case} each
 * @param {(run: Row) => string} laneOf
 * @param {string[]} lanes
 */
function caseRow({ name, trials, pair }, laneOf, lanes) {
  const { suite, case_id: id } = trials[0].value;
  const change = pair ? pair.value.change : "";
  const href = id === null ? runAddress(trials[0]) : address("runs", { suite, case_id: id });
  return html("li", {},
    html("a", { href, class: "name", title: name }, name),
    lanes.map((lane) => html("span", { class: "lane" },
      trials.filter((run) => laneOf(run) === lane).map(trialMark),
      lane === "A" && pair && !trials.some((run) => laneOf(run) === "A") && pair.text.a)),
    html("span", { class: `change ${toneOf(change)}`, title: change },
      change === "win" ? "▲" : change === "regression" && "▼"));
}

/** @returns {Case[]} */
function allCases() {
  const byTrial = [...runs.rows].sort((a, b) => compareValues(a.value.trial, b.value.trial, 1));
  return groupBy(byTrial, caseKey).map((trials) => {
    const { value, text } = trials[0];
    const name = value.case_id === null ? text.run : text.case_id;
    return {
      name,
      trials,
      pair: pairByCase.get(caseKey(trials[0])),
      failures: trials.filter((run) => run.value.outcome === "fail").length,
      words: [name, text.category, text.difficulty, value.change].join(" "),
    };
  });
}

function gridSection() {
  const cases = allCases();
  const few = groupBy(runs.rows, (run) => groupName(run, runNamingKeys)).length <= MOST_LANES;
  /** @param {Row} run */
  const laneOf = (run) =>
    (report.sides.length ? run.value.side || "" : few ? groupName(run, runNamingKeys) : "");
  const lanes = report.sides.length ? ["A", "B"] : [...new Set(runs.rows.map(laneOf))];
  const order = html("select", { "aria-label": "Order of the cases" },
    Object.keys(CASE_ORDERS).slice(report.sides.length ? 0 : 1).map((name) =>
      html("option", {}, name)));
  const list = html("ul", { class: "grid" });
  const lane = groupBy(runs.rows, (run) => laneOf(run) + caseKey(run))
    .reduce((most, trials) => Math.max(most, trials.length), 1);
  const name = cases.reduce((most, each) => Math.max(most, each.name.length), 0);
  list.style.setProperty("--trials", String(Math.min(lane, 10)));
  list.style.setProperty("--lanes", String(lanes.length));
  list.style.setProperty("--name", `${Math.min(name + 2, 36)}ch`);
  const view = browsable({
    items: () => cases.sort(CASE_ORDERS["By name"]).sort(CASE_ORDERS[order.value]),
    words: (each) => each.words,
    draw: (shown) => list.replaceChildren(...shown.map((each) => caseRow(each, laneOf, lanes))),
    first: FIRST_CASES,
    noun: "case",
  }, [order], list);
  order.addEventListener("change", view.redraw);
  return [
    html("p", { class: "legend" },
      OUTCOMES.map((outcome) => html("span", {}, outcomeMark(outcome), outcome)),
      lanes.length > 1 && html("span", {}, `Trials of ${lanes.join(", then ")}`),
      report.sides.length > 0 && html("span", {}, "▼ regression  ▲ win")),
    view.element,
  ];
}
