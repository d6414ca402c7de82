# Each target sets up what it needs in .venv, from requirements.lock.
PYTHON ?= python3
BIN := .venv/bin
# The programs in .venv know their path, so a clone that was moved installs them again.
READY := .venv/.ready-$(firstword $(shell pwd | cksum))

.PHONY: site serve verify deploy test test-quick lint bench lock libraries

site: $(READY)
	@$(BIN)/site-gen build

serve verify deploy: $(READY)
	@$(BIN)/site-gen $@

test: $(READY)
	$(BIN)/pytest -n auto --dist worksteal $(ARGS)

test-quick: $(READY)
	$(BIN)/pytest -n auto -m "not slow" $(ARGS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(READY)
	$(BIN)/python bench/compare.py $(ARGS)

lock: $(READY)
	$(BIN)/uv pip compile -q pyproject.toml --all-extras --group dev --universal \
		--python-version 3.11 --no-header --no-annotate -o requirements.lock $(ARGS)

libraries:
	cd site_gen/render/libraries && npm ci && node bundle.js && rm -r node_modules

$(READY): requirements.lock pyproject.toml
	test -x $(BIN)/uv || { $(PYTHON) -m venv .venv && \
		$(BIN)/python -m pip install -q --disable-pip-version-check -c requirements.lock uv; }
	$(BIN)/uv pip install -q --python $(BIN)/python --compile-bytecode -r requirements.lock -e . \
		$(if $(wildcard $@),,--reinstall)
	$(BIN)/python -m compileall -q site_gen
	@rm -f .venv/.ready-* && touch $@
