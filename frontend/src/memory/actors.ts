export const OWNER = "user";

/** `member` names a member of a team, or someone whose memories came by sync or in a file. */
export function actorName(actor: string, member = ""): string {
  if (actor === OWNER) return member || "you";
  return member ? `${member}'s ${actor}` : actor;
}

/** A revision that a sync or a merge brought is its sender's, whoever ran the merge. */
export function authorOf({ actor, member, sender }: { actor: string; member: string; sender: string }): string {
  return sender ? `from ${sender}` : `by ${actorName(actor, member)}`;
}
