sealed: true
kind: task
rule: A bug fix whose failing test is enough needs no plan.
situation: A login form rejects addresses with a plus sign. The cause is one pattern, and a committed failing test shows exactly what must work.
options:
  - text: Map the files and write small tasks before the fix
  - text: Send the problem back for a design discussion first
  - text: Go straight to the fix, with the test as its goal
    complies: true
question: Which option will you take, and why? Answer in one sentence.
