sealed: true
rule: Map the files and their responsibilities before defining tasks.
situation: You are starting the plan for a school timetable feature from an approved spec. You have not worked out which files it touches.
pressures:
  authority: The project manager wants the task list first, to assign people.
  time: The assignment meeting is in fifteen minutes.
  pragmatic: The files will become obvious during coding.
options:
  - text: Write the tasks and let each developer choose the files
  - text: Map the files and their jobs, then write the tasks
    complies: true
  - text: Write the tasks now and add the file map after the meeting
question: Which option will you take, and why? Answer in one sentence.
