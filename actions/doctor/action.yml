name: Driftpatch doctor
description: >-
  Checks the config, the grammars, `git apply` and the model's settings before anything costly runs.
inputs:
  quick:
    description: >-
      `false` also tries each provider's source, the sandbox and the model key, and writes a job summary.
    default: "true"
  anthropic-api-key:
    description: Only its presence is checked.
  path:
    description: The checkout, from the workspace.
    default: .
  config:
    description: The config file, from `path`. By default `.github/driftpatch.yml`, if there is one.
runs:
  using: node24
  main: ../../dist/actions/doctor.js
