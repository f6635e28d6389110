import { GitMerge, Pencil, Trash2 } from "lucide-react";
import { Link } from "wouter";
import { act, announce } from "@/api/actions";
import { api, body, client, type Schemas } from "@/api/client";
import { listPath } from "@/memory/paths";
import { ScopeIcon, scopeLabel } from "@/memory/scopes";
import { Column, Page } from "@/shell/Page";
import { IconButton } from "@/ui/Button";
import { Row, Rows, Section } from "@/ui/Card";
import { memories } from "@/ui/format";
import { Loaded } from "@/ui/Loaded";
import { useDialog } from "@/ui/useDialog";
import { MergeDialog } from "./MergeDialog";
import { RenameDialog } from "./RenameDialog";

const NOT_EMPTY = "Only a project with no memories, hand-offs or lessons can be deleted";

export default function ProjectsPage() {
  const query = api.useQuery("get", "/api/v1/scopes");
  const { dialog, show, close } = useDialog();
  return (
    <Page title="Projects">
      <Column>
        <Loaded query={query}>
          {(scopes) => {
            const projects = scopes.filter((scope) => scope.name !== "global");
            const everywhere = scopes.find((scope) => scope.name === "global")?.memories ?? 0;
            return (
              <>
                <Section title="Everywhere" text="Agents see these in every project.">
                  <Rows>
                    {[
                      <Row
                        key="global"
                        icon={<ScopeIcon scope="global" />}
                        title={<ScopeLink scope="global" />}
                        detail="You and your preferences"
                      >
                        <span className="text-muted tabular-nums">{memories(everywhere)}</span>
                      </Row>,
                    ]}
                  </Rows>
                </Section>
                <Section title="By project" text="An agent sees the project that it works in, and never another.">
                  <Rows empty="A project appears when an agent first writes from inside its repository.">
                    {projects.map((project) => (
                      <Row
                        key={project.name}
                        icon={<ScopeIcon scope={project.name} />}
                        title={<ScopeLink scope={project.name} />}
                        detail={repositoryOf(project)}
                      >
                        <span className="mr-2 text-muted tabular-nums">{memories(project.memories)}</span>
                        <IconButton
                          label={`Rename ${scopeLabel(project.name)}`}
                          icon={Pencil}
                          onClick={() => show(<RenameDialog scope={project.name} onClose={close} />)}
                        />
                        <IconButton
                          label={`Merge ${scopeLabel(project.name)}`}
                          icon={GitMerge}
                          disabled={projects.length < 2}
                          onClick={() => show(<MergeDialog project={project} onClose={close} />)}
                        />
                        <IconButton
                          label={`Delete ${scopeLabel(project.name)}`}
                          icon={Trash2}
                          disabled={!project.is_empty}
                          {...(project.is_empty ? {} : { title: NOT_EMPTY })}
                          onClick={() => remove(project.name)}
                        />
                      </Row>
                    ))}
                  </Rows>
                </Section>
              </>
            );
          }}
        </Loaded>
      </Column>
      {dialog}
    </Page>
  );
}

function ScopeLink({ scope }: { scope: string }) {
  return (
    <Link href={listPath({ scope })} className="hover:text-accent">
      {scopeLabel(scope)}
    </Link>
  );
}

function remove(scope: string) {
  const reply = client.POST("/api/v1/scopes/delete", { body: { scope } });
  return act(async () => announce(`Deleted ${scopeLabel(scope)}`, await body(reply)));
}

function repositoryOf(project: Schemas["ScopeOut"]): string {
  return (
    project.remotes.join(", ") || (project.has_repository ? "A repository with no remote" : "Not tied to a repository")
  );
}
