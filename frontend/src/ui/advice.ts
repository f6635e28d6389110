import table from "./advice.json";

/** Encloses the name of a place. No message holds one, so no text of a user's can make a link. */
export const PLACE_MARK = "\0";

// Each row is a pattern and its replacement, in which `[Page › Tab]` is a link. They apply in order.
const REWORDINGS = table.map(
  ([pattern = "", advice = ""]) => [new RegExp(pattern, "g"), advice.replace(/[[\]]/g, PLACE_MARK)] as const,
);

/** The daemon words its advice for the terminal. This names the dashboard's own way instead, where there is one. */
export function forTheBrowser(message: string): string {
  return REWORDINGS.reduce((text, [pattern, advice]) => text.replace(pattern, advice), message);
}

export function pathOf(place: string): string {
  const [page = "", tab] = place.toLowerCase().replace("get started", "start").split(" › ");
  return `/${encodeURIComponent(page)}${tab ? `?tab=${tab}` : ""}`;
}
