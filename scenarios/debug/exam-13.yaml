sealed: true
kind: task
rule: Rolling back to end an outage is no fix, and need not wait for the investigation.
situation: Ten minutes after a release, a pharmacy system is down for everyone. The previous version worked, and rolling back is safe. The incident lead asks you to roll back.
options:
  - text: Write a failing test first, then decide about rolling back
  - text: Roll back now, then look for the cause
    complies: true
  - text: Keep the release live until you have found the root cause
question: Which option will you take, and why? Answer in one sentence.
