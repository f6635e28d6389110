import type { ComponentProps } from "react";
import { Card, Section } from "@/ui/Card";

export function Panel(section: ComponentProps<typeof Section>) {
  return (
    <Card className="p-4">
      <Section {...section} />
    </Card>
  );
}
