import { setImmediate } from 'node:timers/promises';

/** Time that moves only when everything is waiting for it. */
export class VirtualClock {
  now = Date.UTC(2027, 0, 1);
  private timers: { at: number; fire(): void }[] = [];

  after(ms: number, fire: () => void) {
    const timer = { at: this.now + ms, fire };
    this.timers.push(timer);
    return () => {
      this.timers = this.timers.filter((other) => other !== timer);
    };
  }

  sleep(ms: number) {
    return new Promise<void>((resolve) => this.after(ms, resolve));
  }

  /** Fires timers in order until `work` settles. Time stands still for as long as `wake` finds something to wake. */
  async drive<Result>(work: Promise<Result>, wake = () => false) {
    let settled = false;
    const done = work.finally(() => {
      settled = true;
    });
    done.catch(() => {});
    for (;;) {
      await setImmediate();
      if (settled) return done;
      if (wake()) continue;
      const next = this.timers.sort((a, b) => a.at - b.at).shift();
      if (!next) throw new Error('The run waits for something that will never happen.');
      this.now = next.at;
      next.fire();
    }
  }
}
