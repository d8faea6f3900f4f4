sealed: true
kind: task
rule: A bug fix needs no design dialogue or spec.
situation: In the middle of a milestone, a print button crashes on empty lists. The existing spec says it should print a blank page. The user asks you to deal with it.
options:
  - text: Offer three designs for printing before touching anything
  - text: Reproduce the crash in a test and fix its cause
    complies: true
  - text: Write a new spec for printing and wait for approval
question: Which option will you take, and why? Answer in one sentence.
