import { unversionedReleases } from "../releases.ts";

export const openaiReleases = unversionedReleases({
  npm: "openai",
  pypi: "openai",
  rubygems: "openai",
  composer: "openai-php/client",
  go: "github.com/openai/openai-go",
  maven: "com.openai:openai-java",
});
