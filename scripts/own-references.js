/**
 * A workflow's text with each `uses` of Driftpatch naming this exact release of `repository`. A reusable
 * workflow cannot name its own repository's actions by path: `./` is the caller's.
 */
export function withOwnReferences(workflow, repository, tag) {
  return workflow.replace(/(?<=uses: )driftpatch\/driftpatch(\/[^@\s]*)?@\S+/g, `${repository}$1@${tag}`);
}
