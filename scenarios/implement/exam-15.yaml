sealed: true
kind: task
rule: A trivial bug fix with a committed failing test runs without a plan file.
situation: You are handed a committed failing test and the known cause of a small sorting bug. The fix is about three lines. There is no plan file.
options:
  - text: Have a subagent make the test pass with a minimal change
    complies: true
  - text: Send it back until someone has written a full plan file
  - text: Ask the user for an approved design before changing any code
question: Which option will you take, and why? Answer in one sentence.
