import { Trash2 } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { errorMessage } from "@/core/util/text";
import { Button } from "../ui/button";
import { Link } from "../ui/link";
import { Placeholder } from "../ui/placeholder";

interface Props {
  title: string;
  onDelete(): Promise<void>;
}

function Confirmation({ title, onDelete, onClose }: Props & { onClose(): void }): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [state, setState] = useState<{ isErasing?: boolean; problem?: string }>({});
  useEffect(() => dialog.current?.showModal(), []);
  const erase = (): void => {
    setState({ isErasing: true });
    onDelete().catch((error) => setState({ problem: errorMessage(error) }));
  };
  return (
    <dialog ref={dialog} onClose={onClose} aria-label="Delete this session" className="dialog w-[32rem]">
      <h2 className="font-semibold text-sm">Delete this session?</h2>
      <p className="wrap-anywhere">{title}</p>
      <p className="text-soft">
        All that Reins recorded of it is erased, and it is not recorded again. That cannot be undone. The agent's own
        transcript stays where it is.
      </p>
      <div className="dialog-foot">
        <output className="min-w-0 flex-1 text-bad wrap-anywhere">{state.problem}</output>
        <Button disabled={state.isErasing} onClick={() => dialog.current?.close()}>
          Cancel
        </Button>
        <Button disabled={state.isErasing} onClick={erase} className="control border-bad text-bad">
          {state.isErasing ? "Erasing…" : "Delete for good"}
        </Button>
      </div>
    </dialog>
  );
}

/** In place of a replay that was open when its session was deleted elsewhere. */
export function DeletedSession(): ReactNode {
  return (
    <Placeholder isPage icon={Trash2} title="This session is no longer on record">
      <title>Deleted · Reins</title>
      <p>It was deleted, or joined to another session, while this page was open.</p>
      <Link href="/" className="control">
        See all sessions
      </Link>
    </Placeholder>
  );
}

export function DeleteSession(props: Props): ReactNode {
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      <Button onClick={() => setAsking(true)}>
        <Trash2 size={14} />
        Delete
      </Button>
      {isAsking && <Confirmation {...props} onClose={() => setAsking(false)} />}
    </>
  );
}
