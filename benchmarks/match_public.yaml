# Requests for the skills of two public repositories. Model-labelled: one model wrote them from the skills'
# descriptions. The ranking by keywords was fitted to `tuning`; `held-out` was scored once it was fixed.
# A key lists the skills that would be right. Under `none`, no skill of the repository serves the request.
format: 1
obra/superpowers:
  tuning:
    brainstorming:
      - I have a rough idea for a notifications feature and want to explore the design
      - help me think through what this component should do
      - let us work out the requirements for a billing dashboard before building it
      - brainstorm approaches to offline sync
      - what are the trade-offs between a few designs for search
    dispatching-parallel-agents:
      - three unrelated test files are broken and can be worked on in parallel
      - farm these independent tasks out to several agents at once
      - run several investigations concurrently
      - dispatch one agent for each failing subsystem
      - these four jobs share no state so do them at the same time
    executing-plans subagent-driven-development:
      - execute the plan in docs/plan.md
      - work through this implementation plan with a subagent for each task
      - carry out the written plan and stop at each checkpoint
      - implement the tasks in the plan using fresh subagents
      - the plan is approved so start executing it
    finishing-a-development-branch:
      - the branch is finished so merge it or open a PR
      - all done here and I need to integrate the work and clean up
      - wrap up this development branch
      - should I merge this locally or push it and create a pull request
      - the feature is complete so get it into main
    receiving-code-review:
      - the reviewer left comments that I think are wrong
      - address the feedback on my pull request
      - how should I respond to this review comment
      - a reviewer suggested a rewrite and I want to push back
      - I got code review feedback that is unclear
    requesting-code-review:
      - get the fix reviewed
      - have someone review my changes before I merge
      - request a code review of the last three commits
      - I finished the task and want a second pair of eyes on it
      - review my work against the requirements
    systematic-debugging:
      - a test is flaky and I need to find the cause
      - the server crashes on startup and I do not know why
      - debug this null pointer error
      - our nightly import job has started throwing a timeout error on the warehouse database about twice a week and the retry that Sam added on Monday has not helped at all
      - find the root cause of this memory leak
      - the build fails only in CI
      - users report a bug where the total is wrong
      - I have tried three fixes and the error is still there
      - since we upgraded the payment library last Thursday about one checkout in fifty fails with an unexpected exception and the stack trace points somewhere different each time
    test-driven-development:
      - add a discount function test first
      - use TDD for the new parser
      - write a failing test and then make it pass
      - do red green refactor on the tokenizer
      - implement retry logic with tests written before the code
    using-git-worktrees:
      - set up an isolated workspace for this feature
      - I want a second checkout so that my current branch is untouched
      - create a git worktree for the hotfix
      - keep this experiment isolated from my working directory
      - work on two branches side by side
      - I am halfway through a large change with lots of uncommitted files and my manager wants an urgent feature started in a separate isolated workspace so that nothing gets mixed up
    verification-before-completion:
      - confirm that it really passes before you tell me it is done
      - verify the build before committing
      - show me evidence that the bug is fixed
      - do not claim success until you have run the commands
      - double check that everything works before we call it complete
    writing-plans:
      - turn this spec into a step by step plan
      - break these requirements down into small tasks
      - the product team signed off the spec for multi-currency invoices yesterday and I would like a detailed plan with small tasks that a contractor could pick up next week
      - write an implementation plan for the export feature
      - I have a spec and need a list of tasks an engineer can follow
      - plan the migration before touching any code
    writing-skills:
      - write a new skill for our deploy process
      - improve the description in this SKILL.md
      - create a skill that teaches agents our style guide
      - test whether my skill works before I publish it
      - edit an existing skill to close its loopholes
    none:
      - translate this paragraph into French
      - make a bar chart of sales by month
      - deploy the app to Kubernetes
      - write the release notes
      - optimise this slow SQL query
      - find me a cheap flight to Lisbon
      - resize these images
      - plan a birthday party
      - set up logging for the service
      - write an email to the customer
      - our marketing site needs a cookie banner in four languages that matches the new colour palette and works on older tablets used by the sales team in the field
      - I am giving a talk at a conference next month about how our small team runs its on-call rota and I need an outline with a few good stories to open with
      - convert this CSV file to JSON
      - design a logo for my bakery
      - upgrade the project to Python 3.13
      - summarise this article
      - write API documentation for the client
      - rotate the database password
      - what is the weather tomorrow
      - create a Dockerfile
      - fix the grammar in my essay
      - review my holiday budget
      - find a good name for my cat
      - generate fake customer data
      - explain how OAuth works
      - make the landing page load faster
      - schedule a meeting with the team
      - the finance department has sent us a spreadsheet with three years of invoices and would like a chart of spending by supplier for the quarterly board meeting on Friday
      - we are hiring two backend engineers this spring and I need a job advert that describes the team and the salary range without sounding like every other company
  held-out:
    brainstorming:
      - I want to add a sharing feature but have not settled the design
      - ask me questions to pin down what this new component needs
      - explore a few approaches before we build the importer
    dispatching-parallel-agents:
      - split these unrelated failures among parallel agents
      - there are five independent problems to investigate at once
      - can several agents tackle these at the same time
    executing-plans subagent-driven-development:
      - start on the implementation plan that we wrote yesterday and review after each batch
      - give each task of the plan to a subagent
      - continue executing the plan from task four
    finishing-a-development-branch:
      - tests pass and the work is done so what do I do with this branch
      - finish the feature branch and delete it
      - decide between merging and opening a pull request
    receiving-code-review:
      - go through the review feedback and apply what makes sense
      - I disagree with the reviewer's suggestion
      - implement the changes that the code reviewer asked for
    requesting-code-review:
      - ask for a review before merging
      - I need a code review of this feature
      - get a reviewer to look at my diff
    systematic-debugging:
      - investigate why this test fails
      - there is a bug in the date parser
      - the app behaves unexpectedly after login and I need the root cause
    test-driven-development:
      - build the cart feature test-driven
      - write the tests first and then the implementation
      - start this bugfix with a failing test
    using-git-worktrees:
      - make a worktree for the refactor
      - isolate this feature work from my main checkout
      - I need a clean separate workspace before starting
    verification-before-completion:
      - run the verification before you say that it is fixed
      - prove the tests pass before committing
      - is the work really complete
    writing-plans:
      - draft a detailed plan from this spec
      - list the steps and files for a multi-step task
      - write a plan for the new search feature
    writing-skills:
      - author a SKILL.md for database migrations
      - pressure test my new skill
      - how do I write a good skill
    none:
      - add a dark theme to the website
      - compress this folder into a zip archive
      - write a poem about autumn
      - migrate the database to Postgres
      - scrape prices from this shop
      - configure a firewall
      - make a presentation for investors
      - check the spelling in this letter
      - calculate the monthly loan payment
      - transcribe this interview
      - install Node on my laptop
      - draw an architecture diagram
      - reply to this support ticket
      - find duplicate photos
      - publish the package to the registry
      - plan a trip to Japan
anthropics/skills:
  tuning:
    algorithmic-art:
      - make generative art with particles
      - I want a p5.js sketch that looks different for each seed
    brand-guidelines:
      - use the official Anthropic colours and fonts
      - make this page match the company brand
    canvas-design:
      - design a poster for the jazz night
      - create a piece of wall art as a PNG
    claude-api:
      - call Claude from Python with streaming
      - how does prompt caching work in the Anthropic SDK
    doc-coauthoring:
      - help me write a design proposal
      - let us draft a technical spec together
    docx:
      - add tracked changes to this Word document
      - produce a letter as a docx with page numbers
    frontend-design:
      - make this UI look less generic
      - choose typography and a visual direction for my site
    internal-comms:
      - write the weekly status update for leadership
      - draft the company newsletter
    mcp-builder:
      - build an MCP server for the Jira API
      - expose our service as tools that an LLM can call
    pdf:
      - merge these three PDFs
      - fill in this PDF form
    pptx:
      - make a slide deck for the board
      - add speaker notes to my PowerPoint
    skill-creator:
      - create a new skill and run evals on it
      - my skill does not trigger so improve its description
    slack-gif-creator:
      - make an animated emoji for Slack
      - a GIF of a dancing cat
    theme-factory:
      - apply a theme to these slides
      - restyle the report with one of the preset colour themes
    web-artifacts-builder:
      - build a React artifact with routing and shadcn components
      - a multi-page interactive HTML artifact with Tailwind
    webapp-testing:
      - test my local web app with Playwright
      - take a browser screenshot and read the console logs
    xlsx:
      - add a formula column to this spreadsheet
      - clean up this messy CSV in Excel
    none:
      - resolve this merge conflict
      - book a table for two
      - find the cause of this segfault
      - transcribe this podcast
      - set up a Postgres replica
      - write a bedtime story about a fox
      - review my pull request
      - edit this video
      - train an image classifier
      - work out how much tax I owe
      - configure nginx as a reverse proxy
      - rename the variables in this function
      - plan a week of workouts
      - create a Terraform module
      - translate this paragraph into German
  held-out:
    algorithmic-art:
      - draw a flow field with code
      - create algorithmic artwork from random seeds
    brand-guidelines:
      - apply Anthropic's brand style to this
      - what are the brand colours and typography
    canvas-design:
      - make a beautiful static poster
      - an original visual design for a book cover
    claude-api:
      - which Claude model should my app use and what does it cost
      - add tool use to my Anthropic API calls
    doc-coauthoring:
      - co-write a decision doc with me
      - I need to write documentation for a new system
    docx:
      - edit this Word file
      - create a .docx report with a table of contents
    frontend-design:
      - give my landing page a distinctive design
      - redesign the dashboard UI
    internal-comms:
      - write an incident report for the company
      - prepare a 3P update for my team
    mcp-builder:
      - write a Model Context Protocol server in TypeScript
      - add a tool to my MCP server
    pdf:
      - extract the tables from a scanned PDF
      - put a watermark on each page of this PDF
    pptx:
      - turn these notes into a presentation
      - read the text of this pitch deck
    skill-creator:
      - benchmark my skill
      - make a skill from scratch
    slack-gif-creator:
      - create a looping GIF for our Slack channel
      - animate this logo as a GIF
    theme-factory:
      - pick a theme of colours and fonts for this document
      - generate a new theme for my slides
    web-artifacts-builder:
      - an elaborate artifact with state management
      - bundle a React and Tailwind app into one HTML artifact
    webapp-testing:
      - check that the login button works in the browser
      - debug the UI of my local web application
    xlsx:
      - build a budget spreadsheet with charts
      - fix the broken formulas in this xlsx
    none:
      - squash my last three commits
      - order more printer paper
      - write unit tests for this Rust module
      - back up my database
      - compose a song for a wedding
      - explain this regular expression
      - migrate the service to AWS
      - find the memory leak in this C program
      - create a git branch
      - solve this equation
      - recommend a good novel
      - send a text message to my sister
      - speed up this SQL query
      - build an Android app
      - remove the noise from this audio file
      - read my calendar for tomorrow
