export type ExecOptions = {
  cwd: string;
  /** The child's whole environment: nothing is inherited. */
  env: Record<string, string>;
  input?: string;
  timeoutMs?: number;
  /** Per stream. Output past it ends the process. */
  maxOutputBytes?: number;
};

export type ExecResult = {
  ended: "exited" | "not-found" | "timed-out" | "too-much-output" | "killed";
  /** 0 only when the process exited by itself with 0. */
  exitCode: number;
  stdout: string;
  stderr: string;
};

/** Runs a program with no shell. Never throws for a failing process. */
export type Exec = (command: string, args: readonly string[], options: ExecOptions) => Promise<ExecResult>;

export const exec: Exec = async (command, args, options) => {
  // Loaded on first use: most commands start no process.
  const { execa } = await import("execa");
  const result = await execa(command, args, {
    cwd: options.cwd,
    env: options.env,
    extendEnv: false,
    reject: false,
    stripFinalNewline: false,
    timeout: options.timeoutMs,
    maxBuffer: options.maxOutputBytes,
    ...(options.input === undefined ? { stdin: "ignore" } : { input: options.input }),
  });
  const output = { stdout: result.stdout ?? "", stderr: result.stderr ?? "" };
  if (result.code === "ENOENT") return { ended: "not-found", exitCode: 127, ...output };
  if (result.timedOut) return { ended: "timed-out", exitCode: 124, ...output };
  if (result.isMaxBuffer) return { ended: "too-much-output", exitCode: 1, ...output };
  if (result.exitCode === undefined) return { ended: "killed", exitCode: 1, ...output };
  return { ended: "exited", exitCode: result.exitCode, ...output };
};
