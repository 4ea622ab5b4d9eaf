# The manual as a site: `zensical serve`, or `zensical build --strict`.
site_name: catan-diplo-env
use_directory_urls: false # so that the built site also opens from a folder
exclude_docs: |
  *.py
  __pycache__/

theme:
  font: false # or readers' browsers would fetch fonts from Google
  features: [content.code.copy, navigation.tabs, navigation.sections]

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - admonition
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 3

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [., baselines, train]
          options:
            docstring_style: google
            heading_level: 3
            members_order: source
            filters: ["!^_"]
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            separate_signature: true

nav:
  - Home: index.md
  - Tutorial: tutorial.md
  - How-to:
      - how-to/own-loop.md
      - how-to/stable-baselines3.md
      - how-to/torchrl.md
      - how-to/training.md
      - how-to/extending-the-trainer.md
      - how-to/populations.md
      - how-to/datasets.md
      - how-to/cluster.md
      - how-to/viewing.md
      - how-to/writing-agents.md
      - how-to/own-benchmark.md
      - how-to/adding-a-game.md
  - Reference:
      - Games:
          - reference/catan.md
          - reference/persuasion.md
          - reference/diplomacy.md
          - reference/skirmish.md
          - reference/realm.md
          - reference/realm-minds.md
          - reference/realm-scenarios.md
      - Agents:
          - reference/agents.md
          - reference/social.md
          - reference/characters.md
          - reference/planner.md
          - reference/search.md
          - reference/caeneus.md
          - reference/diplomacy-search.md
      - The package:
          - reference/interfaces.md
          - reference/arena.md
          - reference/learning.md
          - reference/api.md
          - reference/architecture.md
          - reference/glossary.md
  - Results:
      - results/benchmark.md
      - results/social-benchmark.md
      - results/characters-study.md
      - results/performance.md
      - results/persuasion-study.md
      - results/statecraft-study.md
      - results/stance-study.md
      - results/dett-study.md
      - results/almansur-study.md
