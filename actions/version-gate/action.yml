name: Driftpatch version-gate
description: >-
  Finds the code that each change touches, and allows or holds each site by the API version that it runs
  against. Runs none of the repository's code.
inputs:
  path:
    description: The checkout, from the workspace.
    default: .
  config:
    description: The config file, from `path`. By default `.github/driftpatch.yml`, if there is one.
  run-dir:
    description: The run directory. By default a folder in the runner's temporary space.
  artifact:
    description: The `artifact` output of an earlier job, to go on from.
  upload:
    description: Upload the run directory as an artifact.
    default: "false"
outputs:
  run-dir:
    description: >-
      The run directory, with `report.json`, `summary.md` and, once a fix is kept, `changes.patch`.
  artifact:
    description: With `upload`, the artifact's name.
  commit:
    description: The commit that the run is for. Later jobs check it out.
runs:
  using: node24
  main: ../../dist/actions/version-gate.js
