site_name: A Dictionary of Machine Learning
site_description: The terms of a first course in machine learning, with demos that check their claims.
copyright: Written by a language model.
use_directory_urls: false

theme:
  name: material

plugins:
  - site-gen:
      featured: gd

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true

nav:
  - Home: index.md
  - Manual:
      - manual.md
      - tutorial.md
      - How-to guides:
          - how-to/notebooks.md
          - how-to/helper-code.md
          - how-to/look.md
          - how-to/translate.md
          - how-to/deploy.md
          - how-to/latex.md
          - how-to/review.md
      - Reference:
          - reference/entries.md
          - reference/prose.md
          - reference/claims.md
          - reference/citations.md
          - reference/latex.md
          - reference/demos.md
          - reference/notebooks.md
          - reference/sliders.md
          - reference/sandbox.md
          - reference/packages.md
          - reference/downloads.md
          - reference/commands.md
          - reference/configuration.md
          - reference/addresses.md
          - reference/search.md
          - reference/pdf.md
          - reference/templates.md
          - reference/limits.md
      - speed.md
      - architecture.md
