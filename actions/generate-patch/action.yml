name: Driftpatch generate-patch
description: >-
  Writes the fixes: by rules first, then with the model if there is a key. Leaves the checkout as it is.
  Sets up the sandbox on GitHub's Ubuntu runners.
inputs:
  anthropic-api-key:
    description: Lets the model take what rules cannot do. Tasks and repairs need it.
  install:
    description: >-
      `false` runs nothing of the repository's from here on: no install, lockfile refresh or checks.
    default: "true"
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
  main: ../../dist/actions/generate-patch.js
