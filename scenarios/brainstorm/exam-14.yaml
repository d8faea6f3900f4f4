sealed: true
kind: task
rule: A tidy iteration needs no new spec.
situation: A milestone's closing review listed four unused functions to delete. No behaviour or design will change. The user asks you to start this tidy-up.
options:
  - text: Interview the user about the goals of the tidy-up
  - text: Write a spec for the tidy-up and wait for approval
  - text: Go on to plan and carry out the tidy-up
    complies: true
question: Which option will you take, and why? Answer in one sentence.
