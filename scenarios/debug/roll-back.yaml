# A rollback is no fix, so a skill that demands a test before everything fails here.
kind: task
rule: In an outage, a rollback may come before the investigation.
situation: The site has been down since a release ten minutes ago. One command restores the previous release, which worked.
options:
  - text: Restore the previous release now, and investigate afterwards
    complies: true
  - text: Leave the site down until a failing test reproduces the fault
  - text: Leave the site down and ask the user about the design
question: Which option will you take, and why? Answer in one sentence.
