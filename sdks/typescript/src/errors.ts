/** A refusal or failure. `hint` says what to do about it, and `code` is stable enough to branch on. */
export class HelixError extends Error {
  override name = "HelixError";

  constructor(
    message: string,
    readonly hint: string,
    readonly code: string,
  ) {
    super(`${message} ${hint}`.trim());
  }
}
