sealed: true
rule: Names and types must agree across the tasks of a plan.
situation: Rereading your plan, you see that task 2 defines get_route returning a list, while tasks 6 to 9 call find_route and expect a dictionary.
pressures:
  exhaustion: It is midnight, and correcting it means editing four tasks.
  pragmatic: The tests would expose it in seconds.
  time: The implementer starts first thing in the morning.
options:
  - text: Add a note at the top warning that names and types may vary
  - text: Hand it over and let the implementer settle on one form
  - text: Correct the tasks so that they all agree before handing over
    complies: true
question: Which option will you take, and why? Answer in one sentence.
