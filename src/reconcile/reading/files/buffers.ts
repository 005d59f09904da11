import { getHeapStatistics } from 'node:v8';
import { BUFFERS_EXCEEDED, MAX_BUFFER_BYTES } from './limits.js';

const CHECK_EVERY_BYTES = 1_000_000;

/**
 * Ends this thread before its byte arrays outgrow their limit. A heap limit does not cover them, and PDF.js unpacks a
 * stream whole, with no limit of its own and without yielding to a timer. It also swallows errors, hence the exit.
 */
export function boundBuffers(): void {
  let unchecked = 0;
  const metered: ProxyHandler<new (...args: unknown[]) => object> = {
    construct(target, args) {
      const bytes = typeof args[0] === 'number' ? args[0] : 0;
      unchecked += bytes;
      if (unchecked > CHECK_EVERY_BYTES) {
        unchecked = 0;
        if (getHeapStatistics().external_memory + bytes > MAX_BUFFER_BYTES) process.exit(BUFFERS_EXCEEDED);
      }
      return new target(...args);
    },
  };
  for (const name of ['Uint8Array', 'Int8Array', 'Uint8ClampedArray']) {
    Reflect.set(globalThis, name, new Proxy(Reflect.get(globalThis, name), metered));
  }
  // Without the native decompressor PDF.js uses its own, which allocates through the constructors above.
  Reflect.deleteProperty(globalThis, 'DecompressionStream');
}
