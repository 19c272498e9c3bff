import type { Config } from "../run/config/schema.ts";
import { InputError } from "../run/errors.ts";
import { suggest } from "../run/suggestion.ts";
import type { Provider } from "./provider.ts";
import { stripe } from "./stripe/provider.ts";

export const builtInProviders: readonly Provider[] = [stripe];

export function providerNamed(name: string, config: Config): Provider {
  const builtIn = builtInProviders.find((provider) => provider.name === name);
  if (builtIn) return builtIn;
  const known = [
    ...new Set([...builtInProviders.map((provider) => provider.name), ...Object.keys(config.providers)]),
  ];
  const near = suggest(
    name,
    known.filter((other) => other !== name),
  );
  throw new InputError(
    `\`${name}\` is not a known API.`,
    `${near ? `Did you mean \`${near}\`? ` : ""}The built-in ones are ${builtInProviders.map((provider) => provider.name).join(", ")}; any other needs \`providers.${name}.spec\` in the config.`,
  );
}
