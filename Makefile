PYTHON ?= python3
VENV ?= .venv
# For the earlier releases of Spark, which do not all run on today's Python and Java.
OLD_PYTHON ?= python3.11
OLD_JAVA ?= $(firstword $(wildcard /usr/lib/jvm/java-17-*))
BIN := $(VENV)/bin
PACKED := build/environment
UV_PIP := VIRTUAL_ENV=build/lowest build/lowest/bin/uv pip

.PHONY: setup demo test lint environment test-cluster test-manual test-long test-encoder test-lowest \
	test-oldest test-versions test-wheels benchmark

setup: $(VENV)/.installed

$(VENV)/.installed: setup.cfg
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	$(call install_pipeline,$(VENV))
	touch $@

# spaCy's English pipeline is not on PyPI. It comes from conda-forge if micromamba is here, and
# otherwise from spaCy's own downloader.
define install_pipeline
	@$(1)/bin/python -c 'import en_core_web_sm' 2>/dev/null || \
	if command -v micromamba >/dev/null; then \
		scratch=$$(mktemp -d) && \
		micromamba create --quiet --yes --no-deps --prefix $$scratch/env \
			--channel conda-forge 'spacy-model-en_core_web_sm=3.8' && \
		find $$scratch/env -maxdepth 4 -name 'en_core_web_sm*' -prune \
			-exec cp -RL {} $$(echo $(1)/lib/python3*/site-packages) ';' && \
		rm -rf $$scratch; \
	else $(1)/bin/python -m spacy download en_core_web_sm; fi
endef

define use_core
	echo "import site; site.addsitedir('$$(echo $(abspath $(VENV))/lib/python3*/site-packages)')" \
		> $$(echo $(1)/lib/python3*/site-packages)/core.pth
endef

demo: setup
	rm -rf build/demo
	$(BIN)/wsd bootstrap --config conf/demo.yaml --corpus sample/corpus --carry date genre \
		--store build/demo

test: setup
	$(BIN)/python -m pytest

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# The package with all that it needs, for spark-submit's --archives. Spark brings its own jars.
environment:
	rm -rf $(PACKED) build/lib
	$(PYTHON) -m venv $(PACKED)
	$(PACKED)/bin/python -m pip install --quiet .
	$(call install_pipeline,$(PACKED))
	tar -C $(PACKED) --exclude 'pyspark/jars' -cf - . | gzip -1 > $(PACKED).tar.gz

build/seaweedfs:
	micromamba create --quiet --yes --prefix $(abspath $@) --channel conda-forge seaweedfs

# A standalone master with two workers, an S3 server, SIGKILL at each commit and a full disk.
test-cluster: setup environment build/seaweedfs
	$(BIN)/python -m pytest -m cluster

# Long random sequences of nightly runs, against a plain model of the store.
test-long: setup
	$(BIN)/python -m pytest -m long

# Every command and example of the README and the docs.
test-manual: setup
	$(BIN)/python -m pytest -m manual

# PyTorch gets an environment of its own on top of the core's, so the core is tested without it.
build/encoder/.installed: $(VENV)/.installed
	$(PYTHON) -m venv build/encoder
	build/encoder/bin/python -m pip install --quiet torch transformers
	$(call use_core,build/encoder)
	touch $@

test-encoder: build/encoder/.installed
	build/encoder/bin/python -m pytest tests/encoder

# An earlier Spark. pip takes the newest patch of that release.
build/spark-%/.installed: setup.cfg
	$(OLD_PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --editable '.[dev]' 'pyspark==$*.*'
	$(call install_pipeline,$(@D))
	touch $@

# The main job. `make test` runs it on the newest Spark.
test-oldest: build/spark-3.5/.installed
	JAVA_HOME=$(OLD_JAVA) build/spark-3.5/bin/python -m pytest \
		tests/api/test_jobs.py tests/system/test_installation.py

# The whole suite on one release, as in `make test-spark-4.0`, and on each.
test-spark-%: build/spark-%/.installed
	JAVA_HOME=$(OLD_JAVA) build/spark-$*/bin/python -m pytest

test-versions: test-spark-3.5 test-spark-4.0 test-spark-4.1 test-spark-4.2 test

.PRECIOUS: build/spark-%/.installed

# Every dependency has a wheel for each platform and Python.
test-wheels: setup
	$(BIN)/python tests/wheels.py

# The lowest version that setup.cfg allows of each dependency, with the newest test tools.
build/lowest/.installed: setup.cfg
	rm -rf build/lowest
	$(OLD_PYTHON) -m venv build/lowest
	build/lowest/bin/python -m pip install --quiet uv
	$(UV_PIP) install --quiet --resolution lowest-direct --editable .
	$(UV_PIP) freeze --exclude-editable > build/lowest/versions.txt
	$(UV_PIP) install --quiet --constraint build/lowest/versions.txt --editable '.[dev]'
	$(call install_pipeline,build/lowest)
	touch $@

test-lowest: build/lowest/.installed
	JAVA_HOME=$(OLD_JAVA) build/lowest/bin/python -m pytest

# Release 0.1.0, to time commands against.
build/released/.installed:
	$(PYTHON) -m venv $(@D)
	git archive --output $(@D)/source.tar.gz 0cbf351
	$(@D)/bin/python -m pip install --quiet $(@D)/source.tar.gz
	touch $@

# Give the data's folder as DATA=...; docs/benchmarks.md says what it holds.
benchmark: setup build/released/.installed
	$(BIN)/python -m benchmarks.speed $(DATA)
