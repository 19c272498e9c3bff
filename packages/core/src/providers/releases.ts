import type { Context } from "../run/context.ts";
import type { Ecosystem, LockedSdk } from "../run/record/site.ts";

export type Releases = {
  /** The SDK's package in each ecosystem. Go's is the module path without `/vN`; Maven's is `group:artifact`. */
  packages: Partial<Record<Ecosystem, string>>;
  /** The API version that a release describes, and whether a client with no pin sends it. */
  describe(
    sdk: LockedSdk,
    context: Context,
  ): Promise<{ version: string; sentByDefault: boolean } | undefined>;
  /** The newest release that describes exactly this API version. */
  releaseFor(ecosystem: Ecosystem, version: string, context: Context): Promise<string | undefined>;
};
