site_name: A Dictionary of Machine Learning
site_description: Terms around the linear classifier, each with a demo that checks what it says.
copyright: The entries were written by a language model, and are checked by their demos.
use_directory_urls: false

theme:
  name: material

plugins:
  - site-gen:
      featured: linclass

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true

nav:
  - Home: index.md
  - Manual:
      - tutorial.md
      - entry-format.md
      - demo-format.md
      - commands.md
      - publishing.md
      - import-latex.md
      - limits.md
      - speed.md
      - architecture.md
