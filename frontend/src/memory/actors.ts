export const OWNER = "user";

/** Only a team's strand has members, and there the owner of a change may be any of them. */
export function actorName(actor: string, member = ""): string {
  if (actor === OWNER) return member || "you";
  return member ? `${member}'s ${actor}` : actor;
}
