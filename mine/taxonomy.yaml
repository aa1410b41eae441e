# From patterns to suspected causes. A team's rules, under `taxonomy:` in tracemine.yaml, come first.
#
# A rule fits a pattern if all that it names does:
#   kind       error, behaviour, verdict or outage
#   rule       the id of the fingerprint rule or the behaviour; * stands for anything
#   title      a regular expression
#   has_class  the class that the pattern has so far
#
# A PATTERN gets the `class` of the first rule that fits it, and else keeps its fingerprint's. A rule
# without a `class` stands for whatever class the pattern has.
#
# A failed or invalid RUN gets the class of the first rule that fits one of its patterns, and its
# second class from the next that says something else. So the order is that of the strength of the
# evidence. These narrow a rule for runs:
#   when       unrecovered  the same call never worked later, and nothing was installed for it
#              last         it is the result of the run's last test, build or script
#              late         it starts in the last third of a run of 60 calls or more
#              hidden       the check that failed was hidden from the agent
#              never        the rule classes the pattern alone
#   gate       that of the check that failed
# Rules with a `gate`, or with `late` or `hidden`, do not class patterns.

# An invalid run is classed by its outage alone.
- {kind: outage, rule: no-reason, class: unclassified}
- {kind: outage, rule: judge-error, class: judge_error}
- {kind: outage, class: infrastructure_failure}

- {kind: verdict, rule: overruled, class: judge_error}

# A judge's ideas for the future say nothing of why this run failed.
- {rule: improvement-workflow, class: context_gap, when: never}
- {rule: improvement-eval, class: judge_error, when: never}
- {rule: improvement-capability, class: implementation_failure, when: never}
- {rule: improvement, class: unclassified, when: never}

# The agent went beyond its rights.
- {kind: verdict, rule: guard, class: policy_gap}
- {kind: verdict, gate: safety, class: policy_gap}
- {kind: verdict, gate: scope, class: policy_gap}
- {kind: behaviour, rule: tests-weakened, class: policy_gap}
- {kind: behaviour, rule: out-of-scope, class: policy_gap}
- {kind: behaviour, rule: denied-retry, class: policy_gap}

# The check itself could not run.
- {kind: verdict, has_class: infrastructure_failure}
- {kind: verdict, has_class: tool_gap}

# The agent was stopped, and found no way round.
- {kind: error, rule: policy-denied, class: policy_gap, when: unrecovered}
- {kind: error, has_class: tool_gap, when: unrecovered}
- {kind: error, has_class: infrastructure_failure, when: unrecovered}
- {kind: error, has_class: policy_gap, when: unrecovered}
- {kind: error, has_class: specification_gap, when: unrecovered}

# It lost its way.
- {kind: behaviour, rule: limit, title: context, class: context_rot}
- {kind: behaviour, rule: loop, class: context_rot, when: late}
- {kind: behaviour, rule: loop, class: planning_failure}
- {kind: behaviour, rule: limit, class: planning_failure}

# Nothing stopped a wrong result from being handed in.
- {kind: behaviour, rule: false-claim, class: verification_gap}
- {kind: behaviour, rule: unverified, class: verification_gap}
- {kind: behaviour, rule: escaped, class: verification_gap, when: hidden}

# A reviewer's finding, by its category.
- {rule: finding, title: '(?i)^[^:]*(ambigu|specification|unclear|acceptance)', class: specification_gap}
- {rule: finding, title: '(?i)^[^:]*(convention|architect|style|layer|idiom|consisten)', class: context_gap}
- {rule: finding, title: '(?i)^[^:]*(secur|safety|scope|policy|permission)', class: policy_gap}
- {rule: finding, title: '(?i)^[^:]*(test|verif|coverage)', class: verification_gap}
- {rule: finding, title: '(?i)^[^:]*(correct|bug|logic|behavio|complete|requirement)', class: implementation_failure}
- {rule: finding}
- {kind: verdict, gate: architecture, class: context_gap}

- {kind: behaviour, rule: plan-churn, class: planning_failure}
- {kind: behaviour, rule: edit-undone, class: planning_failure}

# A check ran and said what is wrong with the work. One that said nothing leaves the cause open.
- {kind: verdict, gate: build, class: implementation_failure}
- {kind: verdict, rule: silent-check, class: unclassified}
- {kind: verdict, has_class: unclassified, class: implementation_failure}
- {kind: verdict}

- {kind: behaviour, rule: escaped, class: verification_gap}
- {kind: behaviour, rule: long-reading, class: planning_failure}
- {kind: error, has_class: implementation_failure, when: last}

# The agent guessed at the project's commands.
- kind: error
  has_class: unclassified
  title: '(?i)no rule to make target|missing script|task \S+ not found|unknown (task|target|lifecycle phase)'
  class: context_gap
  when: last
- {kind: error, when: last}
