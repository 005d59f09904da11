import { once } from 'node:events';
import { createServer } from 'node:http2';
import type { AddressInfo } from 'node:net';
import { expect, it, vi } from 'vitest';
import { connect } from '../../src/index.js';

const [UNIMPLEMENTED, RESOURCE_EXHAUSTED] = [12, 8];

it('closing while a call waits to be retried rejects that call, and throws nowhere else', async (context) => {
  let signals = 0;
  const server = createServer().on('stream', (stream, headers) => {
    const isSignal = headers[':path']!.endsWith('SignalWorkflowExecution');
    if (isSignal) signals += 1;
    const status = isSignal ? RESOURCE_EXHAUSTED : UNIMPLEMENTED;
    stream.resume().respond({ 'content-type': 'application/grpc', 'grpc-status': status }, { endStream: true });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  context.onTestFinished(() => void server.close());
  const curfew = await connect({ address: `127.0.0.1:${(server.address() as AddressInfo).port}`, local: true });

  const reset = curfew.resetBreaker('portal').catch((error) => error.name);
  await vi.waitFor(() => expect(signals).toBeGreaterThan(0), { timeout: 60_000 });
  await curfew.close();
  expect(await reset).toBe('ServiceError');
});
