import type { Check } from "../../../model/interfaces/check";

export const unreadableFile: Check = {
  name: "unreadable-file",
  title: "Unreadable file",
  description: "A harness file is a link to nothing, cannot be opened, is not UTF-8 text, or is over 512 KB.",
  reads: "files",
  run: ({ unreadable }) =>
    unreadable.map(({ path, reason }) => ({
      severity: "warning",
      path,
      about: reason,
      isUnread: true,
      message: `This file could not be checked: ${reason}.`,
      evidence: "",
      fix: "Make it a readable UTF-8 file of at most 512 KB, or remove it.",
    })),
};
