// What an edit or a write does to its file: by the client's own patch where that is on record, else by the call's input.

import { Fragment, type ReactNode } from "react";
import { type Action, type Hunk, isNewFile } from "@/core/model/actions";
import { Diff, Listing, Patch } from "../text/diff";

function Note({ children }: { children: ReactNode }): ReactNode {
  return <p className="px-3 py-1 text-soft text-xs wrap-anywhere">{children}</p>;
}

interface ChangeProps<Kind> {
  action: Extract<Action, { kind: Kind }>;
  patch?: Hunk[];
}

export function EditChange({ action: { path, edits }, patch }: ChangeProps<"edit">): ReactNode {
  if (patch?.length && !isNewFile(patch)) {
    const everywhere = edits.some((edit) => edit.everywhere);
    return (
      <>
        {everywhere && <Note>{edits.length > 1 ? "An edit replaces" : "Replaces"} every occurrence.</Note>}
        <Patch hunks={patch} path={path} after={edits.map(({ after }) => after).join("\n")} />
      </>
    );
  }
  return edits.map((edit, index) => (
    <Fragment key={index}>
      {edit.path !== edits[index - 1]?.path && <p className="px-3 py-1 text-soft wrap-anywhere">{edit.path}</p>}
      {edit.everywhere && <Note>Replaces every occurrence.</Note>}
      <Diff before={edit.before} after={edit.after} path={edit.path ?? path} />
    </Fragment>
  ));
}

export function WriteChange({ action: { path, content, creates }, patch }: ChangeProps<"write">): ReactNode {
  const isNew = patch ? isNewFile(patch) : creates;
  if (patch?.length && !isNew)
    return (
      <>
        <Note>Replaces the whole file. These lines changed.</Note>
        <Patch hunks={patch} path={path} after={content} />
      </>
    );
  const known = patch
    ? "The file already had this text."
    : "The whole text. What the file held before is not on record.";
  return (
    <>
      <Note>{isNew ? "A new file." : known}</Note>
      <Listing text={content} path={path} isAdded={isNew} />
    </>
  );
}
