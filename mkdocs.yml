site_name: Stilo
use_directory_urls: false # So that site/ can be read from the disk.
theme:
  name: mkdocs
  highlightjs: false # It would come from another site.
  navigation_depth: 3
hooks: [tools/references.py]
validation:
  omitted_files: warn
  anchors: warn
nav:
  - Install: index.md
  - Tasks: [sort.md, understand.md, train.md, features.md, claims.md, josquin.md, plugins.md, studies.md, python.md]
  - Reference: [data.md, formats.md, commands.md, feature-list.md]
  - Methods and figures: [model.md, analysis.md, speed.md]
  - contributing.md
