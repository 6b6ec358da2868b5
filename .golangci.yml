version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - gocritic
    - gocyclo
    - intrange
    - lll
    - misspell
    - modernize
    - nilerr
    - predeclared
    - revive
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        # Closing what was only read cannot lose anything.
        - (*github.com/regress/regress/internal/read/scan.Table).Close
        - (github.com/regress/regress/internal/read/input.Part).Close
    gocritic:
      enabled-checks:
        - ruleguard
      settings:
        ruleguard:
          failOn: all
          rules: ${config-path}/internal/lint/rules.go
    lll:
      line-length: 140
      tab-width: 1
    gocyclo:
      min-complexity: 24
    modernize:
      disable:
        - stringsbuilder # its loops here run a few times
    misspell:
      locale: UK
      mode: restricted
  exclusions:
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/regress/regress
