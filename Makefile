PYTHON ?= python3
BIN := .venv/bin
export GLOSSLINK_SHARED ?= ../shared
MWSA := $(GLOSSLINK_SHARED)/mwsa/train

.PHONY: demo test lint install-check model

demo: .venv/installed
	$(BIN)/glosslink link examples/harbour.csv examples/pocket.ttl

test: .venv/installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Installs from a built wheel, then from a git URL, and runs each outside the checkout.
install-check:
	set -e; away=$$(mktemp -d); trap 'rm -rf "$$away"' EXIT; cd "$$away"; \
	$(PYTHON) -m venv env; env/bin/pip wheel -q --no-deps "$(CURDIR)"; \
	for source in glosslink-*.whl "git+file://$(CURDIR)"; do \
		env/bin/pip install -q "$$source"; \
		env/bin/glosslink link "$(CURDIR)/examples/harbour.csv" "$(CURDIR)/examples/pocket.ttl" | grep -c exact; \
		env/bin/pip uninstall -qy glosslink; \
	done

model: .venv/installed-dev
	$(BIN)/glosslink train $(MWSA) -o src/glosslink/models/standard
	$(BIN)/glosslink train $(MWSA) -o src/glosslink/models/best --config best

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install -q -e '.[best,dask,train,dev]'
	touch $@
