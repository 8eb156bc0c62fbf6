SHELL := bash
# Installs libtorch where it is missing, and sets the cgo flags that link it.
LIBTORCH_FLAGS := eval "$$(scripts/libtorch.sh)"
# CI runs all of go vet afterwards, and go test's part of it would read every dependency again.
GO_TEST := go test -vet=off
BENCH ?= .

.PHONY: build gotch test test-go test-labelstudio bench

# bin/persner, which can train networks.
build:
	$(LIBTORCH_FLAGS) && go build -tags libtorch -o bin/persner ./cmd/persner

# Every test: without cgo, with libtorch, and under the race detector.
test:
	$(MAKE) --jobs 2 gotch test-go
	$(LIBTORCH_FLAGS) && $(GO_TEST) -tags libtorch . ./encoder/... ./cmd/... ./examples/...
	$(GO_TEST) -race -run "Concurrent|BeShared" . ./tokenize

# gotch's C++ takes minutes on one core, so other work goes on beside it.
gotch:
	$(LIBTORCH_FLAGS) && go build -tags libtorch ./encoder/torch

# The tests that need only Go.
test-go:
	CGO_ENABLED=0 $(GO_TEST) ./...
	cd examples/beam && CGO_ENABLED=0 $(GO_TEST) ./...

# A labelling round against a real Label Studio, on loopback. It needs chromium.
test-labelstudio: bench/.venv-labelstudio/installed
	mkdir -p bin && rm -rf bin/labelstudio && CGO_ENABLED=0 go build -o bin/persner-go ./cmd/persner
	bench/.venv-labelstudio/bin/python bench/labelstudio_round.py bin/persner-go "$$PWD/bin/labelstudio"

# Times persner beside its peers. BENCH is a pattern of benchmarks.
bench: bench/.venv-peers/installed bench/.venv-gensim/installed
	$(LIBTORCH_FLAGS) && go test -tags libtorch -run '^$$' -bench '$(BENCH)' -benchtime 1x -timeout 0 ./bench

# gensim, and the NumPy that Label Studio needs, have no build past Python 3.13.
PYTHON := python3
bench/.venv-gensim/installed bench/.venv-labelstudio/installed: PYTHON := PYENV_VERSION=3.13 python3.13

bench/.venv-%/installed: bench/requirements-%.txt
	$(PYTHON) -m venv --clear $(@D)
	$(@D)/bin/pip install --quiet --requirement $<
	touch $@
