version: "2"
linters:
  default: standard
  enable: [errorlint, lll, misspell, revive, unconvert, unparam]
  settings:
    lll: { line-length: 120, tab-width: 4 }
  exclusions:
    presets: [std-error-handling]
    rules:
      - { path: _test\.go, linters: [lll] } # a fixture is easier to read on one line
formatters:
  enable: [gofmt]
