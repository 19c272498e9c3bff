name: Driftpatch plan-repositories
description: >-
  Splits a list of repositories into shards that fit the Actions matrix, and diffs each provider's spec
  once, into the cache that all of them read.
inputs:
  repositories:
    description: Repositories as `owner/name`, one a line. `#` starts a comment.
  repositories-file:
    description: A file of more, in the same form, from the workspace.
  providers:
    description: The providers to diff ahead, separated by commas. Each is built in or in this checkout's config.
    default: stripe
outputs:
  shards:
    description: A JSON list of `name` and `repositories`, which is itself a list as JSON text.
runs:
  using: node24
  main: ../../dist/actions/plan-repositories.js
