import { Plus } from "lucide-react";
import { useTeam } from "@/api/status";
import { useOverlay } from "@/shell/overlays";
import { Column, Page } from "@/shell/Page";
import { Button } from "@/ui/Button";
import { Section } from "@/ui/Card";
import { Connections } from "../agents/Connections";
import { Capture } from "../settings/Capture";
import { Learn } from "./Learn";
import { TryQuestion } from "./TryQuestion";

export default function StartPage() {
  const open = useOverlay();
  const team = useTeam();
  return (
    <Page
      title="Get started"
      actions={
        <Button look="primary" icon={Plus} onClick={() => open("composer")}>
          New memory
        </Button>
      }
    >
      <Column>
        <div className="pt-2">
          <h2 className="font-semibold text-2xl tracking-tight">
            One memory for all your {team ? "team's agents" : "agents"}
          </h2>
          <p className="mt-1.5 text-[14px] text-muted">
            Tell one agent something, and the others know it too.{" "}
            {team ? "Every member can read and change what is stored here." : "It stays on this machine, encrypted."}
          </p>
        </div>
        <Section title="1. Connect your agents" text="One click adds Helix to an agent's config, after a backup.">
          <Connections />
        </Section>
        <Capture title="Let it learn from their work?" />
        <Section
          title="2. Teach it what you already know"
          text="A repository, a Markdown file, or earlier conversations. You see a preview before anything is stored."
        >
          <Learn />
        </Section>
        <Section title="3. Try a question" text="Ask in your own words, as an agent would.">
          <TryQuestion />
        </Section>
      </Column>
    </Page>
  );
}
