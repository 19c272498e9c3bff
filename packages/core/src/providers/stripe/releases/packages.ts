import type { Ecosystem } from "../../../run/record/site.ts";

type StripePackage = {
  name: string;
  /** From this release on, a client with no pin sends the SDK's own version and not the account's. */
  sendsVersionFrom: string;
  /** The files that have held the API version's constant, in the package or in its repository. */
  versionFiles: string[];
};

export const stripePackages: Record<Ecosystem, StripePackage> = {
  npm: {
    name: "stripe",
    sendsVersionFrom: "12.0.0",
    versionFiles: ["cjs/apiVersion.js", "src/apiVersion.ts", "types/lib.d.ts"],
  },
  pypi: {
    name: "stripe",
    sendsVersionFrom: "6.0.0",
    versionFiles: ["stripe/_api_version.py", "stripe/api_version.py"],
  },
  rubygems: { name: "stripe", sendsVersionFrom: "9.0.0", versionFiles: ["lib/stripe/api_version.rb"] },
  composer: {
    name: "stripe/stripe-php",
    sendsVersionFrom: "11.0.0",
    versionFiles: ["lib/Util/ApiVersion.php"],
  },
  go: {
    name: "github.com/stripe/stripe-go",
    sendsVersionFrom: "0.0.0",
    versionFiles: ["api_version.go", "stripe.go"],
  },
  maven: {
    name: "com.stripe:stripe-java",
    sendsVersionFrom: "9.0.0",
    versionFiles: ["com/stripe/ApiVersion.java", "com/stripe/Stripe.java"],
  },
};

const VERSION_CONSTANT = /(?:CURRENT|api_?version)(?: +string)? *= *["'](\d{4}-\d\d-\d\d[^"']*)["']/i;

/** The API version that a release declares, given a way to read its files. */
export async function declaredVersion(
  ecosystem: Ecosystem,
  read: (wanted: (path: string) => boolean) => Promise<Map<string, string>>,
): Promise<string | undefined> {
  const { versionFiles } = stripePackages[ecosystem];
  const files = await read((path) => versionFiles.includes(path));
  return versionFiles.map((path) => VERSION_CONSTANT.exec(files.get(path) ?? "")?.[1]).find(Boolean);
}
