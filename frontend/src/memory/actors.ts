export const OWNER = "user";

export function actorName(actor: string): string {
  return actor === OWNER ? "you" : actor;
}
