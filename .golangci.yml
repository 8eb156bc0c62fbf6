version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - gocritic
    - nilerr
    - revive
    - testifylint
    - unconvert
    - unparam
    - usetesting
  exclusions:
    rules:
      # ZWNJ is part of how Persian words are spelt.
      - linters: [staticcheck]
        text: "ST1018: .* U\\+200C,"
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - persner
