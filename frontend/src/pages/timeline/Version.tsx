import { keepPreviousData } from "@tanstack/react-query";
import { Undo2 } from "lucide-react";
import { act, announce, undoVersion } from "@/api/actions";
import { api, body, type Schemas } from "@/api/client";
import { NOT_LIVE } from "@/api/live";
import { useListLimit } from "@/api/usePreview";
import { Changes } from "@/memory/Changes";
import { Button } from "@/ui/Button";
import { Disclosure } from "@/ui/Disclosure";
import { Loaded } from "@/ui/Loaded";
import { Actions } from "./Actions";
import { Summary } from "./Summary";

export function Version({ entry }: { entry: Schemas["LogEntryOut"] }) {
  const { version } = entry;
  const undo = () => act(async () => announce(`Undid version ${version}`, await body(undoVersion(version))));
  return (
    <Disclosure summary={<Summary entry={entry} />}>
      <VersionChanges version={version} />
      <Actions entry={entry}>
        <Button icon={Undo2} onClick={undo}>
          Undo this change
        </Button>
      </Actions>
    </Disclosure>
  );
}

function VersionChanges({ version }: { version: number }) {
  const { limit, showMore } = useListLimit();
  const query = api.useQuery(
    "get",
    "/api/v1/history/{version}/diff",
    { params: { path: { version }, query: { limit } } },
    { ...NOT_LIVE, gcTime: 0, placeholderData: keepPreviousData },
  );
  return (
    <Loaded query={query}>
      {(diff) => <Changes diff={diff} none="Nothing of this version is left to show." onMore={showMore} />}
    </Loaded>
  );
}
