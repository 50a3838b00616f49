import { Keyboard, X } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { useKeys } from "./hooks/use-keys";
import { Button } from "./ui/button";

export interface Shortcuts {
  title: string;
  keys: [keys: string[], does: string][];
}

export const REPLAY_SHORTCUTS: Shortcuts = {
  title: "Replay",
  keys: [
    [["o"], "Outcome or rounds"],
    [["j", "↓", "→"], "Next step"],
    [["k", "↑", "←"], "Previous step"],
    [["n", "p"], "Next or previous notable round"],
    [["]", "["], "Next or previous prompt"],
    [["Home", "End"], "First or last step"],
    [["Space"], "Play or pause"],
    [["Enter"], "Fold or unfold a turn, subagent or reads"],
    [["z"], "Fold or unfold all"],
    [["d"], "Go to the detail pane, and back"],
    [["1 – 6"], "Switch tab"],
  ],
};

/** The list of keys, and the button that opens it. */
export function ShortcutSheet({ groups }: { groups: Shortcuts[] }): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const open = (): void => dialog.current?.showModal();
  useKeys({ "?": open });
  return (
    <>
      <Button onClick={open} aria-label="Keyboard shortcuts" title="Keyboard shortcuts (?)" className="icon-button">
        <Keyboard size={16} />
      </Button>
      <dialog ref={dialog} closedby="any" aria-label="Keyboard shortcuts" className="dialog w-fit">
        <form method="dialog" className="flex items-center justify-between gap-6">
          <h2 className="font-semibold text-sm">Keyboard shortcuts</h2>
          <button type="submit" aria-label="Close" className="icon-button">
            <X size={16} />
          </button>
        </form>
        <div className={`gap-x-10 ${groups.length > 1 ? "md:columns-2" : ""}`}>
          {groups.map(({ title, keys }) => (
            <section key={title} className="w-80 break-inside-avoid pb-4">
              <h3 className="border-b pb-1 font-medium text-faint text-xs">{title}</h3>
              <dl className="pt-1">
                {keys.map(([names, does]) => (
                  <div key={does} className="flex items-center justify-between gap-4 py-1">
                    <dt>{does}</dt>
                    <dd className="flex shrink-0 gap-1">
                      {names.map((name) => (
                        <kbd key={name} className="key">
                          {name}
                        </kbd>
                      ))}
                    </dd>
                  </div>
                ))}
              </dl>
            </section>
          ))}
        </div>
      </dialog>
    </>
  );
}
