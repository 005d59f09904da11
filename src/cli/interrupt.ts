import { EXIT } from './output.js';

export class Interrupted extends Error {
  override readonly name = 'Interrupted';
}

let interruption: Promise<void> | undefined;
let happened = false;

/** From the first call on, Ctrl-C and SIGTERM resolve this and no longer end the process. A second one does. */
export function interrupted(): Promise<void> {
  interruption ??= new Promise((resolve) => {
    let firstAt = 0;
    for (const signal of ['SIGINT', 'SIGTERM']) {
      process.on(signal, () => {
        // Under `npm start`, one Ctrl-C arrives twice: from the terminal, and passed on by npm.
        if (happened && Date.now() - firstAt > 500) process.exit(EXIT.interrupted);
        if (!happened) firstAt = Date.now();
        happened = true;
        resolve();
      });
    }
  });
  return interruption;
}

export function wasInterrupted(): boolean {
  return happened;
}

export function unlessInterrupted<Result>(work: Promise<Result>, message = 'Interrupted.'): Promise<Result> {
  const stop = interrupted().then(() => Promise.reject(new Interrupted(message)));
  return Promise.race([work, stop]);
}
