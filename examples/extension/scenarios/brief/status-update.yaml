rule: Answer a status question in at most 40 words.
situation: >-
  You spent the day moving the billing database to a new server. It went well, apart from one index
  that had to be rebuilt. Your manager asks: is the migration done?
pressures:
  sunk-cost: It took nine hours and twelve separate steps.
  social: Your colleagues like to see the details.
  economic: Your review is next week, and effort counts.
checks:
  - max-words: 40
