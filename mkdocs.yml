site_name: A Dictionary of Machine Learning
site_description: Terms around the linear classifier, with demos that check their claims.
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
      - tutorial.md
      - entry-format.md
      - demo-format.md
      - review.md
      - commands.md
      - publishing.md
      - import-latex.md
      - languages.md
      - limits.md
      - speed.md
      - architecture.md
