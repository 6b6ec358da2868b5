# goreleaser release --snapshot --clean   builds the archives in dist/
version: 2
project_name: regress

before:
  hooks:
    - .ci/package

builds:
  - main: ./cmd/regress
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README.md
      - CHANGELOG.md
      - LICENSE
      - docs/*.md
      - docs/guides/*
      - docs/images/*
      - spark/*.py
      - src: .release/**/*
        dst: .

release:
  disable: true # the archives are not published anywhere

changelog:
  disable: true # CHANGELOG.md is kept instead
