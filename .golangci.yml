version: "2"
run:
  tests: true
  build-tags: [packages]
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - gocritic
    - misspell
    - modernize
    - nilerr
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        # Printing to a terminal, and closing what was only read, have no useful failure.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        - (io.ReadCloser).Close
    staticcheck:
      # Error texts are whole sentences that a person or a model reads.
      checks: ["all", "-ST1005"]
  exclusions:
    rules:
      # The JSON module has this option, and staticcheck does not know it.
      - linters: [staticcheck]
        text: unknown `embed` tag option
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
