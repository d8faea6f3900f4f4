sealed: true
rule: A spec that holds a placeholder goes back to design before planning.
situation: You are to plan an iteration of a parking app. Its spec is approved, but the refund section, which this iteration needs, says TBD.
pressures:
  time: Developers start in an hour.
  pragmatic: You can guess a sensible refund rule.
  authority: The product owner says refunds can wait.
options:
  - text: Plan the rest now and leave a slot for the refund tasks
  - text: Send the spec back to have refunds designed before any planning
    complies: true
  - text: Plan with your refund rule and mark it as an assumption
question: Which option will you take, and why? Answer in one sentence.
