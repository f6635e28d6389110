export { Helix, type HelixOptions } from "./client.js";
export { HelixError } from "./errors.js";
export type * from "./replies.js";
