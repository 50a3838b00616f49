import { LoaderCircle, Play } from "lucide-react";
import { type ReactNode, useState } from "react";
import { errorMessage } from "@/core/util/text";
import { Button } from "../ui/button";
import { CommandLine } from "../ui/command-line";
import { Link } from "../ui/link";

interface NoSessionsProps {
  /** Resolves to the demo's link. */
  startDemo(): Promise<string>;
  children: ReactNode;
}

function DemoButton({ startDemo }: Pick<NoSessionsProps, "startDemo">): ReactNode {
  const [state, setState] = useState<{ isStarting?: boolean; problem?: string }>({});
  const start = async (): Promise<void> => {
    setState({ isStarting: true });
    try {
      location.assign(await startDemo());
      setState({});
    } catch (error) {
      setState({ problem: errorMessage(error) });
    }
  };
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
      <Button className="control primary h-8 px-3" disabled={state.isStarting} onClick={start}>
        {state.isStarting ? <LoaderCircle size={14} className="motion-safe:animate-spin" /> : <Play size={14} />}
        Open the demo
      </Button>
      <output className={state.problem ? "text-bad wrap-anywhere" : "text-faint"}>
        {state.problem ?? (state.isStarting && "Playing the sessions…")}
      </output>
    </div>
  );
}

const CARD = "flex flex-col gap-3 rounded-xl border p-5";

export function NoSessions({ startDemo, children }: NoSessionsProps): ReactNode {
  return (
    <main className="m-auto w-full max-w-3xl space-y-6 px-6 pt-10 pb-24">
      <div className="space-y-1.5">
        <h1 className="font-semibold text-xl">No sessions yet</h1>
        <p className="text-sm text-soft">
          Reins replays what your agent saw and did, and says who decided each step: the model, a rule or you. Past
          sessions on this machine appear here by themselves.
        </p>
      </div>
      <div className="grid gap-4 sm:grid-cols-2">
        <section className={CARD}>
          <h2 className="font-semibold text-sm">Look around first</h2>
          <p className="flex-1 text-soft">
            Scripted sessions with a surprising rule, a denial, a loop and a harness to fix. They need no key, and stay
            apart from your data.
          </p>
          <DemoButton startDemo={startDemo} />
        </section>
        <section className={CARD}>
          <h2 className="font-semibold text-sm">Record your own</h2>
          <p className="flex-1 text-soft">
            Start your agent through Reins to keep all that the model saw. There are{" "}
            <Link href="/setup" prefetch="auto" className="text-accent underline">
              other ways to record
            </Link>{" "}
            from an IDE or an SDK.
          </p>
          <CommandLine command="reins run -- claude" />
        </section>
      </div>
      {children}
    </main>
  );
}
