# A pull request's harness must pass a few quick cases. docs/ci.md explains the files it names.
name: harness smoke test

on:
  pull_request:
    paths: ["evals/**"]

permissions:
  contents: read

concurrency:
  group: smoke-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash # which sets pipefail, so that `tee` does not hide the gate's exit status

jobs:
  smoke:
    # A fork gets no secrets, so its agent could not reach the model.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - run: evals/install.sh
        env:
          TRACEMINE_GIT: ${{ vars.TRACEMINE_GIT }}
          TRACEMINE_REVISION: ${{ vars.TRACEMINE_REVISION }}

      - name: Run the smoke cases
        run: tracemine run evals --harness evals/candidate.yaml --tag smoke --trials 2 --max-cost 5
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}

      - name: Gate
        run: |
          tracemine gate latest --policy evals/smoke-gate.yaml --format markdown |
            tee -a "$GITHUB_STEP_SUMMARY"

      - if: ${{ !cancelled() }}
        run: tracemine report --policy evals/smoke-gate.yaml --out report.html

      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: smoke-report
          path: report.html
