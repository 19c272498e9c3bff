import { info } from "@actions/core";

/** Logs one line that the runner cannot take for a command, whoever wrote the text. */
export function say(message: string): void {
  info(
    message
      .replace(/[\p{Cc}\u2028\u2029]+/gu, " ")
      .replace(/^\s*(?=::)/, "> ")
      .replace(/##(?=\[)/g, "## "),
  );
}
