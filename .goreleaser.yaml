# Makes the release archives in dist/. `go run ./cmd/pack` then makes the other packages from them.
version: 2
project_name: bosun

before:
  hooks:
    - mkdir -p completions
    - sh -c 'for shell in bash zsh fish powershell; do go run -trimpath ./cmd/bosun completion $shell >completions/bosun.$shell || exit; done'
    - mv completions/bosun.zsh completions/_bosun
    - mv completions/bosun.powershell completions/bosun.ps1

env:
  - CGO_ENABLED=0

builds:
  - main: ./cmd/bosun
    targets: [linux_amd64, linux_arm64, linux_arm_7, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X bosun/internal/cli.release={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - name_template: "bosun_{{ .Version }}_{{ .Os }}_{{ .Arch }}{{ with .Arm }}v{{ . }}{{ end }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - docs
      - completions
      - packaging/bosun.service

checksum:
  name_template: checksums.txt

snapshot:
  version_template: '{{ envOrDefault "VERSION" "0.0.0-dev" }}'

# The project has no public home to publish to.
release:
  disable: true
changelog:
  disable: true
