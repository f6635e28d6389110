import { keepPreviousData } from "@tanstack/react-query";
import { FilePlus, FileText, SearchX } from "lucide-react";
import { api } from "@/api/client";
import { POLLED } from "@/api/live";
import { ScopePicker } from "@/memory/scopes";
import { Column, Page, Toolbar } from "@/shell/Page";
import { Button } from "@/ui/Button";
import { Empty } from "@/ui/Empty";
import { count } from "@/ui/format";
import { Loaded } from "@/ui/Loaded";
import { SearchBox } from "@/ui/SearchBox";
import { useDialog } from "@/ui/useDialog";
import { useUrlState } from "@/ui/useUrlState";
import { Folder } from "./Folder";
import { FollowDialog } from "./FollowDialog";

export default function DocumentsPage() {
  const [{ scope, q }, change] = useUrlState("scope", "q");
  const options = { ...POLLED, placeholderData: keepPreviousData };
  const query = api.useQuery("get", "/api/v1/documents", { params: { query: { scope } } }, options);
  const { dialog, show, close } = useDialog();
  const matches = ({ path }: { path: string }) => path.toLowerCase().includes(q.trim().toLowerCase());
  const folders = (query.data ?? [])
    .map((folder) => ({ ...folder, files: folder.files.filter(matches), skipped: folder.skipped.filter(matches) }))
    .filter(({ files, skipped }) => files.length || skipped.length);
  const files = folders.reduce((sum, folder) => sum + folder.files.length, 0);
  const follow = (
    <Button icon={FilePlus} onClick={() => show(<FollowDialog scope={scope} onClose={close} />)}>
      Follow a file
    </Button>
  );
  return (
    <Page title="Documents" note={files ? count(files, "file") : ""} actions={follow}>
      <Toolbar>
        <SearchBox label="Filter by path" value={q} onChange={(q) => change({ q })} />
        <ScopePicker isFilter none="Every scope" value={scope} onChange={(scope) => change({ scope })} />
      </Toolbar>
      <Loaded query={query}>
        {() =>
          folders.length ? (
            <Column>
              {folders.map((folder) => (
                <Folder key={folder.scope + folder.root} folder={folder} />
              ))}
            </Column>
          ) : q ? (
            <Empty icon={SearchX} title="No path matches" text="To search what files say, use Memories." />
          ) : (
            <Empty
              icon={FileText}
              title="No file is followed"
              text="Follow a repository, a folder or a file. Agents can then search its passages, which change with it."
            />
          )
        }
      </Loaded>
      {dialog}
    </Page>
  );
}
