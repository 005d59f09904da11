import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';

/** A file system's clock moves in ticks, so a file written just now can change again and keep its stamp. */
const TICK_MS = 20;

/** Remembers what `load` made of a file or folder until it changes. Calls at the same moment share one load. */
export function cachedUntilChanged<T>(load: (path: string) => Promise<T>): (path: string) => Promise<T> {
  const cache = new Map<string, { stamp: string; value: Promise<T> }>();
  return async (path) => {
    const stats = await stat(path).catch(() => null);
    // `load` has the better words for a path that is missing.
    if (!stats || Math.abs(Date.now() - stats.ctimeMs) < TICK_MS) return load(path);

    const key = resolve(path);
    const stamp = [stats.dev, stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join();
    const known = cache.get(key);
    if (known?.stamp === stamp) return known.value;

    const value = load(path);
    cache.set(key, { stamp, value });
    value.catch(() => cache.delete(key));
    return value;
  };
}
