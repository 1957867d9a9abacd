site_name: wordturn
site_description: Exact, fast word-vector analogies
strict: true
# Each page is a file, so the built site opens from disk too.
use_directory_urls: false
watch: [README.md, src]

nav:
  - Home: index.md
  - Guide:
      - guide/ask.md
      - guide/explore.md
      - guide/fill.md
      - guide/align.md
      - guide/relations.md
      - guide/evaluate.md
      - guide/similarity.md
      - guide/compare.md
      - guide/monitor.md
      - guide/language-models.md
      - guide/vectors.md
      - guide/datasets.md
      - guide/new-words.md
      - upgrading.md
  - Notebooks:
      - notebooks/analogies.ipynb
      - notebooks/layers.ipynb
      - notebooks/fill.ipynb
  - Reference:
      - reference/commands.md
      - reference/flags.md
      - reference/api.md
      - reference/methods.md
      - reference/rules.md
      - reference/results.md
      - reference/asking.md
      - reference/new-words.md
      - reference/align.md
      - reference/vectors.md
      - reference/encoders.md
      - reference/datasets.md
      - reference/tables.md
      - reference/cache.md
  - Findings:
      - findings/paper.md
      - findings/rotation.md
      - findings/language-models.md
      - findings/consensus.md
      - findings/examples.md
  - Internals:
      - internals/architecture.md
      - internals/scan.md
      - internals/store.md
      - internals/performance.md

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false
  icon:
    logo: material/rotate-orbit
  features: [content.code.copy, navigation.footer, navigation.tabs, navigation.tabs.sticky]
  palette:
    - media: "(prefers-color-scheme)"
      toggle: {icon: material/brightness-auto, name: Use the light scheme}
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: {icon: material/brightness-7, name: Use the dark scheme}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: {icon: material/brightness-4, name: Follow the system's scheme}
extra_css: [site.css]
extra_javascript: [site.js]

markdown_extensions:
  - attr_list
  - def_list
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 3

hooks: [scripts/manual.py]

plugins:
  - search:
      # A flag and a name such as wt.evaluate are one word each. Other words end at a hyphen.
      separator: '[\s,:;()=\[\]]+|(?<=(?<![\w-])\w[\w-]*)-|\.(?!\w)'
  - mkdocs-jupyter:
      include: ["*.ipynb"]
      include_source: true
      cache: false
      # MathJax would be fetched from another host, and no notebook needs it.
      custom_mathjax_url: " "
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            extensions: [dataclasses, scripts/manual.py]
            docstring_style: numpy
            docstring_section_style: list
            filters:
              - "!^_"
              # The tasks share these members, which are no part of the interface.
              - "!^(category_of|encoding_advice|from_questions|lexicon|origin|sampled_from|skipped_lines)$"
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_if_no_docstring: true
            show_root_full_path: false
            show_root_heading: true
            show_source: false
            heading_level: 3
            line_length: 80
