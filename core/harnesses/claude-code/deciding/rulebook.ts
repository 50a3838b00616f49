// The permission rules at one moment. Calls repeat, and the open rounds of a live session are assembled again, so results are remembered.

import { LRUCache } from "lru-cache";
import type { HarnessFile } from "../../../model/evidence";
import type { CallRecord } from "../../../model/interfaces/harness";
import type { Moment } from "../../../model/snapshots";
import { digest } from "../../../util/digest";
import { text } from "../../../util/json";
import { remembered } from "../../../util/memo";
import { type Evaluation, evaluate, type Layer, type Permissions, type Problem, readPermissions } from "../permissions";

const byMoment = new WeakMap<Moment, Map<string, Rulebook>>();
const byText = new LRUCache<string, Rulebook>({ max: 8 });

export class Rulebook {
  private readonly results = new LRUCache<string, Evaluation>({
    maxSize: 200_000,
    sizeCalculation: (_result, key) => key.length,
  });

  private constructor(
    private readonly permissions: Permissions,
    readonly hasFiles: boolean,
  ) {}

  /** The `untrusted` layers grant nothing. `skills` are those whose tool lists are in force. */
  static at(moment: Moment, untrusted: Layer[] = [], skills: HarnessFile[] = []): Rulebook {
    const books = remembered(byMoment, moment, () => new Map<string, Rulebook>());
    return remembered(books, [untrusted, skills.map(({ path }) => path)].join(), () => {
      const files = moment.files.filter(({ role }) => role === "settings" || role === "skill");
      const key = digest(
        JSON.stringify([untrusted, [...files, ...skills].map(({ path, scope, text }) => [path, scope, text])]),
      );
      const hasFiles = files.some(({ role }) => role === "settings");
      return remembered(byText, key, () => new Rulebook(readPermissions(files, untrusted, skills), hasFiles));
    });
  }

  get problems(): Problem[] {
    return this.permissions.problems;
  }

  /** With `only`, the rules of that behaviour in other layers are left out. */
  evaluate(
    { tool, checked, signals }: CallRecord,
    { project, home }: Moment,
    only?: { behavior: string; layer?: Layer },
  ): Evaluation {
    if (!project)
      return {
        verdict: "unknown",
        by: "default",
        rules: [],
        overridden: [],
        note: "The project's folder is not on record.",
      };
    const place = { project, home, cwd: text(signals.cwd), mode: text(signals.mode) ?? this.permissions.defaultMode };
    const key = JSON.stringify([tool, checked, place, only]);
    const { permissions } = this;
    const chosen = (): Permissions =>
      only
        ? {
            ...permissions,
            rules: permissions.rules.filter(
              ({ behavior, layer }) => behavior !== only.behavior || layer === only.layer,
            ),
          }
        : permissions;
    return remembered(this.results, key, () => evaluate(tool, checked, chosen(), place));
  }
}
