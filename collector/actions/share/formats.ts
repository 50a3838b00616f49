import { writeMarkdown } from "../../../core/sharing/files/markdown";
import { describeMasking, type Format } from "../../../core/sharing/files/vocabulary";
import { version } from "../../../package.json";
import { writeBundle } from "./bundle";
import { writeHar } from "./har";
import { writePage } from "./page";
import type { SharedCopy } from "./shared-copy";

type Parts = Iterable<string | Uint8Array>;

const noteOn = (copy: SharedCopy): string => `Exported by Reins ${version}. ${describeMasking(copy.masked())}`;

export const WRITERS: Record<Format, (copy: SharedCopy) => Parts> = {
  html: (copy) => copy.derived((store, contexts) => [writePage(store, contexts, copy.masked())]),
  markdown: (copy) => copy.derived((_store, { session, load }) => [writeMarkdown(session, load, noteOn(copy))]),
  har: (copy) => writeHar(copy.pieces(), version, () => noteOn(copy)),
  bundle: (copy) => [writeBundle(copy)],
};
