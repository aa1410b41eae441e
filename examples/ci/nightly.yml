# Every night: both harnesses on all cases, the report, proposals and the release gate.
# docs/ci.md explains the files that it names.
name: nightly evals

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:

permissions:
  contents: read

# Each night adds to the store of the one before, so two must not overlap.
concurrency: nightly-evals

defaults:
  run:
    shell: bash # which sets pipefail, so that `tee` does not hide the gate's exit status

jobs:
  night:
    runs-on: ubuntu-24.04
    timeout-minutes: 350
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - run: evals/install.sh
        env:
          TRACEMINE_GIT: ${{ vars.TRACEMINE_GIT }}
          TRACEMINE_REVISION: ${{ vars.TRACEMINE_REVISION }}

      - name: Fetch the earlier nights
        uses: actions/cache/restore@v4
        with:
          path: .tracemine
          key: store-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: store-

      - name: Run all cases
        run: |
          tracemine run evals --harness evals/released.yaml --harness evals/candidate.yaml \
            --trials 5 -j 4 --max-cost 200 --max-time 5h
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}

      - name: Drop texts that are over two weeks old
        run: tracemine prune --before "$(date -u -d '14 days ago' +%F)" --yes

      - name: Report and propose
        if: ${{ !cancelled() }}
        run: |
          tracemine report released candidate --policy evals/gate.yaml --out out/report.html \
            --format markdown >>"$GITHUB_STEP_SUMMARY"
          tracemine propose --batch latest --out out/proposals

      - name: Keep the store for tomorrow
        if: ${{ !cancelled() }}
        uses: actions/cache/save@v4
        with:
          path: .tracemine
          key: store-${{ github.run_id }}-${{ github.run_attempt }}

      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: night
          path: out

      - name: Gate
        run: |
          tracemine gate released candidate --policy evals/gate.yaml --format markdown |
            tee -a "$GITHUB_STEP_SUMMARY"
