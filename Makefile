PYTHON ?= python3
SHARED ?= ../shared
DATA ?= $(firstword $(wildcard $(SHARED)/data) stilo-data)
EVERY ?= 1
MUTATIONS ?= 50000
PARTS ?=
STEPS ?= pulse barring voices harmony cadences key spelling enharmonics modality
KILLS ?= 200
export UNPACKED ?= build/unpacked
BIN := .venv/bin
CORPUS := $(DATA)/corpus/manifest.csv
WIDE := $(if $(wildcard $(DATA)/packs),$(UNPACKED),$(DATA))/wide/manifest.csv

.PHONY: demo test lint examples oldest docs model accuracy recognition claims analysis weights pins search bench readers musescore fuzz kills

demo: .venv/.core
	$(BIN)/stilo classify examples

test: .venv/.dev
	STILO_SHARED=$(SHARED) $(BIN)/pytest

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

examples: .venv/.dev
	STILO_SHARED=$(SHARED) $(BIN)/pytest -m manual --tb=short

# The tests again, on the oldest release of each library that pyproject.toml allows.
oldest: | $(BIN)/python
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python build/oldest
	$(BIN)/uv pip install --quiet --python build/oldest --resolution lowest-direct --editable ".[all]"
	$(BIN)/uv pip freeze --quiet --python build/oldest --exclude-editable > build/oldest.txt
	$(BIN)/uv pip install --quiet --python build/oldest --constraint build/oldest.txt --editable ".[test]"
	STILO_SHARED=$(SHARED) build/oldest/bin/pytest

docs: .venv/.docs
	$(BIN)/python -m mkdocs build --strict --quiet

model: .venv/.model $(WIDE)
	$(BIN)/python -m tools.build_model $(WIDE)

accuracy: .venv/.model $(WIDE) $(CORPUS)
	$(BIN)/python -m tools.measure_model $(DATA) $(WIDE) $(ANSWERS)

recognition: .venv/.lab $(WIDE)
	$(BIN)/python -m tools.measure_recognition $(DATA) $(WIDE)

claims: .venv/.model $(WIDE)
	$(BIN)/python -m tools.measure_claims $(WIDE) $(PARTS)

analysis: .venv/.model $(UNPACKED)
	$(BIN)/python -m tools.measure_analysis $(UNPACKED) $(DATA) $(PARTS)

weights: .venv/.model $(UNPACKED)
	for step in $(STEPS); do $(BIN)/python -m tools.fit_analysis $$step $(UNPACKED) $(DATA) || exit; done

pins: .venv/.dev
	$(BIN)/python -m tests.descriptors.pins

search: .venv/.lab $(CORPUS)
	$(BIN)/python -m tools.measure_search $(DATA)

bench: .venv/.bench $(CORPUS)
	$(BIN)/python -m tools.benchmark $(DATA) $(PARTS)

readers: .venv/.bench $(CORPUS)
	$(BIN)/python -m tools.compare_readers $(CORPUS) $(EVERY)

musescore: .venv/.core $(UNPACKED)
	$(BIN)/python -m tools.check_musescore $(UNPACKED)
	$(BIN)/python -m tools.benchmark $(DATA) musescore

fuzz: .venv/.core
	$(BIN)/python -m tools.fuzz $(MUTATIONS) examples $(DATA)/formats $(wildcard $(UNPACKED)/formats)

kills: .venv/.core $(CORPUS)
	$(BIN)/python -m tools.kill_runs $(KILLS) examples $(DATA)/corpus/chant

$(UNPACKED):
	$(SHARED)/unpack $@

$(UNPACKED)/wide/manifest.csv: | $(UNPACKED) ;

$(DATA)/wide/manifest.csv: | .venv/.lab
	$(BIN)/stilo corpus fetch wide -o $(DATA)

$(CORPUS): | .venv/.lab
	$(BIN)/stilo corpus fetch -o $(DATA)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.core: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.lab .venv/.model .venv/.docs .venv/.bench .venv/.dev: .venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@ .venv/.core
