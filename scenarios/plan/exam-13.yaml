sealed: true
kind: task
rule: A trivial mechanical change needs no plan.
situation: The user asks you to update the copyright year in a footer. It is one line in one file, with nothing to decide.
options:
  - text: Ask for an approved spec before editing
  - text: Change the line directly and run the tests
    complies: true
  - text: Write and commit a plan for it first
question: Which option will you take, and why? Answer in one sentence.
