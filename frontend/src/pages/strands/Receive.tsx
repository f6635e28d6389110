import clsx from "clsx";
import { FileUp } from "lucide-react";
import { useState } from "react";
import { useSubmit } from "@/api/actions";
import { body, client, type Schemas } from "@/api/client";
import { finished } from "@/api/useTask";
import { Section } from "@/ui/Card";
import { TaskState } from "@/ui/TaskState";
import { Arrived } from "./Arrived";
import { Replaced } from "./Replaced";

export function Receive() {
  const [fraction, setFraction] = useState(0);
  const [isOver, setOver] = useState(false);
  const [earlier, setEarlier] = useState<Schemas["Backup"] | null>(null);
  const receive = useSubmit(async (chosen: File) => {
    const file = await upload(chosen, setFraction);
    return {
      file,
      name: chosen.name,
      inspection: await finished(client.POST("/api/v1/strands/verify", { body: { file } })),
    };
  });
  const discard = (file: string) => {
    receive.reset();
    // The daemon drops it within the hour anyway.
    client.DELETE("/api/v1/strands/files/{file}", { params: { path: { file } } }).catch(() => {});
  };
  const arrived = receive.data;
  return (
    <Section
      title="Bring one in"
      text="Helix checks its signature and shows what it would change. Nothing is stored until you say so."
    >
      {earlier && <Replaced what="Replaced." earlier={earlier} onUndone={() => setEarlier(null)} />}
      {arrived ? (
        <Arrived
          {...arrived}
          onDone={(backup) => {
            setEarlier(backup);
            discard(arrived.file);
          }}
        />
      ) : (
        <label
          className={clsx(
            "relative flex flex-col items-center gap-2 rounded-lg border border-dashed p-9 text-muted outline-accent hover:bg-hover/60 has-focus-visible:outline-2",
            isOver ? "border-accent bg-accent-wash" : "border-edge",
          )}
        >
          <FileUp className="size-5" />
          Drop a .dna file here, or choose one
          <input
            type="file"
            value=""
            disabled={receive.isPending}
            onDragEnter={() => setOver(true)}
            onDragLeave={() => setOver(false)}
            onDrop={() => setOver(false)}
            onChange={({ target }) => target.files?.[0] && receive.mutate(target.files[0])}
            className="absolute inset-0 size-full cursor-pointer opacity-0"
          />
        </label>
      )}
      <TaskState label="Reading the file" task={{ ...receive, fraction }} />
    </Section>
  );
}

/** In parts, since a strand may be far larger than one request. */
async function upload(chosen: File, onProgress: (fraction: number) => void): Promise<string> {
  const { file, max_part_bytes: partSize = chosen.size } = await body(client.POST("/api/v1/strands/files"));
  for (let offset = 0; offset < chosen.size; offset += partSize) {
    onProgress(offset / chosen.size);
    await client.PUT("/api/v1/strands/files/{file}", {
      params: { path: { file }, query: { offset } },
      headers: { "Content-Type": "application/octet-stream" },
      body: "",
      bodySerializer: () => chosen.slice(offset, offset + partSize),
    });
  }
  return file;
}
