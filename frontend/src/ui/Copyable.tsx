import { Copy } from "lucide-react";
import { toast } from "sonner";
import { IconButton } from "./Button";

export function CopyButton({ text, label, className }: { text: string; label: string; className?: string }) {
  const copy = () =>
    navigator.clipboard.writeText(text).then(
      () => toast("Copied"),
      () => toast.error("The browser did not allow copying"),
    );
  return <IconButton label={label} icon={Copy} onClick={copy} className={className} />;
}

export function Copyable({ text, label }: { text: string; label: string }) {
  return (
    <div className="relative">
      <pre className="code-block pr-11 text-left">
        <code>{text}</code>
      </pre>
      <CopyButton text={text} label={label} className="absolute top-2 right-2" />
    </div>
  );
}
