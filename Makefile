export PATH := $(CURDIR)/.tools/env/bin:$(PATH)

VERSION ?= $(shell git describe --tags --match 'v[0-9]*' 2>/dev/null || echo 0.0.0+$$(git rev-parse --short HEAD))
FUZZTIME ?= 30s

.PHONY: build test test-servers lint fuzz bench dist

build:
	CGO_ENABLED=0 go build -trimpath -ldflags '-s -w' -o tf-inventory .

test:
	scripts/test $(TESTFLAGS)

test-servers:
	scripts/test-servers $(TESTFLAGS)

lint:
	scripts/install-tools
	@unformatted=$$(git ls-files '*.go' | xargs gofmt -l); [ -z "$$unformatted" ] || { echo "run gofmt on: $$unformatted"; exit 1; }
	go vet -tags servers ./...
	golangci-lint run ./...
	shellcheck .ci/run scripts/*
	ruff check --no-cache $$(git ls-files '*.py')
	mypy --cache-dir /dev/null internal/plugin/tf-inventory.py

fuzz:
	scripts/fuzz $(FUZZTIME)

# PEER is the path of adammck/terraform-inventory's binary, to measure it too.
# RELEASE is the absolute path of an earlier tf-inventory, to compare --list and the cost of routes with.
# ONLY names some of the comparisons, such as pull,ansible,wait,vars.
bench: build
	scripts/install-tools
	go run ./internal/dev/bench -peer '$(PEER)' -release '$(RELEASE)' -only '$(ONLY)'
	case ',$(ONLY),' in ,,|*,wait,*) go test ./internal/wait -run '^$$' -bench Fleet -benchtime 1x -timeout 30m;; esac
	case ',$(ONLY),' in ,,|*,vars,*) go test ./internal/ansible -run '^$$' -bench LargeGroupVars;; esac
	case ',$(ONLY),' in ,,|*,adopt,*) go test ./internal/adopt -run '^$$' -bench .;; esac
	case ',$(ONLY),' in ,,|*,bastions,*) go test ./internal/cli -run '^$$' -bench BastionInEachModule;; esac
	case ',$(ONLY),' in ,,|*,growth,*) go test ./internal/cli -run '^$$' -bench Growth;; esac

# PLATFORMS, such as linux/amd64, narrows the build. DOWNLOAD_URL is where the Homebrew formula finds the archives.
dist:
	scripts/install-tools
	go run ./internal/dev/dist -version '$(VERSION)' -platforms '$(PLATFORMS)' -download-url '$(DOWNLOAD_URL)'
