import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { List, Undo2 } from "lucide-react";
import { useState } from "react";
import { body, client, type Schemas } from "@/api/client";
import { NOT_LIVE } from "@/api/live";
import { useListLimit } from "@/api/usePreview";
import { Changes } from "@/memory/Changes";
import { Button } from "@/ui/Button";
import { Rows } from "@/ui/Card";
import { Disclosure } from "@/ui/Disclosure";
import { count } from "@/ui/format";
import { Loaded } from "@/ui/Loaded";
import { NextPage } from "@/ui/NextPage";
import { Actions } from "./Actions";
import { Summary } from "./Summary";
import { UndoImportDialog } from "./UndoImportDialog";
import { useHistory } from "./useHistory";
import { Version } from "./Version";

type Props = { entry: Schemas["LogEntryOut"]; first: number };

/** An import as one entry, with Helix's rulings on what it brought. */
export function Import({ entry, first }: Props) {
  const [isUndoing, setUndoing] = useState(false);
  const [showsVersions, setShowsVersions] = useState(false);
  return (
    <Disclosure summary={<Summary entry={entry} title="Import" />}>
      <ImportChanges entry={entry} first={first} />
      <Actions entry={entry}>
        <Button icon={Undo2} onClick={() => setUndoing(true)}>
          Undo this import
        </Button>
      </Actions>
      {entry.versions > 1 && (
        <Button look="quiet" icon={List} aria-expanded={showsVersions} onClick={() => setShowsVersions(!showsVersions)}>
          {showsVersions ? "Hide" : "Show"} its {count(entry.versions, "version")}
        </Button>
      )}
      {showsVersions && <ImportVersions first={first} />}
      {isUndoing && <UndoImportDialog first={first} onClose={() => setUndoing(false)} />}
    </Disclosure>
  );
}

function ImportChanges({ entry, first }: Props) {
  const { limit, showMore } = useListLimit();
  const params = { path: { version: first }, query: { limit } };
  const query = useQuery({
    // It grows while the import runs, and is too costly to ask for on any other change.
    queryKey: ["import", params, entry.version],
    queryFn: () => body(client.GET("/api/v1/history/imports/{version}/diff", { params })),
    placeholderData: keepPreviousData,
    gcTime: 0,
    ...NOT_LIVE,
  });
  return (
    <Loaded query={query}>
      {(diff) => <Changes diff={diff} none="Nothing of this import is left to show." onMore={showMore} />}
    </Loaded>
  );
}

function ImportVersions({ first }: { first: number }) {
  const { query, entries } = useHistory({ part_of: first });
  return (
    <Loaded query={query}>
      {() => (
        <>
          <Rows>
            {entries.map((entry) => (
              <Version key={entry.version} entry={entry} />
            ))}
          </Rows>
          <NextPage query={query} label="Show its older versions" />
        </>
      )}
    </Loaded>
  );
}
