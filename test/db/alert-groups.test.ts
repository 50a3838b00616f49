import { expect, test } from "vitest";
import { alertOverview } from "../../db/queries/alert-groups";
import { listAlerts, setSilenced } from "../../db/sessions/alerts";
import { logged, storeOf } from "../support/evidence";
import { bash, worked } from "../support/lessons";
import { repeat } from "../support/work";

const LOOP = Array(3).fill(bash("make", "Exit code 1\nError: no such target", { isError: true }));

test("the Alerts page counts every alert, reads only the latest, and moves what is silenced", () => {
  const store = storeOf(["a", "b", "c"].map((id) => logged(worked(LOOP, { id }))));
  const loops = (view) => alertOverview(store, view, 2, "same-call");
  const [group] = loops("open").groups;
  expect(group).toMatchObject({ title: "Same call, same result", total: 3, sessions: 3, latest: { length: 2 } });

  setSilenced(store, group.latest[0].id, true);
  expect(loops("open")).toMatchObject({ counts: { open: 2, silenced: 1 }, groups: [{ total: 2 }] });
  expect(loops("silenced").groups).toMatchObject([{ isMuted: false, latest: [{ id: group.latest[0].id }] }]);

  setSilenced(store, "same-call", true);
  expect(loops("open").groups).toEqual([]);
  expect(loops("silenced").groups).toMatchObject([{ isMuted: true, total: 3 }]);
});

test("the Alerts page leaves out the notes that belong in their round", () => {
  const work = repeat(5, (own, n) => own.edit(`v${n}`, `v${n + 1}`)).run("cat big.log", "a\n[900 lines truncated]");
  const store = storeOf([logged(work)]);
  expect(listAlerts(store).map(({ kind }) => kind)).toEqual(["output-truncated", "edit-count"]);
  expect(alertOverview(store, "notes", 5)).toMatchObject({ counts: { notes: 0 }, groups: [] });
});
