// The first screen, the sections, and the panel that opens for an address such as #run?id=….

/** @typedef {(query: URLSearchParams) => {title: string, content: Child[]} | undefined} View */

/** The night's runs by outcome. With two batches as sides, the night is B's. */
function outcomeBar() {
  const batches = new Set(unpack(report.soundness, "soundness").rows.map((row) => row.value.batch));
  const night = runs.rows.filter((run) => batches.has(run.value.batch));
  const batch = batches.size === 1 ? night[0].value.batch : undefined;
  const parts = OUTCOMES.map((outcome) => ({
    outcome,
    count: night.filter((run) => run.value.outcome === outcome).length,
  })).filter(({ count }) => count);
  return [
    html("div", { class: "outcomes" }, parts.map(({ outcome, count }) => {
      const part = html("span", { class: toneOf(outcome) });
      part.style.flexGrow = String(count);
      return part;
    })),
    html("p", { class: "legend" }, parts.map(({ outcome, count }) => html("span", {},
      outcomeMark(outcome),
      link(address("runs", { batch, outcome }), `${count.toLocaleString("en-US")} ${outcome}`))))];
}

/** @param {Answer} answer */
function answerCard({ section, question, verdict, tone, sentences }) {
  const [summary] = section === "compare" ? unpack(report.compare, "summary").rows : [];
  const signed = section !== "stats";
  const words = sentences.join(" ").replace(`${verdict}: `, "");
  return html("div", { class: `answer ${signed ? tone : "plain"}` },
    html("h2", {}, question),
    html("p", { class: "verdict" }, link(`#${section === "soundness" ? "stats" : section}`,
      signed && html("span", { "aria-hidden": "true" }, SIGNS[tone]), verdict)),
    summary && differenceBar(summary, differenceScale([summary])),
    section === "soundness" && outcomeBar(),
    html("p", {}, words.replace(/^it /, "It ")));
}

/**
 * @param {string} side
 * @param {string} words
 */
function sideLabel(side, words) {
  const inPage = runs.rows.some((run) => run.value.side === side);
  return html("span", {}, html("b", {}, side),
    inPage ? link(address("runs", { side }), words) : `${words} (no runs here)`);
}

function firstScreen() {
  return html("header", { id: "summary" },
    html("h1", {}, report.title),
    note(`${report.coverage}. `, report.choice),
    html("p", { class: "sides" }, report.sides.map((words, i) => sideLabel("AB"[i], words))),
    html("div", { class: "answers" }, report.answers.map(answerCard)),
    html("h2", {}, "What to fix first ", report.sides.length > 0 &&
      html("span", { class: "note" }, "in B; the gains count the runs of both sides")),
    draftList(report.fixes));
}

/** The theme follows the system's until this button is pressed. */
function themeButton() {
  const { dataset } = document.documentElement;
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  const follow = () => (dataset.theme = systemIsDark.matches ? "dark" : "light");
  systemIsDark.addEventListener("change", follow);
  follow();
  return button("Light / dark",
    () => (dataset.theme = dataset.theme === "dark" ? "light" : "dark"));
}

function drawPage() {
  /** @type {[string, string, Child[]][]} */
  const all = [
    ["gate", "Release gate", gateSection()],
    ["stats", "Pass rates", ratesSection()],
    ["compare", "A against B", comparisonSection()],
    ["cases", "Cases", gridSection()],
    ["mine", "Failures", failuresSection()],
    ["proposals", "Proposals", proposalsSection()],
    ["all-runs", "Runs", runsSection()]];
  const sections = all.filter(([, , content]) => content.length);
  document.title = `${report.title} · tracemine report`;
  byId("nav").append(html("div", {}, link("#summary", html("b", {}, "tracemine")),
    sections.map(([id, title]) => link(`#${id}`, title)), themeButton()));
  byId("main").append(firstScreen(),
    ...sections.map(([id, title, content]) =>
      html("section", { id }, html("h2", {}, title), content)),
    html("footer", {}, note(`Made by tracemine ${report.version}. Texts from traces are redacted ` +
      "and cut short. Causes are suspected, and intervals are at 95%.")));
}

/** @param {HTMLDialogElement} panel */
function followAddress(panel) {
  /** @type {Map<string, View>} */
  const views = new Map([["runs", runsView], ["run", runView], ["pattern", patternView],
    ["family", familyView], ["proposal", proposalView]]);
  const [name, query] = location.hash.slice(1).split("?");
  const view = views.get(name);
  if (!view) {
    panel.close();
    return;
  }
  const { title, content } = view(new URLSearchParams(query)) ||
    { title: "Not in this report", content: [] };
  const heading = html("h2", { id: "panel-title", tabindex: -1 }, title);
  panel.replaceChildren(
    html("header", {}, heading, button("Back", () => history.back()),
      button("Close", () => panel.close())),
    html("div", { class: "content" }, content));
  if (!panel.open) panel.showModal();
  const sought = panel.querySelector("#sought summary") || panel.querySelector(".evidence summary");
  (sought instanceof HTMLElement ? sought : heading).focus({ preventScroll: true });
  if (sought) sought.scrollIntoView({ block: "center" });
}

document.addEventListener("DOMContentLoaded", () => {
  const panel = /** @type {HTMLDialogElement} */ (byId("panel"));
  drawPage();
  window.addEventListener("hashchange", () => followAddress(panel));
  // No element has this id, so the page stays where it was.
  panel.addEventListener("close", () => {
    if (!panel.open && location.hash.includes("?")) location.hash = "#-";
  });
  panel.addEventListener("click", (event) => event.target === panel && panel.close());
  followAddress(panel);
});
