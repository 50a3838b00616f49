// Coverage for instructions: each file with a gutter, beside the rule that is selected.

import { FileText } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import type { AskRules } from "@/core/analysis/rules/requests";
import { coverageSentence, UNTOUCHED_NOTE, untouchedSections } from "@/core/analysis/rules/wording";
import type { Rule, RuleCheck, Rules } from "@/core/model/rules";
import { useKeys } from "../hooks/use-keys";
import { useUrlState } from "../hooks/use-url-state";
import { Button } from "../ui/button";
import { CommandLine } from "../ui/command-line";
import { Placeholder } from "../ui/placeholder";
import { CheckDialog } from "./check-dialog";
import { EnforceDialog } from "./enforce-dialog";
import { RuleDetail } from "./rule-detail";
import { RuleFileView } from "./rule-file";

interface RulesTabProps {
  coverage: Rules;
  ask: AskRules;
  onWritten(): void;
}

export function RulesTab({ coverage, ask, onWritten }: RulesTabProps): ReactNode {
  const { files, problems } = coverage;
  const [query, setQuery] = useUrlState();
  const [drafting, setDrafting] = useState<{ old?: RuleCheck }>();
  const action = query.do === "enforce" || query.do === "unenforce" ? query.do : undefined;
  const ofFile = (path: string): Rule[] => coverage.rules.filter((rule) => rule.path === path);
  const rules = files.flatMap(({ path }) => ofFile(path));
  const checked = rules.filter(({ check }) => check);
  const isWhole = query.show ? query.show === "all" : checked.length === 0;
  const linked =
    rules.find(({ id }) => id === query.rule) ?? checked.find(({ path, line }) => `${path}:${line}` === query.at);
  const selected = linked ?? checked.toSorted((a, b) => b.broken - a.broken)[0] ?? rules[0];
  const select = (rule: Rule | undefined): void => rule && setQuery({ rule: rule.id, at: undefined });
  const step = (by: number): void => {
    const shown = rules.filter((rule) => isWhole || rule.check || rule === selected);
    select(selected && shown[shown.indexOf(selected) + by]);
  };
  useKeys({ j: () => step(1), k: () => step(-1) });
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (query.rule) list.current?.querySelector("[aria-pressed=true]")?.scrollIntoView({ block: "nearest" });
  }, [query.rule]);

  if (files.length === 0)
    return (
      <Placeholder icon={FileText} title="No instruction files">
        Rules are read from the project's folder, which has none, or is not on this machine.
      </Placeholder>
    );
  return (
    <div className="space-y-3">
      <div className="flex flex-wrap items-center gap-2">
        <p className="min-w-64 flex-1 font-medium">{coverageSentence(coverage)}</p>
        <Button aria-pressed={!isWhole} onClick={() => setQuery({ show: "checked" })}>
          Checked <span className="text-faint text-xs tabular-nums">{checked.length}</span>
        </Button>
        <Button aria-pressed={isWhole} onClick={() => setQuery({ show: "all" })}>
          All <span className="text-faint text-xs tabular-nums">{rules.length}</span>
        </Button>
      </div>
      {problems.map(({ path, line, message }, index) => (
        <p key={index} className="rounded-lg bg-warn/12 px-3 py-2 text-warn wrap-anywhere">
          {path}:{line}: {message}
        </p>
      ))}
      <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_24rem]">
        <div ref={list} className="space-y-3">
          {files.map((file) => (
            <RuleFileView
              key={file.path}
              file={file}
              rules={ofFile(file.path)}
              selected={selected}
              isWhole={isWhole}
              onSelect={select}
            />
          ))}
          <div className="space-y-2 text-faint text-xs/5">
            {files.some((file) => untouchedSections(file).length > 0) && <p>{UNTOUCHED_NOTE}</p>}
            <p>Your agent can draft the missing checks, with the command that this installs.</p>
            <CommandLine command="reins rules --install-command" />
          </div>
        </div>
        {selected && (
          <RuleDetail
            key={selected.id}
            rule={selected}
            onDraft={(old) => setDrafting({ old })}
            onEnforce={(wanted) => setQuery({ rule: selected.id, do: wanted })}
          />
        )}
      </div>
      {selected && drafting && (
        <CheckDialog rule={selected} {...drafting} ask={ask} onClose={() => setDrafting(undefined)} />
      )}
      {linked && action && (
        <EnforceDialog
          action={action}
          rule={linked}
          project={coverage.project}
          ask={ask}
          onWritten={onWritten}
          onClose={() => setQuery({ do: undefined })}
        />
      )}
    </div>
  );
}
