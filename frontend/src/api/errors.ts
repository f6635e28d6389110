/** The daemon's `{code, message, hint}`, and failures that never reached it, in the same shape. */
export class ApiError extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly hint = "",
  ) {
    super(message);
  }

  static async from(response: Response): Promise<ApiError> {
    const problem = (await response.json().catch(() => null))?.error;
    if (problem) return new ApiError(problem.code, problem.message, problem.hint);
    return new ApiError("failed", `Helix answered with status ${response.status}.`, "Run `helix doctor`.");
  }

  static unreachable(): ApiError {
    return new ApiError("unreachable", "Helix is not answering.", "Run `helix` in a terminal to start it.");
  }

  static of(error: unknown): ApiError {
    if (error instanceof ApiError) return error;
    return new ApiError("failed", "The dashboard hit an error.", "Reload the page.");
  }
}
