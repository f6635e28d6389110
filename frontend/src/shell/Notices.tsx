import { useOutage, useStatus } from "@/api/status";
import { percent } from "@/ui/format";
import { Progress } from "@/ui/Progress";
import { Sentence, Verbatim } from "@/ui/Sentence";

const OUT_OF_TOUCH = "Helix is not answering, so this may be out of date. Run `helix` if it does not come back.";

export function Notices({ isConnected }: { isConnected: boolean }) {
  const { notices = [], download } = useStatus().data ?? {};
  const outage = useOutage();
  const usual = isConnected ? notices.join(" ") : OUT_OF_TOUCH;
  const text = outage ? `${outage.message} ${outage.hint}` : usual;
  if (!text) return null;
  return (
    <div role="status" className="flex items-center gap-3 border-b bg-warn-wash px-4 py-1.5 text-warn text-xs">
      <p className="flex-1">
        <Verbatim value={!!outage}>
          <Sentence text={text} />
        </Verbatim>
      </p>
      {isConnected && download != null && (
        <>
          <div className="w-24">
            <Progress label="Model download" fraction={download} />
          </div>
          {percent(download)}
        </>
      )}
    </div>
  );
}
