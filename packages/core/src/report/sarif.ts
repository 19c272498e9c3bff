import type { Result, Run } from "../run/record/run.ts";
import type { Site } from "../run/record/site.ts";

/** Code scanning refuses a run with more results. */
const MAX_RESULTS = 25_000;
/** And a rule with a longer description. */
const MAX_DESCRIPTION_CHARS = 1024;

const LEVELS = ["error", "warning", "note"] as const;

/** A site as a line of an editor's problem list. */
export type SiteRemark = { result: Result; site: Site; level: (typeof LEVELS)[number]; message: string };

/** Every site that needs attention in the unpatched code, the most urgent first. */
export function siteRemarks(run: Run): SiteRemark[] {
  const remarks = run.results.flatMap((result) =>
    result.sites
      .filter((site) => site.gate !== "not-needed")
      .map((site) => ({ result, site, level: levelOf(site), message: messageOf(result, site) })),
  );
  return remarks.sort((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level));
}

function levelOf(site: Site): SiteRemark["level"] {
  if (site.brokenToday) return "error";
  return site.verdict === "held" || site.origin === "test" ? "note" : "warning";
}

function messageOf({ change, title }: Result, site: Site): string {
  const sentences = [
    site.brokenToday && "Broken today.",
    change?.description ?? title,
    site.certainty === "uncertain" && "This may be a look-alike.",
    site.verdict === "patched" ? "Driftpatch's patch rewrites it." : site.reason,
  ];
  return sentences.filter(Boolean).join(" ");
}

function helpOf({ change }: Result): string {
  return change?.replacement
    ? `Its replacement is ${change.replacement}.`
    : "No replacement is known: see the API's changelog.";
}

/** SARIF 2.1.0 for code scanning. `prefix` is the repository's folder inside the git work tree. */
export function sarifOf(run: Run, prefix = ""): object {
  const remarks = siteRemarks(run).slice(0, MAX_RESULTS);
  const results = [...new Set(remarks.map((remark) => remark.result))];
  const ruleId = ({ group, change, id }: Result): string => `${group}/${change?.id ?? id}`;
  const rules = results.map((result) => ({
    id: ruleId(result),
    shortDescription: { text: (result.change?.subject ?? result.title).slice(0, MAX_DESCRIPTION_CHARS) },
    fullDescription: { text: (result.change?.description ?? result.title).slice(0, MAX_DESCRIPTION_CHARS) },
    help: { text: helpOf(result) },
    helpUri: result.change?.link?.startsWith("https://") ? result.change.link : undefined,
  }));
  const found = remarks.map(({ result, site, level, message }) => {
    const uri = (prefix + site.file).split("/").map(encodeURIComponent).join("/");
    const region = {
      startLine: site.line,
      startColumn: site.column,
      endLine: site.line,
      endColumn: site.column + site.end - site.start,
    };
    // Brackets would make a link, and braces a placeholder.
    const text = message.replace(/[[\]\\]/g, "\\$&").replace(/[{}]/g, "$&$&");
    return {
      ruleId: ruleId(result),
      level,
      message: { text },
      locations: [{ physicalLocation: { artifactLocation: { uri }, region } }],
    };
  });
  const executionSuccessful = run.results.every((result) => result.outcome?.outcome !== "errored");
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "Driftpatch", rules } },
        columnKind: "utf16CodeUnits",
        invocations: [{ executionSuccessful }],
        results: found,
      },
    ],
  };
}
