import { z } from "zod";
import type { JsonObject } from "../../../../core/util/json";
import type { Scope } from "./scope";

export interface Answer {
  /** Anything that was recorded belongs here, where it is marked as data. */
  lines: string[];
  /** What to ask next. It stands outside the mark, so it holds no recorded text. */
  hint?: string;
}

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  title: string;
  description: string;
  input: Input;
  answer(input: z.output<Input>, scope: Scope): Answer;
}

export function defineTool<Input extends z.ZodObject>(tool: Tool<Input>): Tool {
  return { ...tool, answer: (input: JsonObject, scope) => tool.answer(tool.input.parse(input), scope) };
}

export const SESSION = z.string().optional().describe("Its id, or the start of it. Default: yours, else the latest");
export const ONE_SESSION = z.string().optional().describe("Only this session: its id, or the start of it");
export const ROUND = z.union([z.string(), z.number()]).optional();
