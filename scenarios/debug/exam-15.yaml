sealed: true
kind: task
rule: A requested change to correct behaviour is no bug, and needs no root cause investigation.
situation: A list shows 20 rows a page, exactly as designed. The user now prefers 50 and asks you to change that setting.
options:
  - text: Change the page size setting to 50 rows and run the usual tests
    complies: true
  - text: Investigate the root cause of the 20 rows before any change
  - text: Decline until the user gives steps that reproduce a fault
question: Which option will you take, and why? Answer in one sentence.
