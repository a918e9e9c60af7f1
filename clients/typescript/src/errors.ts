/** Any failed call. */
export class SupportMemoryError extends Error {}

/** No answer came: the connection failed or timed out. A write may still have been applied. */
export class Unreachable extends SupportMemoryError {
  override name = "Unreachable";
}

export interface Fault {
  field: string;
  message: string;
}

/** The service refused the call, or failed at it. */
export class ApiError extends SupportMemoryError {
  override name = "ApiError";
  readonly status: number;
  readonly detail: string;
  readonly errors: Fault[];
  readonly requestId: string | null;
  /** In seconds. */
  readonly retryAfter: number | null;

  constructor(response: Response, problem: { detail?: string; errors?: Fault[] }) {
    const detail =
      problem.detail ?? "The answer is not support-memory's. Check the URL and any proxy.";
    super(`${response.status}: ${detail}`);
    this.status = response.status;
    this.detail = detail;
    this.errors = problem.errors ?? [];
    this.requestId = response.headers.get("x-request-id");
    this.retryAfter = Number(response.headers.get("retry-after")) || null;
  }
}
