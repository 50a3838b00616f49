"use client";

import { Wrench } from "lucide-react";
import { type ReactNode, useState } from "react";
import { promptOf } from "@/core/analysis/health/formats/prompt";
import { isFromHistory } from "@/core/analysis/health/wording";
import { isDraftable } from "@/core/analysis/lessons/learn/lesson";
import type { Finding } from "@/core/model/health";
import { LessonDialog } from "../alerts/lesson-dialog";
import { Button } from "../ui/button";
import { CopyButton } from "../ui/copy-button";

interface FixButtonsProps {
  finding: Finding;
  /** Left out where the project's files cannot be written. */
  project?: string;
}

/** Has Reins draft a finding's fix, or hands the finding to the user's own agent. */
export function FixButtons({ finding, project }: FixButtonsProps): ReactNode {
  const [isFixing, setFixing] = useState(false);
  const isOpen = finding.progress?.state !== "changed";
  return (
    <>
      {project && isOpen && !finding.repair && isDraftable(finding) && (
        <Button onClick={() => setFixing(true)}>
          <Wrench size={13} /> Fix
        </Button>
      )}
      {isFromHistory(finding) && <CopyButton text={() => promptOf(finding)} label="Copy as prompt" showsLabel />}
      {project && isFixing && (
        <LessonDialog
          topic={{ id: finding.id, project }}
          project={project}
          finding={finding}
          onClose={() => setFixing(false)}
        />
      )}
    </>
  );
}
