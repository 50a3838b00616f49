// Sessions that go on in a client's daemon after their run.

import { CLIENTS } from "../harnesses";

export const isDaemonRunning = (): boolean => CLIENTS.some(({ daemon }) => daemon?.isRunning());

export const hasBackgroundJob = (runFolder: string): boolean => CLIENTS.some(({ daemon }) => daemon?.hasJob(runFolder));
