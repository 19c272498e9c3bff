import type { Config } from "../run/config/schema.ts";
import { InputError } from "../run/errors.ts";
import { suggest } from "../run/suggestion.ts";
import { configuredSource } from "./configured-source.ts";
import { github } from "./github/provider.ts";
import { openai } from "./openai/provider.ts";
import type { Provider } from "./provider.ts";
import { configuredReleases } from "./releases.ts";
import { stripe } from "./stripe/provider.ts";
import { configuredUsage } from "./usage.ts";

export const builtInProviders: readonly Provider[] = [stripe, openai, github];

/** A built-in provider with the config's additions, or one that only the config describes. */
export function providerNamed(name: string, { providers }: Config): Provider {
  const builtIn = builtInProviders.find((provider) => provider.name === name);
  const config = Object.hasOwn(providers, name) ? providers[name] : undefined;
  if (builtIn && !config) return builtIn;
  const api =
    config?.spec === undefined ? builtIn?.api : configuredSource(name, config.spec, config, builtIn?.api);
  if (!config || !api) throw unknown(name, Object.keys(providers));
  if (builtIn) {
    const baseUrls = [...builtIn.usage.baseUrls, ...[config.baseUrl ?? []].flat()];
    return { ...builtIn, api, usage: { ...builtIn.usage, baseUrls } };
  }
  if (config.baseUrl === undefined && config.sdk === undefined) {
    throw new InputError(
      `Nothing says how code calls \`${name}\`, so no usage of it could be found.`,
      `Set \`providers.${name}.baseUrl\`, \`providers.${name}.sdk\` or both.`,
    );
  }
  return {
    name,
    title: name,
    api,
    usage: configuredUsage(name, config),
    releases: configuredReleases(config),
  };
}

function unknown(name: string, configured: string[]): InputError {
  const builtIn = builtInProviders.map((provider) => provider.name);
  const near = suggest(name, [...builtIn, ...configured.filter((other) => other !== name)]);
  return new InputError(
    `\`${name}\` is not a known API.`,
    `${near ? `Did you mean \`${near}\`? ` : ""}The built-in ones are ${builtIn.join(", ")}; any other needs \`providers.${name}.spec\` in the config.`,
  );
}
