PYTHON ?= python3
BIN := .venv/bin
export GLOSSLINK_SHARED ?= ../shared

.PHONY: demo test lint site reference install-check sources model vectors scorers

demo: .venv/installed
	$(BIN)/glosslink link examples/harbour.csv examples/pocket.ttl

test: .venv/installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# A broken link or anchor is an error.
site: .venv/installed-dev
	$(BIN)/zensical build --clean --strict

reference: .venv/installed-dev
	set -e; for page in commands features python settings; do \
		$(BIN)/glosslink reference $$page > docs/reference/$$page.md; \
	done

# Installs from a built wheel, then from a git URL, then with the extra `best` alone, and runs each
# outside the checkout.
install-check:
	set -e; away=$$(mktemp -d); trap 'rm -rf "$$away"' EXIT; cd "$$away"; \
	$(PYTHON) -m venv env; env/bin/pip wheel -q --no-deps "$(CURDIR)"; \
	check() { \
		env/bin/pip install -q "$$1"; \
		XDG_CACHE_HOME="$$away" HF_HOME="$${HF_HOME:-$$HOME/.cache/huggingface}" env/bin/glosslink link \
			"$(CURDIR)/examples/harbour.csv" "$(CURDIR)/examples/pocket.ttl" --model $$2 | grep -c exact; \
		env/bin/pip uninstall -qy glosslink; \
	}; \
	wheel=$$(echo glosslink-*.whl); \
	check "$$wheel" standard; check "git+file://$(CURDIR)" standard; check "$$wheel[best]" best

# Stops at any source that is not the one that the shipped files were made from.
sources: .venv/installed-dev
	$(BIN)/python $(GLOSSLINK_SHARED)/whole/make.py build/dictionaries
	cd $(GLOSSLINK_SHARED) && shasum --quiet -c "$(CURDIR)/recipes/labels.sha256"
	cd build/dictionaries && shasum --quiet -c "$(CURDIR)/recipes/dictionaries.sha256"

model: vectors
	$(MAKE) scorers

vectors: sources
	$(BIN)/python recipes/english.py build/dictionaries src/glosslink/features/meaning/english

scorers: sources
	$(BIN)/python recipes/labelled.py $(GLOSSLINK_SHARED) build/dictionaries
	$(BIN)/python recipes/terms.py $(GLOSSLINK_SHARED) build/dictionaries
	$(BIN)/python recipes/bilingual.py $(GLOSSLINK_SHARED) build/dictionaries

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install -q -e '.[best,dask,judge,train,dev]'
	touch $@
