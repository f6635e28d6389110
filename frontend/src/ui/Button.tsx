import clsx from "clsx";
import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

const LOOKS = {
  primary: "bg-accent text-on-accent enabled:hover:brightness-110",
  plain: "border border-edge bg-raised shadow-xs hover:bg-hover",
  quiet: "text-soft enabled:hover:bg-chosen enabled:hover:text-ink",
  danger: "bg-bad text-surface enabled:hover:brightness-110",
};

type Props = ComponentProps<"button"> & { look?: keyof typeof LOOKS; icon?: LucideIcon; busy?: boolean };

export function buttonClass(look: keyof typeof LOOKS = "plain") {
  return clsx(
    "inline-flex h-7 shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-md font-medium outline-offset-1 disabled:opacity-50",
    LOOKS[look],
  );
}

export function Button({ look, icon: Icon, busy, disabled, className, children, ...rest }: Props) {
  return (
    <button
      type="button"
      disabled={disabled || busy}
      className={clsx(buttonClass(look), children ? "px-2.5" : "w-7", className)}
      {...rest}
    >
      {busy ? <LoaderCircle className="size-3.5 animate-spin" /> : Icon && <Icon className="size-3.5" />}
      {children}
    </button>
  );
}

export function IconButton({ label, hotkey, ...rest }: Props & { label: string; hotkey?: string }) {
  return <Button look="quiet" aria-label={label} title={hotkey ? `${label} (${hotkey})` : label} {...rest} />;
}
