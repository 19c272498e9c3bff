name: Driftpatch sum-repositories
description: >-
  Writes one table of how each repository of this workflow run ended.
inputs:
  repositories:
    description: Repositories as `owner/name`, one a line. `#` starts a comment.
  repositories-file:
    description: A file of more, in the same form, from the workspace.
outputs:
  failed:
    description: A JSON list of the repositories that failed or reported nothing.
runs:
  using: node24
  main: ../../dist/actions/sum-repositories.js
