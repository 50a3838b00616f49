import type { Detector } from "../../../model/interfaces/detector";
import { relativeTo } from "../../../util/format";
import { projectLessons, runawaysOf } from "../../lessons/project-lessons";
import { recurrencesIn } from "./recurrences";

const MAX_NOTES = 20;

export const brokenLesson: Detector = {
  family: "pitfall",
  kind: "broken-lesson",
  title: "Broken rule or trigger",
  description: "The project's rules.json is malformed, or a pattern there or in pitfalls.md is broken or ran away.",
  thresholds: {},
  detect(activity) {
    const { rounds, project } = activity.session;
    const round = rounds[0]?.id;
    if (round === undefined) return [];
    // A pattern shows that it runs away only once it has been run.
    recurrencesIn(activity);
    const lessons = projectLessons(activity.setting.files);
    return [...runawaysOf(lessons), ...lessons.problems]
      .slice(0, MAX_NOTES)
      .map(({ source, line, message }, index, all) => ({
        key: [source.path, message, all.slice(0, index).filter((other) => other.message === message).length].join("\0"),
        level: "note",
        message: `${relativeTo(project, source.path)}:${line}: ${message}`,
        advice: "Fix it there. Until then it catches nothing.",
        round,
        rounds: [round],
        evidence: [],
        source,
      }));
  },
};
