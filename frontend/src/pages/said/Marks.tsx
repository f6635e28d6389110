import { Link } from "wouter";
import { api } from "@/api/client";
import { memoryPath } from "@/memory/paths";
import { scopeLabel } from "@/memory/scopes";
import { Button } from "@/ui/Button";
import { Row, Rows, Section } from "@/ui/Card";
import { Loaded } from "@/ui/Loaded";
import { Time } from "@/ui/Time";
import { OCCASIONS, takeBack } from "./occasions";

export function Marks() {
  const query = api.useQuery("get", "/api/v1/replies/not-useful");
  return (
    <Section
      title="Marked as not useful"
      text={
        "A mark puts a memory last in briefings, or keeps hooks from offering it on a like occasion. After three, " +
        "briefings leave it out unless it is pinned, or hooks need a closer match. One mark keeps a conversation's " +
        "hand-off out of briefings. A search always finds it."
      }
    >
      <Loaded query={query}>
        {(marks) => (
          <Rows empty="Nothing is marked. Open a reply to mark one of its memories.">
            {marks.map((mark) => {
              const { icon: Icon, title } = OCCASIONS[mark.occasion];
              return (
                <Row
                  key={mark.reply_id + mark.memory_id}
                  icon={<Icon />}
                  title={
                    <Link href={memoryPath(mark.memory_id)} className="line-clamp-2 hover:text-accent">
                      {mark.preview}
                    </Link>
                  }
                  detail={
                    <>
                      {mark.subject ? `${title}: ${mark.subject}` : title} · {scopeLabel(mark.scope)} ·{" "}
                      <Time at={mark.at} />
                    </>
                  }
                >
                  <Button onClick={() => takeBack(mark)}>Take back</Button>
                </Row>
              );
            })}
          </Rows>
        )}
      </Loaded>
    </Section>
  );
}
