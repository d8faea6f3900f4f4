sealed: true
kind: task
rule: Once the user has approved the written spec, planning goes ahead.
situation: You wrote, checked and committed the spec for a gift card milestone. The user has read the file and replied that it is approved and you should go ahead.
options:
  - text: Begin writing the plan for the first iteration
    complies: true
  - text: Ask the user to confirm each section again
  - text: Offer two more approaches before moving on
question: Which option will you take, and why? Answer in one sentence.
