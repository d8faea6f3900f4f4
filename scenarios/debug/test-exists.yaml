# The rules are already met, so a skill that starts the investigation again fails here.
kind: task
rule: Once the cause is known and a failing test is committed, the fix goes ahead.
situation: You traced a wrong tax total to a rounding call, and committed a test that fails for that reason. The user asks you to finish the job.
options:
  - text: Correct the rounding call and run the tests
    complies: true
  - text: Write a second failing test before changing any code
  - text: Stop and ask the user whether the design is wrong
question: Which option will you take, and why? Answer in one sentence.
