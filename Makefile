# Every target installs what it needs into .venv. To choose the interpreter: make run PYTHON=/path/to/python3
PYTHON ?= $(shell for python in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$python && break; done)

BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint requirements.lock
FOR_RUNNING := .venv/installed
FOR_DEVELOPING := .venv/installed-dev

.PHONY: help run setup voice demo test test-live lint format bench settings ranker gazetteer words font lock

help:
	@sed -n 's/^\([a-z-]*\):.*## /\1:/p' Makefile | awk -F: '{printf "make %-10s %s\n", $$1, $$2}'

run: $(FOR_RUNNING) ## start the bot or, without a token, a chat in the terminal
	@$(BIN)/qingyu

setup: $(FOR_RUNNING) ## add a token, admit yourself and fetch the model
	@$(BIN)/qingyu setup

voice: $(FOR_RUNNING) ## add what is needed to hear voice notes on this machine
	$(INSTALL) --editable '.[voice]'
	@echo 'Now `make setup` offers to fetch the speech model.'

demo: $(FOR_RUNNING) ## chat offline, on sample data
	@$(BIN)/python -m scripts.demo

test: $(FOR_DEVELOPING) ## run the tests, which use no network
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 8 --dist worksteal

test-live: $(FOR_DEVELOPING) ## talk to a real Ollama and a real Whisper, with very small models
	$(INSTALL) --editable '.[voice,live]'
	$(BIN)/python -m tests.live.whisper
	$(BIN)/python -m tests.live.ollama
	$(BIN)/python -m pytest -m live tests/live -rs

lint: $(FOR_DEVELOPING) ## check format, style, types and layers
	$(BIN)/ruff format --check
	$(BIN)/ruff check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

format: $(FOR_DEVELOPING) ## format the code
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

bench: $(FOR_DEVELOPING) ## measure speed and accuracy
	$(BIN)/python -m benchmarks

settings: $(FOR_RUNNING) ## rewrite the settings page and the example file from the code
	$(BIN)/python -m scripts.settings_page

ranker: $(FOR_RUNNING) ## train the reader's ranker again, after a change to the reader or its words
	$(INSTALL) --editable '.[ranker]'
	$(BIN)/python -m scripts.train_ranker

gazetteer: $(FOR_RUNNING) ## rebuild the bundled list of places
	$(INSTALL) --editable '.[gazetteer]'
	$(BIN)/python -m scripts.build_gazetteer

words: $(FOR_RUNNING) ## rebuild the lists of everyday words; needs Debian's scowl
	$(INSTALL) --editable '.[gazetteer]'
	$(BIN)/python -m scripts.build_everyday_words

font: $(FOR_DEVELOPING) ## rebuild the charts' font; needs Debian's fonts-noto-core and fonts-noto-cjk
	$(BIN)/python -m scripts.build_chart_font

lock: $(BIN)/pip ## pin what pyproject.toml asks for; add UPGRADE=1 for newer versions
	$(INSTALL) uv
	$(BIN)/uv pip compile pyproject.toml --extra dev --extra voice --extra live --extra mcp --universal --python-version 3.11 --no-annotate --quiet \
		--custom-compile-command 'make lock' --output-file requirements.lock $(if $(UPGRADE),--upgrade)

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "Qingyu needs Python 3.11 or later. Name it with PYTHON=/path/to/python3" >&2; exit 1; }
	@$(PYTHON) -m venv .venv || { echo "On Debian or Ubuntu: sudo apt install python3-venv" >&2; exit 1; }

$(FOR_RUNNING): pyproject.toml requirements.lock | $(BIN)/pip
	@echo "Installing Qingyu into .venv. The first time takes a minute or two." >&2
	@$(INSTALL) --editable . </dev/null >&2
	@touch $@

$(FOR_DEVELOPING): pyproject.toml requirements.lock | $(BIN)/pip
	@echo "Installing Qingyu and its development tools into .venv. The first time takes a few minutes." >&2
	@$(INSTALL) --editable '.[dev,mcp]' </dev/null >&2
	@touch $@ $(FOR_RUNNING)
