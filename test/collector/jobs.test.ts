import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { JobQueue } from "../../collector/recorder/jobs";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function queueOf(jobs) {
  const log = [];
  const logged = ([name, { steps, delayMs }]) => [
    name,
    {
      delayMs,
      *steps() {
        for (const step of steps()) yield log.push(`${name} ${step}`);
      },
    },
  ];
  const queue = new JobQueue(Object.fromEntries(Object.entries(jobs).map(logged)), (error) => log.push(error.message));
  return { queue, log };
}

test("an urgent job comes between the steps of a lesser one, which goes on afterwards", () => {
  const { queue, log } = queueOf({
    urgent: { steps: () => [1, 2] },
    lesser: {
      *steps() {
        yield 1;
        queue.request("urgent");
        yield* [2, 3];
      },
    },
  });
  queue.request("lesser");
  vi.runAllTimers();
  expect(log).toEqual(["lesser 1", "lesser 2", "urgent 1", "urgent 2", "lesser 3"]);
});

test("requests within a job's delay share one run, and a lesser job does not wait for it", () => {
  const { queue, log } = queueOf({ delayed: { steps: () => [1], delayMs: 100 }, lesser: { steps: () => [1] } });
  queue.request("delayed", "lesser");
  vi.advanceTimersByTime(99);
  queue.request("delayed");
  expect(log).toEqual(["lesser 1"]);
  vi.runAllTimers();
  expect(log).toEqual(["lesser 1", "delayed 1"]);
});

test("a job that is asked for while it runs has one more run, even if it fails", () => {
  let runs = 0;
  const { queue, log } = queueOf({
    job: {
      *steps() {
        if (++runs === 1) queue.request("job");
        yield runs;
        throw new Error("failed");
      },
    },
  });
  queue.request("job");
  vi.runAllTimers();
  expect(log).toEqual(["job 1", "failed", "job 2", "failed"]);
});

test("a hold puts a job off until it has lapsed, but call after call does not put it off for ever", () => {
  const { queue, log } = queueOf({ job: { steps: () => [1, 2] } });
  const keepHolding = (ms) => {
    for (let passed = 0; passed < ms; passed += 20) {
      queue.hold(40);
      vi.advanceTimersByTime(20);
    }
  };
  keepHolding(2000);
  queue.hold(40);
  queue.request("job");
  vi.advanceTimersByTime(1);
  expect(log).toEqual([]);
  vi.runAllTimers();
  log.splice(0);
  queue.request("job");
  keepHolding(200);
  expect(log).toEqual([]);
  vi.advanceTimersByTime(30);
  expect(log.splice(0)).toEqual(["job 1", "job 2"]);
  queue.request("job");
  keepHolding(980);
  expect(log).toEqual([]);
  keepHolding(60);
  expect(log).toEqual(["job 1", "job 2"]);
});

test("a job that is offered while it rests does not run", () => {
  const { queue, log } = queueOf({
    job: {
      *steps() {
        yield 1;
        vi.advanceTimersByTime(10);
      },
    },
  });
  queue.offer("job");
  vi.advanceTimersByTime(1);
  queue.offer("job");
  vi.runAllTimers();
  expect(log).toEqual(["job 1"]);
  vi.advanceTimersByTime(30);
  queue.offer("job");
  vi.runAllTimers();
  expect(log).toEqual(["job 1", "job 1"]);
});
