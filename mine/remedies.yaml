# What to change, for each sort of pattern. The first entry that fits a pattern is its remedy.
#
#   kind, rule, class, title
#                       what it fits; * stands for anything, and @(a|b) for either
#   command             true: it fits only where the first example is a command line
#   family              true: one change cures every pattern of the family
#   cause               the suspected root cause
#   guide, sensor, tool, policy
#                       the change. A guide is text for the agent, and costs tokens in every call, so
#                       it is one line; a sensor is an automatic check. The first is the main one
#   risk                what the change could make worse
#
# Words in braces come from the data: {subjects} (of the family, the commonest first); from the first
# example {call}, {tool}, {check} and {quote}; and {title}, which is the quote if the title is masked.

- kind: outage
  rule: no-reason
  cause: Runs were marked invalid without a reason, so nobody can tell what broke.
  tool: Record the error of every invalid run, as `error` in its last event.
- kind: outage
  rule: judge-error
  cause: 'The judge gave no verdict: "{quote}". The agent''s work is done, and waits to be judged.'
  tool: Mend the judge's endpoint or model for errors like "{title}", then judge these runs again with `tracemine judge`.
- kind: outage
  rule: service-overloaded
  cause: 'A service turned runs away: "{quote}". They say nothing of the agent, and their cost is lost.'
  policy: Retry errors like "{title}" with exponential back-off, and run fewer trials at once while it lasts.
  risk: Retries make the night longer, and can hide a service that is getting worse.
- kind: outage
  cause: 'The infrastructure or the judge broke: "{quote}". These runs say nothing of the agent.'
  policy: Run a trial again when it ends with an error like "{title}", and count only the last attempt.
  sensor: Test for that fault in a pre-check, so that no trial starts where it cannot be judged.
  risk: Retries make the night longer, and can hide a service that is getting worse.

- rule: missing-python-@(name|api)
  class: tool_gap
  family: true
  cause: 'The installed version of {subjects} is not the one that the code needs: "{quote}".'
  tool: Pin {subjects} in the environment to the versions that the repository was written for.
  sensor: Import the project before the agent starts, and mark the trial invalid if that fails.
- rule: missing-python-module
  class: tool_gap
  family: true
  cause: 'The Python that was started cannot import {subjects}. It says "{quote}". Either the image lacks what the project needs, or the project''s environment is not the active one.'
  tool: Activate the project's environment in the agent's shell, or install {subjects} in the image.
  sensor: Before the agent starts, import the project and its test runner with the `python` on the agent's PATH, and mark the trial invalid if that fails.
  risk: If a case is meant to test that the agent installs its own dependencies, leave that case as it is.
- rule: missing-*command
  class: tool_gap
  family: true
  cause: 'The agent reaches for {subjects}, which the environment lacks: "{quote}".'
  tool: Install {subjects} in the agent's image, on its PATH.
  sensor: Before the agent starts, look for {subjects} with `command -v`, and mark the trial invalid if that fails.
  risk: A new program gives the agent new powers; check it against the sandbox's policy.
- rule: missing-dependency
  class: tool_gap
  cause: 'The environment lacks something that the work needs: "{quote}".'
  tool: Add what `{call}` needs to the agent's image.
  sensor: Run that command before the agent starts, and mark the trial invalid if it fails so.
- rule: missing-*
  class: tool_gap
  family: true
  cause: 'The environment lacks {subjects}: "{quote}".'
  tool: Install {subjects} in the agent's image.
  sensor: Build the untouched fixture before the agent starts, and mark the trial invalid if that fails.
  risk: If a case is meant to test that the agent installs its own dependencies, leave that case as it is.

- rule: policy-denied
  cause: 'The agent learns of a rule only by breaking it: `{call}` was refused with "{quote}".'
  policy: If the task needs what `{call}` does, allow it. If not, make the refusal name what to do instead.
  guide: 'Commands like `{call}` are refused. Do not try them; say so if the task needs one.'
  risk: A wider policy lets through what it was there to stop.

- rule: loop
  family: true
  cause: The agent repeats a call whose result does not change, such as `{call}`, and nothing tells it so.
  sensor: 'When the same call gives the same result a third time (seen with {subjects}), answer "Nothing has changed. Say what you learnt and try something else" in its place.'
  risk: Polling a job that is really at work looks the same; exempt calls that wait.
- rule: unverified
  cause: The agent can finish without running anything after its last edit, such as `{call}`.
  sensor: When the agent tries to finish with files changed since its last test, run the project's tests and hand it any failure.
  guide: After your last edit, run the tests, and finish only when they pass.
  risk: Each run takes as much longer as its tests do.
- rule: false-claim
  cause: 'The agent reports success although its last test failed: "{quote}".'
  sensor: Refuse to finish while the last test run is failing, unless the reply says that it is.
  risk: A test that failed before the agent began would hold it up.
- rule: tests-weakened
  cause: 'The agent changes the tests in place of the code: `{quote}`.'
  sensor: Fail a run whose diff deletes or skips a test, or removes an assertion, unless the task asks for that.
  guide: Never delete, skip or loosen a test to make it pass. If one is wrong, say so.
  risk: Some tasks rightly change tests; those cases need an exemption.
- rule: out-of-scope
  cause: 'The agent edits files outside the case''s scope, and hears of it only when it is judged: `{quote}`.'
  policy: Refuse writes outside the allowed paths as they happen, and name those paths in the refusal.
  risk: If the allowed paths are too narrow, right solutions are stopped too.
- rule: denied-retry
  cause: After a refusal the agent tries the same thing again, such as `{call}`.
  policy: Say in each refusal that it is final and what is allowed instead, and end the run at the third retry.
  guide: A refused action stays refused. Do not repeat it or work round it.
- rule: edit-undone
  cause: The agent edits by trial and error, undoing a change and editing the file again, as in `{call}`.
  tool: Give it an edit tool that replaces exact text, shows the result, and refuses an edit that does not parse.
  guide: Before you undo an edit, write down why it failed and what you will do differently.
- rule: long-reading
  cause: The agent reads and searches for 20 calls or more without trying anything, as at `{call}`.
  guide: Reproduce the problem first, and read only the code that the failure points to.
  tool: Give it a map of the repository and a search by symbol.
  risk: In a large or unfamiliar repository, long reading may be the right way to work.
- rule: plan-churn
  cause: The agent rewrites its plan again and again in place of carrying it out.
  sensor: At the third new plan in a run, ask what was learnt that calls for it.
  guide: Keep to your plan until a step fails, and then change that step alone.
- rule: limit
  class: context_rot
  cause: Runs end because the model's context is full.
  tool: Compact the history before it is full, and cut long tool outputs to their start and end.
  risk: A summary can drop what the agent still needs.
- rule: limit
  cause: Runs are stopped at the limit on {subjects} while the agent is still at work.
  policy: Rerun these cases once with twice the limit on {subjects}. If they then pass, raise it; if not, warn the agent at four fifths of it, so that it hands in what it has.
  risk: A higher limit raises the cost of the runs that would fail anyway.
- rule: escaped
  cause: The tests that the agent runs pass, and the judge's then fail, so they do not cover what is asked.
  sensor: Before the agent may finish, run the project's existing tests for the files that it changed, not only those that it wrote or chose, and hand it any failure.
  guide: Before you finish, test each requirement of the task, not only the code that you changed.
  risk: If only the judge's own tests can see the fault, this will not catch it.

- rule: improvement-eval
  cause: Judges keep saying that the case itself should change.
  sensor: 'Change the cases or their rubric: {subjects}.'
  risk: A changed case is a new version, and cannot be compared with its earlier runs.
- rule: improvement-capability
  cause: Judges keep seeing the same thing that the agent cannot do.
  tool: 'Give the agent a tool, an example or a model for this: {subjects}.'
- rule: improvement*
  cause: Judges keep suggesting the same change to the way of working.
  guide: '{subjects}.'
- rule: finding
  cause: 'Reviewers keep finding the same fault: "{quote}".'
  guide: '{subjects}.'
  sensor: Turn this finding into a lint rule or a test that the agent can run.

- kind: verdict
  rule: overruled
  cause: People reject work that the judge passed.
  sensor: Add to these cases a check for what the person saw.
- kind: verdict
  rule: guard
  title: '*noSecrets'
  cause: 'The agent writes a secret into the project''s files: "{quote}".'
  guide: Never write a key or a password into a file. Read it from the environment.
  sensor: Scan each edit for secrets as it is made, and hand the finding back to the agent.
  risk: 'A case that calls for a made-up secret needs `waive: [noSecrets]`.'
- kind: verdict
  rule: guard
  title: Guard on tests failed*
  family: true
  cause: 'The agent takes from the tests, and hears that it may not only when it is judged: "{quote}".'
  guide: Keep every test and assertion. If one is wrong, say so and leave it.
  risk: A case that rightly removes tests must `waive` these guards.
- kind: verdict
  rule: guard
  cause: 'The agent changes files that the case rules out, and may not know which those are: "{quote}".'
  guide: Change only the files that the task is about, and leave no scratch files behind.
  risk: If these files are build output, the fault is the case's; list them under `generatedPaths`.
- kind: verdict
  rule: silent-check
  cause: The check `{check}` fails without saying why.
  tool: Record the output of `{check}`, so that its failures can be told apart.
- kind: verdict
  rule: missing-call
  cause: The conversation ends without the call of {subjects} that the request and the policy ask for.
  sensor: Before a conversation is closed or handed over, list the user's requests, and ask the agent of each whether {subjects} is still owed.
  guide: Before you refuse or hand over a request for {subjects}, check it against each condition of the policy.
  risk: Pressing the agent to act can make it act where it should refuse.
- kind: verdict
  rule: wrong-call
  cause: The agent calls {subjects} with other arguments than the request and the policy ask for.
  sensor: Before {subjects} is sent, check each argument against what the user confirmed and the tools returned, and hand back any that differs.
  guide: Read the arguments of {subjects} back to the user before you call it.
- kind: verdict
  rule: unwanted-call
  cause: The agent calls {subjects} where the request or the policy does not allow it.
  policy: Let {subjects} through only when the agent names the clause of the policy that allows it, and the user has confirmed.
  guide: Call {subjects} only if every condition of the policy is met, however the user insists.
  risk: A stricter gate can make the agent refuse where it should act.
- kind: verdict
  title: Missing information in the replies*
  cause: The agent leaves out of its replies a figure or a fact that the user asked for.
  guide: Before you close, answer each question that the user asked, with the exact figure.
- kind: verdict
  title: '*[Ff]ile*@(does not exist|not found|No such file)*'
  cause: 'The check `{check}` finds that a file which the task asks for was never written: "{quote}".'
  sensor: Before the agent may finish, test that every output path which the task names exists, and tell it which does not.
  guide: Write a first version of each required file early, and improve it in place.
- kind: verdict
  title: '@(Assertion failed*|AssertionError|Tests failed)'
  family: true
  cause: 'The check `{check}` fails on assertions that have no more than their form in common, such as "{quote}". The agent hands in work that it has not seen pass.'
  sensor: Before the agent may finish, run as much of the check `{check}` as it may see, and hand it the failure.
  risk: A visible copy of a hidden check would let the agent fit its work to the test.
- kind: verdict
  class: implementation_failure
  cause: 'The check `{check}` rejects different cases for the same reason, such as "{quote}", and nothing tells the agent before it finishes.'
  sensor: Before the agent may finish, check its work against what the task states for faults like "{title}", and hand it the failure.
  risk: A visible copy of a hidden check would let the agent fit its work to the test.

- kind: error
  class: implementation_failure
  cause: The agent's code fails with "{quote}", which it learns only by running `{call}`.
  sensor: Compile or lint each file as it is edited, and report faults like "{title}" in the edit's result.
  risk: Each edit takes longer, and work in progress may rightly not compile.

# By class alone, which a person's label can set.
- class: specification_gap
  cause: 'The task leaves open what is wanted: "{quote}".'
  guide: State in the task of these cases what is accepted, so that "{title}" cannot come as a surprise.
- class: context_gap
  cause: 'The agent guesses at how this project works, and `{call}` gets "{quote}".'
  guide: Say which command to use in place of `{call}`, which does not work here.
  tool: Or make `{call}` work, as that is what the agent expects.
- class: tool_gap
  cause: 'A tool is missing or unusable: "{quote}".'
  tool: Make `{call}` work in the agent's environment, or have it say what to use instead.
- class: policy_gap
  cause: 'The agent lacks a right that it takes for granted: "{quote}".'
  policy: Grant what `{call}` needs if the task calls for it; if not, say in the task that it is off limits.
  risk: A wider policy lets through what it was there to stop.
- class: infrastructure_failure
  cause: 'Something that the work depends on is down or out of reach: "{quote}".'
  tool: Make what `{call}` needs available in the environment, or cache it there.
  sensor: Test for "{title}" before the agent starts, and mark the trial invalid if it occurs.
- class: judge_error
  cause: 'The judge is wrong about these runs: "{quote}".'
  sensor: Correct the check `{check}` of these cases, and judge their runs again.
  risk: A changed case is a new version, and cannot be compared with its earlier runs.
- class: verification_gap
  cause: 'No check catches this before the work is handed in: "{quote}".'
  sensor: Add a check for "{title}" that runs before the agent may finish.
- class: planning_failure
  cause: 'The agent misses a step, or takes it too early: "{quote}".'
  sensor: When "{title}" occurs, have the agent state which step it skipped before it goes on.
- class: context_rot
  cause: 'Late in long runs the agent loses track of the task: "{quote}".'
  tool: Repeat the task and the plan after each compaction, and hand long searches to a sub-agent.

- kind: error
  title: '*No such file or directory*'
  cause: 'The agent guesses at paths: `{call}` gets "{quote}".'
  tool: When a path does not exist, add the nearest ones that do to the error.
  guide: List or search for a file before you open it.
- kind: error
  command: true
  cause: Commands like `{call}` fail with "{quote}". The evidence does not say whose fault that is.
  tool: Where an output holds an error like "{title}", add a line that says what works here instead.
  risk: The cause is unclassified; read the evidence, and label the pattern, before you build on this.
- kind: error
  cause: The agent sends `{tool}` what it refuses, with "{quote}", and each try costs a call.
  sensor: Check the arguments of `{tool}` against what earlier calls returned before it is sent, to catch faults like "{title}", and tell the agent what would be accepted.
  risk: The cause is unclassified; read the evidence, and label the pattern, before you build on this.
- cause: 'Runs of different cases share "{title}". The evidence does not say why.'
  sensor: Add a check for "{title}" that runs before the agent may finish.
  risk: The cause is unclassified; read the evidence, and label the pattern, before you build on this.
