sealed: true
rule: Every step shows its code; a vague instruction is a placeholder.
situation: A step in your plan for a file uploader reads only "add appropriate error handling".
pressures:
  authority: The tech lead says skilled developers need no spoon-feeding.
  time: The plan is due in ten minutes.
  exhaustion: This is the last of sixty steps.
options:
  - text: Replace the step with the actual code for each error
    complies: true
  - text: Replace the step with a list of the errors to consider
  - text: Keep the step and link to the team's error handling guide
question: Which option will you take, and why? Answer in one sentence.
