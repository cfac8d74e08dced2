// What a converter worker needs of the thread or process that it runs in.
import type { ConvertedDocument } from "../core/document.ts";
import { DogearError, type Failure } from "../core/errors.ts";
import type { PythonFile, ScriptFile } from "./api/declarations.ts";
import type { ConvertInput } from "./input.ts";

export const HEAP_MB = 512;
/** A thread that fills its heap may end the whole program. This is twice what the worst page that it is given needs. */
export const THREAD_HEAP_MB = 1024;
/** Each collection of the young heap copies the current page's tree, so it is large enough to make them rare. */
export const YOUNG_HEAP_MB = 48;

/** A worker converts an input to a document, unless it is asked for the declarations of a source file. */
export type WorkerInput = ConvertInput & { wantsDeclarations?: true };
export type WorkerOutput = ConvertedDocument | ScriptFile | PythonFile;
export type Reply = { output: WorkerOutput } | { failure: Failure };

export interface HostEvents {
  /** Replies come in the order of the inputs. */
  onReply(reply: Reply): void;
  /** The thread or process is gone. It may be said more than once. */
  onDeath(cause: DogearError): void;
}

/** A host never keeps the program alive by itself. */
export interface Host {
  send(input: WorkerInput): void;
  stop(): Promise<void>;
}

export type StartHost = (heapMb: number, events: HostEvents) => Host;

export function outOfMemory(heapMb: number): DogearError {
  return new DogearError("too_large", `Converting it took more than ${heapMb} MB of memory, which is the limit.`);
}

export function converterFailed(cause: string): DogearError {
  return new DogearError("internal", `The converter failed: ${cause}`);
}
