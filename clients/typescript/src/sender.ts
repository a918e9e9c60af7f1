import { ApiError, Unreachable } from "./errors.js";
import type { paths } from "./schema.js";

export interface Options {
  key: string;
  /** For each attempt. 10 seconds by default. */
  timeoutMs?: number;
  /** For calls that wait on a model or on a whole history. 150 seconds by default. */
  slowTimeoutMs?: number;
  /** 2 by default. */
  retries?: number;
  fetch?: typeof fetch;
}

export type Id = string | number;

type Json<T> = { content: { "application/json": T } };
type Body<Operation> = Operation extends { requestBody: Json<infer T> } ? T : never;
type Answer<Operation> = Operation extends { responses: infer Responses }
  ? Responses[keyof Responses] extends Json<infer T>
    ? T
    : never
  : never;

interface Call<T> {
  /** The values of the path's parameters, in order. */
  ids?: Id[];
  query?: string;
  body?: T;
  /** False if arriving twice differs, in effect or answer, from arriving once. */
  repeatable?: boolean;
  slow?: boolean;
}

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 30_000;
const UNAVAILABLE = [502, 503, 504];

/** Sends a call that the schema knows, with a time-out and the retries that are safe. */
export class Sender {
  readonly #url: string;
  readonly #options: Options;

  constructor(url: string, options: Options) {
    if (!/^https?:\/\//.test(url)) {
      throw new TypeError("The URL must start with http:// or https://.");
    }
    if (!options.key?.trim()) {
      throw new TypeError("The key is empty. `support-memory keys create` makes one.");
    }
    this.#url = url.replace(/\/+$/, "");
    this.#options = options;
  }

  protected async send<P extends keyof paths, M extends keyof paths[P] & string>(
    method: M,
    path: P,
    call: Call<Body<paths[P][M]>> = {},
  ): Promise<Answer<paths[P][M]>> {
    const { key, timeoutMs = 10_000, slowTimeoutMs = 150_000, retries = 2 } = this.#options;
    const url = this.#url + fillPath(path, call.ids ?? []) + (call.query ?? "");
    const request = {
      method: method.toUpperCase(),
      headers: { Authorization: `Bearer ${key.trim()}`, "Content-Type": "application/json" },
      body: JSON.stringify(call.body),
    };
    for (let attempt = 0; ; attempt++) {
      try {
        return await this.#exchange(url, request, call.slow ? slowTimeoutMs : timeoutMs);
      } catch (error) {
        const pause = pauseAfter(error, attempt, call.repeatable ?? true);
        if (attempt >= retries || pause === null) throw error;
        await new Promise((resume) => setTimeout(resume, pause));
      }
    }
  }

  async #exchange(url: string, request: RequestInit, timeoutMs: number) {
    const transport = this.#options.fetch ?? fetch;
    const signal = AbortSignal.timeout(timeoutMs);
    let response: Response;
    let text: string;
    try {
      // Following a redirect would turn a POST into a GET.
      response = await transport(url, { ...request, signal, redirect: "manual" });
      text = await response.text();
    } catch (cause) {
      const why = signal.aborted ? `within ${timeoutMs} ms` : "(the connection failed)";
      throw new Unreachable(`No answer from ${this.#url} ${why}.`, { cause });
    }
    const type = response.headers.get("content-type") ?? "";
    if (response.ok && type.startsWith("application/json")) return JSON.parse(text);
    const isProblem = type.startsWith("application/problem+json");
    throw new ApiError(response, isProblem ? JSON.parse(text) : {});
  }
}

function fillPath(template: string, ids: Id[]): string {
  let next = 0;
  return template.replace(/{\w+}/g, () => {
    const id = String(ids[next++] ?? "");
    // URLs drop a segment of dots: deleting the fact `..` would erase its customer.
    if (!/[^ .]/.test(id)) throw new TypeError("An id needs more than spaces and dots.");
    return encodeURIComponent(id);
  });
}

/** The milliseconds to wait before the next attempt, or null if there must be none. */
function pauseAfter(error: unknown, attempt: number, repeatable: boolean): number | null {
  const backoff = Math.min(FIRST_PAUSE_MS * 2 ** attempt, LONGEST_PAUSE_MS);
  const pause = backoff * (0.5 + Math.random() / 2);
  if (error instanceof ApiError) {
    const safe = error.status === 429 || (repeatable && UNAVAILABLE.includes(error.status));
    const asked = (error.retryAfter ?? 0) * 1000;
    return safe && asked <= LONGEST_PAUSE_MS ? Math.max(pause, asked) : null;
  }
  // A time-out is the caller's bound, and a retry would multiply it.
  const dropped = error instanceof Unreachable && (error.cause as Error).name !== "TimeoutError";
  return repeatable && dropped ? pause : null;
}
