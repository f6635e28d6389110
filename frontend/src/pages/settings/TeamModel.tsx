import { toast } from "sonner";
import { client } from "@/api/client";
import { useTeam } from "@/api/status";
import { Button } from "@/ui/Button";
import { Row, Rows } from "@/ui/Card";
import { Confirm } from "@/ui/Confirm";
import { useDialog } from "@/ui/useDialog";

export function TeamModel() {
  const team = useTeam();
  const { dialog, show, close } = useDialog();
  if (!team?.uses_other_model) return null;
  const move = async () => {
    await client.POST("/api/v1/index/rebuild", { params: { query: { change_model: true } } });
    toast("Started in the background");
  };
  const confirm = (
    <Confirm
      title="Move the team to this model?"
      text="Every memory is embedded again. Your teammates search by keyword until they set the same model."
      action="Move the team"
      run={move}
      onClose={close}
    />
  );
  return (
    <>
      <Rows>
        <Row title="The team uses another model" detail="Until the two agree, you search by keyword alone.">
          <Button onClick={() => show(confirm)}>Move the team to this model</Button>
        </Row>
      </Rows>
      {dialog}
    </>
  );
}
