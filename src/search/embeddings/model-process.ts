import { type ChildProcess, fork } from "node:child_process";
import { createRequire } from "node:module";
import type { Recipe } from "./recipe.ts";
import type { RuntimeKind } from "./runtime.ts";

export interface ModelSetup {
  folder: string;
  pooling: Recipe["pooling"];
  runtime: RuntimeKind;
}

export type ModelReply = { vector: Float32Array } | { error: string };

interface Running {
  child: ChildProcess;
  /** Replies come in the order of the texts. */
  awaited: ((reply: ModelReply) => void)[];
}

/**
 * The model in a process of its own, started on demand. ONNX Runtime blocks the thread that calls it, and its binding
 * crashes when two threads of one process load it. An idle process does not keep the program alive.
 */
export class ModelProcess {
  #running: Running | undefined;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly setup: ModelSetup,
    private readonly maxIdleMs?: number,
  ) {}

  embed(text: string): Promise<Float32Array> {
    clearTimeout(this.#idleTimer);
    this.#running ??= this.#start();
    const { child, awaited } = this.#running;
    child.ref();
    child.channel?.ref();
    return new Promise((resolve, reject) => {
      awaited.push((reply) => ("vector" in reply ? resolve(reply.vector) : reject(new Error(reply.error))));
      child.send(text);
    });
  }

  stop(): void {
    this.#running?.child.kill("SIGKILL");
    this.#running = undefined;
  }

  #start(): Running {
    const entry = createRequire(import.meta.url).resolve("#dist/model.thread.cjs");
    const child = fork(entry, [JSON.stringify(this.setup)], {
      execArgv: [],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "ignore", "ipc"],
    });
    const running: Running = { child, awaited: [] };
    const fail = (error: string): void => {
      if (this.#running === running) this.stop();
      for (const answer of running.awaited.splice(0)) answer({ error });
    };
    child.on("error", ({ message }) => fail(message));
    child.on("exit", (code, signal) => fail(`its process ended with ${signal ?? `code ${code}`}`));
    child.on("message", (reply: ModelReply) => {
      running.awaited.shift()?.(reply);
      if (running.awaited.length === 0) this.#rest(child);
    });
    return running;
  }

  #rest(child: ChildProcess): void {
    child.unref();
    child.channel?.unref();
    if (this.maxIdleMs) this.#idleTimer = setTimeout(() => this.stop(), this.maxIdleMs).unref();
  }
}
