/** The demo's sessions that have a point to make, what the dashboard's links call them, and the tab that shows it. */
export const DEMO_SCENES = {
  fix: { name: "a fix", tab: "changed" },
  rule: { name: "an odd edit", tab: "did" },
  denial: { name: "a denial", tab: "decided" },
  loop: { name: "a loop", tab: "did" },
  compaction: { name: "a compaction", tab: "changed" },
  long: { name: "300 rounds", tab: "did" },
};

export type DemoScene = keyof typeof DEMO_SCENES;

/** How a scripted session's id begins, which is enough to link to a scene. */
export const demoPrefix = (scene = "chore"): string => `demo-${scene}`;

/** The id of the round that makes a scene's point. */
export const demoPoint = (scene = "chore"): string => `req_demo_${scene}`;
