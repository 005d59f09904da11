import { expect, onTestFinished, test, vi } from 'vitest';
import { type PortalOptions, startPortal } from '../../src/sandbox/portal.js';

const delivery = { orderId: 'PO/1 2', status: 'delivered' as const };

async function setUp(options?: PortalOptions) {
  const portal = await startPortal([delivery], options);
  onTestFinished(portal.close);
  const ask = (orderId = delivery.orderId, headers = {}) =>
    fetch(`${portal.url}/deliveries/${encodeURIComponent(orderId)}`, { headers });
  return { portal, ask };
}

test('answers those who hold the token, order by order', async () => {
  const { portal, ask } = await setUp({ token: 'secret', failingOrders: ['PO-9'] });
  const token = { authorization: 'Bearer secret' };
  expect(await (await ask(delivery.orderId, token)).json()).toEqual(delivery);
  const others = [await ask(), await ask('PO-2', token), await ask('PO-9', token)];
  expect(others.map(({ status }) => status)).toEqual([401, 404, 500]);
  expect(portal.requests).toBe(4);
});

test('each mode misbehaves in its own way', async () => {
  const { portal, ask } = await setUp({ mode: 'down', retryAfterSeconds: 7 });
  expect((await ask()).status).toBe(500);
  portal.mode = 'flap';
  expect([await ask(), await ask(), await ask()].map(({ status }) => status)).toEqual([500, 200, 500]);
  portal.mode = 'throttle';
  const throttled = await ask();
  expect([throttled.status, throttled.headers.get('retry-after')]).toEqual([429, '7']);
  portal.mode = 'garbage';
  await expect((await ask()).json()).rejects.toThrow(SyntaxError);
  portal.mode = 'hang';
  const hung = ask().catch((error) => error);
  await vi.waitUntil(() => portal.log.length === 7, 30_000);
  await portal.close();
  expect(await hung).toBeInstanceOf(Error);
});
