# Called by repositories.yml alone. A matrix holds 256 jobs, so each shard needs a workflow of its own.
name: Driftpatch shard

on:
  workflow_call:
    inputs:
      repositories:
        description: A JSON list.
        type: string
        required: true
      to:
        description: "The target: an API version, `next` or `latest`."
        type: string
      upgrade:
        description: Move the SDK, the pins and the code together. When false, each config decides.
        type: boolean
        default: false
      dry-run:
        description: Write the summaries, and nothing to GitHub.
        type: boolean
        default: false
      app-client-id:
        description: Publish as this GitHub App, with a token for one repository at a time.
        type: string
      max-parallel:
        description: How many repositories are worked on at once.
        type: number
        default: 10
      runs-on:
        description: The runner's label.
        type: string
        default: ubuntu-latest
    secrets:
      read-token:
        description: Checks out private repositories. It should be able to read, and no more.
        required: false
      app-private-key:
        description: The App's private key.
        required: false
      token:
        description: A personal token to publish with instead.
        required: false
      anthropic-api-key:
        description: Lets the model take what rules cannot do.
        required: false
      npm-token:
        description: "`NPM_TOKEN`, for a private registry."
        required: false
      spec-token:
        description: "`DRIFTPATCH_SPEC_TOKEN`, for a spec behind a login."
        required: false

permissions: {}

jobs:
  repository:
    name: ${{ matrix.repository }}
    strategy:
      fail-fast: false
      max-parallel: ${{ inputs.max-parallel }}
      matrix:
        repository: ${{ fromJSON(inputs.repositories) }}
    permissions:
      contents: write # driftpatch.yml asks for these, though it writes with the other token.
      pull-requests: write # As above.
      issues: write # As above.
    uses: driftpatch/driftpatch/.github/workflows/driftpatch.yml@v1
    with:
      repository: ${{ matrix.repository }}
      to: ${{ inputs.to }}
      upgrade: ${{ inputs.upgrade }}
      dry-run: ${{ inputs.dry-run }}
      app-client-id: ${{ inputs.app-client-id }}
      runs-on: ${{ inputs.runs-on }}
    secrets:
      read-token: ${{ secrets.read-token }}
      app-private-key: ${{ secrets.app-private-key }}
      token: ${{ secrets.token }}
      anthropic-api-key: ${{ secrets.anthropic-api-key }}
      npm-token: ${{ secrets.npm-token }}
      spec-token: ${{ secrets.spec-token }}
