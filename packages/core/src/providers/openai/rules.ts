import type { Rule } from "../../api/changes/rule.ts";

export const openaiRules: Rule[] = [];
