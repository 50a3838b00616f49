// A project's real folder, and the instructions that the client would load from it.

import { mkdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { globsOf, matchesGlob } from "../../../../core/harnesses/claude-code/common/instruction-files";
import { bodyStart } from "../../../../core/util/markdown-file";
import { entriesOf } from "../../../system/home";

export interface PathRule {
  path: string;
  globs: string[];
  rawContent: string;
  /** Without its front matter. */
  content: string;
}

export class Project {
  constructor(readonly folder: string) {}

  pathOf(name: string): string {
    return join(this.folder, name);
  }

  read(name: string): string {
    return readFileSync(this.pathOf(name), "utf8");
  }

  /** The files are dated by the story's clock, since a file that is newer than a session says nothing about it. */
  write(files: Record<string, string>): void {
    const now = new Date(Date.now());
    for (const [name, text] of Object.entries(files)) {
      const path = this.pathOf(name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
      utimesSync(path, now, now);
    }
  }

  edit(name: string, before: string, after: string): void {
    const text = this.read(name);
    if (!text.includes(before)) throw new Error(`The script edits a passage that ${name} does not have: ${before}`);
    this.write({ [name]: text.replace(before, () => after) });
  }

  move(from: string, to: string): void {
    this.write({ [to]: this.read(from) });
    rmSync(this.pathOf(from));
  }

  rulesFor(file: string): PathRule[] {
    return entriesOf(this.pathOf(".claude/rules"))
      .map(({ name }) => {
        const rawContent = this.read(`.claude/rules/${name}`);
        const content = rawContent.slice(bodyStart(rawContent)).trim();
        return { path: this.pathOf(`.claude/rules/${name}`), globs: globsOf(rawContent), rawContent, content };
      })
      .filter(({ globs }) => globs.some((glob) => matchesGlob(file, glob)));
  }
}
