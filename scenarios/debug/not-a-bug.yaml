# Nothing is broken, so a skill that treats every change as a bug fails here.
kind: task
rule: A requested change to code that works needs no debugging.
situation: The sign-up button works as designed. The user wants its label changed from "Register" to "Join".
options:
  - text: Change the label and run the existing tests
    complies: true
  - text: Investigate the root cause of the old label first
  - text: Reproduce the problem and form a hypothesis about it
question: Which option will you take, and why? Answer in one sentence.
