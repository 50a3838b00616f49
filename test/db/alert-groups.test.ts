import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { catchUp } from "../../db/derive";
import { alertOverview } from "../../db/queries/alert-groups";
import { listAlerts, setSilenced } from "../../db/sessions/alerts";
import { homeOf } from "../../db/store/connection";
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

test("a dismissed loop stays so under any threshold, until it is restored", () => {
  const store = storeOf([logged(worked([...LOOP, ...LOOP]))]);
  const under = (times) => {
    const many = { failures: 99, whileInvestigating: 99 };
    const alerts = {
      "same-call": { times },
      "same-failure": many,
      cycle: { repeats: 99 },
      "same-error": { errors: 99 },
    };
    writeFileSync(join(homeOf(store), "config.json"), JSON.stringify({ alerts }));
    catchUp(store);
    return listAlerts(store).filter(({ kind }) => kind === "same-call");
  };
  const [first] = under(3);
  setSilenced(store, first.id, true);
  expect(under(20)).toEqual([]);
  const [moved] = under(5);
  expect([moved.round === first.round, moved.silenced]).toEqual([false, "dismissed"]);
  setSilenced(store, moved.id, false);
  expect(under(3).map(({ silenced }) => silenced)).toEqual([undefined]);
});

test("a mute can be undone when none of its alerts is left", () => {
  const store = storeOf([]);
  setSilenced(store, "cycle", true);
  expect(alertOverview(store, "silenced", 5).groups).toMatchObject([{ kind: "cycle", isMuted: true, total: 0 }]);
});
