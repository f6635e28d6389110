import { toast } from "sonner";
import { act, offerUndo } from "@/api/actions";
import { body, client, type Schemas } from "@/api/client";
import { finished } from "@/api/useTask";
import { count } from "@/ui/format";

type Folder = Schemas["DocumentFolder"];

export function startFollowing(path: string, scope: string) {
  return client.POST("/api/v1/documents/follow", { body: { path, scope } });
}

export function announceFollowing(name: string, { passages }: Schemas["PassageCount"]): void {
  toast(`Following ${name}, with ${count(passages, "passage")}`);
}

export function follow(folder: Folder, path: string) {
  return act(async () => announceFollowing(path, await followed(folder, path)));
}

export function stopFollowing(folder: Folder, path: string) {
  return act(async () => {
    const file = { scope: folder.scope, root: folder.root, path };
    const { passages } = await body(client.POST("/api/v1/documents/stop", { body: file }));
    offerUndo(`Stopped following ${path}, and archived ${count(passages, "passage")}`, () => followed(folder, path));
  });
}

function followed({ root, scope }: Folder, path: string) {
  return finished<Schemas["PassageCount"]>(startFollowing(`${root}/${path}`, scope));
}
