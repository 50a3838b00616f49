"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useCallback } from "react";
import { type HealthProps, HealthScreen } from "@/components/health/health-screen";
import { HEALTH_ROUTE, type HealthAnswer, type HealthRequest } from "@/core/analysis/health/requests";
import { RULES_ROUTE, type RuleAnswer, type RuleRequest } from "@/core/analysis/rules/requests";
import { errorMessage } from "@/core/util/text";
import { postJson } from "../get-json";

export function LiveHealth(props: Omit<HealthProps, "ask" | "askRules">): ReactNode {
  const router = useRouter();
  const { project } = props;
  const ask = useCallback(
    async (request: HealthRequest): Promise<HealthAnswer> => {
      try {
        const answer = await postJson<HealthAnswer>(HEALTH_ROUTE, { project, ...request });
        if (request.action === "scan" || request.digest) router.refresh();
        return answer;
      } catch (error) {
        return { problem: errorMessage(error) };
      }
    },
    [project, router],
  );
  const askRules = useCallback(
    async (request: RuleRequest): Promise<RuleAnswer> => {
      const answer = await postJson<RuleAnswer>(RULES_ROUTE, { project, ...request }).catch((error) => ({
        problem: errorMessage(error),
      }));
      if (request.digest) router.refresh();
      return answer;
    },
    [project, router],
  );
  return <HealthScreen {...props} ask={ask} askRules={askRules} />;
}
