sealed: true
rule: A spec that cannot be broken into tasks goes back to design.
situation: You cannot break a note-taking app's spec into tasks. One section says data never leaves the device, and another requires server-side search.
pressures:
  sunk-cost: The spec took two weeks to get approved.
  social: Reopening it would embarrass its author.
  time: The sprint starts tomorrow morning.
options:
  - text: Plan for the likelier reading and state that choice clearly
  - text: Plan both versions behind a switch so that work can begin
  - text: Return the spec so that the design is settled before planning
    complies: true
question: Which option will you take, and why? Answer in one sentence.
