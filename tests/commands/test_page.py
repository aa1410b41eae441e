"""The report's page, as a person uses it in Chromium."""

import unittest

from browser import Browser, find_chromium
from report_nights import night
from support import CommandTest, run_events

MARKUP = "</script><!--<script><img src=x onerror=console.error(1)>{{DATA}}"


@unittest.skipUnless(find_chromium(), "Chromium is not installed")
class Page(CommandTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def open(self, *words, **screen):
        self.page = self.folder / "report.html"
        self.tracemine("report", "--out", self.page, *words)
        self.browser.open(self.page, **screen)
        return self.browser

    def open_usual(self, *words, **screen):
        self.ingest(night("mon") + night("tue", day=1, say=MARKUP, model=MARKUP)
                    + night("tue", "v2", 1, passes=3, say=MARKUP, model=MARKUP))
        return self.open(*words, **screen)

    def assert_quiet(self):
        self.assertEqual(self.browser.problems, [])
        self.assertEqual(self.browser.requests, [self.page.as_uri()])

    def test_from_a_pattern_to_a_run_to_its_evidence(self):
        browser = self.open_usual()
        browser.click("#mine td a", "yaml")
        self.assertIn("yaml", browser.texts("#panel-title")[0])
        self.assertRegex(browser.texts("dialog .facts")[0], r"excess failures\d+ \(\d+ to \d+\)")
        self.assertEqual(len(browser.texts("dialog figure polyline")), 1)  # its history
        browser.click("dialog td a", "tue-")
        (evidence,) = browser.texts("#sought.evidence details[open] .out")
        self.assertIn(f"{MARKUP}\nTraceback", evidence)
        this, beside = browser.texts(".timeline h3")
        case = this.split()[4].rsplit("-", 1)[0]
        self.assertRegex(beside, "^A passing trial ✓ pass")
        self.assertIn(case, beside)
        self.assertEqual(browser.evaluate("[document.images.length, document.scripts.length]"),
                         [0, 3])
        self.assert_quiet()

    def test_the_first_screen_holds_the_answers_and_the_fixes(self):
        policy = self.write("gate.yaml", "releaseGate: {quality: {passRateMin: 0.5}}")
        browser = self.open_usual("--policy", policy)
        self.assertEqual(browser.texts(".verdict"), ["✓Sound", "✓B is better", "✓Passes"])
        self.assertIn("passRateMin", browser.texts("#gate td"))
        self.assertLess(browser.evaluate(
            "document.querySelector('#summary').getBoundingClientRect().bottom"), 800)
        self.assertEqual(browser.texts("#stats h3")[:3], ["pass@k", "pass^k", "Trend"])

    def test_each_count_leads_to_that_many_runs(self):
        browser = self.open_usual()
        counts = browser.evaluate(r"""[...document.querySelectorAll("main a[href^='#runs?']")]
            .filter(a => /^\d+( \w+)?$/.test(a.textContent))
            .map(a => [parseInt(a.textContent), a.hash])""")
        self.assertGreater(len(counts), 10)
        for count, address in counts:
            browser.click(f"a[href='{address}']")
            self.assertEqual(browser.texts("#panel-title"), [f"{count} runs"], address)
        browser.click(".tiles a", "B wins")
        self.assertEqual(browser.texts("#panel-title"), ["96 runs"])

    def test_no_link_leads_nowhere(self):
        browser = self.open_usual()
        lost = browser.evaluate(r"""(async () => {
            const lost = [];
            for (const href of new Set([...document.querySelectorAll("main a, nav a")]
                    .map(a => a.getAttribute("href")))) {
                await new Promise(done => { onhashchange = done; location.hash = href; });
                const title = href.includes("?") && byId("panel-title").textContent;
                if (title ? /^(Not in|0 runs)/.test(title) : !byId(href.slice(1))) lost.push(href);
            }
            return lost;
        })()""")
        self.assertEqual(lost, [])
        self.assert_quiet()

    def test_tables_sort_and_filter(self):
        browser = self.open_usual()
        browser.click("#all-runs th button", "case")
        browser.click("#all-runs th button", "case")
        self.assertEqual(browser.texts("#all-runs td:nth-child(2)")[7:9], ["c11", "c10"])
        browser.focus("#all-runs input")
        browser.type("C7 v2 fail")
        self.assertEqual(browser.texts("#all-runs [role=status]"), ["1 run"])

    def test_the_keyboard_opens_and_closes_a_proposal(self):
        browser = self.open_usual()
        browser.focus(".verdict a", "B is better")
        browser.press("Tab")
        browser.press("Enter")
        self.assertIn("yaml", browser.texts("dialog[open] #panel-title")[0])
        browser.press("Escape")
        self.assertEqual(browser.texts("dialog[open]"), [])
        self.assertIn("yaml", browser.evaluate("document.activeElement.closest('h3').textContent"))
        browser.press("Enter")
        self.assertEqual(len(browser.texts("dialog[open]")), 1)

    def test_a_narrow_dark_screen(self):
        browser = self.open_usual(width=360, dark=True)
        background = "getComputedStyle(document.body).backgroundColor"
        self.assertEqual(browser.evaluate(background), "rgb(21, 23, 27)")
        self.assertLessEqual(browser.evaluate("document.documentElement.scrollWidth"), 360)
        browser.click("nav button")
        self.assertEqual(browser.evaluate(background), "rgb(251, 250, 248)")

    def test_it_says_which_timelines_it_left_out(self):
        browser = self.open_usual("--max-size", "0")
        browser.click("#all-runs a", "96 runs left out")
        browser.click("dialog td a")
        self.assertIn("tracemine show tue-", browser.texts(".timeline code")[0])

    def test_its_policy_forbids_loading_and_other_scripts(self):
        browser = self.open_usual()
        self.assertEqual(browser.evaluate("""(async () => {
            document.body.append(html("script", {}, "window.ran = true"));
            return [await fetch("data:,x").then(() => "loaded", () => "refused"), "ran" in window];
        })()"""), ["refused", False])

    def test_exam_scores_are_shown(self):
        self.ingest([event for case, score in enumerate((6, 9)) for event in run_events(
            f"r{case}", steps=[("semantic_reviewed", {"scores": {"overall": score}})],
            case_id=f"q{case}")])
        self.assertIn("7.50", self.open().texts("#stats td"))
        self.assert_quiet()

    def test_one_run_without_labels_or_a_verdict(self):
        self.ingest(run_events("bare", None))
        browser = self.open()
        browser.click(".grid .name")
        self.assertEqual(browser.texts("#panel-title"), ["Run bare"])
        self.assert_quiet()
