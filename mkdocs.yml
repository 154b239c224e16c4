site_name: exactmines
site_description: The exact Minesweeper solver
strict: true
exclude_docs: "*.py*"

nav:
  - Start:
      - index.md
      - Installing: installing.md
  - Analyse:
      - analyse/index.md
      - Solving: analyse/solving.md
      - Probabilities: analyse/probabilities.md
      - The best guess: analyse/guessing.md
      - Reasons: analyse/explaining.md
      - Board files: analyse/formats.md
      - Screenshots: analyse/screenshots.md
      - The analysis page: analyse/page.md
      - Constraint problems: analyse/csp.md
  - Play:
      - play/index.md
      - Playing: play/playing.md
      - Reviewing: play/review.md
      - Generating: play/generating.md
      - The hunt: play/hunt.md
      - The hunt's protocol: play/hunt-protocol.md
  - Teach:
      - teach/index.md
      - Strategies: teach/strategies.md
      - Cross-check: teach/crosscheck.md
      - Agents in any language: teach/agents.md
      - Samples: teach/samples.md
      - Grading: teach/grading.md
      - Grading programs: teach/programs.md
      - CS50: teach/cs50.md
      - UC Irvine: teach/uci.md
      - Claims: teach/claims.md
      - Course platforms: teach/platforms.md
  - Deploy:
      - deploy/index.md
      - Batches: deploy/batch.md
      - The service: deploy/service.md
      - Judge and train a model: deploy/models.md
      - Layouts and hints for a game: deploy/games.md
  - API: api.md
  - Internals:
      - design.md
      - performance.md
      - contributing.md

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false # the site loads nothing from the network
  features: [navigation.tabs, navigation.footer, search.highlight]

extra_css: [style.css]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences:
      relaxed_headers: true # for "console tty"
  - toc:
      permalink: true
      toc_depth: 3

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            extensions: [docs/api_reference.py]
            allow_inspection: false # read the source of a compiled module, and not its binary
            show_root_heading: true
            show_source: false
            show_bases: false
            show_if_no_docstring: true
            separate_signature: true
            show_signature_annotations: true
            members_order: source
            filters: public
