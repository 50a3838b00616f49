/** The demo's sessions that have a point to make, and what the dashboard's links call them. */
export const DEMO_SCENES = {
  fix: "a fix",
  rule: "an odd edit",
  denial: "a denial",
  loop: "a loop",
  compaction: "a compaction",
  long: "300 rounds",
};

export type DemoScene = keyof typeof DEMO_SCENES;

/** How a scripted session's id begins, which is enough to link to a scene. */
export const demoPrefix = (scene = "chore"): string => `demo-${scene}`;
