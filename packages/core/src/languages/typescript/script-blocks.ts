const COMPONENT = /\.(vue|svelte|astro)$/i;
const SCRIPT = /<!--[\s\S]*?-->|(<script\b(?:"[^"]*"|'[^']*'|[^'">])*>)([\s\S]*?)<\/script\s*>/gi;
const FRONT_MATTER = /^(\uFEFF?\s*---[^\S\n]*\n)([\s\S]*?)\n---/;

/** For a Vue, Svelte or Astro file: its scripts in place, and spaces for the markup. */
export function scriptBlocks(file: string, text: string): string {
  if (!COMPONENT.test(file)) return text;
  const frontMatter = /\.astro$/i.test(file) ? FRONT_MATTER.exec(text) : null;
  let code = "";
  for (const match of [...(frontMatter ? [frontMatter] : []), ...text.matchAll(SCRIPT)]) {
    const [, opening, body] = match;
    if (opening === undefined || body === undefined || match.index < code.length) continue;
    code += blank(text.slice(code.length, match.index + opening.length)) + body;
  }
  return code + blank(text.slice(code.length));
}

function blank(markup: string): string {
  return markup.replace(/[^\r\n]+/g, (line) => " ".repeat(line.length));
}
