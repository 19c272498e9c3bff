/** Credentials that announce themselves by their prefix. */
export const secretPatterns: RegExp[] = [
  /-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)/g,
  /\b(?:[sr]k_(?:live|test)|whsec|gh[pousr]|github_pat|npm)_\w{20,}/g,
  /\b(?:sk-(?:ant|proj)|xox[abprs])-[\w-]{20,}/g,
  /\bAKIA[0-9A-Z]{16}\b/g,
];
