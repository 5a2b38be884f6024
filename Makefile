export PATH := $(CURDIR)/.tools/env/bin:$(PATH)

VERSION ?= $(shell git describe --tags --match 'v[0-9]*' 2>/dev/null || echo 0.0.0+$$(git rev-parse --short HEAD))
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
FUZZTIME ?= 30s

.PHONY: build test lint fuzz bench dist

build:
	CGO_ENABLED=0 go build -trimpath -o tf-inventory .

test:
	scripts/test $(TESTFLAGS)

lint:
	scripts/install-tools
	@unformatted=$$(git ls-files '*.go' | xargs gofmt -l); [ -z "$$unformatted" ] || { echo "run gofmt on: $$unformatted"; exit 1; }
	go vet ./...
	golangci-lint run ./...
	shellcheck .ci/run scripts/*

fuzz:
	scripts/fuzz $(FUZZTIME)

# PEER is the path of adammck/terraform-inventory's binary, to measure it too.
bench: build
	scripts/install-tools
	go run ./internal/dev/bench -peer '$(PEER)'

dist:
	go run ./internal/dev/dist -version '$(VERSION)' -platforms '$(PLATFORMS)'
