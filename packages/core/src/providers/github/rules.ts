import type { Rule } from "../../api/changes/rule.ts";

export const githubRules: Rule[] = [];
