version: "2"
run:
  timeout: 15m
  build-tags: [servers]
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - funlen
    - lll
    - misspell
    - nolintlint
    - unconvert
    - usestdlibvars
  settings:
    funlen:
      lines: 50
      statements: 35
    lll:
      line-length: 120
      tab-width: 4
  exclusions:
    rules:
      # A test is often one long table of cases.
      - path: _test\.go
        linters: [funlen]
    presets:
      - std-error-handling
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
