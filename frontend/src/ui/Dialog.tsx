import clsx from "clsx";
import { X } from "lucide-react";
import { Dialog as Primitive } from "radix-ui";
import { type ReactNode, useState } from "react";
import { Button, IconButton } from "./Button";
import { Failure } from "./Callout";
import { Form } from "./Form";

type Props = { title: string; onClose: () => void; children: ReactNode };

/** Open for as long as it is rendered. */
export function Modal({ onClose, className, children }: Omit<Props, "title"> & { className: string }) {
  const [opener] = useState(document.activeElement as HTMLElement | null);
  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        <Primitive.Overlay className="fixed inset-0 z-40 bg-veil" />
        <Primitive.Content
          aria-describedby={undefined}
          onCloseAutoFocus={() => document.activeElement === document.body && opener?.focus()}
          className={clsx("fixed z-40 flex flex-col bg-raised shadow-pop outline-none", className)}
        >
          {children}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

export const CENTRED = "inset-x-3 top-[10vh] mx-auto max-h-[80vh] max-w-xl rounded-xl motion-safe:animate-appear";

export function Dialog({ title, onClose, children }: Props) {
  return (
    <Modal onClose={onClose} className={CENTRED}>
      <Primitive.Title className="wrap-anywhere pt-4 pr-12 pl-5 font-semibold text-[15px]">{title}</Primitive.Title>
      <div className="space-y-4 overflow-y-auto px-5 pt-3 pb-5">{children}</div>
      <IconButton label="Close" icon={X} onClick={onClose} className="absolute top-3 right-3" />
    </Modal>
  );
}

type FormProps = Props & {
  action: string;
  submit: { mutate: () => void; isPending: boolean; error: unknown };
  danger?: boolean;
  disabled?: boolean;
};

export function FormDialog({ action, submit, danger, disabled, children, ...dialog }: FormProps) {
  return (
    <Dialog {...dialog}>
      <Form className="space-y-4" onSubmit={() => disabled || submit.isPending || submit.mutate()}>
        {children}
        <Failure error={submit.error} />
        <div className="flex justify-end gap-2">
          <Button onClick={dialog.onClose}>Cancel</Button>
          <Button type="submit" look={danger ? "danger" : "primary"} busy={submit.isPending} disabled={disabled}>
            {action}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
