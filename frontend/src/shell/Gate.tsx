import { KeyRound, Lock, PlugZap } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { ApiError } from "@/api/errors";
import { useStatus } from "@/api/status";
import { Copyable } from "@/ui/Copyable";
import { Empty } from "@/ui/Empty";
import { Sentence, Verbatim } from "@/ui/Sentence";
import { Logo } from "./Logo";

const SIGNED_OUT = {
  icon: KeyRound,
  title: "You are signed out",
  text: "There is no password. Run this in a terminal, and it opens a link that signs this browser in.",
  command: "helix",
};
const LOCKED = {
  icon: Lock,
  title: "Helix is locked",
  text: "Give Helix its passphrase in a terminal. This page carries on by itself.",
  command: "helix unlock",
};
const LOST_PASSPHRASE = "Lost the passphrase? `helix recover` opens the store with your recovery code.";

/** Shows the dashboard once the daemon has answered its owner, and otherwise says what to do. */
export function Gate({ children }: { children: ReactNode }) {
  const status = useStatus();
  // A retry clears the error of a query that has no data, which would make the screen blink.
  const lastError = useRef<ApiError | null>(null);
  const { isPending, error: failure } = status;
  if (!isPending) lastError.current = failure ? ApiError.of(failure) : null;
  const error = lastError.current;
  const known = error && { unauthenticated: SIGNED_OUT, locked: LOCKED }[error.code];
  if (status.data && !known) return children;
  if (!error) return null;
  const remedy = error.code === "unreachable" ? "helix" : "helix doctor";
  const { command, ...screen } = known ?? { icon: PlugZap, title: error.message, text: error.hint, command: remedy };
  return (
    <main className="flex h-dvh flex-col p-6">
      <h1>
        <Logo />
      </h1>
      <Verbatim value>
        <Empty {...screen}>
          <div className="w-64 space-y-4">
            <Copyable text={command} label="Copy the command" />
            {known === LOCKED && (
              <p className="text-muted text-xs leading-5">
                <Sentence text={LOST_PASSPHRASE} />
              </p>
            )}
          </div>
        </Empty>
      </Verbatim>
    </main>
  );
}
