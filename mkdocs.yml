# The manual, which Zensical builds: make site
site_name: glosslink
site_description: Link the senses of two dictionaries
site_dir: build/site
use_directory_urls: false

theme:
  font: false  # nothing loads from elsewhere
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight]

extra_css: [tables.css]

validation:
  links: { not_found: warn, anchors: warn }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            extensions: [unpack_typeddict]
            filters: ["!^_", "!^(as_filed|corpus|of|only|part|configured|checked|once|posed|nameable|trained)$"]  # internal
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_docstring_parameters: false
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false

nav:
  - index.md
  - tutorial.md
  - How to:
      - how-to/install.md
      - how-to/prepare.md
      - how-to/link.md
      - how-to/check.md
      - how-to/best.md
      - how-to/meaning.md
      - how-to/judge.md
      - how-to/colleagues.md
      - how-to/export.md
      - how-to/editions.md
      - how-to/merge.md
      - how-to/enrich.md
      - how-to/concepts.md
      - how-to/train.md
      - how-to/python.md
      - how-to/scale.md
      - how-to/serve.md
      - how-to/naisc.md
      - how-to/extend.md
  - Reference:
      - glossary.md
      - reference/linking.md
      - reference/dictionaries.md
      - reference/terminologies.md
      - reference/links.md
      - reference/enriching.md
      - reference/review.md
      - reference/service.md
      - reference/commands.md
      - reference/settings.md
      - reference/features.md
      - reference/python.md
  - How it works:
      - how-it-works/pipeline.md
      - how-it-works/models.md
      - figures.md
  - Research:
      - research/systems.md
      - research/neural.md
      - research/matchers.md
      - research/graphs.md
      - research/comparison.md
