PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint

run: .venv/ready
	$(BIN)/python app.py

test: .venv/ready-dev system-packages
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest -n 2 --dist loadfile

lint: .venv/ready-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/ready: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -e .
	touch $@

.venv/ready-dev: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -e ".[dev,render]"
	touch $@ .venv/ready

# The tests need Chromium and Mesa. On Debian they are installed when missing; elsewhere see docs/development.md.
DEBIAN := chromium libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)

.PHONY: system-packages
system-packages:
	@if command -v apt-get >/dev/null && ! dpkg -s $(DEBIAN) >/dev/null 2>&1 && [ -z "$$CHROMIUM" ]; then \
		$(SUDO) apt-get update && $(SUDO) apt-get install -y --no-install-recommends $(DEBIAN); \
	fi
