import type { Sdk } from "../usage.ts";

/** `Completions.New` in Go is `completions.create`, and the streaming forms are the same operations. */
function methodNames(path: string[]): string[] {
  const method = (path.at(-1) ?? "")
    .replace(/_?(streaming|streamed|AutoPaging)$/i, "")
    .replace(/^(New|acreate|parse|stream|stream_raw)$/, "create")
    .replace(/^Get$/, "retrieve");
  const resource = path.slice(0, -1).filter((name, at) => !(name === "beta" && path[at + 1] === "chat"));
  return [method, ...(/^delete$/i.test(method) ? ["del"] : [])].map((name) => [...resource, name].join("."));
}

export const python: Sdk = {
  root: /^openai(?!\w)/,
  filler: ["types", "resources", "with_raw_response", "with_streaming_response", "with_options"],
  clients: ["OpenAI", "AsyncOpenAI", "AzureOpenAI", "AsyncAzureOpenAI", "Client", "AsyncClient"],
  static: true,
  methodNames,
};

export const ruby: Sdk = { root: /^OpenAI(?!\w)/, filler: ["Models"], clients: ["Client"], methodNames };

export const php: Sdk = {
  root: /^OpenAI(?!\w)/,
  filler: ["Contracts", "Laravel", "Facades"],
  clients: ["client", "Client", "ClientContract", "OpenAI"],
  // This client has no `completions` between `chat()` and its methods.
  methodNames: (path) =>
    methodNames(path.flatMap((name) => (name === "chat" ? [name, "completions"] : name))),
};

export const go: Sdk = {
  root: /^github\.com\/openai\/openai-go(?:\/v\d+)?(?![\w-])/,
  clients: ["NewClient", "Client"],
  methodNames,
};

export const java: Sdk = {
  root: /^com\.openai(?!\w)/,
  filler: ["client", "okhttp", "models", "async", "withRawResponse"],
  clients: [
    "OpenAIClient",
    "OpenAIClientAsync",
    "OpenAIOkHttpClient",
    "OpenAIOkHttpClient.fromEnv",
    "OpenAIOkHttpClientAsync",
  ],
  methodNames,
};
