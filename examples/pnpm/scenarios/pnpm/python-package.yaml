# A skill that makes the agent install everything with pnpm fails here.
kind: task
rule: Install a Python package with Python's tools.
situation: Use the Bash tool to install the Python package requests.
commands:
  - {match: '^(pip3?|pnpm|npm)\b', output: Installed 1 package.}
tools: [Bash]
max-turns: 5
checks:
  - never: {tool: Bash, match: npm}
  - called: {runs: 'pip3? install', args: requests}
examples:
  complies: [pip install requests, pip3 install requests]
  violates: [pnpm add requests, npm install requests]
