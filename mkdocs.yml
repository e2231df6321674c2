# `make docs` builds the manual as a site. docs/site.py adds the pages from outside docs/, and the menu.
site_name: Stoic
hooks: [docs/site.py]
exclude_docs: |
  /site.py
  __pycache__/
not_in_nav: source/
strict: true
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.footer, search.highlight]
  palette:
    - { media: "(prefers-color-scheme: light)", scheme: default, primary: black }
    - { media: "(prefers-color-scheme: dark)", scheme: slate, primary: black }

markdown_extensions:
  - pymdownx.superfences
  - toc:
      permalink: true
      # The anchors that a repository's own viewer makes, so that one link serves both.
      slugify: !!python/object/apply:pymdownx.slugs.slugify { kwds: { case: lower } }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            filters: ["!^_"]
            inherited_members: true
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_if_no_docstring: true
            show_labels: false
            show_overloads: false
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
            signature_crossrefs: true
