export PATH := $(CURDIR)/.tools/env/bin:$(PATH)

.PHONY: build test lint

build:
	CGO_ENABLED=0 go build -trimpath -o tf-inventory .

test:
	scripts/test $(TESTFLAGS)

lint:
	scripts/install-tools
	@unformatted=$$(git ls-files '*.go' | xargs gofmt -l); [ -z "$$unformatted" ] || { echo "run gofmt on: $$unformatted"; exit 1; }
	go vet ./...
	golangci-lint run ./...
	shellcheck .ci/run $$(grep -l '^#!/usr/bin/env bash' scripts/*)
