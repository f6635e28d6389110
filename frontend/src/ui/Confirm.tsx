import { useSubmit } from "@/api/actions";
import { FormDialog } from "./Dialog";
import { Sentence } from "./Sentence";

type Props = { title: string; text: string; action: string; run: () => Promise<unknown>; onClose: () => void };

/** For what cannot be undone. */
export function Confirm({ text, run, ...dialog }: Props) {
  const submit = useSubmit(() => run().then(dialog.onClose));
  return (
    <FormDialog danger submit={submit} {...dialog}>
      <p className="text-soft">
        <Sentence text={text} />
      </p>
    </FormDialog>
  );
}
